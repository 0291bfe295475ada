"""A user's catalog file: changing it safely, listing its faces, and removing some."""

import logging
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

from deepfont.engine.catalog.sources import Source, read_sources
from deepfont.engine.catalog.store import Catalog
from deepfont.errors import DataError, ModelError
from deepfont.fonts.alphabets import lacking_letters
from deepfont.fonts.faces import Face, did_you_mean, name_key
from deepfont.indexing.learning import files_of
from deepfont.io.files import locked


@dataclass(frozen=True, slots=True)
class ListedFace:
    """What a catalog says of a face. A model's own catalog has nothing but the face."""

    face: Face
    source: str | None = None
    """Either "font", or else what it last learned from: "pictures" or "pdf"."""
    files: tuple[str, ...] = ()
    """The path of its font file, or the names of the files that its lines are from."""
    lacking: str | None = None
    """The letters and digits that it lacks, of the alphabets that it shows."""


def list_catalog(path: Path) -> list[ListedFace]:
    """List a catalog's faces by family, slope and weight."""
    faces, sources = Catalog.load(path).faces, read_sources(path, sheets=False)
    listed = map(_listed, faces, sources) if sources else map(ListedFace, dict.fromkeys(faces))
    return sorted(
        listed, key=lambda x: (name_key(x.face.family), bool(x.face.italic), x.face.weight or 400)
    )


def _listed(face: Face, source: Source) -> ListedFace:
    files = [source.path, *(name for _, name in files_of(source))]
    names = tuple(sorted(set(files) - {""}))
    return ListedFace(face, source.kind, names, lacking_letters(source.text))


def remove_faces(path: Path, names: Iterable[str]) -> list[Face]:
    """Take the named families and faces out of a catalog, and return them.

    Raises DataError, and changes nothing, for an unknown name or if no face would be left.
    """
    with changing(path):
        catalog, sources = open_own(path)
        unwanted = named_faces(names, catalog.faces)
        if not (kept := [n for n, face in enumerate(catalog.faces) if face not in unwanted]):
            raise DataError(f"{path}: that would leave it with no faces; delete the file instead")
        catalog.only(kept).save(path, [sources[number] for number in kept])
    return [face for face in catalog.faces if face in unwanted]


def named_faces(names: Iterable[str], faces: Sequence[Face]) -> set[Face]:
    """Return the faces that are named, or whose family is. Raises DataError for an unknown name."""
    spellings = {name_key(name): name for face in faces for name in (face.name, face.family)}
    keys = set()
    for name in names:
        if name_key(name) not in spellings:
            raise DataError(f"there is no family or face {name!r}{did_you_mean(name, spellings)}")
        keys.add(name_key(name))
    return {face for face in faces if keys & {name_key(face.name), name_key(face.family)}}


def changing(path: Path) -> AbstractContextManager[None]:
    """Hold a catalog from reading to saving, so that runs at the same time add up."""
    return locked(
        path, lambda message: logging.getLogger("deepfont").warning("%s; waiting", message)
    )


def open_own(path: Path) -> tuple[Catalog, list[Source]]:
    """Read a catalog that `index` made."""
    catalog = Catalog.load(path)
    if (sources := read_sources(path)) is None:
        raise ModelError(f"{path}: a model's own catalog cannot be changed; index into a new file")
    return catalog, sources
