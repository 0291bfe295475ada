"""What can be chosen about synthetic images."""

from dataclasses import dataclass
from enum import IntEnum, StrEnum
from pathlib import Path

Color = tuple[int, int, int]


class Step(StrEnum):
    """The paper's augmentations, 1 to 6, in its order."""

    NOISE = "noise"
    BLUR = "blur"
    PERSPECTIVE = "perspective"
    SHADING = "shading"
    SPACING = "spacing"
    ASPECT = "aspect"


class Background(IntEnum):
    """By trdg's numbers."""

    NOISE = 0
    WHITE = 1
    QUASICRYSTAL = 2
    PICTURE = 3


class Distortion(IntEnum):
    """By trdg's numbers."""

    NONE = 0
    SINE = 1
    COSINE = 2
    RANDOM = 3


class Direction(IntEnum):
    """Of a distortion, by trdg's numbers."""

    VERTICAL = 0
    HORIZONTAL = 1
    BOTH = 2


class NameFormat(IntEnum):
    """By trdg's numbers."""

    TEXT_ID = 0
    ID_TEXT = 1
    ID = 2


class Boxes(IntEnum):
    """The kind of box file, by trdg's numbers."""

    NONE = 0
    LIST = 1
    TESSERACT = 2


@dataclass(frozen=True, slots=True)
class Recipe:
    """The options of `deepfont synth` that shape an image. Its --help explains each."""

    seed: int = 0
    lines: tuple[str, ...] = ()
    """Whole texts, used in turn."""
    words: tuple[str, ...] = ()
    """In place of the English ones."""
    characters: str = ""
    """If given, words are random strings of these."""
    length: int = 1
    random_length: bool = False
    case: str | None = None
    """Either "upper" or "lower"."""
    height: int = 32
    """Of an image; for vertical text, this is its width."""
    width: int = -1
    """If this is not positive, an image is as wide as its text."""
    alignment: int = 1
    """Within `width`: 0 is left, 1 is the center and 2 is right."""
    vertical: int = 0
    fit: bool = False
    margins: tuple[int, int, int, int] = (5, 5, 5, 5)
    """Top, left, bottom and right."""
    spacing: int = 0
    space_width: float = 1
    word_split: bool = False
    colors: tuple[Color, Color] = ((40, 40, 40), (40, 40, 40))
    """The ink is anywhere between these two."""
    stroke: int = 0
    stroke_colors: tuple[Color, Color] = ((40, 40, 40), (40, 40, 40))
    background: int = Background.NOISE
    pictures: tuple[Path, ...] = ()
    skew: float = 0
    random_skew: bool = False
    distortion: int = Distortion.NONE
    direction: int = Direction.VERTICAL
    blur: float = 0
    random_blur: bool = False
    augment: tuple[Step, ...] = ()
    extension: str = "jpg"
    mode: str = "RGB"
    name_format: int | None = None
    mask: int = 0
    boxes: int = Boxes.NONE

    @property
    def room(self) -> int:
        """The pixels across the line that the margins leave for the text."""
        top, left, bottom, right = self.margins
        return self.height - (left + right if self.vertical else top + bottom)
