"""What a user's catalog keeps of a face beside its descriptors: its rasters and its origin."""

import errno
import io
import json
import os
import zipfile
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple, Self

import cv2
import numpy as np

from deepfont.engine.catalog.specimens import Specimen
from deepfont.errors import ModelError
from deepfont.fonts.faces import Axes, Face

SOURCES_MEMBER = "sources.json"
Kind = Literal["font", "pictures", "pdf"]


class Source(NamedTuple):
    """One face of a font file. A learned face has no file, and so empty digests and no path."""

    digest: str
    """The SHA-256 of the file."""
    origin: str
    """A digest of the file or folder that was indexed."""
    own_face: Face
    """As the file names it."""
    siblings: int
    """How many faces the file gave."""
    path: str
    """Where the file was, for previews. It is stored relative to the catalog."""
    index_in_file: int
    axes: Axes
    lines: Sequence[tuple[str, list[float], float, int, int]] = ()
    """Each specimen's text, centers, em, height and width."""
    kind: Kind = "font"
    """Whether the face is from a font file, or else what it last learned from."""
    taught_by: Sequence[str] = ()
    """For each line of a learned face, the SHA-256 and the name of its picture or PDF."""
    all_scripts: bool = False
    """Whether a font file was looked at for other scripts than Latin. Release 0.2 did not look."""
    sheet: bytes = b""
    """The specimens, one under another, as a PNG."""

    @classmethod
    def learned(cls, face: Face, kind: Kind, taught_by: Sequence[str]) -> Self:
        """Return the source of a face that has no font file, as yet without its specimens."""
        return cls("", "", face, 0, "", 0, (), kind=kind, taught_by=taught_by)

    @property
    def text(self) -> str:
        """The characters of all the specimens."""
        return "".join(line[0] for line in self.lines)

    def with_specimens(self, specimens: list[Specimen]) -> Self:
        """Pack the face's specimens."""
        width = max(line.pixels.shape[1] for line in specimens)
        rows = [np.pad(s.pixels, ((0, 0), (0, width - s.pixels.shape[1]))) for s in specimens]
        lines = [(s.text, s.centers, s.em, len(s.pixels), s.pixels.shape[1]) for s in specimens]
        return self._replace(lines=lines, sheet=cv2.imencode(".png", np.vstack(rows))[1].tobytes())

    @property
    def specimens(self) -> list[Specimen]:
        """The specimens, unpacked."""
        sheet = np.asarray(cv2.imdecode(np.frombuffer(self.sheet, np.uint8), cv2.IMREAD_GRAYSCALE))
        specimens, top = [], 0
        for text, centers, em, height, width in self.lines:
            specimens.append(Specimen(sheet[top : top + height, :width], text, centers, em))
            top += height
        return specimens


def write_sources(file: io.BufferedRandom, sources: list[Source], folder: Path) -> None:
    """Add the sources to the archive of a catalog that is in `folder`."""
    with zipfile.ZipFile(file, "a") as archive:
        table = json.dumps([s._replace(path=_relative(s.path, folder))[:-1] for s in sources])
        archive.writestr(SOURCES_MEMBER, table, zipfile.ZIP_DEFLATED)
        for number, source in enumerate(sources):
            archive.writestr(f"specimens/{number}.png", source.sheet)


def read_sources(path: Path, *, sheets: bool = True) -> list[Source] | None:
    """Read a catalog's sources, in the order of its faces; None if it keeps only descriptors."""
    try:
        with zipfile.ZipFile(path) as archive:
            if SOURCES_MEMBER not in archive.namelist():
                return None
            sources = []
            for number, row in enumerate(json.loads(archive.read(SOURCES_MEMBER))):
                sheet = archive.read(f"specimens/{number}.png") if sheets else b""
                source = Source(*row)._replace(sheet=sheet)
                face, axes = Face(*source.own_face), tuple((tag, at) for tag, at in source.axes)
                found = source.path and os.path.normpath(path.resolve().parent / source.path)
                sources.append(source._replace(own_face=face, path=found, axes=axes))
            return sources
    except Exception as error:  # zipfile passes on whatever its decompressors raise
        raise ModelError(f"{path}: {why_unopened(error)}") from error


def _relative(path: str, folder: Path) -> str:
    try:
        return path and Path(os.path.relpath(path, folder.resolve())).as_posix()
    except ValueError:  # on another drive
        return path


def why_unopened(error: Exception) -> str:
    """Tell a catalog that cannot be read just now from one that is damaged."""
    if isinstance(error, MemoryError) or getattr(error, "errno", None) == errno.ENOMEM:
        return "there is not enough memory to open it"
    if isinstance(error, FileNotFoundError):
        return "no such file"
    if isinstance(error, OSError) and error.filename:
        return str(error.strerror).lower()
    return "not a deepfont catalog, or damaged"
