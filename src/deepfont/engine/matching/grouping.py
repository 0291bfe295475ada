"""Gathering the words of a page that are in one face, so that their evidence is pooled."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Self

import numpy as np

from deepfont.engine.catalog.blocks import mean_cosines
from deepfont.engine.catalog.store import MAIN
from deepfont.engine.matching.calibration import LIKELY, softmax
from deepfont.engine.matching.matcher import Matcher, Ranking
from deepfont.engine.matching.splitting import faces_of_words
from deepfont.engine.reading.evidence import Evidence
from deepfont.engine.reading.segmentation import Numbers
from deepfont.engine.reading.words import Words
from deepfont.fonts.alphabets import KINDRED_SCRIPTS

FEWEST_SHARED = 3  # Two groups are compared only if they have this many letters in common.
FAMILIAR_ODDS = 6.0  # The log odds for a face that is already on the page, against a new one.
# A face of another family must also make up for its prior, less this much: the most common faces
# then count in full, and a rare face that happens to fit a few letters does not.
STRANGER_ODDS = 4.0
FEWEST_LETTERS = 4  # Fewer in a line, if they are like no face, are marks or icons.
SHAPES = frozenset("Oo0QDIil.,-")  # Rings and bars are read as these.
FAMILIAR_SHARE = 0.4  # This share of a page's further fonts is in a family that it already has.
SURELY_KNOWN = 0.3  # Groups that are less likely to be in the catalog may only resemble one face.
PLENTY = 20  # A font with this many letters speaks half as loudly as one with any number.


@dataclass(frozen=True, slots=True)
class Group:
    """Words in one face, and the ranking by their letters."""

    words: Numbers
    script: str
    ranking: Ranking
    slanted: bool = False
    """Whether the face is upright, and was made to lean."""

    @property
    def can_be_named(self) -> bool:
        """Whether it is in a script whose letters the catalog describes."""
        return self.script == self.ranking.evidence.alphabet.script

    def with_words(self, words: Numbers) -> Self:
        """Return the group with more words, which do not change its ranking."""
        return replace(self, words=np.union1d(self.words, words))


def split_words(matcher: Matcher, words: Words) -> list[Group]:
    """Part a page's words by the face that each fits best. One font may still be several groups."""

    @lru_cache(32)
    def ranked(members: bytes) -> Ranking:
        return matcher.rank(words.evidence(np.frombuffer(members, np.intp)))

    def rank(members: Numbers) -> Ranking:
        return ranked(members.tobytes())

    scripts, groups = words.of_lines("script"), []
    for script in dict.fromkeys(line.script for line in words.lines):
        parts = [members := np.flatnonzero(scripts == script)]
        if words.line_of(members[0]).can_be_named:
            faces = faces_of_words(matcher, rank, words, members)
            parts = [members[faces == face] for face in np.unique(faces)]
        groups += [Group(part, script, rank(part)) for part in parts]
    return groups


def join_groups(matcher: Matcher, words: Words, groups: list[Group]) -> list[Group]:
    """Join the groups that are one font, and leave out those that prove not to be text."""
    groups = _without_strays(matcher, words, _merged(matcher, words, groups))
    return _with_page_priors(matcher, words, groups)


def _with_page_priors(matcher: Matcher, words: Words, groups: list[Group]) -> list[Group]:
    """Let larger groups speak for smaller ones: a bold word is usually in its text's family.

    Groups that then prove to be in one face are joined.
    """
    if len(groups) < 2:
        return groups
    family_of, seen = matcher.family_numbers, np.zeros(len(matcher.families))
    joined = dict[object, Group]()
    for number, group in enumerate(sorted(groups, key=lambda g: -words.letters[g.words].sum())):
        key: object = number
        if group.can_be_named:
            familiar = (
                FAMILIAR_SHARE * seen / max(seen.sum(), 1) / matcher.family_priors(group.script)
            )
            log_odds = group.ranking.log_odds + np.log1p(familiar).astype(np.float32)[family_of]
            ranking = group.ranking._replace(log_odds=log_odds, face=int(log_odds.argmax()))
            group = replace(group, ranking=ranking)
            known, letters = matcher.known(ranking), ranking.evidence.letters
            weight = known * letters / (letters + PLENTY)
            seen += weight * np.bincount(family_of, softmax(log_odds), len(seen))
            if known > SURELY_KNOWN:
                key = matcher.faces[ranking.face], group.script in KINDRED_SCRIPTS, group.slanted
        joined[key] = joined[key].with_words(group.words) if key in joined else group
    return list(joined.values())


