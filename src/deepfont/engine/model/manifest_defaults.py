"""The manifest of a folder that has none, and the starting point for fitting a new one.

Releases up to 0.2 wrote no manifest, and used these limits for every encoder.
"""

from deepfont.engine.model.manifest import Calibration, Manifest, Thresholds, Tuning
from deepfont.fonts.alphabets import LATIN

DEFAULT_TUNING = Tuning(
    LATIN,
    Thresholds(
        spread=0.064,
        well_explained=0.86,
        letter_cost=1.5,
        in_catalog=0.87,
        lone_letter=0.945,
        close_enough=0.63,
        like_letters=0.84,
        unlike_letters=0.55,
        letter_agrees=0.7,
        letter_behind=0.15,
    ),
    Calibration(
        scale=4.697,
        strength_power=0.3,
        noise=0.02,
        known_weights=(
            *(1.897, -8.544, 2.289, 0.248, 1.202, 0.547),
            *(-2.15, 1.709, -0.677, -6.015, -0.172, -0.025, 0.186, -2.0),
        ),
    ),
)
DEFAULT_MANIFEST = Manifest((DEFAULT_TUNING,))
