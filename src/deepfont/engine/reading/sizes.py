"""Finding where the size of a line's letters changes in a step, as in a price with its unit."""

import math
from itertools import pairwise

import numpy as np

from deepfont.engine.model.encoder import COLUMN_WIDTH
from deepfont.engine.reading.columns import Columns
from deepfont.engine.reading.runs import Reading
from deepfont.engine.reading.segmentation import kinds_of
from deepfont.engine.reading.words import INK_LEVEL
from deepfont.io.frames import stretches

SAME_SIZE = 0.17  # The logs of two letters' sizes differ by less than this if they are in one size.
LEAST_STEP = 0.26
# What steps leave unexplained may be at most this many times what a slope leaves. A slope is a sign
# of perspective, which is unlikely if the baseline rises by less than LEVEL of the strip's height.
AGAINST_SLOPE, AGAINST_LEVEL_SLOPE, LEVEL = 0.8, 3, 0.12
REACH = 12  # The gap between two sizes is sought within this many columns of the step.
LEAST_GAP = 0.07  # It is at least this share of the strip's height, so an initial is not cut off.
NEAR = 6  # This many letters beside the gap are looked at, since some are lower than their size.


def size_steps(line: Reading) -> list[float]:
    """Return the columns at which the size changes."""
    columns = line.columns
    places = np.flatnonzero(columns.letters > 0.3)
    sizes, weights = columns.geometry[places, 0], columns.letters[places]
    if len(places) < 4 or columns.script != columns.alphabet.script or np.ptp(sizes) < LEAST_STEP:
        return []
    kinds = np.array(kinds_of(np.abs(sizes - sizes[:, None]) / SAME_SIZE, weights))
    if not len(changes := np.flatnonzero(np.diff(kinds)) + 1):
        return []
    parts = np.split(sizes, changes)
    levels = [np.median(part) for part in parts]
    by_steps = sum(np.abs(part - level).sum() for part, level in zip(parts, levels, strict=True))
    by_slope = np.abs(sizes - np.polyval(np.polyfit(places, sizes, 1), places)).sum()
    start, _, end = columns.course.baseline
    level = abs(start - end) < LEVEL and not line.crop.frame.tilt
    if by_steps > by_slope * (AGAINST_LEVEL_SLOPE if level else AGAINST_SLOPE):
        return []
    steps = (
        _gap(columns, places[change - 1] - REACH, places[change] + REACH, grows=after > before)
        for change, (before, after) in zip(changes, pairwise(levels), strict=True)
    )
    return sorted({step for step in steps if step})


def _gap(columns: Columns, first: int, last: int, *, grows: bool) -> float | None:
    """Return the column, between two others, where a tall letter meets only low ones."""
    inked = columns.strip > INK_LEVEL
    heights = columns.course.baseline[1] * len(inked) - inked.argmax(0)
    shapes = [(a, b, max(heights[a:b].max(), 1)) for a, b in stretches(inked.max(0))]
    steps = [(0.0, 0.0)]
    for number in range(1, len(shapes)):
        end, start = shapes[number - 1][1], shapes[number][0]
        before, after = shapes[:number][::-1], shapes[number:]
        large, small = (after, before) if grows else (before, after)
        column = (start + end) / 2 / COLUMN_WIDTH
        if first < column < last and start - end >= LEAST_GAP * len(inked):
            # The letter next to the gap counts half, or any gap among the small ones would do.
            tall, low = (max(shape[2] for shape in side[:NEAR]) for side in (large, small))
            steps.append((math.log(math.sqrt(large[0][2] * tall) / low), column))
    step, column = max(steps)
    return column if step > LEAST_STEP else None
