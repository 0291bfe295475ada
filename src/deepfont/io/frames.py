"""The outline of a line of text: at any angle, in perspective, or curved."""

import cmath
import math
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple, Self

import cv2
import numpy as np
from numpy.typing import NDArray

from deepfont.errors import BoxError, DataError, ImageError
from deepfont.io.pixels import Pixels, edge_color

Box = tuple[int, int, int, int]  # left, top, right, bottom
Point = tuple[float, float]

MARGIN = 0.06  # of the ink's height, above and below, in a well-made crop


class Frame(NamedTuple):
    """A rectangle by the corner at the top left of its text; `angle` is counterclockwise."""

    x: float
    y: float
    width: int
    height: int
    angle: float = 0.0
    taper: float = 0.0
    """Perspective: how much taller the right end is than the left, as a share of `height`."""
    sag: float = 0.0
    """Pixels by which both ends are lower than the middle."""
    curvature: float = 0.0
    """For text on a circle: 1 over its radius, negative at its bottom. `angle` is the start's."""

    @classmethod
    def around(cls, box: Box) -> Self:
        """Frame a box, with the margin above and below and twice that at the ends."""
        left, top, right, bottom = box
        pad = max(1, round(MARGIN * (bottom - top)))
        return cls(left - 2 * pad, top - pad, right - left + 4 * pad, bottom - top + 2 * pad)

    @classmethod
    def centered(
        cls, middle: Point, width: float, height: float, angle: float, curvature: float = 0
    ) -> Self:
        """Frame a line by its middle and the angle there, with its corner on a whole pixel."""
        width, height = max(1, round(width)), max(1, round(height))
        start = angle + math.degrees(curvature * width / 2)
        frame = cls(0, 0, width, height, start, curvature=curvature)
        x, y = frame.point(width / 2, height / 2)
        return frame._replace(x=round(middle[0] - x), y=round(middle[1] - y))

    @property
    def tilt(self) -> float:
        """The degrees by which the frame is off level, or off plumb."""
        return abs((self.angle + 45) % 90 - 45)

    def point(self, along: Any, down: Any) -> tuple[Any, Any]:
        """Return the image's x and y for a point in the frame, or for arrays of them."""
        if self.curvature:
            top, turn = 1 / self.curvature + self.height / 2, along * self.curvature
            along, down = (top - down) * np.sin(turn), top - (top - down) * np.cos(turn)
        elif self.taper or self.sag:
            share = along / self.width - 0.5
            depth = 1 - self.taper * share
            share = (share - self.taper / 4) / depth
            along = (share + 0.5) * self.width
            down = (down - self.height / 2) / depth + self.height / 2 + self.sag * 4 * share**2
        elif not self.angle:
            return self.x + along, self.y + down
        cos, sin = math.cos(math.radians(self.angle)), math.sin(math.radians(self.angle))
        return self.x + along * cos + down * sin, self.y - along * sin + down * cos

    def angle_at(self, along: float) -> float:
        """Return the angle at a place along the frame."""
        return self.angle - math.degrees(along * self.curvature)

    def moved(self, right: float, down: float) -> "Frame":
        """Return the frame in a picture of which its own is a part."""
        return self._replace(x=self.x + right, y=self.y + down)

    def loose(self) -> "Frame":
        """Give margins to a straight frame that touches its letters."""
        x, y, width, height, *_ = self.around((0, 0, self.width, self.height))
        x, y = self.point(x, y)
        return Frame(round(x), round(y), width, height, self.angle)

    def part(self, start: float, end: float) -> "Frame":
        """Return a stretch of the frame's length."""
        return self.within(start, end, np.zeros(3), np.full(3, self.height))

    def within(self, start: float, end: float, tops: Any, bottoms: Any) -> "Frame":
        """Frame a stretch by its top and its bottom at its start, its middle and its end."""
        places = np.array([start, (start + end) / 2, end])
        if self.curvature:
            middle = (tops[1] + bottoms[1]) / 2
            scale = 1 + (self.height / 2 - middle) * self.curvature
            size, turn = ((end - start) * scale, bottoms[1] - tops[1]), self.curvature / scale
            return self.centered(
                self.point(places[1], middle), *size, self.angle_at(places[1]), turn
            )
        above, below = (np.dot((1, 1j), self.point(places, edge)) for edge in (tops, bottoms))
        first, middle, last = ((above + below) / 2).tolist()
        left, _, right = (np.abs(below - above) + 1e-3).tolist()
        down = 1j * (last - first) / (abs(last - first) or 1) or 1j
        sag, height = (
            round(((first - middle) / down).real, 1),
            max(6, round(2 / (1 / left + 1 / right))),
        )
        corner, angle = first - down * (height / 2 + sag), -math.degrees(cmath.phase(down / 1j))
        taper = max(-1, min(round(2 * (right - left) / (right + left), 2), 1))
        width = max(1, round(min(abs(last - first), 2 * (end - start))))
        return Frame(
            round(corner.real), round(corner.imag), width, height, round(angle, 2) + 0.0, taper, sag
        )

    def spans(self, boxes: NDArray[Any]) -> NDArray[Any]:
        """Return (boxes, 2) how far along a straight frame it enters and leaves some boxes."""
        turn = cmath.rect(1, math.radians(self.angle))
        middles = (
            ((boxes[:, :2] + boxes[:, 2:]) @ (0.5, 0.5j) - complex(self.x, self.y)) * turn
        ).real
        sides = (boxes[:, 2:] - boxes[:, :2])[:, int(abs(turn.imag) > abs(turn.real))]
        return np.asarray(middles[:, None] + sides[:, None] * (-0.5, 0.5))

    def corners(self, start: float = 0, end: float | None = None) -> list[Point]:
        """Return the corners of the frame, or of a part of its length, from the top left."""
        end = self.width if end is None else end
        places = (start, 0), (end, 0), (end, self.height), (start, self.height)
        return [self.point(*place) for place in places]

    def turned(self) -> "Frame":
        """Return the same outline, for text that is upside down in it."""
        x, y = map(float, self._replace(taper=0, sag=0).point(self.width, self.height))
        bends = -self.taper, -self.sag, -self.curvature
        return Frame(x, y, self.width, self.height, self.angle_at(self.width) + 180, *bends)

    def cut(self, pixels: Pixels, ground: float | None = None) -> Pixels:
        """Return the frame's pixels, straight. Outside the image is `ground`, or its usual edge."""
        left, top, right, bottom = box = bounds(self._outline(), pixels.shape)
        if box == (self.x, self.y, self.x + self.width, self.y + self.height) and not any(self[4:]):
            return pixels[top:bottom, left:right]
        near = pixels[
            min(top, len(pixels) - 1) : bottom + 1, min(left, pixels.shape[1] - 1) : right + 1
        ]
        border: dict[str, Any] = {"borderValue": edge_color(near) if ground is None else (ground,)}
        if self.taper or self.sag or self.curvature:
            along, down = (np.arange(n, dtype=np.float32) + 0.5 for n in self[2:4])
            xs, ys = (np.asarray(v - 0.5, np.float32) for v in self.point(along, down[:, None]))
            return cv2.remap(pixels, xs, ys, cv2.INTER_LINEAR, **border)
        x, y = self.point(0.5, 0.5)
        cos, sin = math.cos(math.radians(self.angle)), math.sin(math.radians(self.angle))
        method = cv2.INTER_LINEAR if self.angle % 90 else cv2.INTER_NEAREST
        return cv2.warpAffine(
            pixels,
            np.array([[cos, sin, x - 0.5], [-sin, cos, y - 0.5]]),
            (self.width, self.height),
            flags=method | cv2.WARP_INVERSE_MAP,
            **border,
        )

    def _outline(self) -> list[Point]:
        return (
            self.corners()
            if not self.curvature
            else self.corners() + self.corners(0, self.width / 2)
        )


