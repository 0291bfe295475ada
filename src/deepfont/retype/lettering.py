"""A run of text with all that is needed to draw it: face, size, spacing, place and color."""

import unicodedata
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from deepfont.errors import DataError, FontError
from deepfont.fonts.alphabets import base_letter
from deepfont.fonts.rendering.raster import Placement, rasterize
from deepfont.fonts.rendering.shaping import Box, Layout, Typeface
from deepfont.io.pixels import Floats, Gray
from deepfont.retype.font_files import FontFile
from deepfont.retype.strips import heading

LONGEST_TEXT = 1000
SPACE = 0.25  # This is the usual width of a space, in ems.
FIRST_CJK = "\u2e80"
TYPED = str.maketrans("‘’“”„–—", '\'\'"""--')
BOLD_LIFT = 0.3  # Emboldening raises a letter's middle by this share of what it adds to a stem.


class Effect(NamedTuple):
    """An outline, which has a `width`, or else a shadow or a glow. Its lengths are in ems."""

    color: str
    opacity: float = 1.0
    width: float = 0.0
    offset: complex = 0
    """Along the baseline, and downwards from it."""
    blur: float = 0.0
    """The standard deviation."""

    @property
    def reach(self) -> float:
        """How far it goes from the letters."""
        return self.width + abs(self.offset) + 3 * self.blur


@dataclass(frozen=True)
class Lettering:
    """One line of text on a picture. Lengths are in ems, unless they are said to be in pixels."""

    text: str
    font: FontFile
    size: float
    """The em in pixels, as in CSS."""
    origin: complex = 0
    """The start of the baseline in pixels. Points are complex numbers here: x + y * 1j."""
    angle: float = 0.0
    """The baseline's, in degrees counterclockwise."""
    color: str = "#000000"
    letter_spacing: float = 0.0
    word_spacing: float = 0.0
    ligatures: bool = True
    kerns: tuple[float, ...] = ()
    """If the letters were spaced one by one, the further gap before each character."""
    slant: float = 0.0
    """How far the letters were skewed to the right, for each em of height."""
    stretch: float = 1.0
    embolden: float = 0.0
    """What was added to the stems of a faked bold."""
    rules: tuple[tuple[float, float], ...] = ()
    """The top and the bottom of each underline or strikethrough, downwards from the baseline."""
    gradient: tuple[str, ...] = ()
    """The colors of a graded fill, at even steps from one side of the ink to the other."""
    gradient_down: bool = False
    effect: Effect | None = None

    @cached_property
    def typeface(self) -> Typeface:
        """The font, open for this text."""
        return self.font.open(self.text)

    @cached_property
    def shaped(self) -> Layout:
        """The glyphs as the font alone spaces them."""
        return self.typeface.shape(self.text, ligatures=self.ligatures)

    @cached_property
    def gaps(self) -> Floats:
        """For each glyph, how many letter spacings and how many word spacings come before it."""
        starts = set(self.shaped.clusters)
        steps = [(n in starts or c == " ", c == " ") for n, c in enumerate(self.text)]
        return np.asarray((np.cumsum(steps, axis=0) - steps)[self.shaped.clusters], float)

    @cached_property
    def layout(self) -> Layout:
        """The glyphs with all their spacing."""
        shifts = self.gaps @ (self.letter_spacing, self.word_spacing)
        if self.kerns:
            shifts += np.cumsum(self.kerns)[self.shaped.clusters]
        return moved(self.shaped, shifts)

    @property
    def direction(self) -> complex:
        """One pixel's step along the baseline."""
        return heading(self.angle)

    @property
    def placement(self) -> Placement:
        """The map from the layout to the picture."""
        across, down = self.point(1, 0) - self.origin, self.point(0, 1) - self.origin
        start = self.point(0, BOLD_LIFT * self.embolden)
        return Placement(across.real, across.imag, down.real, down.imag, start.real, start.imag)

    @property
    def corners(self) -> list[complex]:
        """The corners of the ink in the picture, clockwise from the start of its top."""
        left, top, right, bottom = self.layout.ink
        bottom = max([bottom, *(rule[1] for rule in self.rules)])
        corners = (left, top), (right, top), (right, bottom), (left, bottom)
        return [self.point(x, y) for x, y in corners]

    @property
    def end(self) -> complex:
        """The end of the baseline in the picture, where a next letter would start."""
        if not self.text:
            return self.point(-SPACE, 0)  # A space goes with words that are deleted.
        glyph, x, _ = self.layout.glyphs[-1]
        return self.point(x + self.advance(glyph), 0)

    @property
    def css(self) -> str:
        """The rules for the size, the color and the spacing."""
        spacings = {"letter-spacing": self.letter_spacing, "word-spacing": self.word_spacing}
        rules = [f"font-size: {round(self.size, 1):g}px;", f"color: {self.color};"]
        rules += [f"{name}: {ems:.3f}em;" for name, ems in spacings.items() if round(ems, 3)]
        return "\n".join(rules)

    def advance(self, glyph: int) -> float:
        """Return a glyph's width, with its side bearings."""
        return float(self.typeface.font.get_glyph_h_advance(glyph) / self.typeface.units)

    def point(self, x: float, y: float) -> complex:
        """Return the place in the picture of a point of the layout."""
        level = complex(x * self.stretch - y * self.slant, y)
        return self.origin + self.size * self.direction * level

    def draw(self, shape: tuple[int, int], corner: complex = 0) -> Gray:
        """Return the ink's coverage of the part of the picture that starts at `corner`."""
        own = replace(self, origin=self.origin - corner)
        ink = draw_layout(self.layout, own.placement, shape, self.embolden)
        if self.rules:
            left, _, right, _ = self.layout.ink
            x, y = own.layout_points(shape)
            along = np.clip(np.minimum(x - left, right - x) * self.size + 0.5, 0, 1)
            for top, bottom in self.rules:
                rule = along * np.clip(np.minimum(y - top, bottom - y) * self.size + 0.5, 0, 1)
                ink = np.maximum(ink, np.asarray(255 * rule + 0.5, np.uint8))
        return ink

    def layout_points(self, shape: tuple[int, int], corner: complex = 0) -> tuple[Floats, Floats]:
        """Return the layout's x and y at each pixel of a part of the picture."""
        pixels = np.arange(shape[1]) + np.arange(shape[0])[:, None] * 1j + corner + (0.5 + 0.5j)
        level = (pixels - self.origin) / (self.size * self.direction)
        return (level.real + level.imag * self.slant) / self.stretch, level.imag

    def with_text(self, text: str) -> Self:
        """Change the words. Raises FontError for a letter that the face lacks."""
        text = tidied(text)
        if len(text) > LONGEST_TEXT:
            raise DataError(f"a line may have {LONGEST_TEXT:,} characters, not {len(text):,}")
        typeface = self.font.open(text)
        for character in text:
            if not typeface.font.get_nominal_glyph(ord(character)) and character != " ":
                raise FontError(f"{self.font.face.name} has no {character!r}")
        kerns = self.kerns
        if kerns:  # The letters that stay at either end keep their own gaps.
            head = _common_start(self.text, text)
            tail = _common_start(self.text[head:][::-1], text[head:][::-1])
            kerns = (*kerns[:head], *[0.0] * (len(text) - head - tail), *kerns[len(kerns) - tail :])
        return replace(self, text=text, kerns=kerns)


