"""What a user's catalog keeps of a face beside its descriptors: its rasters and its origin."""

import io
import json
import zipfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Self

import cv2
import numpy as np

from deepfont.catalog.specimens import Specimen
from deepfont.errors import ModelError
from deepfont.fonts.faces import Face

SOURCES_MEMBER = "sources.json"


class Source(NamedTuple):
    """One face of a font file."""

    digest: str
    """The SHA-256 of the file."""
    origin: str
    """A digest of the path that was indexed. Paths themselves are not stored."""
    own_face: Face
    """As the file names it."""
    siblings: int
    """How many faces the file gave."""
    lines: Sequence[tuple[str, list[float], float, int, int]] = ()
    """Each specimen's text, centers, em, height and width."""
    sheet: bytes = b""
    """The specimens, one under another, as a PNG."""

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


def write_sources(file: io.BufferedRandom, sources: list[Source]) -> None:
    """Add the sources to the archive of a catalog."""
    with zipfile.ZipFile(file, "a") as archive:
        table = json.dumps([source[:-1] for source in sources])
        archive.writestr(SOURCES_MEMBER, table, zipfile.ZIP_DEFLATED)
        for number, source in enumerate(sources):
            archive.writestr(f"specimens/{number}.png", source.sheet)


def read_sources(path: Path) -> list[Source] | None:
    """Read a catalog's sources, in the order of its faces; None if it keeps only descriptors."""
    try:
        with zipfile.ZipFile(path) as archive:
            if SOURCES_MEMBER not in archive.namelist():
                return None
            rows = json.loads(archive.read(SOURCES_MEMBER))
            return [
                Source(
                    digest, origin, Face(*face), siblings, lines, archive.read(f"specimens/{n}.png")
                )
                for n, (digest, origin, face, siblings, lines) in enumerate(rows)
            ]
    except Exception as error:  # zipfile passes on whatever its decompressors raise
        raise ModelError(f"{path}: not a deepfont catalog, or damaged") from error
