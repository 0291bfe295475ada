"""The catalog, and its file. docs/formats.md describes the format."""

import json
import mmap
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, Self

import numpy as np
from numpy.typing import NDArray

from deepfont.catalog.sources import Source, write_sources
from deepfont.catalog.specimens import Description
from deepfont.errors import ModelError, check_format
from deepfont.files import DATA, replacing
from deepfont.fonts.faces import Face, Family
from deepfont.fonts.families import pack_families, unpack_families
from deepfont.imaging.pixels import Floats
from deepfont.model.folder import Model

FORMAT_VERSION = 2
STEPS = 127  # a descriptor's numbers are stored in 1/127ths


@dataclass(frozen=True)
class Catalog:
    """Faces, their families, and their descriptors by one encoder."""

    encoder: str
    """The encoder's fingerprint."""
    faces: list[Face]
    families: dict[str, Family]
    glyphs: NDArray[np.int8]
    """(characters, faces, dims): a query reads only the blocks of the characters it has."""
    styles: NDArray[np.int8]
    """(2, faces, dims), for lowercase and for capitals."""
    em_scales: Floats
    """(faces,)"""

    @classmethod
    def of(
        cls,
        model: Model,
        faces: list[Face],
        families: dict[str, Family],
        descriptions: Sequence[Description],
    ) -> Self:
        """Gather the descriptions of some faces."""
        glyphs, styles, em_scales, _ = zip(*descriptions, strict=True)
        return cls(
            model.encoder.fingerprint,
            faces,
            {face.family: families[face.family] for face in faces},
            np.rint(np.stack(glyphs, axis=1) * STEPS).astype(np.int8),
            np.rint(np.stack(styles, axis=1) * STEPS).astype(np.int8),
            np.array(em_scales, np.float32),
        )

    def __add__(self, other: "Catalog") -> "Catalog":
        return Catalog(
            self.encoder,
            self.faces + other.faces,
            self.families | other.families,
            np.concatenate([self.glyphs, other.glyphs], axis=1),
            np.concatenate([self.styles, other.styles], axis=1),
            np.concatenate([self.em_scales, other.em_scales]),
        )

    def only(self, numbers: list[int]) -> "Catalog":
        """Return a catalog of some of the faces."""
        faces = [self.faces[number] for number in numbers]
        families = {face.family: self.families[face.family] for face in faces}
        arrays = self.glyphs.take(numbers, 1), self.styles.take(numbers, 1), self.em_scales[numbers]
        return Catalog(self.encoder, faces, families, *arrays)

    def description(self, face: int) -> Description:
        """Return the descriptors of one face."""
        glyphs, styles = (
            np.multiply(a[:, face], 1 / STEPS, dtype=np.float32) for a in (self.glyphs, self.styles)
        )
        return Description(glyphs, styles, float(self.em_scales[face]))

    def save(self, path: Path, sources: list[Source] | None = None) -> None:
        """Write the catalog atomically. With its faces' `sources`, it outlives its encoder."""
        header = {
            "format": FORMAT_VERSION,
            "encoder": self.encoder,
            "faces": self.faces,
            "families": pack_families(self.families),
        }
        with replacing(path) as draft, draft.open("w+b") as file:
            np.savez(
                file,
                header=np.frombuffer(json.dumps(header).encode(), np.uint8),
                glyphs=self.glyphs,
                styles=self.styles,
                em_scales=self.em_scales,
            )
            if sources:
                write_sources(file, sources, path.parent)

    @classmethod
    def load(cls, path: Path) -> Self:
        """Read a catalog, checking its version and its checksums.

        The package's own is only mapped, since a line needs a small part of it.
        """
        try:
            with path.open("rb") as file, np.lib.npyio.NpzFile(file) as arrays:
                header = json.loads(arrays["header"].tobytes())
                check_format(path, header["format"], FORMAT_VERSION)
                catalog = cls(
                    header["encoder"],
                    [Face(*face) for face in header["faces"]],
                    unpack_families(header["families"]),
                    _mapped(file, arrays.zip, "glyphs")
                    if path.parent == DATA
                    else arrays["glyphs"],
                    arrays["styles"],
                    arrays["em_scales"],
                )
            counts = catalog.glyphs.shape[1], catalog.styles.shape[1], len(catalog.em_scales)
            if {*counts} != {len(catalog.faces)}:
                raise ValueError("the arrays are not for these faces")
            if any(face.family not in catalog.families for face in catalog.faces):
                raise ValueError("a face has no family")
            return catalog
        except FileNotFoundError as error:
            raise ModelError(f"{path}: no such file") from error
        except ModelError:
            raise
        except Exception as error:  # zipfile and NumPy each fail in several ways
            raise ModelError(f"{path}: not a deepfont catalog, or damaged") from error


def _mapped(file: IO[bytes], archive: Any, name: str) -> NDArray[Any]:
    """Map an array that an archive stores without compression."""
    with archive.open(f"{name}.npy") as member:
        start = file.tell()
        np.lib.format.read_magic(member)
        shape, _, dtype = np.lib.format.read_array_header_1_0(member)
        start += member.tell()
    memory = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    return np.ndarray(shape, dtype, memory, start)
