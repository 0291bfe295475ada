"""A page as the stages take it."""

from collections.abc import Sequence
from typing import NamedTuple

from deepfont.fonts.faces import POINTS_AN_INCH
from deepfont.imaging.pixels import Pixels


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

    def in_points(self, size: float) -> float | None:
        """Return a size in pixels as points, if the page's resolution is known."""
        return round(size * POINTS_AN_INCH / self.dpi, 1) if self.dpi else None
