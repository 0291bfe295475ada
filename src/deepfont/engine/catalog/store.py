"""The catalog, and its file. docs/formats.md describes the format."""

import json
import mmap
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, Any, Self

import numpy as np
from numpy.typing import NDArray

from deepfont.engine.catalog.blocks import Block
from deepfont.engine.catalog.packing import PackedGlyphs
from deepfont.engine.catalog.sources import Source, why_unopened, write_sources
from deepfont.engine.catalog.specimens import Description
from deepfont.engine.model.folder import Model
from deepfont.errors import ModelError, check_format
from deepfont.fonts.alphabets import LATIN
from deepfont.fonts.faces import Face, Family
from deepfont.fonts.families import pack_families, unpack_families
from deepfont.io.files import DATA, replacing

FORMAT_VERSION = 4
MAIN = LATIN.script
PACKED_FIELDS = "codes", "gains", "offsets", "scales"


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
        """(letters, faces, dims) the descriptors of the main script, unpacked."""
        return self.blocks[MAIN].letters()

    def is_by(self, model: Model) -> bool:
        """Tell whether a model's encoders made these descriptors."""
        return self.encoder == model.encoder.fingerprint and (
            not (self.second_encoder and model.other_alphabets)
            or self.second_encoder == model.second_fingerprint
        )

    def __add__(self, other: "Catalog") -> "Catalog":
        blocks = dict(self.blocks)
        for script, block in other.blocks.items():
            moved = block._replace(faces=block.faces + len(self.faces))
            blocks[script] = blocks[script].then(moved) if script in blocks else moved
        return Catalog(
            self.encoder,
            self.faces + other.faces,
            self.families | other.families,
            blocks,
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
            "faces": list(zip(*self.faces, strict=True)),
            "families": pack_families(self.families),
        }
        arrays: dict[str, Any] = {
            _array_name(script, field): np.ascontiguousarray(array)
            for script, block in self.blocks.items()
            for field, array in _arrays(block).items()
        }
        with replacing(path) as draft, draft.open("w+b") as file:
            np.savez(file, header=np.frombuffer(json.dumps(header).encode(), np.uint8), **arrays)
            if sources:
                write_sources(file, sources, draft.parent)  # It is beside the file, not its link.

    @classmethod
    def load(cls, path: Path) -> Self:
        """Read a catalog, checking its version and its checksums.

        The package's own is only mapped, since a line needs a small part of it.
        """
        try:
            with path.open("rb") as file, np.lib.npyio.NpzFile(file) as arrays:
                header = json.loads(arrays["header"].tobytes())
                check_format(path, header["format"], FORMAT_VERSION)
                read = _mapper(file, arrays.zip) if path.parent == DATA else arrays.get
                # Format 4 has a list for each field of the faces, which is quicker to read.
                faces = header["faces"]
                fields = faces if header["format"] >= 4 else zip(*faces, strict=True)
                catalog = cls(
                    header["encoder"],
                    list(map(Face, *fields)),
                    unpack_families(header["families"]),
                    {script: _block(read, script) for script in header.get("scripts", [MAIN])},
                    header.get("second_encoder"),
                )
            if len(catalog.blocks[MAIN].faces) != len(catalog.faces):
                raise ValueError("the arrays are not for these faces")
            if not catalog.families.keys() >= {face[0] for face in catalog.faces}:
                raise ValueError("a face has no family")
            return catalog
        except ModelError:
            raise
        except Exception as error:  # zipfile and NumPy each fail in several ways
            raise ModelError(f"{path}: {why_unopened(error)}") from error


def _array_name(script: str, field: str) -> str:
    return field if script == MAIN else f"{script}_{field}"


def _arrays(block: Block) -> dict[str, Any]:
    """Return a block's arrays by name. Where there are `codes`, `glyphs` has the further faces."""
    if not isinstance(packed := block.glyphs, PackedGlyphs):
        return block._asdict()
    arrays = {field: getattr(packed, field) for field in PACKED_FIELDS}
    return block._replace(glyphs=packed.rest)._asdict() | arrays


def _block(read: Callable[[str], Any], script: str) -> Block:
    block = Block(*(read(_array_name(script, field)) for field in Block._fields))
    codes, gains, offsets, scales = (read(_array_name(script, field)) for field in PACKED_FIELDS)
    if codes is not None:
        block = block._replace(glyphs=PackedGlyphs(codes, gains, offsets, scales, block.letters()))
    shape = block.glyphs.shape[:2]
    if block.faces is None:  # Formats 1 and 2 had one script, and no guesses.
        faces, guessed = np.arange(shape[1], dtype=np.int32), np.zeros(shape, bool)
        block = block._replace(faces=faces, guessed=guessed, pictured=guessed[0])
    if {array.shape[:2][-1] for array in block} != {shape[1]}:
        raise ValueError("the arrays are not for the same faces")
    return block


def _mapper(file: IO[bytes], archive: Any) -> Callable[[str], NDArray[Any] | None]:
    """Return what maps an array that an archive stores without compression, if it has it."""
    memory, members = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ), {*archive.namelist()}

    def mapped(name: str) -> NDArray[Any] | None:
        if f"{name}.npy" not in members:
            return None
        with archive.open(f"{name}.npy") as member:
            start = file.tell()
            np.lib.format.read_magic(member)
            shape, is_fortran, dtype = np.lib.format.read_array_header_1_0(member)
            start += member.tell()
        return np.ndarray(shape, dtype, memory, start, order="F" if is_fortran else "C")

    return mapped
