"""From the detector's heat map to the cores of lines, straight or on a circle."""

import cmath
import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from deepfont.io.frames import Point
from deepfont.io.pixels import Gray

EDGE_LEVEL = 128  # This is the detector's answer, out of 255, at the outline of a core.
LEAST_HEAT, CLEAR_HEAT = 165, 205  # These are its mean answers within any core, and a clear one.
# An uneven core is parted at this higher level, if its parts are then this many times as long.
PEAK_LEVEL, SEVERAL = 225, 1.3
THINNEST = 2.5  # Pixels. The detector is not asked for text whose core is thinner than 4.
BOWED = 1.7  # A core whose box is this many times as broad as itself may follow a circle.
ROUND = 1.35  # It does if the ring that it spreads over is at most this many times as broad.


class Core(NamedTuple):
    """The middle of a line, about half an em thick, as the detector marks it."""

    middle: Point
    length: float
    thickness: float
    angle: float
    """At its middle, in degrees counterclockwise."""
    clear: bool
    """Whether the detector is sure of it, and it has the even shape of a line."""
    curvature: float = 0.0

    def holds(self, point: Point, reach: float) -> bool:
        """Tell whether a point is within `reach` thicknesses of the core."""
        offset = self._offset(point)
        if self.curvature:
            spoke = 1 + 1j * offset * self.curvature
            offset = complex(cmath.phase(spoke), abs(spoke) - 1) / self.curvature
        margin = reach * self.thickness
        return (
            abs(offset.real) <= self.length / 2 + margin
            and abs(offset.imag) <= self.thickness / 2 + margin
        )

    def beside(self, others: list["Core"]) -> "Core":
        """Return the longer of this core's ends that some others, which lie on it, leave free."""
        places = [(self._offset(other.middle).real, other.length / 2) for other in others]
        first, last = min(at - half for at, half in places), max(at + half for at, half in places)
        start, end = (-self.length / 2, first) if first > -last else (last, self.length / 2)
        middle = complex(*self.middle) + cmath.rect((start + end) / 2, -math.radians(self.angle))
        return self._replace(middle=(middle.real, middle.imag), length=end - start)

    def _offset(self, point: Point) -> complex:
        """Return a point's place from the middle: along the core, and down across it."""
        return (complex(*point) - complex(*self.middle)) * cmath.rect(1, math.radians(self.angle))

    def scaled(self, across: float, down: float) -> "Core":
        """Return the core in a copy of the picture that is larger by nearly equal factors."""
        middle, sizes = (self.middle[0] * across, self.middle[1] * down), self[1:3]
        length, thickness = (size * (across + down) / 2 for size in sizes)
        return Core(middle, length, thickness, self.angle, self.clear, self.curvature / across)


def find_cores(heat: Gray, level: int = EDGE_LEVEL) -> Iterator[Core]:
    """Yield the cores in a heat map, by their outlines at some `level`."""
    mask = cv2.threshold(heat, level, 1, cv2.THRESH_BINARY)[1]
    outlines, family = cv2.findContours(mask, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    for number, outline in enumerate(outlines):
        left, top, width, height = cv2.boundingRect(outline)
        if family[0, number, 3] >= 0 or min(width, height) < THINNEST:  # The former is a hole.
            continue
        window = heat[top : top + height, left : left + width]
        inside = np.zeros_like(window)
        cv2.drawContours(inside, outlines, number, (1,), cv2.FILLED, 8, family, 1, (-left, -top))
        if (core := _core(window, inside, outline - (left, top))) is None:
            continue
        cores = [core]
        if not core.clear and level < PEAK_LEVEL:  # It may be several lines that something joins.
            parts = list(find_cores(window * inside, PEAK_LEVEL))
            cores = parts if sum(part.length for part in parts) > SEVERAL * core.length else cores
        for found in cores:
            yield found._replace(middle=(found.middle[0] + left, found.middle[1] + top))


def _core(heat: Gray, inside: Gray, outline: NDArray[Any]) -> Core | None:
    """Measure the core that is `inside` an outline; None if it is too faint or too thin."""
    warmth, area = cv2.mean(heat, inside)[0], cv2.countNonZero(inside)
    (x, y), sides, turn = cv2.minAreaRect(outline.astype(np.int32))
    breadth, length = sorted(side + 1 for side in sides)
    mean = area / length  # The breadth counts every bump, and the bow of a curved line.
    if warmth < LEAST_HEAT or mean < THINNEST:
        return None
    if breadth > BOWED * mean and (arc := _arc(cv2.findNonZero(inside).reshape(-1, 2))):
        return arc._replace(clear=warmth >= CLEAR_HEAT)
    angle = (-turn - 90 * (sides[0] < sides[1]) + 60) % 180 - 60
    clear = warmth >= CLEAR_HEAT and mean > 0.6 * breadth
    return Core((x + 0.5, y + 0.5), length, (2 * mean + breadth) / 3, angle, clear)


def _arc(points: NDArray[Any]) -> Core | None:
    """Fit a circle to a core's pixels; None if they do not follow one."""
    places = (points + 0.5) @ (1, 1j)
    near = places - places.mean()
    plane = np.stack([near.real, near.imag, np.ones(len(near))], axis=1)
    x, y, _ = np.linalg.lstsq(plane, np.abs(near) ** 2)[0] / 2
    spokes = near - complex(x, y)
    radius, angles = float(np.abs(spokes).mean()), np.sort(np.angle(spokes))
    gaps = np.diff(angles, append=angles[0] + math.tau)
    sweep = math.tau - float(gaps.max())
    thickness = len(places) / (sweep * radius)
    if np.abs(spokes).std() * math.sqrt(12) > ROUND * thickness or radius < 2.5 * thickness:
        return None
    toward = cmath.rect(1, angles[gaps.argmax()] - sweep / 2)
    middle, side = places.mean() + complex(x, y) + radius * toward, 1 if toward.imag < 0.5 else -1
    angle = -math.degrees(cmath.phase(1j * side * toward))
    return Core((middle.real, middle.imag), sweep * radius, thickness, angle, True, side / radius)
