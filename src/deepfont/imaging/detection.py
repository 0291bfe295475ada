"""Finding the lines in a page, each at the lowest resolution that shows it clearly."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from deepfont.imaging.detector import heat_map
from deepfont.imaging.frames import Frame, Point
from deepfont.imaging.pixels import Gray, Pixels

FIRST_LOOK = 130_000  # pixels at most, in the smallest copy of the page
LARGE_PAGE, LARGE_PAGE_SCALE = 1_000_000, 0.7  # at which 11-pixel text is still found
FAINTEST, STROKE_CONTRAST = 8, 28  # levels: between pixels that are not blank, and at a stroke
STROKE_WINDOW, STROKE_SHARE = (12, 12), 0.12  # text has at least this share of edges, both ways
EDGE_LEVEL = 77  # of 255, at a core's outline
LEAST_HEAT, CLEAR_HEAT = 140, 200  # the mean within a core
THINNEST_CLEAR_CORE = 3.8  # pixels: an em of 7 or 8
REACH_ACROSS, REACH_ALONG = 1.0, 1.25  # of a line beyond its core, in the core's thickness
STUBBY = 2.5  # a core less long than this, in its thickness, does not show its angle
LEVEL_ENOUGH = 0.7  # of a core's thickness, that it may rise and still be cut level


class Core(NamedTuple):
    """The middle of a line, about half an em thick, as the detector marks it."""

    middle: Point
    length: float
    thickness: float
    angle: float
    clear: bool
    """Whether a closer look is needless."""

    def paint(self, mask: Gray, scale: float, reach: float, level: int) -> None:
        """Set a reduced page's pixels within `reach` thicknesses of the core to `level`."""
        sides = [(side + 2 * reach * self.thickness) * scale for side in self[1:3]]
        middle = [place * scale - 0.5 for place in self.middle]
        corners = cv2.boxPoints((middle, sides, -self.angle))
        cv2.fillConvexPoly(mask, corners.round().astype(np.int32), (level,))


def find_lines(pixels: Pixels) -> list[Frame]:
    """Frame each line of text loosely, the longest first. A frame may be upside down."""
    found: list[Core] = []
    unclear: list[Core] = []
    for look, small in enumerate(_copies(pixels)):
        scale = len(small) / len(pixels)
        taken = np.zeros(small.shape[:2], np.uint8)
        for core in found:
            core.paint(taken, scale, 0.9 * REACH_ACROSS, 1)
        wanted = _stroked(small, taken) if look else _edges(small, (3, 3), FAINTEST)
        for core in unclear:
            core.paint(wanted, scale, REACH_ACROSS, 255)
        cores = list(_cores(heat_map(small, wanted), taken, pixels.shape))
        found += [core for core in cores if core.clear]
        unclear = [core for core in cores if not core.clear]
    cores = sorted(found + unclear, key=lambda core: -core.length / core.thickness)
    usual = _usual_angle(cores)
    return [_frame(core, usual) for core in cores]


def _copies(pixels: Pixels) -> list[Pixels]:
    """Return the page at sizes that double, from the smallest."""
    large = len(pixels) * pixels.shape[1] > LARGE_PAGE
    scale = LARGE_PAGE_SCALE
    copies = [cv2.resize(pixels, None, fx=scale, fy=scale) if large else pixels]
    while len(last := copies[-1]) * last.shape[1] > FIRST_LOOK and min(last.shape[:2]) >= 48:
        copies.append(cv2.resize(last, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))
    return copies[::-1]


def _edges(pixels: Pixels, window: tuple[int, int], contrast: int) -> Gray:
    """Mark with 255 the pixels around which any channel changes by more than `contrast`."""
    steps = cv2.morphologyEx(pixels, cv2.MORPH_GRADIENT, np.ones(window, np.uint8))
    channels = 1 if pixels.ndim == 2 else 3
    return cv2.bitwise_not(
        cv2.inRange(steps, np.zeros(channels), np.full(channels, contrast + 0.0))
    )


def _stroked(pixels: Pixels, taken: Gray) -> Gray:
    """Mark what is not `taken` and may be small text. Rules and borders have edges only one way."""
    shares = []
    for window in ((1, 2), (2, 1)):
        edges = _edges(pixels, window, STROKE_CONTRAST)
        edges[taken > 0] = 0
        shares.append(cv2.blur(edges, STROKE_WINDOW))
    crowded = (cv2.min(*shares) > 255 * STROKE_SHARE).view(np.uint8)
    return cv2.dilate(crowded, np.ones((9, 25), np.uint8))


def _cores(heat: Gray, taken: Gray, shape: tuple[int, ...]) -> Iterator[Core]:
    """Yield the cores that are not `taken`, in pixels of the page of the given `shape`."""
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
        if area < 4 or warmth < LEAST_HEAT or cv2.mean(taken[window], inside)[0] > 0.5:
            continue
        corners = cv2.boxPoints(cv2.minAreaRect((outline[:, 0] + 0.5).astype(np.float32))) * scale
        across, along = sorted(np.diff(corners[:3], axis=0).tolist(), key=lambda v: math.hypot(*v))
        length, breadth = (math.hypot(*side) / float(scale[1]) + 1 for side in (along, across))
        mean = area / length  # the breadth counts every bump, and the bow of a curved line
        clear = mean >= THINNEST_CLEAR_CORE and warmth >= CLEAR_HEAT and mean > 0.6 * breadth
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
