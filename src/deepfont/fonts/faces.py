"""What is known of a face and of its family, apart from the shapes."""

import difflib
import unicodedata
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

POINTS_AN_INCH = 72
PROPRIETARY = "proprietary"  # This is the license of a commercial family.
FREEWARE = "freeware"  # Such a family costs nothing, but its terms may limit its use.
POPULARITY_FLOOR = 300  # Fewer downloads a month than this say nothing about use.
POPULARITY_POWER = 0.5  # Pictures come from a wider range of fonts than downloads do.
SOURCE_ODDS = 8  # With this, print makes up about a quarter of all families' renown.
FONT_SUFFIXES = frozenset({".ttf", ".otf", ".ttc", ".otc", ".woff", ".woff2"})
Axes = tuple[tuple[str, float], ...]
"""A place in a variable font, by the tags of its axes."""


def name_key(name: str) -> str:
    """Reduce a name so that "Roboto-BoldItalic" and "roboto bold italic" are equal."""
    return "".join(c for c in unicodedata.normalize("NFKC", name).casefold() if c not in " -_")


def did_you_mean(name: str, spellings: dict[str, str]) -> str:
    """Return the end of a message that suggests the nearest `spellings`, which are by key."""
    near = [repr(spellings[key]) for key in difflib.get_close_matches(name_key(name), spellings)]
    return f"; did you mean {' or '.join(near)}?" if near else ""


class Face(NamedTuple):
    """One weight and slope of a family. A classifier's label may be a bare name."""

    family: str
    style: str | None = None
    weight: int | None = None
    italic: bool | None = None

    @property
    def name(self) -> str:
        """The family and the style."""
        return f"{self.family} {self.style}" if self.style else self.family


class Family(NamedTuple):
    """Facts that the faces of a family share."""

    license: str | None = None
    url: str | None = None
    popularity: float = 0
    """Monthly downloads, or an estimate on that scale for fonts that come with a system."""
    twins: tuple[str, ...] = ()
    """Families in the same catalog with the same Latin letters."""
    aliases: tuple[str, ...] = ()
    """Families with the same Latin letters that the catalog leaves out."""
    stands_in_for: tuple[str, ...] = ()
    """Commercial faces that this family is a clone of, or was drawn to replace."""
    other_script: bool = False
    """Whether it is used mainly for another script, such as Arabic or Thai."""
    package: str | None = None
    """The npm package that has its font files, such as "@fontsource/dejavu-mono"."""
    free_alternatives: tuple[str, ...] = ()
    """For a family that is not open, up to three open ones to use instead, the closest first."""
    sources: int = 0
    """How many of 2,294 independent sources of public PDFs use it."""
    language: str | None = None
    """For a CJK family, the language that it was made for: "zh", "ja" or "ko"."""
    kind: str | None = None
    """The trait that a lookalike must share, such as "mono", "rounded" or "stencil"."""

    @property
    def is_commercial(self) -> bool:
        """Whether it has to be bought, or comes with a product."""
        return self.license == PROPRIETARY

    @property
    def is_open(self) -> bool:
        """Whether it is neither commercial nor freeware."""
        return self.license not in (PROPRIETARY, FREEWARE)

    @property
    def renown(self) -> float:
        """How often it is met, on screens and in print together, up to a constant."""
        on_screens: float = (POPULARITY_FLOOR + self.popularity) ** POPULARITY_POWER
        return on_screens + SOURCE_ODDS * self.sources


@dataclass(frozen=True, slots=True)
class FaceFile:
    """Where a face is stored. `index` is its place in a font collection."""

    face: Face
    path: Path
    index: int = 0
    axes: Axes = ()
    has_latin: bool = True


@dataclass(frozen=True, slots=True)
class FontSet:
    """The faces found in a folder, and one message for each file that was skipped."""

    files: list[FaceFile]
    families: dict[str, Family]
    skipped: list[str]
