"""A page as the stages take it: its pixels, and the text that its file states."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from deepfont.fonts.faces import POINTS_AN_INCH
from deepfont.io.frames import Box, bounds
from deepfont.io.pixels import Pixels

UNNAMED = "(unnamed)"  # This stands for the name of a font that has none.
# These two are in ems. A character that is further from the last one starts a new span.
WIDEST_SPACE, LARGEST_RISE = 1.5, 0.3


class MissingText(NamedTuple):
    """A piece of text in a font that a PDF or an SVG names and does not embed."""

    font: str
    box: tuple[int, int, int, int]
    clips: bool = False
    """Whether its letters are a mask through which something else is painted."""


class Setting(NamedTuple):
    """How some of a file's text is set."""

    font: str
    """The file's name for the font, without a subset tag."""
    embedded: bool
    em: float
    direction: complex
    """One pixel's step along the baseline. Points are complex numbers here: x + y * 1j."""
    color: str
    plain: bool
    """Whether the letters have the font's own shapes: not stroked, skewed or stretched."""
    weight: int | None = None
    """The weight that the file asks for apart from the font's name, by CSS or by a stroke."""
    italic: bool = False
    """Whether the file asks for a slope, by CSS or by a skew."""


class Character(NamedTuple):
    """One character of a PDF's text, or a word or a part of one in an SVG."""

    text: str
    origin: complex
    advance: float
    box: tuple[float, float, float, float]
    """The bounds of its ink. The letters of a ligature share them."""
    item: int
    """The number of its text object among the page's objects, in the order of painting."""


class Span(NamedTuple):
    """Words that follow each other on one baseline, and are set alike."""

    setting: Setting
    words: list[list[Character]]


class View(NamedTuple):
    """A page as some program sees it, and where that lies in the pixels of a `Page`."""

    width: float
    height: float
    origin: complex = 0
    """The place of its top left corner."""
    across: complex = 1
    down: complex = 1j
    """These two are the steps that one of its units makes."""


class Page(NamedTuple):
    """Upright pixels, and what their file says about them."""

    pixels: Pixels
    dpi: float | None = None
    embedded_fonts: tuple[str, ...] = ()
    missing_text: tuple[MissingText, ...] = ()
    """What is left out of `pixels`, because it could only be drawn in a substitute font."""
    with_substitutes: Pixels | None = None
    spans: tuple[Span, ...] = ()
    """The text that a PDF or an SVG shows, as the file states it."""
    stored: View | None = None
    """The page as its file holds it, before it was turned upright, stretched or cropped."""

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


def gather_spans(characters: Iterable[tuple[Setting, Character, bool]]) -> list[Span]:
    """Make spans of characters. Each comes with its setting, and whether it follows a space."""
    spans: list[Span] = []
    for setting, character, after_space in characters:
        if not (spans and spans[-1].setting == setting and _follows(character, spans[-1])):
            spans.append(Span(setting, [[character]]))
        elif after_space:
            spans[-1].words.append([character])
        else:
            spans[-1].words[-1].append(character)
    return spans


def words_that_differ(spans: list[Span], one: Pixels, other: Pixels) -> list[Span]:
    """Keep the words in whose places two drawings of a page differ."""

    def differs(word: list[Character]) -> bool:
        left, top, right, bottom = ink_box(word, one.shape)
        return bool((one[top:bottom, left:right] != other[top:bottom, left:right]).any())

    kept = (Span(setting, list(filter(differs, words))) for setting, words in spans)
    return [span for span in kept if span.words]


def ink_box(characters: Iterable[Character], shape: tuple[int, ...]) -> Box:
    """Return the box of some characters' ink, within a (height, width) bitmap."""
    lefts, tops, rights, bottoms = zip(*(character.box for character in characters), strict=True)
    return bounds([(min(lefts) - 1, min(tops) - 1), (max(rights) + 1, max(bottoms) + 1)], shape)


def _follows(character: Character, span: Span) -> bool:
    last, setting = span.words[-1][-1], span.setting
    step = (character.origin - last.origin) / setting.direction
    near = -setting.em < step.real < last.advance + WIDEST_SPACE * setting.em
    return near and abs(step.imag) < LARGEST_RISE * setting.em
