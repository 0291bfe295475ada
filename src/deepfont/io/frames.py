"""The outline of a line of text: at any angle, in perspective, or curved."""

import math
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple, Self

import cv2
import numpy as np
from numpy.typing import NDArray

from deepfont.errors import BoxError, DataError, ImageError
from deepfont.io.pixels import Pixels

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

    def part(self, start: int, end: int) -> "Frame":
        """Return a stretch of the frame's length. It must have no taper and no sag."""
        x, y = self.point(start, 0)
        return self._replace(x=float(x), y=float(y), width=end - start, angle=self.angle_at(start))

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

    def cut(self, pixels: Pixels, ground: int | None = None) -> Pixels:
        """Return the frame's pixels, straight. Outside the image is `ground`, or its edge."""
        border: dict[str, Any] = {"borderMode": cv2.BORDER_REPLICATE}
        if ground is not None:
            border = {"borderValue": (ground,)}
        if self.taper or self.sag or self.curvature:
            along, down = (np.arange(n, dtype=np.float32) + 0.5 for n in self[2:4])
            xs, ys = self.point(along, down[:, None])
            return cv2.remap(pixels, xs - 0.5, ys - 0.5, cv2.INTER_CUBIC, **border)
        x, y = self.point(0.5, 0.5)
        cos, sin = math.cos(math.radians(self.angle)), math.sin(math.radians(self.angle))
        method = cv2.INTER_CUBIC if self.angle % 90 else cv2.INTER_NEAREST
        return cv2.warpAffine(
            pixels,
            np.array([[cos, sin, x - 0.5], [-sin, cos, y - 0.5]]),
            (self.width, self.height),
            flags=method | cv2.WARP_INVERSE_MAP,
            **border,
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
