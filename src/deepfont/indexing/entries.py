"""The entries of a user's catalog, and making them from font files."""

import hashlib
import os
import re
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from deepfont.engine.catalog.describing import describe_fonts
from deepfont.engine.catalog.sources import Source
from deepfont.engine.catalog.specimens import Description, Specimen
from deepfont.engine.catalog.store import Catalog
from deepfont.engine.model.folder import Model
from deepfont.errors import FontError
from deepfont.fonts.faces import Face, FaceFile, Family, name_key
from deepfont.fonts.families import known_families
from deepfont.fonts.folders import given_names, list_faces, settle_names
from deepfont.fonts.opening import find_fonts, read_file, read_font
from deepfont.get.packages import group_by_face
from deepfont.io.files import OnUnreadable

LEAST_LEGIBILITY = 0.08  # symbol fonts put their pictures where the letters should be
LATIN_FILE = re.compile(r"(.+)-latin-\d{3}-(normal|italic)\.woff2")
# These subsets have an alphabet that a catalog describes, and that the Latin subset lacks.
OTHER_ALPHABET = re.compile("cyrillic|greek|japanese|korean|chinese-.+")


Progress = Callable[[int, int], object]


class Entry(NamedTuple):
    """All that a catalog holds about one face."""

    source: Source
    family: Family
    description: Description | None = None


def index_fonts(
    roots: Iterable[Path],
    model: Model,
    skipped: list[str],
    earlier: Iterable[Entry] = (),
    on_face: Progress | None = None,
    on_unreadable: Callable[[Path], object] = lambda path: None,
) -> dict[Face, Entry]:
    """Describe the faces in files and folders, except those that `earlier` entries describe."""

    def skip_unreadable(path: Path, reason: str) -> None:
        skipped.append(f"{path}: {reason}")
        on_unreadable(path)

    origins, given = _list_files(roots, skip_unreadable)
    known: dict[str, dict[Face, Entry]] = defaultdict(dict)
    for entry in earlier:
        if entry.source.all_scripts:
            known[entry.source.digest][entry.source.own_face] = entry
    with tempfile.TemporaryDirectory() as folder:
        cache, found, listed = Path(folder), [], set[Path]()
        wholes = needless_subsets(path for path in origins if path not in given)
        for path in sorted(origins, key=wholes.__contains__):
            if wholes.get(path) in listed:
                continue
            try:
                found += _list_entries(path, origins[path], known, cache)
                listed.add(path)
            except FontError as error:
                skipped.append(f"{path}: {error}")
                if isinstance(error.__cause__, OSError):
                    on_unreadable(path)
        single = {file.path for file, entry in found if entry.source.siblings == 1}
        named = settle_names(found, {p: face for p, face in given.items() if p in single}, skipped)
        entries = {}
        new = [file for file, entry in named if not entry.description]
        outcomes = describe_fonts(new, model, cache)
        for done, (file, entry) in enumerate(named, 1):
            outcome = entry if entry.description else _described(entry, next(outcomes))
            if isinstance(outcome, Entry):
                entries[file.face] = outcome
            else:
                skipped.append(f"{file.path}: {outcome}")
            if on_face:
                on_face(done, len(named))
    return entries


def to_catalog(entries: dict[Face, Entry], model: Model) -> Catalog:
    """Make a catalog of described entries."""
    families = {face.family: entry.family for face, entry in reversed(entries.items())}
    descriptions = [entry.description for entry in entries.values() if entry.description]
    return Catalog.of(model, list(entries), families, descriptions)


def not_gone(
    missing: dict[Face, Entry], entries: dict[Face, Entry], unreadable: list[Path]
) -> dict[Face, Entry]:
    """Return the missing faces that this run did not look for, or could not look for."""
    origins = {entry.source.origin for entry in entries.values()}
    read = {entry.source.path for entry in entries.values()}
    places = [os.path.realpath(path) for path in unreadable]
    hides_links = any(map(os.path.isdir, places))

    def out_of_reach(path: str) -> bool:
        # A link in an unreadable folder may lead to a file anywhere else.
        may_be_linked = hides_links and path not in read and os.path.isfile(path)  # noqa: PTH113
        return may_be_linked or any(map(Path(path).is_relative_to, places))

    return {
        face: entry
        for face, entry in missing.items()
        if entry.source.origin not in origins or out_of_reach(entry.source.path)
    }


def _list_files(
    roots: Iterable[Path], on_unreadable: OnUnreadable
) -> tuple[dict[Path, str], dict[Path, Face]]:
    """Return each font file with its origin, and the names that the folders' tables give."""
    origins: dict[Path, str] = {}
    given: dict[Path, Face] = {}
    for root in roots:
        if not root.exists():
            raise FontError(f"{root}: no such file or folder")
        paths = find_fonts(root, on_unreadable) if root.is_dir() else [root]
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
    faces = list_faces(path, read_font(path, cache), instances=True, any_script=True)
    listed, place = [], str(path.resolve())
    for file, family in faces:
        new = Source(
            digest, origin, file.face, len(faces), place, file.index, file.axes, all_scripts=True
        )
        entry = entries.get(file.face, Entry(new, family))._replace(family=family)
        listed.append(
            (file, entry._replace(source=entry.source._replace(origin=origin, path=place)))
        )
    return listed


def _described(
    entry: Entry, outcome: tuple[list[Specimen], Description] | FontError
) -> Entry | FontError:
    if isinstance(outcome, FontError):
        return outcome
    specimens, description = outcome
    if description.legibility < LEAST_LEGIBILITY:
        return FontError("it has symbols, or another script, in place of the Latin letters")
    return Entry(entry.source.with_specimens(specimens), entry.family, description)


def needless_subsets(paths: Iterable[Path]) -> dict[Path, Path]:
    """For each subset that adds nothing to another file of its folder, return that file.

    It is the face's TTF or OTF from `deepfont get`, or else its Latin subset. We go by the files'
    names, which are Fontsource's, since the names inside a subset are often not its face's.
    """
    folders = defaultdict(list)
    for path in paths:
        folders[path.parent].append(path)
    return {
        folder / part: folder / whole
        for folder, files in folders.items()
        for part, whole in _subsets_in_folder(files)
    }


def _subsets_in_folder(files: list[Path]) -> Iterator[tuple[str, str]]:
    desktop = {name_key(file.stem): file.name for file in files if file.suffix in (".ttf", ".otf")}
    names = {file.name for file in files}
    packages = {match[1] for name in names if (match := LATIN_FILE.fullmatch(name))}
    # The longest goes first, or "roboto-mono-latin" would pass for a subset of "roboto".
    for package in sorted(packages, key=len, reverse=True):
        for face, subsets in group_by_face(names, package, _family_of(package), {}).items():
            names -= {font.name for font in subsets}
            first, *others = subsets
            if whole := desktop.get(name_key(face.name)):
                yield from ((font.name, whole) for font in subsets)
            elif first.subset == "latin":
                parts = (font for font in others if not OTHER_ALPHABET.fullmatch(font.subset))
                yield from ((font.name, first.name) for font in parts)


def _family_of(package: str) -> str:
    """Return a package's family, whose name may differ: "dejavu-mono" is DejaVu Sans Mono."""
    scoped = f"@fontsource/{package}"
    return next((name for name, f in known_families().items() if f.package == scoped), package)