def tidied(text: str) -> str:
    """Return typed text with its accents composed, and with one plain space between its words."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def plainest(text: str) -> str:
    """Drop case, accents and the kind of quote or dash. Each character stays one character."""
    return "".join(base_letter(c).lower()[0] if c < FIRST_CJK else c for c in text.translate(TYPED))


def moved(layout: Layout, shifts: Floats) -> Layout:
    """Move each glyph along the line by its own number of ems."""
    steps: list[float] = shifts.tolist()
    glyphs = [(g, x + step, y) for (g, x, y), step in zip(layout.glyphs, steps, strict=True)]
    boxes: list[Box] = [
        (left + step, top, right + step, bottom)
        for (left, top, right, bottom), step in zip(layout.boxes, steps, strict=True)
    ]
    ink = min(b[0] for b in boxes), layout.ink[1], max(b[2] for b in boxes), layout.ink[3]
    return replace(layout, glyphs=glyphs, boxes=boxes, ink=ink)


def draw_layout(
    layout: Layout, placement: Placement, shape: tuple[int, int], embolden: float = 0.0
) -> Gray:
    """Draw a layout at any angle. The renderer expects a line that runs roughly to the right."""
    xx, yx, xy, yy, dx, dy = placement
    if abs(yx) > abs(xx):
        return draw_layout(layout, Placement(yx, xx, yy, xy, dy, dx), shape[::-1], embolden).T
    if xx < 0:
        mirrored = Placement(-xx, yx, -xy, yy, shape[1] - dx, dy)
        return draw_layout(layout, mirrored, shape, embolden)[:, ::-1]
    return rasterize(layout, placement, shape, embolden=embolden)


def _common_start(one: str, other: str) -> int:
    same = [a == b for a, b in zip(one, other, strict=False)]
    return [*same, False].index(False)