def bounds(points: Iterable[Point], shape: tuple[int, ...]) -> Box:
    """Return the upright box that holds the points, within a (height, width) image."""
    xs, ys = zip(*points, strict=True)
    height, width = shape[:2]
    return (
        min(max(round(min(xs)), 0), width),
        min(max(round(min(ys)), 0), height),
        min(max(round(max(xs)), 0), width),
        min(max(round(max(ys)), 0), height),
    )


def stretches(flags: NDArray[Any]) -> list[tuple[int, int]]:
    """Return the start and end of each stretch of true flags."""
    padded = np.zeros(len(flags) + 2, bool)
    padded[1:-1] = flags
    limits = (padded[1:] != padded[:-1]).nonzero()[0].tolist()
    return list(zip(limits[::2], limits[1::2], strict=True))


def parse_box(text: str) -> tuple[float, ...]:
    """Read a box as a user types it."""
    with suppress(ValueError):
        left, top, right, bottom = map(float, text.strip("[]() ").replace(",", " ").split())
        if -math.inf < left < right < math.inf and -math.inf < top < bottom < math.inf:
            return left, top, right, bottom
    raise DataError("a box is left,top,right,bottom, with right past left and bottom under top")


def clip_box(box: Sequence[float], shape: tuple[int, ...]) -> Box | None:
    """Return the part of a caller's box that is within a (height, width) image, if any is."""
    edges = np.asarray(box, float)
    if edges.shape != (4,) or not np.isfinite(edges).all():
        raise BoxError(f"a box is left, top, right and bottom, not {edges.tolist()}")
    left, top, right, bottom = clipped = bounds(edges.reshape(2, 2).tolist(), shape)
    return clipped if left < right and top < bottom and (edges[2:] > edges[:2]).all() else None


def search_region(box: Sequence[float] | None, shape: tuple[int, ...]) -> Box:
    """Return the part of a (height, width) image that a caller wants searched; by default, all."""
    if box is None:
        return 0, 0, shape[1], shape[0]
    if region := clip_box(box, shape):
        return region
    if box[2] <= box[0] or box[3] <= box[1]:
        raise BoxError(f"a box is left, top, right and bottom, not {list(map(float, box))}")
    place = ",".join(f"{edge:g}" for edge in box)
    raise ImageError(f"the box {place} holds none of the image's {shape[1]} x {shape[0]} pixels")