def _merged(matcher: Matcher, words: Words, groups: list[Group]) -> list[Group]:
    """Let each group, largest first, join the one that explains it nearly as well as any face."""
    for _ in range(2):  # Groups that began with different letters meet in the second round.
        homes, pooled = list[Group](), dict[int, Evidence]()
        for group in sorted(groups, key=lambda group: -words.letters[group.words].sum()):
            if (home := _home(matcher, group, _longest(words, group), homes)) is None:
                homes.append(group)
            else:
                homes[home] = homes[home].with_words(group.words)
                pooled[home] = (
                    pooled.get(home, homes[home].ranking.evidence) + group.ranking.evidence
                )
        for home, evidence in pooled.items():
            homes[home] = replace(homes[home], ranking=matcher.rank(evidence))
        groups = homes
        if not pooled:
            break
    return groups


def _home(matcher: Matcher, group: Group, longest: float, homes: list[Group]) -> int | None:
    kindred = [
        n for n, h in enumerate(homes) if (h.script, h.slanted) == (group.script, group.slanted)
    ]
    if not kindred:
        return None
    homes = [homes[number] for number in kindred]
    ranking, limits = group.ranking, matcher.thresholds(group.script)
    theirs = np.stack([home.ranking.evidence.alphabet_seen for home in homes])
    (cosines,), (shared,) = mean_cosines(ranking.evidence.alphabet_seen[None], theirs)
    compared = shared >= FEWEST_SHARED
    odds, stranger = ranking.likelihood, float(ranking.log_odds.max()) + STRANGER_ODDS
    fits = {}
    for number in np.flatnonzero(~compared | (cosines >= limits.unlike_letters)).tolist():
        home = homes[number].ranking
        regret = (
            max(stranger, odds[matcher.emphases(home.face)].max(initial=-np.inf)) - odds[home.face]
        )
        explained = (
            longest <= FEWEST_LETTERS or ranking.scores.similarity[home.face] > limits.close_enough
        )
        if explained and regret < FAMILIAR_ODDS:
            fits[number] = regret - np.log(home.evidence.letters + 1) / 2
    if fits:
        return kindred[min(fits, key=fits.__getitem__)]
    nearest = int((cosines * compared).argmax())
    unknown = min(ranking.closeness, homes[nearest].ranking.closeness) < limits.in_catalog
    return (
        kindred[nearest]
        if unknown and compared[nearest] and cosines[nearest] >= limits.like_letters
        else None
    )


def _without_strays(matcher: Matcher, words: Words, groups: list[Group]) -> list[Group]:
    """Drop the groups that are too little to be a font.

    A few odd letters within a line, such as figures in another style, stay with their line. A
    number on its own, such as the page's, goes to the font that it is most like.
    """
    strays = [_is_stray(matcher, words, group, alone=len(groups) == 1) for group in groups]
    kept = [group for group, stray in zip(groups, strays, strict=True) if not stray]
    sources = words.of_lines("source")
    homes = np.full(sources.max() + 1, -1)
    for number, group in reversed([*enumerate(kept)]):
        homes[sources[group.words]] = number
    for group in (group for group, stray in zip(groups, strays, strict=True) if stray):
        alike = [n for n, other in enumerate(kept) if other.script == group.script == MAIN]
        similarity = group.ranking.scores.similarity
        nearest = max(alike, key=lambda n: similarity[kept[n].ranking.face], default=-1)
        is_number = [text.strip(".,%").isdigit() for text in words.text[group.words]]
        own = homes[sources[group.words]]
        own = np.where((own < 0) & is_number, nearest, own)
        for number in np.unique(own[own >= 0]).tolist():
            kept[number] = kept[number].with_words(group.words[own == number])
    return kept


def _is_stray(matcher: Matcher, words: Words, group: Group, *, alone: bool) -> bool:
    """Tell whether a group is only a few icons, marks or parts of a picture."""
    evidence, closeness = group.ranking.evidence, group.ranking.closeness
    if not group.can_be_named:
        lengths = np.diff(words.extent[group.words])[:, 0] / words.em[group.words]
        return bool(np.bincount(words.line[group.words], lengths).max() < FEWEST_LETTERS / 2)
    limits, different = matcher.thresholds(group.script), np.count_nonzero(evidence.counts > 0.5)
    letters = words.letters[group.words].sum()
    fits = closeness > limits.in_catalog and different > 2 * FEWEST_SHARED  # It may be ornate.
    if not fits and words.sure[group.words].sum() < limits.legible / (1 + alone) * letters:
        return True
    if _longest(words, group) >= FEWEST_LETTERS or different > (1 if alone else 2) * FEWEST_SHARED:
        return False
    if {*"".join(words.text[group.words])} <= SHAPES and not alone:
        return True
    single = different < 2 if evidence.alphabet.spells else letters < 1.5
    if not single and matcher.known(group.ranking) > LIKELY:
        return False
    return closeness < (limits.lone_letter if single and not alone else limits.in_catalog)


def _longest(words: Words, group: Group) -> float:
    """Return the most letters that a group has in one line."""
    return float(np.bincount(words.line[group.words], words.letters[group.words]).max())
