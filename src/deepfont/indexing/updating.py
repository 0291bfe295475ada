"""Making a user's catalog from font files, PDFs and pictures, or bringing it up to date."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from deepfont.engine.catalog.describing import described_again
from deepfont.engine.model.folder import Model
from deepfont.errors import FontError, ImageError
from deepfont.fonts.alphabets import lacking_letters
from deepfont.fonts.faces import Face, name_key
from deepfont.fonts.folders import no_fonts
from deepfont.fonts.system import system_folders
from deepfont.indexing.contents import changing, named_faces, open_own
from deepfont.indexing.entries import Entry, Progress, index_fonts, not_gone, to_catalog
from deepfont.indexing.learning import learn, respell, without_strays
from deepfont.indexing.pictures import list_pictures, picture_samples
from deepfont.indexing.samples import Sample
from deepfont.io.documents import DOCUMENT_SUFFIXES, is_pdf
from deepfont.io.files import DATA, PathLike, visible_files

MOST_REASONS = 5
HINT = "; to learn from a PDF, name the file itself, and for pictures use --pictures"
Paths = PathLike | Iterable[PathLike]
Names = str | Iterable[str]


@dataclass(frozen=True, slots=True)
class IndexReport:
    """What indexing did."""

    faces: list[Face]
    """All that the catalog now has."""
    added: int
    removed: list[Face]
    skipped: list[str]
    """A message for each file or face that could not be used."""
    lacking: dict[Face, str]
    """For each face that this run learned from pictures or PDFs, the letters that it lacks."""
    shares: dict[Face, float]
    """For each face of this run's PDFs, its share of their letters. The largest is first."""
    left_out: list[Face]
    """The faces that `keep` or `remove` ruled out."""


def index(
    fonts: Paths = (),
    output: PathLike | None = None,
    *,
    pictures: Paths = (),
    system: bool = False,
    keep: Names = (),
    remove: Names = (),
    model: PathLike | None = None,
    on_face: Progress | None = None,
) -> IndexReport:
    """Make the catalog `output` of font files, folders of them and PDFs, or bring it up to date.

    `pictures` are folders that hold a folder of pictures for each family. With `system`, the
    installed fonts are added. `keep` names the only families or faces to take from these inputs,
    and `remove` those that the catalog must not have. `on_face` is told how many faces are done,
    and how many there are; and then the same of the PDFs and pictures.

    It waits for any other run that is changing the catalog. Raises FontError if no font can be used
    or learned, and DataError for a name that is no face's.
    """
    if output is None:
        raise TypeError("index() needs an output: the catalog to make or update")
    roots = _paths(fonts) + (system_folders() if system else [])
    encoder = Model.open(Path(model or DATA))
    with changing(path := Path(output)):
        earlier = _earlier_entries(path, encoder) if path.exists() else {}
        entries, report = _updated(
            earlier, roots, _paths(pictures), _names(keep), _names(remove), encoder, on_face
        )
        to_catalog(entries, encoder).save(path, [entry.source for entry in entries.values()])
    return report


