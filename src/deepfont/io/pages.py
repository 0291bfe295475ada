"""A page as the stages take it."""

from collections.abc import Sequence
from typing import NamedTuple

from deepfont.fonts.faces import POINTS_AN_INCH
from deepfont.io.pixels import Pixels


class MissingText(NamedTuple):
    """A piece of text in a font that a PDF names and does not embed."""

    font: str
    box: tuple[int, int, int, int]
    clips: bool = False
    """Whether its letters are a mask through which something else is painted."""


class Setting(NamedTuple):
    """How some of a PDF's text is set."""

    font: str
    """The PDF's name for the font, without a subset tag."""
    embedded: bool
    em: float
    direction: complex
    """One pixel's step along the baseline. Points are complex numbers here: x + y * 1j."""
    color: str
    plain: bool
    """Whether the letters have the font's own shapes: not stroked, skewed or stretched."""


class Character(NamedTuple):
    """One character of a PDF's text."""

    text: str
    origin: complex
    advance: float
    box: tuple[float, float, float, float]
    """The bounds of its ink. The letters of a ligature share them."""
    item: int
    """The number of its text object among the page's objects, in the order of painting."""


class Span(NamedTuple):
    """Words of a PDF that follow each other on one baseline, and are set alike."""

    setting: Setting
    words: list[list[Character]]


class Page(NamedTuple):
    """Upright pixels, and what their file says about them."""

    pixels: Pixels
    dpi: float | None = None
    embedded_fonts: tuple[str, ...] = ()
    missing_text: tuple[MissingText, ...] = ()
    """What is left out of `pixels`, because it could only be drawn in a substitute font."""
    with_substitutes: Pixels | None = None
    spans: tuple[Span, ...] = ()
    """The text that a PDF shows, as the file states it."""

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
