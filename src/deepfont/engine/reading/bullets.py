"""Leaving out the bullet that a list puts before a line."""

from dataclasses import replace

import numpy as np

from deepfont.engine.model.encoder import COLUMN_WIDTH
from deepfont.engine.reading.runs import Reading
from deepfont.engine.reading.words import INK_LEVEL
from deepfont.io.frames import stretches

# These are in ems. A bullet is set off by a gap, and either floats above the baseline or is a blot.
LEAST_GAP, WIDEST, FLOATS, THICKEST_STEM = 0.2, 1.0, 0.07, 0.3
BLOT = 0.72  # A blot fills this share of its box. A disc fills 0.79.


def without_bullet(line: Reading) -> Reading:
    """Return a line from its first letter on, if a mark that is no letter stands before that."""
    columns, frame = line.columns, line.frame
    inked, em = columns.strip > INK_LEVEL, columns.em * len(columns.strip)
    shapes = stretches(inked[:, : round(3 * em)].max(0))
    if len(shapes) < 2 or frame.taper or frame.sag or columns.script != columns.alphabet.script:
        return line
    (left, right), (start, _) = shapes[:2]
    if start - right < LEAST_GAP * em or right - left > WIDEST * em:
        return line
    rows = np.flatnonzero(inked[:, left:right].any(1))
    mark = inked[rows[0] : rows[-1] + 1, left:right]
    floats = columns.course.baseline[0] * len(inked) - rows[-1] - 1 > FLOATS * em
    blot = (
        min(mark.shape) > THICKEST_STEM * em
        and mark.mean() > BLOT
        and np.ptp(mark.shape) < 0.15 * em
    )
    if len(mark) < 0.12 * em or not (floats or blot):  # A dash is punctuation, and stays.
        return line
    first, count = max(right, start - round(0.15 * em)) // COLUMN_WIDTH + 1, len(columns.glyphs)
    if count - first < 2:
        return line
    cut = frame.part(round(first / count * frame.width), frame.width)
    return replace(line, frame=cut, columns=columns.part(first, count))
