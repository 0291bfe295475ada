"""The catalog, and its file. docs/formats.md describes the format."""

import json
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from deepfont.errors import ModelError, check_format
from deepfont.files import replacing
from deepfont.fonts.faces import Face, Family
from deepfont.fonts.families import pack_families, unpack_families
from deepfont.imaging.pixels import Floats

CATALOG_FILE = "catalog.npz"
FORMAT_VERSION = 1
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

    def save(self, path: Path) -> None:
        """Write the catalog atomically."""
        header = {
            "format": FORMAT_VERSION,
            "encoder": self.encoder,
            "faces": self.faces,
            "families": pack_families(self.families),
        }
        with replacing(path) as draft, draft.open("wb") as file:
            np.savez(
                file,
                header=np.frombuffer(json.dumps(header).encode(), np.uint8),
                glyphs=self.glyphs,
                styles=self.styles,
                em_scales=self.em_scales,
            )

    @classmethod
    def load(cls, path: Path) -> Self:
        """Read a catalog, checking its version and its checksums."""
        try:
            with path.open("rb") as file, np.lib.npyio.NpzFile(file) as arrays:
                header = json.loads(arrays["header"].tobytes())
                check_format(path, header["format"], FORMAT_VERSION)
                return cls(
                    header["encoder"],
                    [Face(*face) for face in header["faces"]],
                    unpack_families(header["families"]),
                    arrays["glyphs"],
                    arrays["styles"],
                    arrays["em_scales"],
                )
        except FileNotFoundError as error:
            raise ModelError(f"{path}: no such file") from error
        except (OSError, EOFError, LookupError, TypeError, ValueError, zipfile.BadZipFile) as error:
            raise ModelError(f"{path}: not a deepfont catalog, or damaged") from error
