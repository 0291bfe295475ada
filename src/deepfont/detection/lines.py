"""Finding the lines in a page: all of it at full size, then smaller copies for huge letters."""

import cmath
import math
from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from deepfont.detection.detector import heat_map
from deepfont.imaging.frames import Frame, Point
from deepfont.imaging.pixels import Gray, Pixels

LARGE_PAGE, LARGE_PAGE_SCALE = 1_000_000, 0.7  # The detector still finds 11-pixel text then.
REDUCTION = 3  # Each further copy of the page is this many times smaller than the last.
SMALLEST_COPY = 32  # pixels on its shorter side
FAINTEST = 8  # Pixels that differ from their neighbors by no more levels than this are blank.
EDGE_LEVEL = 77  # The detector's answer, out of 255, at the outline of a core.
LEAST_HEAT, CLEAR_HEAT = 140, 200  # Its mean answer within any core, and within a clear one.
THINNEST_LARGE_CORE = 5  # Pixels of a copy. The copy before it has found any thinner line.
# How far a line reaches beyond its core, in thicknesses of the core.
REACH_ACROSS, REACH_ALONG = 1.0, 1.25
STUBBY = 2.5  # A core that is shorter than this many thicknesses does not show its angle.
LEVEL_ENOUGH = 0.7  # A core may rise by this share of its thickness and still be cut level.


class Core(NamedTuple):
    """The middle of a line, about half an em thick, as the detector marks it."""

    middle: Point
    length: float
    thickness: float
    angle: float
    clear: bool
    """Whether the detector is sure of it, and it has the even shape of a line."""

    def holds(self, point: Point, reach: float) -> bool:
        """Tell whether a point is within `reach` thicknesses of the core."""
        offset = complex(*point) - complex(*self.middle)
        offset *= cmath.rect(1, math.radians(self.angle))
        margin = reach * self.thickness
        return (
            abs(offset.real) <= self.length / 2 + margin
            and abs(offset.imag) <= self.thickness / 2 + margin
        )


def find_lines(pixels: Pixels) -> list[Frame]:
    """Frame each line of text loosely, the longest first. A frame may be upside down."""
    cores: list[Core] = []
    for look, copy in enumerate(_copies(pixels)):
        found = list(_cores(heat_map(copy, _not_blank(copy)), pixels.shape))
        if not look:
            cores = found
            continue
        thinnest = THINNEST_LARGE_CORE * len(pixels) / len(copy)
        for core in found:
            if core.thickness >= thinnest:
                cores = _with_large_line(cores, core)
    cores.sort(key=lambda core: -core.length / core.thickness)
    usual = _usual_angle(cores)
    return [_frame(core, usual) for core in cores]


def _with_large_line(cores: list[Core], large: Core) -> list[Core]:
    """Put a core from a small copy in place of the pieces of its letters that were found before.

    In a small copy, a sheet of paper, a paragraph or a button also looks like a line. The lines on
    it have been found by then, and they stay.
    """
    within = [core for core in cores if large.holds(core.middle, 0.4)]
    lines = [c for c in within if c.clear and c.length > STUBBY * c.thickness]
    if sum(line.length for line in lines) > 0.4 * large.length:
        whole = max(line.length for line in lines) > 0.7 * large.length
        if whole or not large.clear or any(c.thickness < large.thickness / 2 for c in lines):
            return cores
    if any(core.holds(large.middle, 0.4) and core.length > large.length for core in cores):
        return cores
    small_print = [line for line in lines if line.thickness < large.thickness / 3]
    return [core for core in cores if core not in within or core in small_print] + [large]


def _copies(pixels: Pixels) -> Iterator[Pixels]:
    """Yield the page at the size that shows its smallest text, and then ever smaller."""
    if len(pixels) * pixels.shape[1] > LARGE_PAGE:
        pixels = cv2.resize(pixels, None, fx=LARGE_PAGE_SCALE, fy=LARGE_PAGE_SCALE)
    yield pixels
    while min(pixels.shape[:2]) >= REDUCTION * SMALLEST_COPY:
        scale = 1 / REDUCTION
        pixels = cv2.resize(pixels, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        yield pixels


def _not_blank(pixels: Pixels) -> Gray:
    """Mark with 255 the pixels that differ from a neighbor in any channel."""
    steps = cv2.morphologyEx(pixels, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    channels = 1 if pixels.ndim == 2 else 3
    blank = cv2.inRange(steps, np.zeros(channels), np.full(channels, float(FAINTEST)))
    return cv2.bitwise_not(blank)


def _cores(heat: Gray, shape: tuple[int, ...]) -> Iterator[Core]:
    """Yield the cores in a heat map, in pixels of the page of the given `shape`."""
    scale = np.array([shape[1] / heat.shape[1], shape[0] / len(heat)], np.float32)
    mask = (heat > EDGE_LEVEL).view(np.uint8)
    for outline in cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        left, top, width, height = cv2.boundingRect(outline)
        window, inside = (
            np.s_[top : top + height, left : left + width],
            np.zeros((height, width), np.uint8),
        )
        cv2.drawContours(inside, [outline], 0, (1,), cv2.FILLED, offset=(-left, -top))
        warmth, area = cv2.mean(heat[window], inside)[0], cv2.countNonZero(inside)
        if area < 4 or warmth < LEAST_HEAT:
            continue
        corners = cv2.boxPoints(cv2.minAreaRect((outline[:, 0] + 0.5).astype(np.float32))) * scale
        across, along = sorted(np.diff(corners[:3], axis=0).tolist(), key=lambda v: math.hypot(*v))
        length, breadth = (math.hypot(*side) / float(scale[1]) + 1 for side in (along, across))
        mean = area / length  # the breadth counts every bump, and the bow of a curved line
        clear = warmth >= CLEAR_HEAT and mean > 0.6 * breadth
        x, y = corners.mean(0).tolist()
        angle = (math.degrees(math.atan2(-along[1], along[0])) + 60) % 180 - 60
        thickness = (mean + breadth) / 2 * float(scale[1])
        yield Core((x, y), length * float(scale[1]), thickness, angle, clear)


def _usual_angle(cores: list[Core]) -> float:
    """Return the median angle of the longest lines."""
    long = [core.angle for core in cores[:9] if core.length > 2 * STUBBY * core.thickness]
    return sorted(long)[len(long) // 2] if long else 0


def _frame(core: Core, usual: float) -> Frame:
    """Frame a core's whole line, at the page's `usual` angle unless it shows one of its own."""
    middle, length, thickness, angle, _ = core
    if length < STUBBY * thickness and abs(angle - usual) > 45:
        angle, length, thickness = usual, thickness, length
    for plain in (round(angle / 90) * 90, usual):
        if length * abs(math.sin(math.radians(angle - plain))) < LEVEL_ENOUGH * thickness:
            angle = plain
            break
    width, height = length + 2 * REACH_ALONG * thickness, (1 + 2 * REACH_ACROSS) * thickness
    return Frame.centered(middle, width, height, angle)
