"""From similarities to probabilities and a verdict; benchmarks/calibration.py fits them."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np

from deepfont.fonts.faces import Face, Family
from deepfont.imaging.pixels import Floats
from deepfont.matching.evidence import Evidence
from deepfont.matching.similarity import Scores
from deepfont.results import Verdict

# A line's letters share their blur and their size, so their evidence grows more slowly than a sum.
SCALE, STRENGTH_POWER = 4.697, 0.3
NOISE = 0.02  # the distance that even two clean drawings of one face have
# For `known_features`.
KNOWN_WEIGHTS = (
    *(1.897, -8.544, 2.289, 0.248, 1.202, 0.547),
    *(-2.15, 1.709, -0.677, -6.015, -0.172, -0.025, 0.186),
)
CROWD, FAR = 25, 0.4  # the rank of a face that is surely wrong, and the most that it can lag
CLOSEST = 0.007  # of a line to its face; the fitted curve turns back for nearer ones
POPULARITY_FLOOR = 300  # downloads a month; counts under this say nothing about use in print
POPULARITY_POWER = 0.5  # pictures come from a wider range of fonts than downloads do
USUAL_STYLE_ODDS = 3.0  # Regular and Bold, against any other face of the family
OTHER_SCRIPT_ODDS = 0.4  # Latin text is seldom in such a family, whose Latin is often borrowed
CUT_ODDS = 0.15  # another width, optical size or release, against the first of its weight and slope
CONFIDENT, LIKELY = 0.92, 0.5


def log_priors(faces: list[Face], families: dict[str, Family]) -> Floats:
    """Return (faces,) log probabilities of meeting each face, which break near-ties."""
    usual = np.array([face.weight in (400, 700) and not face.italic for face in faces])
    firsts: dict[tuple[str, int | None, bool | None], int] = {}
    first = [firsts.setdefault((f.family, f.weight, f.italic), n) == n for n, f in enumerate(faces)]
    odds = {
        name: _family_odds(families[name]) / size**0.5
        for name, size in Counter(name for name, *_ in firsts).items()
    }
    priors = np.array([odds[face.family] for face in faces]) * np.where(usual, USUAL_STYLE_ODDS, 1)
    priors *= np.where(first, 1, CUT_ODDS)
    return np.asarray(np.log(priors / priors.sum()), np.float32)


def _family_odds(family: Family) -> float:
    odds: float = (POPULARITY_FLOOR + family.popularity) ** POPULARITY_POWER
    return odds * OTHER_SCRIPT_ODDS if family.other_script else odds


def favored_priors(priors: Floats, faces: Sequence[int]) -> Floats:
    """Return log priors by which some faces are met as often as all the others together."""
    halves = priors.copy()
    halves[faces] -= np.logaddexp.reduce(priors[faces])
    return np.asarray(halves - np.logaddexp.reduce(halves))


def log_likelihood(scores: Scores) -> Floats:
    """Return (faces,) log likelihoods, up to a constant.

    They go by the ratios of the faces' distances, not by the differences, since a lead of 0.02
    decides a clean line and says little about a blurred one.
    """
    distances = np.log(np.maximum((1 + NOISE) - scores.similarity, NOISE))
    return np.asarray(distances * -(SCALE * scores.strength**STRENGTH_POWER))


def softmax(logits: Floats) -> Floats:
    """Return probabilities, supposing that the face is one of these."""
    odds: Floats = np.exp(np.maximum(logits - logits.max(), -700), dtype=np.float64)
    return odds / float(odds.sum())


def known_features(scores: Scores, evidence: Evidence, prior: float) -> list[float]:
    """Describe how close the best face is, and how close the right one could be expected to be.

    That depends on the letters' number and clarity, and on how close the wrong faces come.
    `prior` is the best face's log prior.
    """
    similarity = scores.similarity
    near = np.sort(similarity[similarity > similarity.max() - FAR])[::-1][:CROWD].tolist()
    gap, crowd = (
        math.log(max(1 - value, CLOSEST) / 0.05)
        for value in (near[0], near[-1] if len(near) == CROWD else near[0] - FAR)
    )
    letters, clarity = math.log(scores.strength / 300), math.log(evidence.sharpness / 50)
    plain = [1, gap, crowd, letters, clarity, prior + 7]
    return [*plain, *(gap * feature for feature in plain[1:]), (prior + 7) ** 2, max(prior + 4, 0)]


def known_probability(scores: Scores, evidence: Evidence, prior: float) -> float:
    """Return the probability that the text's family is in the catalog at all."""
    odds = sum(
        w * x for w, x in zip(KNOWN_WEIGHTS, known_features(scores, evidence, prior), strict=True)
    )
    return 0.5 + 0.5 * math.tanh(odds / 2)


def verdict(probability: float, offered: float | None, surely_latin: bool) -> Verdict:
    """Judge by the best match's probability, and by that of all the fonts on offer together.

    `offered` is None for a classifier. Its probabilities add up to 1 whatever the text is set in,
    so only the best match's own says anything.
    """
    if (probability if offered is None else offered) < LIKELY:
        return "closest"
    return "confident" if probability >= CONFIDENT and surely_latin else "likely"
