"""Finding a page's lines: in small copies first, and closer only where there is small print."""

import math
from collections.abc import Iterator

import cv2
import numpy as np

from deepfont.engine.detection.centerlines import BAND, EDGE_LEVEL, Centerline, find_centerlines
from deepfont.engine.detection.detector import heat_maps
from deepfont.io.frames import Box, Frame
from deepfont.io.pixels import Gray, Pixels

# All of a page is seen at half its size, or at a quarter if it has this many pixels. The detector
# still notices text of 10 pixels to the em then.
LARGE_PAGE = 4_500_000
SMALLEST_COPY = 12  # Each copy is half as large as the last, down to this many pixels.
SMALL_PRINT, AROUND_SMALL_PRINT = 100, 12  # This is a level of the map, and places around it.
BLANK = 6  # Places that differ from their neighbors by no more levels than this are blank.
THINNEST_IN_A_COPY = 5.0  # A thinner band is found better in the next larger copy.
HEIGHT, REACH = (
    1.5,
    0.55,
)  # A frame is this many ascents high, and reaches this far beyond its band.
STUBBY = 2.5  # A band that is shorter than this many thicknesses does not show its angle.
LEVEL_ENOUGH = 0.3  # A band may rise by this share of its thickness and still be cut level.


def find_lines(pixels: Pixels) -> list[Frame]:
    """Frame each line of text, the most slender first. A frame may be upside down."""
    lines: list[Centerline] = []
    for found in reversed(list(_looks(pixels))):
        lines = _merged(lines, found)
    lines.sort(key=lambda line: -line.length / line.thickness)
    long = sorted(line.angle for line in lines[:9] if line.length > 2 * STUBBY * line.thickness)
    return [_frame(line, long[len(long) // 2] if long else 0) for line in lines]


def _looks(pixels: Pixels) -> Iterator[list[Centerline]]:
    """Yield the lines that each copy of a page shows, the smallest copy first."""
    copies, first = {1: pixels}, 2 if len(pixels) * pixels.shape[1] < LARGE_PAGE else 4
    while min(copies[times := max(copies)].shape[:2]) >= 2 * SMALLEST_COPY:
        height, width = (side // 2 for side in copies[times].shape[:2])
        copies[2 * times] = cv2.resize(copies[times][: 2 * height, : 2 * width], (width, height))
    boxes: list[Box] = []
    for times, copy in reversed(copies.items()):
        if times >= min(first, max(copies)):
            boxes = [_not_blank(copy)]
        elif not boxes:
            break
        heat, small = heat_maps(copy, boxes)
        lines = find_centerlines(cv2.resize(heat, None, fx=2, fy=2))
        least = THINNEST_IN_A_COPY * (times > first)
        found = [line for line in lines if line.thickness >= least]
        whole = found if times >= first else _uncut(found, boxes, copy.shape)
        yield [line.moved(0, times) for line in whole]
        boxes = _around(small, heat, copies[times // 2].shape) if 1 < times <= first else []


def _not_blank(pixels: Pixels) -> Box:
    """Return the box within a picture's blank margins."""
    steps = cv2.absdiff(pixels[::2, 2:], pixels[::2, :-2]) if pixels.shape[1] > 2 else pixels
    marks = cv2.threshold(steps.reshape(len(steps), -1), BLANK, 1, cv2.THRESH_BINARY)[1]
    (x, y, width, height), depth = cv2.boundingRect(marks), pixels[0, 0].size
    right, bottom = (x + width) // depth + AROUND_SMALL_PRINT, 2 * (y + height) + AROUND_SMALL_PRINT
    left, top = max(0, x // depth - AROUND_SMALL_PRINT), max(0, 2 * y - AROUND_SMALL_PRINT)
    return left, top, min(right, pixels.shape[1]), min(bottom, len(pixels))


def _around(small: Gray, heat: Gray, shape: tuple[int, ...]) -> list[Box]:
    """Box a map's small print with all of its lines, in a copy of the page of some `shape`."""
    marked: Gray = cv2.threshold(small, SMALL_PRINT, 1, cv2.THRESH_BINARY)[1]
    count, lines = cv2.connectedComponents((heat > EDGE_LEVEL).view(np.uint8))
    touched = np.bincount(lines[marked > 0], minlength=count) > 0
    marked |= np.take(touched & (np.arange(count) > 0), np.asarray(lines, np.int32))
    marked = cv2.dilate(marked, np.ones((AROUND_SMALL_PRINT, 2 * AROUND_SMALL_PRINT), np.uint8))
    boxes: list[cv2.typing.Rect] = []
    while len(
        outlines := cv2.findContours(marked, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    ) != len(boxes):
        for x, y, width, height in (boxes := list(map(cv2.boundingRect, outlines))):
            marked[y : y + height, x : x + width] = 1  # Boxes that overlap then become one.
    return [
        (4 * x, 4 * y, min(4 * (x + w), shape[1]), min(4 * (y + h), shape[0]))
        for x, y, w, h in boxes
    ]


def _uncut(lines: list[Centerline], boxes: list[Box], shape: tuple[int, ...]) -> list[Centerline]:
    """Leave out the lines that a box's edge cuts. A smaller copy has shown them whole."""
    edges = np.array(boxes, float)
    edges[edges == 0], edges[edges == (-1, -1, shape[1], shape[0])] = -np.inf, np.inf

    def is_whole(line: Centerline) -> bool:
        cos, sin = (abs(way(math.radians(line.angle))) for way in (math.cos, math.sin))
        reach = (
            np.dot([[cos, sin], [sin, cos]], (line.length * (not line.curvature), line.thickness))
            / 2
            + 2
        )
        middle = line.middle.real, line.middle.imag
        return bool(
            ((middle - reach > edges[:, :2]) & (middle + reach < edges[:, 2:])).all(1).any()
        )

    return list(filter(is_whole, lines))


def _merged(lines: list[Centerline], coarse: list[Centerline]) -> list[Centerline]:
    """Add the lines of a smaller copy. Where they meet earlier ones, the better account is kept."""
    if not lines or not coarse:
        return lines + coarse
    middles, others = (np.array([line.middle for line in some]) for some in (lines, coarse))
    meet = np.array([line.holds(middles) for line in coarse])
    meet |= np.array([line.holds(others) for line in lines]).T
    lengths, thicknesses = np.array([(line.length, line.thickness) for line in lines]).T
    worths, kept, added = np.array(list(map(_worth, lines))), np.ones(len(lines), bool), []
    for line, rivals in zip(coarse, meet, strict=True):
        if _worth(line) > 1.04 * worths[rivals].sum():
            added.append(line)
            small_print = (3 * thicknesses < line.thickness) & (lengths > 2 * STUBBY * thicknesses)
            kept &= ~rivals | small_print
    return [line for line, keep in zip(lines, kept, strict=True) if keep] + added


def _worth(line: Centerline) -> float:
    """Rate a line by how much it accounts for. A piece of a large letter is short or thin."""
    return float((line.length - line.thickness / 2) * line.thickness**0.25 * line.heat**2)


def _frame(line: Centerline, usual: float) -> Frame:
    """Frame a whole line, at the page's `usual` angle unless it shows one of its own."""
    middle, length, thickness, angle, _, curvature = line
    if length < STUBBY * thickness:
        turn = math.radians(angle - usual)
        length, thickness = (length, thickness)[
            :: 1 if abs(math.cos(turn)) > abs(math.sin(turn)) else -1
        ]
        angle = usual
    for plain in (round(angle / 90) * 90, usual) * (not curvature):
        if length * abs(math.sin(math.radians(angle - plain))) < LEVEL_ENOUGH * thickness:
            angle = plain
            break
    ascent = thickness / (BAND[1] - BAND[0])
    width = min(length + 2 * REACH * ascent, math.tau / abs(curvature or 1e-9))
    return Frame.centered((middle.real, middle.imag), width, HEIGHT * ascent, angle, curvature)
