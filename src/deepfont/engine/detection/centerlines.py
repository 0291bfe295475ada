"""From the detector's heat map to the middles of lines, straight or on a circle."""

import cmath
import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from deepfont.io.pixels import Gray

BAND = -0.78, -0.05  # The top and bottom of what is marked, in ascents from the baseline.
# These are the detector's answers, out of 255: at a band's outline, within any band on average,
# and at the higher level at which an uneven band may prove to be several.
EDGE_LEVEL, LEAST_HEAT, PEAK_LEVEL = 128, 170, 220
THINNEST = 2.5  # The detector is not asked for text whose band is thinner than 3.5 pixels.
ARC_POINTS = 400  # A circle is fitted to about this many pixels.
UNEVEN = 1.35  # A band whose box is this many times as broad as itself is bent, or is several.


class Centerline(NamedTuple):
    """The middle of a line, about half an em thick, as the detector marks it."""

    middle: complex
    length: float
    thickness: float
    angle: float
    """At its middle, in degrees counterclockwise."""
    heat: float
    """How sure the detector is of it, from 0 to 1."""
    curvature: float = 0.0

    def holds(self, points: Any) -> Any:
        """Tell whether a point, or each of an array of them, is on the line's letters."""
        offsets = (points - self.middle) * cmath.rect(1, math.radians(self.angle))
        along, down = offsets.real, offsets.imag
        if self.curvature:
            spokes = 1 + 1j * offsets * self.curvature
            along, down = np.angle(spokes) / self.curvature, (abs(spokes) - 1) / self.curvature
        return (abs(along) <= self.length / 2) & (abs(down) <= 0.7 * self.thickness)

    def moved(self, offset: complex, scale: float = 1) -> "Centerline":
        """Return the line in a picture that is `scale` times as large, and shifted by `offset`."""
        sizes, turn = (self.length * scale, self.thickness * scale), self.curvature / scale
        return Centerline(self.middle * scale + offset, *sizes, self.angle, self.heat, turn)


def find_centerlines(heat: Gray, level: int = EDGE_LEVEL) -> Iterator[Centerline]:
    """Yield the lines in a heat map, by their outlines at some `level`."""
    mask = cv2.threshold(heat, level, 1, cv2.THRESH_BINARY)[1]
    outlines, family = cv2.findContours(mask, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    for number, outline in enumerate(outlines):
        left, top, width, height = cv2.boundingRect(outline)
        if family[0, number, 3] >= 0 or min(width, height) < THINNEST:  # The former is a hole.
            continue
        window = heat[top : top + height, left : left + width]
        inside = np.zeros_like(window)
        cv2.drawContours(inside, outlines, number, (1,), cv2.FILLED, 8, family, 1, (-left, -top))
        warmth, area = cv2.mean(window, inside)[0], cv2.countNonZero(inside)
        (x, y), sides, turn = cv2.minAreaRect(outline)
        breadth, length = min(sides) + 1, max(sides) + 1
        if warmth < LEAST_HEAT or (mean := area / length) < THINNEST:
            continue
        angle = (-turn - 90 * (sides[0] < sides[1]) + 60) % 180 - 60
        lines = [Centerline(complex(x + 0.5, y + 0.5), length, mean, angle, warmth / 255)]
        if breadth > UNEVEN * mean:
            parts = [*find_centerlines(window * inside, PEAK_LEVEL)] if level < PEAK_LEVEL else []
            if sum(part.length for part in parts) > UNEVEN * length:
                lines = [part.moved(complex(left, top)) for part in parts]
            elif breadth > 1.2 * UNEVEN * mean and (
                arc := _arc(cv2.findNonZero(inside).reshape(-1, 2), warmth / 255)
            ):
                lines = [arc.moved(complex(left, top))]
            else:
                lines = [lines[0]._replace(thickness=(2 * mean + breadth) / 3)]
        yield from lines


def _arc(points: NDArray[Any], heat: float) -> Centerline | None:
    """Fit a circle to a band's pixels; None if they do not follow one."""
    places = (points + 0.5) @ (1, 1j)
    middle, area = places.mean(), len(places)
    near = places[:: 1 + area // ARC_POINTS | 1] - middle
    plane = np.column_stack([near.real, near.imag, np.ones(len(near))])
    x, y, _ = _solved(plane, np.abs(near) ** 2) / 2
    # Fitted so, a short arc's circle is too small. Steps by the true distances correct that.
    for _ in range(2):
        distances = np.abs(spokes := near - complex(x, y)) + 1e-9
        plane[:, 0], plane[:, 1] = spokes.real / distances, spokes.imag / distances
        x, y = np.add(_solved(plane, distances)[:2], (x, y))
    spokes = near - complex(x, y)
    radius, angles = float(np.abs(spokes).mean()), np.sort(np.angle(spokes))
    gaps = np.diff(angles, append=angles[0] + math.tau)
    sweep = math.tau - float(gaps.max())
    thickness = area / (sweep * radius + 1e-9)
    sag = radius * (1 - math.cos(sweep / 2))
    if (
        np.abs(spokes).std() * math.sqrt(12) > UNEVEN * thickness
        or min(radius / 5, sag) < thickness / 2
    ):
        return None
    toward = cmath.rect(1, angles[gaps.argmax()] - sweep / 2)
    middle, side = middle + complex(x, y) + radius * toward, 1 if toward.imag < 0.5 else -1
    angle = -math.degrees(cmath.phase(1j * side * toward))
    return Centerline(complex(middle), sweep * radius, thickness, angle, heat, side / radius)


def _solved(factors: NDArray[Any], values: NDArray[Any]) -> NDArray[Any]:
    """Return the least-squares solution."""
    return cv2.solve(factors, values[:, None], flags=cv2.DECOMP_NORMAL | cv2.DECOMP_LU)[1][:, 0]
