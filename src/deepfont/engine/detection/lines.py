"""Finding the lines in a page: all of it at full size, then smaller copies for huge letters."""

import math

import cv2
import numpy as np

from deepfont.engine.detection.centerlines import Core, find_cores
from deepfont.engine.detection.detector import heat_map
from deepfont.io.frames import Frame
from deepfont.io.pixels import Pixels

LARGE_PAGE, LARGE_PAGE_SCALE = 4_500_000, 0.7  # The detector still finds 10-pixel text then.
REDUCTION = 3  # Each further copy of the page is this many times smaller than the last.
SMALLEST_COPY = 16  # No copy has fewer pixels on its shorter side.
THINNEST_LARGE_CORE = 6  # Pixels of a copy. The copy before it has found any thinner line.
# How far a line reaches beyond its core, in thicknesses of the core.
REACH_ACROSS, REACH_ALONG = 1.0, 1.0
ONE_LETTER, REACH_OF_A_LETTER = 1.5, 0.35  # A drop cap must not take in the lines beside it.
SIDEWAYS = 30  # A page whose lines are within this many degrees of plumb is looked at turned.
WHOLE = 0.92  # A line with less of the length that a smaller copy shows has lost some letters.
STUBBY = 2.5  # A core that is shorter than this many thicknesses does not show its angle.
LEVEL_ENOUGH = 0.7  # A core may rise by this share of its thickness and still be cut level.


def find_lines(pixels: Pixels) -> list[Frame]:
    """Frame each line of text loosely, the longest first. A frame may be upside down."""
    cores = _cores_of_all_sizes(pixels)
    if abs(_usual_angle(cores) - 90) < SIDEWAYS:  # The detector parts level lines more surely.
        turned = _cores_of_all_sizes(cv2.rotate(pixels, cv2.ROTATE_90_CLOCKWISE))
        cores = [
            core._replace(
                middle=(core.middle[1], len(pixels) - core.middle[0]), angle=core.angle + 90
            )
            for core in turned
        ]
    usual = _usual_angle(cores)
    return [_frame(core, usual) for core in cores]


def _cores_of_all_sizes(pixels: Pixels) -> list[Core]:
    """Return the cores in a page and in ever smaller copies of it, the most slender first."""
    copy = pixels
    if len(pixels) * pixels.shape[1] > LARGE_PAGE:
        copy = cv2.resize(pixels, None, fx=LARGE_PAGE_SCALE, fy=LARGE_PAGE_SCALE)
    cores = found = _cores_in(copy, pixels.shape)
    while min(copy.shape[:2]) >= REDUCTION * SMALLEST_COPY:
        copy = cv2.resize(
            copy, None, fx=1 / REDUCTION, fy=1 / REDUCTION, interpolation=cv2.INTER_AREA
        )
        scale = len(pixels) / len(copy)
        _erase(copy, [core.scaled(1 / scale, 1 / scale) for core in found])
        found = [
            core
            for core in _cores_in(copy, pixels.shape)
            if core.thickness >= THINNEST_LARGE_CORE * scale
        ]
        for core in found:
            cores = _with_large_line(cores, core)
    return sorted(cores, key=lambda core: -core.length / core.thickness)


def _with_large_line(cores: list[Core], large: Core) -> list[Core]:
    """Put a core from a small copy in place of the pieces of its letters that were found before.

    In a small copy, a sheet of paper, a paragraph or a button also looks like a line. The lines on
    it have been found by then, and they stay.
    """
    within = [core for core in cores if large.holds(core.middle, 0.4)]
    lines = [c for c in within if c.clear and c.length > STUBBY * c.thickness]
    if sum(line.length for line in lines) > 0.4 * large.length:
        if max(line.length for line in lines) > WHOLE * large.length:
            return cores
        if any(line.thickness < large.thickness / 2 for line in lines):
            rest = large.beside(lines)  # A large price may stand beside its small unit.
            pieces = [core for core in cores if rest.holds(core.middle, 0.4)]
            if rest.length < 2 * rest.thickness or not (rest.clear or pieces):
                return cores
            return [core for core in cores if core not in pieces] + [rest]
        if not large.clear:
            return cores
    if any(core.holds(large.middle, 0.4) and core.length > large.length for core in cores):
        return cores
    small_print = [line for line in lines if line.thickness < large.thickness / 3]
    return [core for core in cores if core not in within or core in small_print] + [large]


def _cores_in(copy: Pixels, shape: tuple[int, ...]) -> list[Core]:
    """Find the cores in a copy of a page, in pixels of the page itself, which has some `shape`."""
    scales = shape[1] / copy.shape[1], shape[0] / len(copy)
    return [core.scaled(*scales) for core in find_cores(heat_map(copy))]


def _erase(copy: Pixels, cores: list[Core]) -> None:
    """Paint over the small lines that are known, so that a large letter among them stands alone."""
    lines = [
        core
        for core in cores
        if core.clear and not core.curvature and core.thickness < THINNEST_LARGE_CORE
        if core.length > 2 * STUBBY * core.thickness
    ]
    if not lines:
        return
    frames = [Frame.centered(c.middle, c.length + 2, 2.2 * c.thickness + 1, c.angle) for c in lines]
    outlines = np.rint([frame.corners() for frame in frames]).astype(np.int32)
    xs, ys = outlines.clip(0, np.subtract(copy.shape[1::-1], 1)).transpose(2, 0, 1)
    for outline, ground in zip(outlines, np.median(copy[ys, xs], axis=1).tolist(), strict=True):
        cv2.fillConvexPoly(copy, outline, ground)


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
    reach = REACH_ALONG if length > ONE_LETTER * thickness else REACH_OF_A_LETTER
    width, height = length + 2 * reach * thickness, (1 + 2 * REACH_ACROSS) * thickness
    return Frame.centered(middle, width, height, angle)
