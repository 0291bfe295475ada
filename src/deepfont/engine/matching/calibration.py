"""From similarities to probabilities and a verdict."""

import math

import numpy as np

from deepfont.engine.matching.search import Scores
from deepfont.engine.model.manifest import Calibration
from deepfont.engine.reading.evidence import Evidence
from deepfont.io.pixels import Floats
from deepfont.results import Verdict

CROWD = 25  # The face of this rank is surely wrong, so it shows how near wrong faces come.
FAR = 0.4  # In a small catalog, such a face is taken to be this far behind the best one.
MIN_DISTANCE = 0.007  # The calibration was fitted only above this distance, so we clamp to it.
MAX_STRENGTH = 450  # It was fitted on single lines, which are seldom stronger than this.
CONFIDENT, LIKELY = 0.92, 0.5


def log_likelihood(scores: Scores, calibration: Calibration) -> Floats:
    """Return (faces,) log likelihoods, up to a constant.

    They go by the ratios of the faces' distances, not by the differences, since a lead of 0.02
    decides a clean line and says little about a blurred one.
    """
    noise = calibration.noise
    distances = np.log(np.maximum((1 + noise) - scores.similarity, noise))
    sharpness = calibration.scale * scores.strength**calibration.strength_power
    return np.asarray(distances * -sharpness)


def softmax(logits: Floats) -> Floats:
    """Return probabilities, supposing that the face is one of these."""
    odds: Floats = np.exp(np.maximum(logits - logits.max(), -700), dtype=np.float64)
    return odds / float(odds.sum())


def known_features(scores: Scores, evidence: Evidence, prior: float, unseen: float) -> list[float]:
    """Describe how close the best face is, and how close the right one could be expected to be.

    That depends on the letters' number and clarity, and on how close the wrong faces come.
    `prior` is the best face's log prior, and `unseen` the share of letters that it only guesses.
    """
    similarity = scores.similarity
    near = np.sort(similarity[similarity > similarity.max() - FAR])[::-1][:CROWD].tolist()
    gap, crowd = (
        math.log(max(1 - value, MIN_DISTANCE) / 0.05)
        for value in (near[0], near[-1] if len(near) == CROWD else near[0] - FAR)
    )
    letters = math.log(min(scores.strength, MAX_STRENGTH) / 300)
    clarity = math.log(evidence.sharpness / 50)
    plain = [1, gap, crowd, letters, clarity, prior + 7]
    crossed = [gap * feature for feature in plain[1:]]
    return [*plain, *crossed, (prior + 7) ** 2, max(prior + 4, 0), unseen]


def known_probability(features: list[float], calibration: Calibration) -> float:
    """Return the probability that the text's family is in the catalog at all."""
    odds = float(np.dot(calibration.known_weights, features))
    return 0.5 + 0.5 * math.tanh(odds / 2)


def verdict(probability: float, sure_of_script: bool = True) -> Verdict:
    """Judge by the best match's probability."""
    if probability < LIKELY:
        return "closest"
    return "confident" if probability >= CONFIDENT and sure_of_script else "likely"
