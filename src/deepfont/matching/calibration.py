"""From similarities to probabilities and a verdict."""

from collections import Counter

import numpy as np

from deepfont.fonts.faces import Face, Family
from deepfont.imaging.pixels import Floats
from deepfont.results import Verdict

# A line's letters share their blur and their size, so their evidence grows more slowly than a sum.
SCALE, STRENGTH_POWER = 18.9, 0.4
POPULARITY_FLOOR = 300  # downloads a month; counts under this say nothing about use in print
POPULARITY_POWER = 0.5  # pictures come from a wider range of fonts than downloads do
USUAL_STYLE_ODDS = 3.0  # Regular and Bold, against any other face of the family
CONFIDENT_PROBABILITY = 0.9
# On held-out renders, the best similarity of a font in the catalog is under these in about 12%
# and 3% of lines; that of a font left out of it, in about 70% and 35%.
CONFIDENT_SIMILARITY, LIKELY_SIMILARITY = 0.94, 0.915


def log_priors(faces: list[Face], families: dict[str, Family]) -> Floats:
    """Return (faces,) log odds of meeting each face, which break near-ties."""
    usual = np.array([face.weight in (400, 700) and not face.italic for face in faces])
    sizes = Counter(face.family for face in faces)
    odds = {
        name: (POPULARITY_FLOOR + families[name].popularity) ** POPULARITY_POWER / size**0.5
        for name, size in sizes.items()
    }
    priors = np.array([odds[face.family] for face in faces]) * np.where(usual, USUAL_STYLE_ODDS, 1)
    return np.asarray(np.log(priors), np.float32)


def log_odds(similarity: Floats, strength: float, priors: Floats) -> Floats:
    """Return (faces,) log odds from the matcher's similarities and the strength of its evidence."""
    return np.asarray(SCALE * strength**STRENGTH_POWER * similarity + priors)


def softmax(logits: Floats) -> Floats:
    """Return probabilities, supposing that the face is one of these."""
    odds: Floats = np.exp(np.maximum(logits - logits.max(), -700), dtype=np.float64)
    return odds / float(odds.sum())


def verdict(
    probability: float, similarity: float | None, script: str | None, surely_latin: bool
) -> Verdict:
    """Judge the best match by its lead over the others and, if known, by how close it is."""
    closeness = 1 if similarity is None else similarity
    if closeness < LIKELY_SIMILARITY or script not in ("latin", None):
        return "closest"
    sure = probability >= CONFIDENT_PROBABILITY and closeness >= CONFIDENT_SIMILARITY
    return "confident" if sure and surely_latin else "likely"
