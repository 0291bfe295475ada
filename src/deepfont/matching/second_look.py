"""Reading a line that fits no face well again, as it would be if seen from the front."""

from collections.abc import Callable
from dataclasses import replace

import cv2
import numpy as np

from deepfont.encoder.reading import Reading
from deepfont.encoder.runtime import Encoder
from deepfont.imaging.ink import ground_level
from deepfont.imaging.pixels import resize
from deepfont.matching.calibration import log_likelihood
from deepfont.matching.evidence import Evidence
from deepfont.matching.similarity import Scores

WELL_FITTED = 0.955  # a line with a face this similar is left as it is
SHEARS, STRETCHES = (-0.15, 0.15), (0.82, 1.22)
SHEAR_COST, STRETCH_COST = 1.0, 3.0  # log odds; width tells faces apart more than lean does


def second_look(encoder: Encoder, line: Reading, compare: Callable[[Evidence], Scores]) -> Reading:
    """Try the line leaning either way, then narrower and wider. Keep what fits a face better."""
    cut = line.frame.cut(line.ink, ground := ground_level(line.ink))
    cut = resize(cut, 2 * encoder.height) if len(cut) > 2 * encoder.height else cut
    (height, width), scores = cut.shape, compare(Evidence.of(line.columns))

    def fit(similarity: float) -> float:
        return float(log_likelihood(Scores(np.array([similarity]), scores.strength))[0])

    best, best_fit, lean = line, fit(float(scores.similarity.max())), 0.0
    for changes, cost in (
        ([(s, 1.0) for s in SHEARS], SHEAR_COST),
        ([(0, s) for s in STRETCHES], STRETCH_COST),
    ):
        needed, leaning = best_fit + cost, lean
        for shear, stretch in changes:
            shear += leaning
            warp = np.array([[stretch, shear, -shear * height / 2], [0, 1, 0]])
            size = max(1, round(width * stretch)), height
            columns = encoder(
                cv2.warpAffine(cut, warp, size, flags=cv2.INTER_CUBIC, borderValue=(ground,))
            )
            found = fit(float(compare(Evidence.of(columns)).similarity.max()))
            if found > max(needed, best_fit) and columns.script == "latin":
                best, best_fit, lean = replace(line, columns=columns), found, shear
    return best
