"""How often each face is met, which decides between faces that fit about equally well."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from deepfont.fonts.faces import Face, Family
from deepfont.imaging.pixels import Floats

POPULARITY_FLOOR = 300  # Fewer downloads a month than this say nothing about use in print.
POPULARITY_POWER = 0.5  # Pictures come from a wider range of fonts than downloads do.
USUAL_STYLE_ODDS = 3.0  # Regular and Bold are this much likelier than a family's other faces.
OTHER_SCRIPT_ODDS = 0.4  # Latin text is seldom set in a family that was made for another script.
CUT_ODDS = 0.15  # The odds of another cut, against the first face of its weight and slope.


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
