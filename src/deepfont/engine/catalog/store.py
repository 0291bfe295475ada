"""The catalog, and its file. docs/formats.md describes the format."""

import json
import mmap
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import IO, Any, Self

import numpy as np
from numpy.typing import NDArray

from deepfont.engine.catalog.blocks import Block
from deepfont.engine.catalog.sources import Source, write_sources
from deepfont.engine.catalog.specimens import Description
from deepfont.engine.model.folder import Model
from deepfont.errors import ModelError, check_format
from deepfont.fonts.alphabets import LATIN
from deepfont.fonts.faces import Face, Family
from deepfont.fonts.families import pack_families, unpack_families
from deepfont.io.files import DATA, replacing

FORMAT_VERSION = 3
MAIN = LATIN.script


@dataclass(frozen=True)
class Catalog:
    """Faces, their families, and their descriptors by one model."""

    encoder: str
    """The main encoder's fingerprint."""
    faces: list[Face]
    families: dict[str, Family]
    blocks: dict[str, Block]
    """The descriptors, by script. The main script has all faces, if only as zeros."""
    second_encoder: str | None = None
    """The second encoder's fingerprint, if any face has another script."""

    @classmethod
    def of(
        cls,
        model: Model,
        faces: list[Face],
        families: dict[str, Family],
        descriptions: Sequence[Description],
    ) -> Self:
        """Gather the descriptions of some faces."""
        by_script = {MAIN: dict(enumerate(descriptions))}
        for number, description in enumerate(descriptions):
            for script, other in description.others.items():
                by_script.setdefault(script, {})[number] = other
        return cls(
            model.encoder.fingerprint,
            faces,
            {face.family: families[face.family] for face in faces},
            {script: Block.of(described) for script, described in by_script.items()},
            model.second_fingerprint if len(by_script) > 1 else None,
        )

    @property
    def glyphs(self) -> NDArray[np.int8]:
        """(letters, faces, dims) the descriptors of the main script."""
        return self.blocks[MAIN].glyphs

    def is_by(self, model: Model) -> bool:
        """Tell whether a model's encoders made these descriptors."""
        return self.encoder == model.encoder.fingerprint and (
            not (self.second_encoder and model.other_alphabets)
            or self.second_encoder == model.second_fingerprint
        )

    def __add__(self, other: "Catalog") -> "Catalog":
        parts = {script: [block] for script, block in self.blocks.items()}
        for script, block in other.blocks.items():
            parts.setdefault(script, []).append(block._replace(faces=block.faces + len(self.faces)))
        return Catalog(
            self.encoder,
            self.faces + other.faces,
            self.families | other.families,
            {script: Block.joined(blocks) for script, blocks in parts.items()},
            self.second_encoder or other.second_encoder,
        )

    def only(self, numbers: list[int]) -> "Catalog":
        """Return a catalog of some of the faces."""
        faces = [self.faces[number] for number in numbers]
        families = {face.family: self.families[face.family] for face in faces}
        blocks = {script: block.only(numbers) for script, block in self.blocks.items()}
        blocks = {script: block for script, block in blocks.items() if len(block.faces)}
        return replace(self, faces=faces, families=families, blocks=blocks)

    def description(self, face: int) -> Description:
        """Return the descriptors of one face."""
        found = {
            script: block.description(column)
            for script, block in self.blocks.items()
            if (column := block.column(face)) is not None
        }
        return found.pop(MAIN)._replace(others=found)

    def save(self, path: Path, sources: list[Source] | None = None) -> None:
        """Write the catalog atomically. With its faces' `sources`, it outlives its encoder."""
        header = {
            "format": FORMAT_VERSION,
            "encoder": self.encoder,
            "second_encoder": self.second_encoder,
            "scripts": list(self.blocks),
            "faces": self.faces,
            "families": pack_families(self.families),
        }
        arrays: dict[str, Any] = {
            _array_name(script, field): array
            for script, block in self.blocks.items()
            for field, array in block._asdict().items()
        }
        with replacing(path) as draft, draft.open("w+b") as file:
            np.savez(file, header=np.frombuffer(json.dumps(header).encode(), np.uint8), **arrays)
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
                read = partial(_mapped, file, arrays.zip) if path.parent == DATA else arrays.get
                catalog = cls(
                    header["encoder"],
                    [Face(*face) for face in header["faces"]],
                    unpack_families(header["families"]),
                    {script: _block(read, script) for script in header.get("scripts", [MAIN])},
                    header.get("second_encoder"),
                )
            if len(catalog.blocks[MAIN].faces) != len(catalog.faces):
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


def _array_name(script: str, field: str) -> str:
    return field if script == MAIN else f"{script}_{field}"


def _block(read: Callable[[str], Any], script: str) -> Block:
    block = Block(*(read(_array_name(script, field)) for field in Block._fields))
    shape = block.glyphs.shape[:2]
    if block.faces is None:  # Formats 1 and 2 had one script, and no guesses.
        faces, guessed = np.arange(shape[1], dtype=np.int32), np.zeros(shape, bool)
        block = block._replace(faces=faces, guessed=guessed, pictured=guessed[0])
    if {array.shape[min(array.ndim - 1, 1)] for array in block} != {shape[1]}:
        raise ValueError("the arrays are not for the same faces")
    return block


def _mapped(file: IO[bytes], archive: Any, name: str) -> NDArray[Any]:
    """Map an array that an archive stores without compression."""
    with archive.open(f"{name}.npy") as member:
        start = file.tell()
        np.lib.format.read_magic(member)
        shape, _, dtype = np.lib.format.read_array_header_1_0(member)
        start += member.tell()
    memory = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    return np.ndarray(shape, dtype, memory, start)
