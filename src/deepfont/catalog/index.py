"""Making a user's catalog from font files, or bringing it up to date."""

import hashlib
import os
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from deepfont.catalog.build import described_again, on_all_cores
from deepfont.catalog.sources import Source, read_sources
from deepfont.catalog.specimens import Description, describe, draw_specimens
from deepfont.catalog.store import Catalog
from deepfont.encoder.runtime import Encoder
from deepfont.errors import FontError, ModelError
from deepfont.fonts.faces import Face, FaceFile, Family
from deepfont.fonts.files import find_fonts, read_file, read_font
from deepfont.fonts.folders import given_names, list_faces, no_fonts, settle_names
from deepfont.synthesis.shaping import Typeface

LEAST_LEGIBILITY = 0.08  # symbol fonts put their pictures where the letters should be
Progress = Callable[[int, int], object]


class Entry(NamedTuple):
    """All that a catalog holds about one face."""

    source: Source
    family: Family
    description: Description | None = None


@dataclass(frozen=True, slots=True)
class IndexReport:
    """What indexing did."""

    faces: list[Face]
    """All that the catalog now has."""
    added: int
    removed: list[Face]
    skipped: list[str]
    """A message for each file or face that was left out."""


def update_catalog(
    roots: Iterable[Path], output: Path, encoder: Encoder, on_face: Progress | None = None
) -> IndexReport:
    """Make the catalog match the files and folders in `roots`. It keeps faces from elsewhere."""
    earlier = _earlier_entries(output, encoder) if output.exists() else {}
    skipped: list[str] = []
    entries = index_fonts(roots, encoder, skipped, earlier.values(), on_face)
    if not entries and (skipped or not earlier):
        raise no_fonts(skipped)
    origins = {entry.source.origin for entry in entries.values()}
    digests = {entry.source.digest for entry in entries.values()}
    for face, entry in earlier.items():
        if entry.source.origin not in origins and entry.source.digest not in digests:
            entries.setdefault(face, entry)
    to_catalog(entries, encoder).save(output, [entry.source for entry in entries.values()])
    known = {entry.source.digest for entry in earlier.values()}
    added = sum(entry.source.digest not in known for entry in entries.values())
    # A face whose file is still there has only been renamed.
    removed = [f for f, e in earlier.items() if f not in entries and e.source.digest not in digests]
    return IndexReport(list(entries), added, removed, skipped)


def index_fonts(
    roots: Iterable[Path],
    encoder: Encoder,
    skipped: list[str],
    earlier: Iterable[Entry] = (),
    on_face: Progress | None = None,
) -> dict[Face, Entry]:
    """Describe the faces in files and folders, except those that `earlier` entries describe."""
    origins, given = _list_files(roots)
    known: dict[str, dict[Face, Entry]] = defaultdict(dict)
    for entry in earlier:
        known[entry.source.digest][entry.source.own_face] = entry
    with tempfile.TemporaryDirectory() as folder:
        cache, found = Path(folder), []
        for path, origin in origins.items():
            try:
                found += _list_entries(path, origin, known, cache)
            except FontError as error:
                skipped.append(f"{path}: {error}")
        single = {file.path for file, entry in found if entry.source.siblings == 1}
        named = settle_names(found, {p: face for p, face in given.items() if p in single}, skipped)
        entries = {}
        outcomes = on_all_cores(lambda pair: _described(*pair, encoder, cache), named)
        for done, ((file, _), outcome) in enumerate(zip(named, outcomes, strict=True), 1):
            if isinstance(outcome, Entry):
                entries[file.face] = outcome
            else:
                skipped.append(f"{file.path}: {outcome}")
            if on_face:
                on_face(done, len(named))
    return entries


def to_catalog(entries: dict[Face, Entry], encoder: Encoder) -> Catalog:
    """Make a catalog of described entries."""
    families = {face.family: entry.family for face, entry in reversed(entries.items())}
    descriptions = [entry.description for entry in entries.values() if entry.description]
    return Catalog.of(encoder, list(entries), families, descriptions)


def _list_files(roots: Iterable[Path]) -> tuple[dict[Path, str], dict[Path, Face]]:
    """Return each font file with its origin, and the names that the folders' tables give."""
    origins: dict[Path, str] = {}
    given: dict[Path, Face] = {}
    for root in roots:
        if not root.exists():
            raise FontError(f"{root}: no such file or folder")
        paths = find_fonts(root) if root.is_dir() else [root]
        given |= given_names(root, paths) if root.is_dir() else {}
        origin = hashlib.sha256(os.fsencode(root.resolve())).hexdigest()[:16]
        origins |= {path: origin for path in paths if path not in origins}
    return origins, given


def _list_entries(
    path: Path, origin: str, known: dict[str, dict[Face, Entry]], cache: Path
) -> list[tuple[FaceFile, Entry]]:
    """List a file's faces. Names and facts are read anew, and known descriptions are kept."""
    digest = hashlib.sha256(read_file(path)).hexdigest()
    entries = known[digest]
    faces = list_faces(path, read_font(path, cache), instances=True)
    listed, place = [], str(path.resolve())
    for file, family in faces:
        new = Source(digest, origin, file.face, len(faces), place, file.index, file.axes)
        entry = entries.get(file.face, Entry(new, family))._replace(family=family)
        listed.append(
            (file, entry._replace(source=entry.source._replace(origin=origin, path=place)))
        )
    return listed


def _described(file: FaceFile, entry: Entry, encoder: Encoder, cache: Path) -> Entry | FontError:
    if entry.description:
        return entry
    try:
        specimens = draw_specimens(Typeface.open(file, cache))
    except FontError as error:
        return error
    if (description := describe(specimens, encoder)).legibility < LEAST_LEGIBILITY:
        return FontError("it has symbols, or another script, in place of the Latin letters")
    return Entry(entry.source.with_specimens(specimens), entry.family, description)


def _earlier_entries(path: Path, encoder: Encoder) -> dict[Face, Entry]:
    catalog = Catalog.load(path)
    if (sources := read_sources(path)) is None:
        raise ModelError(f"{path}: a model's own catalog cannot be added to; choose a new file")
    if catalog.encoder != encoder.fingerprint:
        catalog = described_again(catalog, sources, encoder)
    return {
        face: Entry(source, catalog.families[face.family], catalog.description(number))
        for number, (face, source) in enumerate(zip(catalog.faces, sources, strict=True))
    }
