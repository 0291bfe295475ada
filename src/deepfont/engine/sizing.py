"""The size of each line of a page."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from deepfont.engine.reading.runs import Reading, Run

# Hinting and blur make letters look larger by about this many pixels to the em. Hinting rounds
# capitals up most.
ROUNDING, CAPITALS_ROUNDING = 0.2, 0.4
SAME_SIZE = 0.09  # Lines of a font whose sizes differ by about this share may be in one size.
OTHERS_WEIGHT = 3  # Those other lines count as at most this many letters of a line's own.


def line_sizes(fonts: Sequence[tuple[Sequence[Run], float]]) -> dict[Reading, float]:
    """Return each line's size in pixels, given each font's runs and its face's correction.

    A few letters give a rough size, so a short line leans towards similar lines in its font.
    """
    found: dict[Reading, list[tuple[float, float]]] = defaultdict(list)
    for runs, em_scale in fonts:
        excess = [ROUNDING + CAPITALS_ROUNDING * run.evidence.capitals for run in runs]
        sizes = np.log(np.maximum(np.multiply([run.em for run in runs], em_scale) - excess, 1))
        letters = np.array([run.evidence.letters for run in runs]) + 1e-3
        votes = letters * np.exp(-(((sizes - sizes[:, None]) / SAME_SIZE) ** 2) / 2)
        np.fill_diagonal(votes, 0)
        votes *= OTHERS_WEIGHT / (OTHERS_WEIGHT + votes.sum(1, keepdims=True))
        leaned = (letters * sizes + votes @ sizes) / (letters + votes.sum(1))
        for run, size, weight in zip(runs, np.exp(leaned).tolist(), letters.tolist(), strict=True):
            found[run.line].append((size, weight))
    return {
        line: sum(size * weight for size, weight in parts) / sum(weight for _, weight in parts)
        for line, parts in found.items()
    }
