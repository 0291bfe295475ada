"""What is known of a face and of its family, apart from the shapes."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple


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


@dataclass(frozen=True, slots=True)
class FaceFile:
    """Where a face is stored. `index` is its place in a font collection."""

    face: Face
    path: Path
    index: int = 0


@dataclass(frozen=True, slots=True)
class FontSet:
    """The faces found in a folder, and one message for each file that was skipped."""

    files: list[FaceFile]
    families: dict[str, Family]
    skipped: list[str]