def _updated(
    earlier: dict[Face, Entry],
    roots: list[Path],
    pictures: list[Path],
    keep: list[str],
    remove: list[str],
    model: Model,
    on_face: Progress | None,
) -> tuple[dict[Face, Entry], IndexReport]:
    """Make the entries match the fonts in `roots`, and learn from its PDFs and from `pictures`.

    The faces from elsewhere stay. A PDF counts only if it is one of the `roots` itself.
    """
    from_files = {face: e for face, e in earlier.items() if e.source.kind == "font"}
    learned = {face: e for face, e in earlier.items() if face not in from_files}
    pdfs, skipped, unreadable = list(filter(is_pdf, roots)), list[str](), list[Path]()
    fonts = [root for root in roots if root not in pdfs]
    entries = index_fonts(fonts, model, skipped, from_files.values(), on_face, unreadable.append)
    samples = respell(_samples(pdfs, pictures, model, skipped, on_face), [*entries, *earlier])
    samples = without_strays(learned, samples, model, skipped)
    if not (entries or any(sample.specimens for sample in samples)) and (skipped or not earlier):
        if pdfs or pictures:
            raise FontError("nothing could be learned: " + "; ".join(skipped[:MOST_REASONS]))
        raise FontError(f"{no_fonts(skipped)}{HINT if any(map(_has_documents, fonts)) else ''}")

    offered = list(dict.fromkeys([*entries, *(sample.face for sample in samples)]))
    unwanted = named_faces(remove, [*offered, *earlier])
    left_out = unwanted | (set(offered) - named_faces(keep, offered) if keep else set())
    digests = {entry.source.digest for entry in entries.values()}
    missing = {face: e for face, e in from_files.items() if e.source.digest not in digests}
    others = not_gone(missing, entries, unreadable)
    entries = {face: e for face, e in entries.items() if face not in left_out}
    entries |= {face: e for face, e in others.items() if not (face in entries or face in unwanted)}

    # A font file shows every letter exactly, so it takes the place of a learned face.
    replaced = {name_key(face.name) for face in (*entries, *unwanted)}
    for face in dict.fromkeys(sample.face for sample in samples if sample.face in entries):
        skipped.append(f"{face.name}: the catalog has it from its font file")
    wanted = [
        sample._replace(specimens=[]) if sample.face in left_out else sample
        for sample in samples
        if sample.face not in entries
    ]
    known = {entry.source.digest for entry in from_files.values()}
    added = sum(entry.source.digest not in known for entry in entries.values())
    staying = {face: e for face, e in learned.items() if name_key(face.name) not in replaced}
    entries |= learn(staying, wanted, model)
    if not entries:
        raise FontError("that would leave the catalog with no faces")

    lacking = {s.face: lacking_letters(entries[s.face].source.text) for s in wanted if s.specimens}
    # A face whose file is still there has only been renamed.
    lost = [face for face in earlier if face in missing or face in learned or face in left_out]
    return entries, IndexReport(
        faces=list(entries),
        added=added + sum(face not in learned for face in lacking),
        removed=[face for face in lost if face not in entries],
        skipped=skipped,
        lacking=lacking,
        shares=_shares([sample for sample in samples if sample.kind == "pdf"]),
        left_out=[face for face in dict.fromkeys([*offered, *earlier]) if face in left_out],
    )


def _samples(
    pdfs: list[Path],
    folders: list[Path],
    model: Model,
    skipped: list[str],
    on_file: Progress | None,
) -> list[Sample]:
    readers: list[tuple[Path, Callable[[Model, list[str]], Iterator[Sample]]]] = []
    if pdfs:
        from deepfont.indexing.pdfs import pdf_samples  # This loads PDFium.

        readers += [(path, partial(pdf_samples, path)) for path in dict.fromkeys(pdfs)]
    for path, face in (pair for folder in folders for pair in list_pictures(folder, skipped)):
        readers.append((path, partial(picture_samples, path, face)))
    samples: list[Sample] = []
    for done, (path, read) in enumerate(readers, 1):
        try:
            samples += read(model, skipped)
        except ImageError as error:
            skipped.append(f"{path}: {error}")
        if on_file:
            on_file(done, len(readers))
    return samples


def _shares(samples: list[Sample]) -> dict[Face, float]:
    total = sum({sample.name: sample.all_letters for sample in samples}.values())
    letters: Counter[Face] = Counter()
    for sample in samples:
        letters[sample.face] += sample.letters
    return {face: count / total for face, count in letters.most_common()}


def _has_documents(root: Path) -> bool:
    paths = visible_files(root, None, lambda path, reason: None) if root.is_dir() else [root]
    return any(path.suffix.lower() in DOCUMENT_SUFFIXES for path in paths)


def _earlier_entries(path: Path, model: Model) -> dict[Face, Entry]:
    catalog, sources = open_own(path)
    if not catalog.is_by(model):
        catalog = described_again(catalog, sources, model)
    return {
        face: Entry(source, catalog.families[face.family], catalog.description(number))
        for number, (face, source) in enumerate(zip(catalog.faces, sources, strict=True))
    }


def _paths(paths: Paths) -> list[Path]:
    return [Path(paths)] if isinstance(paths, str | os.PathLike) else list(map(Path, paths))


def _names(names: Names) -> list[str]:
    return [names] if isinstance(names, str) else list(names)
