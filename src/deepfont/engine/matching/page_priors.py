"""Letting a page's fonts speak for each other: a bold word is likely in its paragraph's family."""

from collections.abc import Iterator

import numpy as np

from deepfont.engine.matching.calibration import softmax
from deepfont.engine.matching.grouping import Group
from deepfont.engine.matching.matcher import Matcher
from deepfont.fonts.alphabets import KINDRED_SCRIPTS

FAMILIAR_SHARE = 0.4  # This share of a page's further fonts is in a family that it already has.
SURELY_KNOWN = 0.3  # Groups that are less likely to be in the catalog may only resemble one face.
PLENTY = 20  # A font with this many letters speaks half as loudly as one with any number.


def in_company(matcher: Matcher, groups: list[Group]) -> list[Group]:
    """Rank each group's faces again, and join those that then prove to be in one face."""
    joined: dict[object, Group] = {}
    for number, group in enumerate(_ranked_again(matcher, groups)):
        run, ranking = group.runs[0], group.ranking
        sure = len(groups) > 1 and run.can_be_named and matcher.known(ranking) > SURELY_KNOWN
        key = (matcher.faces[ranking.face], run.script in KINDRED_SCRIPTS) if sure else number
        if first := joined.get(key):
            group = Group(sorted(first.runs + group.runs, key=lambda r: r.position), first.ranking)
        joined[key] = group
    return list(joined.values())


def _ranked_again(matcher: Matcher, groups: list[Group]) -> Iterator[Group]:
    """Yield the groups with the most letters first, each expecting the families before it."""
    seen = np.zeros(len(matcher.families))
    for runs, ranking in sorted(groups, key=lambda group: -group.ranking.evidence.letters):
        if len(groups) > 1 and runs[0].can_be_named:
            family_of, letters = matcher.family_numbers, ranking.evidence.letters
            usual = np.bincount(family_of, np.exp(matcher.priors(runs[0].script)), len(seen))
            familiar = FAMILIAR_SHARE * seen / max(seen.sum(), 1) / np.maximum(usual, 1e-6)
            log_odds = ranking.log_odds + np.log1p(familiar).astype(np.float32)[family_of]
            ranking = ranking._replace(log_odds=log_odds, face=int(log_odds.argmax()))
            voice = matcher.known(ranking) * letters / (letters + PLENTY)
            seen += voice * np.bincount(family_of, softmax(log_odds), len(seen))
        yield Group(runs, ranking)
