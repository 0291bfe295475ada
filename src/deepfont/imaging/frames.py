"""A rectangle around a line of text, at any angle."""

import math
from typing import NamedTuple, Self

import cv2
import numpy as np

from deepfont.imaging.pixels import Gray

Box = tuple[int, int, int, int]  # left, top, right, bottom

MARGIN = 0.06  # of the ink's height, above and below, in a well-made crop


class Frame(NamedTuple):
    """A rectangle by the corner at the top left of its text; `angle` is counterclockwise."""

    x: float
    y: float
    width: int
    height: int
    angle: float = 0.0

    @classmethod
    def around(cls, box: Box) -> Self:
        """Frame a box, with the margin above and below and twice that at the ends."""
        left, top, right, bottom = box
        pad = max(1, round(MARGIN * (bottom - top)))
        return cls(left - 2 * pad, top - pad, right - left + 4 * pad, bottom - top + 2 * pad)

    def point(self, along: float, down: float) -> tuple[float, float]:
        """Return the image's x and y for a point in the frame."""
        cos, sin = math.cos(math.radians(self.angle)), math.sin(math.radians(self.angle))
        return self.x + along * cos + down * sin, self.y - along * sin + down * cos

    def turned(self) -> "Frame":
        """Return the same rectangle, for text that is upside down in it."""
        x, y = self.point(self.width, self.height)
        return Frame(x, y, self.width, self.height, self.angle + 180)

    def bounds(self, shape: tuple[int, ...]) -> Box:
        """Return the upright box that holds the frame, within a (height, width) image."""
        corners = [self.point(a, d) for a in (0, self.width) for d in (0, self.height)]
        xs, ys = ([min(max(round(c[i]), 0), shape[1 - i]) for c in corners] for i in (0, 1))
        return min(xs), min(ys), max(xs), max(ys)

    def cut(self, gray: Gray, ground: int) -> Gray:
        """Return the frame's (height, width) pixels, with `ground` where it leaves the image."""
        x, y = self.point(0.5, 0.5)
        cos, sin = math.cos(math.radians(self.angle)), math.sin(math.radians(self.angle))
        method = cv2.INTER_CUBIC if self.angle % 90 else cv2.INTER_NEAREST
        return cv2.warpAffine(
            gray,
            np.array([[cos, sin, x - 0.5], [-sin, cos, y - 0.5]]),
            (self.width, self.height),
            flags=method | cv2.WARP_INVERSE_MAP,
            borderValue=(ground,),
        )
