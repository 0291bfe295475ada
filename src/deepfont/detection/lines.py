"""Finding the lines in a page: all of it at full size, then smaller copies for huge letters."""

import math
from collections.abc import Iterator

import cv2

from deepfont.detection.cores import Core, find_cores
from deepfont.detection.detector import heat_map
from deepfont.imaging.frames import Frame
from deepfont.imaging.pixels import Pixels

LARGE_PAGE, LARGE_PAGE_SCALE = 4_500_000, 0.7  # The detector still finds 10-pixel text then.
REDUCTION = 3  # Each further copy of the page is this many times smaller than the last.
SMALLEST_COPY = 16  # No copy has fewer pixels on its shorter side.
THINNEST_LARGE_CORE = 6  # Pixels of a copy. The copy before it has found any thinner line.
# How far a line reaches beyond its core, in thicknesses of the core.
REACH_ACROSS, REACH_ALONG = 1.0, 1.0
STUBBY = 2.5  # A core that is shorter than this many thicknesses does not show its angle.
LEVEL_ENOUGH = 0.7  # A core may rise by this share of its thickness and still be cut level.


def find_lines(pixels: Pixels) -> list[Frame]:
    """Frame each line of text loosely, the longest first. A frame may be upside down."""
    cores: list[Core] = []
    for look, copy in enumerate(_copies(pixels)):
        scales = pixels.shape[1] / copy.shape[1], len(pixels) / len(copy)
        found = [core.scaled(*scales) for core in find_cores(heat_map(copy))]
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


def _usual_angle(cores: list[Core]) -> float:
    """Return the median angle of the longest lines."""
    long = [core.angle for core in cores[:9] if core.length > 2 * STUBBY * core.thickness]
    return sorted(long)[len(long) // 2] if long else 0


def _frame(core: Core, usual: float) -> Frame:
    """Frame a core's whole line, at the page's `usual` angle unless it shows one of its own."""
    middle, length, thickness, angle, _, curvature = core
    if curvature:
        width = min(length + 2 * REACH_ALONG * thickness, math.tau / abs(curvature))
        return Frame.centered(middle, width, (1 + 2 * REACH_ACROSS) * thickness, angle, curvature)
    if length < STUBBY * thickness and abs(angle - usual) > 45:
        angle, length, thickness = usual, thickness, length
    for plain in (round(angle / 90) * 90, usual):
        if length * abs(math.sin(math.radians(angle - plain))) < LEVEL_ENOUGH * thickness:
            angle = plain
            break
    width, height = length + 2 * REACH_ALONG * thickness, (1 + 2 * REACH_ACROSS) * thickness
    return Frame.centered(middle, width, height, angle)
