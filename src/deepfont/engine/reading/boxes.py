"""Reading the lines that a caller's boxes make up."""

import cmath
import math
from collections.abc import Sequence
from dataclasses import replace

from deepfont.engine.layout.chains import chain_boxes
from deepfont.engine.reading.cutting import box_crop, tight_crop
from deepfont.engine.reading.reader import Read
from deepfont.engine.reading.runs import Reading
from deepfont.io.frames import Box
from deepfont.io.pixels import Pixels


def read_boxes(
    read: Read, pixels: Pixels, boxes: Sequence[Box | None]
) -> tuple[list[Reading], list[list[int]]]:
    """Read the boxes that follow each other as one line. None stands for a box outside the image.

    Return the lines, and for each the numbers of its boxes. A line's `row` is its place in both.
    """
    given, chains = {n: box for n, box in enumerate(boxes) if box}, chain_boxes(boxes)
    crops = [
        tight_crop(pixels, frame) if frame else box_crop(pixels, given[numbers[0]])
        for numbers, frame in chains
    ]
    found, missed = [], []
    for (numbers, frame), line in zip(chains, read(crops), strict=True):
        if frame:
            reached = [n for n in numbers if line and _reaches(line, given[n])]
            missed += [n for n in numbers if n not in reached]
            numbers = reached
        found.append((line, numbers))
    # A word on another ground, such as a button's, may be lost in its line, and is read alone.
    alone = read([box_crop(pixels, given[number]) for number in missed])
    found += zip(alone, ([number] for number in missed), strict=True)
    kept = [(line, numbers) for line, numbers in found if line and numbers]
    return [replace(line, row=row) for row, (line, _) in enumerate(kept)], [n for _, n in kept]


def _reaches(line: Reading, box: Box) -> bool:
    """Tell whether a line, as it was read, extends into a box."""
    left, top, right, bottom = box
    turn = cmath.rect(1, math.radians(line.angle))
    start, end, *_ = (
        (complex(*corner) * turn).real for corner in line.corners(line.words[0], line.words[-1])
    )
    first, last = sorted((corner * turn).real for corner in (left + 1j * top, right + 1j * bottom))
    return bool(start < last - 1 and end > first + 1)
