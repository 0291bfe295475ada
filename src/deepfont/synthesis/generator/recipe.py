"""What can be chosen about synthetic images."""

from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path

from deepfont.synthesis.steps import Step

Color = tuple[int, int, int]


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


@dataclass(frozen=True, slots=True)
class Recipe:
    """The options of `deepfont synth` that shape an image. docs/synth.md explains each."""

    seed: int = 0
    lines: tuple[str, ...] = ()
    """Whole texts, used in turn."""
    words: tuple[str, ...] = ()
    """In place of the English ones."""
    characters: str = ""
    """If given, words are random strings of these."""
    length: int = 1
    random_length: bool = False
    height: int = 32
    fit: bool = False
    margins: tuple[int, int, int, int] = (5, 5, 5, 5)
    """Top, left, bottom and right."""
    spacing: int = 0
    colors: tuple[Color, Color] = ((40, 40, 40), (40, 40, 40))
    """The ink is anywhere between these two."""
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
