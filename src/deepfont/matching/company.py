"""Letting a page's fonts speak for each other: a bold word is likely in its paragraph's family."""

import numpy as np

from deepfont.matching.calibration import softmax
from deepfont.matching.grouping import Group
from deepfont.matching.matcher import Matcher

FAMILIAR_SHARE = 0.4  # This share of a page's further fonts is in a family that it already has.
PLENTY = 20  # A font with this many letters speaks half as loudly as one with any number.


def in_company(matcher: Matcher, groups: list[Group]) -> list[Group]:
    """Rank each group's faces again, expecting the families of the groups with more letters."""
    family_of, seen, ranked = matcher.family_numbers, np.zeros(len(matcher.families)), {}
    for number in sorted(range(len(groups)), key=lambda n: -groups[n].ranking.evidence.letters):
        runs, ranking = groups[number]
        if not runs[0].can_be_named or len(groups) == 1:
            continue
        if seen.any():
            usual = np.bincount(family_of, np.exp(matcher.priors(runs[0].script)), len(seen))
            familiar = FAMILIAR_SHARE * seen / max(seen.sum(), 1) / np.maximum(usual, 1e-6)
            log_odds = ranking.log_odds + np.log1p(familiar).astype(np.float32)[family_of]
            ranking = ranking._replace(log_odds=log_odds, face=int(log_odds.argmax()))
            ranked[number] = Group(runs, ranking)
        voice = (
            matcher.known(ranking) * ranking.evidence.letters / (ranking.evidence.letters + PLENTY)
        )
        seen += voice * np.bincount(family_of, softmax(ranking.log_odds), len(seen))
    return [ranked.get(number, group) for number, group in enumerate(groups)]
