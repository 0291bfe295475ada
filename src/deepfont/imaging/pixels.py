"""Names for pixel arrays, and the resampling and levels that every stage shares."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import cv2
from numpy.typing import NDArray

Pixels = NDArray[Any]
"""uint8, either (height, width) gray or (height, width, 3) RGB."""
Gray = NDArray[Any]
"""uint8, (height, width)."""
Floats = NDArray[Any]
"""float32, of the shape that the docstring gives."""


class MissingText(NamedTuple):
    """A piece of text in a font that a PDF names and does not embed."""

    font: str
    box: tuple[int, int, int, int]
    clips: bool = False
    """Whether its letters are a mask through which something else is painted."""


class Page(NamedTuple):
    """Upright pixels, and what their file says about them."""

    pixels: Pixels
    dpi: float | None = None
    embedded_fonts: tuple[str, ...] = ()
    missing_text: tuple[MissingText, ...] = ()
    """What is left out of `pixels`, because it could only be drawn in a substitute font."""
    with_substitutes: Pixels | None = None

    @property
    def whole(self) -> Pixels:
        """The page as a viewer shows it. It is for people to look at, and never for matching."""
        return self.pixels if self.with_substitutes is None else self.with_substitutes

    def missing_fonts(self, regions: Sequence[Sequence[float]]) -> tuple[str, ...]:
        """Return the fonts of the missing text that touches any of the `regions`."""
        fonts = (
            font
            for font, (left, top, right, bottom), _ in self.missing_text
            if any(left < r[2] and top < r[3] and right > r[0] and bottom > r[1] for r in regions)
        )
        return tuple(dict.fromkeys(fonts))


def resize(pixels: Pixels, height: int, width: int | None = None) -> Pixels:
    """Resample to `height`, in proportion unless `width` is given."""
    width = width or max(1, round(pixels.shape[1] * height / pixels.shape[0]))
    method = cv2.INTER_AREA if height < pixels.shape[0] else cv2.INTER_CUBIC
    return cv2.resize(pixels, (width, height), interpolation=method)


def quantiles(gray: Gray, *shares: float) -> list[int]:
    """Return the gray levels under which each of `shares` of the pixels lie."""
    below = cv2.calcHist([gray], [0], None, [256], [0, 256]).ravel().cumsum()
    levels: list[int] = below.searchsorted([share * below[-1] for share in shares]).tolist()
    return levels
