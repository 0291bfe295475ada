"""Making a user's catalog from font files, PDFs and pictures, or bringing it up to date."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from deepfont.engine.catalog.describing import described_again
from deepfont.engine.catalog.sources import read_sources
from deepfont.engine.catalog.store import Catalog
from deepfont.engine.model.folder import Model
from deepfont.errors import FontError, ImageError, ModelError
from deepfont.fonts.alphabets import lacking_letters
from deepfont.fonts.faces import Face, name_key
from deepfont.fonts.folders import no_fonts
from deepfont.fonts.system import system_folders
from deepfont.indexing.entries import Entry, Progress, index_fonts, not_gone, to_catalog
from deepfont.indexing.learning import learn, respell
from deepfont.indexing.pictures import list_pictures, picture_lessons
from deepfont.indexing.samples import Lesson
from deepfont.io.documents import DOCUMENT_SUFFIXES, is_pdf
from deepfont.io.files import DATA, PathLike, visible_files

MOST_REASONS = 5
HINT = "; to learn from a PDF, name the file itself, and for pictures use --pictures"


@dataclass(frozen=True, slots=True)
class IndexReport:
    """What indexing did."""

    faces: list[Face]
    """All that the catalog now has."""
    added: int
    removed: list[Face]
    skipped: list[str]
    """A message for each file or face that was left out."""
    lacking: dict[Face, str]
    """For each face that this run's pictures or PDFs taught, the letters that it still lacks."""


def update_catalog(
    roots: Sequence[Path],
    pictures: Sequence[Path],
    output: Path,
    model: Model,
    on_face: Progress | None = None,
) -> IndexReport:
    """Make the catalog match the fonts in `roots`, and learn from its PDFs and from `pictures`.

    It keeps the faces from elsewhere. A PDF counts only if it is one of the `roots` itself.
    """
    earlier = _earlier_entries(output, model) if output.exists() else {}
    from_files = {face: e for face, e in earlier.items() if e.source.kind == "font"}
    learned = {face: e for face, e in earlier.items() if face not in from_files}
    pdfs, skipped, unreadable = list(filter(is_pdf, roots)), list[str](), list[Path]()
    fonts = [root for root in roots if root not in pdfs]
    entries = index_fonts(fonts, model, skipped, from_files.values(), on_face, unreadable.append)
    lessons = _lessons(pdfs, pictures, model, skipped, on_face)
    if not (entries or lessons) and (skipped or not earlier):
        if pdfs or pictures:
            raise FontError("nothing could be learned: " + "; ".join(skipped[:MOST_REASONS]))
        raise FontError(f"{no_fonts(skipped)}{HINT if any(map(_has_documents, fonts)) else ''}")

    digests = {entry.source.digest for entry in entries.values()}
    missing = {face: e for face, e in from_files.items() if e.source.digest not in digests}
    for face, entry in not_gone(missing, entries, unreadable).items():
        entries.setdefault(face, entry)
    # A font file shows every letter exactly, so it takes the place of a learned face.
    with_files = {name_key(face.name) for face in entries}
    learned = {face: e for face, e in learned.items() if name_key(face.name) not in with_files}
    lessons = respell(lessons, [*entries, *learned])
    for face in dict.fromkeys(lesson.face for lesson in lessons if lesson.face in entries):
        skipped.append(f"{face.name}: the catalog has it from its font file")
    lessons = [lesson for lesson in lessons if lesson.face not in entries]
    known = {entry.source.digest for entry in from_files.values()}
    added = sum(entry.source.digest not in known for entry in entries.values())
    entries |= learn(learned, lessons, model)
    to_catalog(entries, model).save(output, [entry.source for entry in entries.values()])

    lacking = {lesson.face: lacking_letters(entries[lesson.face].source.text) for lesson in lessons}
    # A face whose file is still there has only been renamed.
    removed = [face for face in missing | learned if face not in entries]
    added += sum(face not in learned for face in lacking)
    return IndexReport(list(entries), added, removed, skipped, lacking)


def _lessons(
    pdfs: list[Path],
    folders: Sequence[Path],
    model: Model,
    skipped: list[str],
    on_file: Progress | None,
) -> list[Lesson]:
    teachers: list[tuple[Path, Callable[[Model, list[str]], Iterator[Lesson]]]] = []
    if pdfs:
        from deepfont.indexing.pdfs import pdf_lessons  # This loads PDFium.

        teachers += [(path, partial(pdf_lessons, path)) for path in pdfs]
    for path, face in (pair for folder in folders for pair in list_pictures(folder, skipped)):
        teachers.append((path, partial(picture_lessons, path, face)))
    lessons: list[Lesson] = []
    for done, (path, teach) in enumerate(teachers, 1):
        try:
            lessons += teach(model, skipped)
        except ImageError as error:
            skipped.append(f"{path}: {error}")
        if on_file:
            on_file(done, len(teachers))
    return lessons


def _has_documents(root: Path) -> bool:
    paths = visible_files(root, None, lambda path, reason: None) if root.is_dir() else [root]
    return any(path.suffix.lower() in DOCUMENT_SUFFIXES for path in paths)


def _earlier_entries(path: Path, model: Model) -> dict[Face, Entry]:
    catalog = Catalog.load(path)
    if (sources := read_sources(path)) is None:
        raise ModelError(f"{path}: a model's own catalog cannot be added to; choose a new file")
    if not catalog.is_by(model):
        catalog = described_again(catalog, sources, model)
    return {
        face: Entry(source, catalog.families[face.family], catalog.description(number))
        for number, (face, source) in enumerate(zip(catalog.faces, sources, strict=True))
    }


Paths = PathLike | Iterable[PathLike]


def index(
    fonts: Paths = (),
    output: PathLike | None = None,
    *,
    pictures: Paths = (),
    system: bool = False,
    model: PathLike | None = None,
    on_face: Progress | None = None,
) -> IndexReport:
    """Make the catalog `output` of font files, folders of them and PDFs, or bring it up to date.

    `pictures` are folders that hold a folder of pictures for each family. With `system`, the
    installed fonts are added. `on_face` is told how many faces are done, and how many there are;
    and then the same of the PDFs and pictures. Raises FontError if no font can be used or learned.
    """
    if output is None:
        raise TypeError("index() needs an output: the catalog to make or update")
    roots = _paths(fonts) + (system_folders() if system else [])
    encoder = Model.open(Path(model or DATA))
    return update_catalog(roots, _paths(pictures), Path(output), encoder, on_face)


def _paths(paths: Paths) -> list[Path]:
    return [Path(paths)] if isinstance(paths, str | os.PathLike) else list(map(Path, paths))
