"""Gathering the runs of a page that are in one face, so that their evidence is pooled."""

from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

import numpy as np

from deepfont.engine.catalog.store import MAIN
from deepfont.engine.matching.matcher import Matcher, Ranked, Ranking
from deepfont.engine.reading.runs import Run

FEWEST_SHARED = 3  # Two runs are compared only if they have this many letters in common.
FAMILIAR_ODDS = 6.0  # The log odds for a face that is already on the page, against a new one.
# A face of another family must also make up for its prior, less this much: the most common faces
# then count in full, and a rare face that happens to fit a few letters does not.
STRANGER_ODDS = 4.0
FEWEST_LETTERS = 2.5  # Fewer, if they are like nothing else on the page, are marks or icons.
DROP_CAP = 2  # An initial is at least this many times the usual size of its page.
SHAPES = frozenset("OoQDIilnwm")  # Rings, bars and blots are read as these.
FEWEST_CJK, SURELY_CJK = 1.5, 8  # Between these numbers of characters, a run must fit some face.
MURKY = 0.45  # Letters that are read less surely than this, on average, are a texture.
MURKY_ALONE = 0.25  # A picture's only run gets more of a chance: it may be an ornate face.
SHORTEST_FOREIGN = 1.7  # In heights of the line. Even two CJK characters are longer than this.


class Group(NamedTuple):
    """Runs in one face, in the order of reading, and the ranking by all their letters."""

    runs: list[Run]
    ranking: Ranking


class _Pool:
    """A group as it grows."""

    def __init__(self, first: Ranked, matcher: Matcher) -> None:
        self.runs, self.evidence, self.script = [first.run], first.run.evidence, first.run.script
        self.longest = self.evidence.letters
        """The number of letters in its longest run."""
        self.limits = matcher.thresholds(self.evidence.alphabet.script)
        self._matcher, self._ranking = matcher, first.ranking

    def take(self, other: "_Pool") -> None:
        self.runs += other.runs
        self.evidence += other.evidence
        self.longest = max(self.longest, other.longest)

    def ranking(self) -> Ranking:
        """Rank the faces again only if the letters have doubled."""
        if self.evidence.letters > 2 * self._ranking.evidence.letters:
            self._ranking = self._matcher.rank(self.evidence)
        return self._ranking

    def final_ranking(self) -> Ranking:
        """Rank every face by all the letters."""
        done = self._ranking.is_whole and self._ranking.evidence is self.evidence
        return self._ranking if done else self._matcher.rank(self.evidence)

    @property
    def face(self) -> int:
        return self.ranking().face

    @property
    def kin(self) -> list[int]:
        """Its face, and the bold and italic ones that go with that."""
        return [self.face, *self._matcher.emphases(self.face)]

    def closeness(self, face: int | None = None) -> float:
        return float(self.ranking().scores.similarity[self.face if face is None else face])


def group_runs(matcher: Matcher, runs: Sequence[Ranked]) -> list[Group]:
    """Let each run, the longest first, join the group that it fits best or start its own.

    Runs that prove not to be text are left out.
    """
    pools = [_Pool(run, matcher) for run in runs]
    for _ in range(2):  # Groups that began with different letters meet in the second round.
        waiting, pools = sorted(pools, key=lambda pool: -pool.evidence.letters), []
        for pool in waiting:
            if home := _home(pool, [p for p in pools if p.script == pool.script]):
                home.take(pool)
            else:
                pools.append(pool)
    usual_em = median(run.em for run, _ in runs) if runs else 0
    alone = len(runs) == 1 and not _is_murky(pools[0], MURKY_ALONE)
    kept = [pool for pool in pools if alone or not _is_stray(pool, usual_em)]
    # A few odd letters within a line, such as figures in another style, stay with their line. A
    # number on its own, such as the page's, goes to the font that it is most like.
    lines = {run.line: pool for pool in kept[::-1] for run in pool.runs}
    for pool in (pool for pool in pools if pool not in kept):
        alike = [other for other in kept if other.script == pool.script == MAIN]
        nearest = max(alike, key=lambda other: pool.closeness(other.face), default=None)
        for run in pool.runs:
            is_number = all(word.text.strip(".,%").isdigit() for word in run.words)
            if home := lines.get(run.line, nearest if is_number else None):
                home.runs.append(run)
    return [
        Group(sorted(pool.runs, key=lambda run: run.position), pool.final_ranking())
        for pool in kept
    ]


def _home(run: _Pool, pools: list[_Pool]) -> _Pool | None:
    if not pools or not run.runs[0].can_be_named:  # Such faces cannot be told apart.
        return pools[0] if pools else None
    cosines, shared = run.evidence.likeness([pool.evidence for pool in pools])
    compared = shared >= FEWEST_SHARED
    nearest = int(np.where(compared, cosines, 0).argmax())
    likeness = cosines[nearest] * compared[nearest]

    ranking, limits, fits = run.ranking(), run.limits, []
    odds, stranger = ranking.likelihood, float(ranking.log_odds.max()) + STRANGER_ODDS
    short = run.longest < 2 * FEWEST_LETTERS
    allowed = FAMILIAR_ODDS * (1.5 if run.longest < FEWEST_LETTERS else 1)
    for pool, unlike in zip(pools, compared & (cosines < limits.unlike_letters), strict=True):
        if unlike or (regret := stranger - float(odds[pool.face])) >= allowed:
            continue
        regret = max(regret, float(odds[pool.kin].max() - odds[pool.face]))
        explained = short or run.closeness(pool.face) > limits.close_enough
        if explained and regret < allowed:
            fits.append((regret - np.log(pool.evidence.letters) / 2, pool))
    if fits:
        return min(fits, key=lambda fit: fit[0])[1]
    unknown = min(run.closeness(), pools[nearest].closeness()) < limits.in_catalog
    return pools[nearest] if unknown and likeness >= limits.like_letters else None


def _is_stray(pool: _Pool, usual_em: float) -> bool:
    """Tell whether a group is too little to be a font: a few icons, marks or parts of a picture."""
    limits = pool.limits
    if not pool.runs[0].can_be_named:
        return all(run.length < SHORTEST_FOREIGN * run.line.frame.height for run in pool.runs)
    if not pool.evidence.alphabet.spells:
        least = limits.lone_letter if pool.evidence.letters < FEWEST_CJK else limits.ill_fitted
        return pool.longest < SURELY_CJK and pool.closeness() < least
    if _is_murky(pool, MURKY):
        return True
    letters = {c for run in pool.runs for word in run.words for c in word.text if c.isalnum()}
    if len(letters) > 1:
        enough = pool.longest >= 1.5 * FEWEST_LETTERS or len(letters) > 2 * FEWEST_SHARED
        return not enough and pool.closeness() < limits.in_catalog
    is_initial = pool.runs[0].em > DROP_CAP * usual_em
    least = limits.in_catalog if is_initial else limits.lone_letter
    return letters <= SHAPES or pool.closeness() < least


def _is_murky(pool: _Pool, least: float) -> bool:
    # Clarity counts one letter more than there are, which we take back.
    sure = sum(run.columns.clarity * (run.evidence.letters + 1) for run in pool.runs)
    return pool.runs[0].can_be_named and sure < least * pool.evidence.letters
