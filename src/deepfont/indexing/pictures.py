"""Learning faces from pictures of their text, in folders that are named after their families."""

import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from deepfont.engine.catalog.specimens import Specimen
from deepfont.engine.catalog.store import MAIN
from deepfont.engine.detection.lines import find_lines
from deepfont.engine.model.folder import Model
from deepfont.engine.reading.pages import read_page
from deepfont.engine.reading.reader import Reader
from deepfont.engine.reading.scripts import split_scripts
from deepfont.errors import FontError, ImageError
from deepfont.fonts.faces import Face, name_key
from deepfont.fonts.pdf_names import WORD_BREAK, face_from_style
from deepfont.indexing.main_face import STRAY_SHARE, in_main_face
from deepfont.indexing.samples import Lesson, choose_lines, file_digest, short_lines
from deepfont.indexing.seen_words import SeenWord, cut_specimen, seen_words, text_of
from deepfont.indexing.transcriptions import Transcription
from deepfont.io.documents import find_documents, open_document
from deepfont.io.frames import search_region
from deepfont.io.pixels import Pixels

MAIN_SHARE = 0.7  # The face that a picture teaches has at least this share of its letters.


def list_pictures(folder: Path, skipped: list[str]) -> list[tuple[Path, Face]]:
    """Return each picture under a folder, with the face that its path names."""
    if not folder.is_dir():
        raise FontError(f"{folder}: no such folder")
    found = []
    paths = find_documents(folder, lambda path, reason: skipped.append(f"{path}: {reason}"))
    for path in paths:
        *folders, _ = path.relative_to(folder).parts
        if folders and not face_from_style("", folders[0]):
            found.append((path, _named_face(folders[0], [path.stem, *folders[:0:-1]])))
        else:
            skipped.append(f"{path}: it needs a folder for its family, as in {folder / 'FAMILY'}")
    if not paths:
        skipped.append(f"{folder}: it has no pictures")
    return found


def picture_lessons(path: Path, face: Face, model: Model, skipped: list[str]) -> Iterator[Lesson]:
    """Yield a lesson for each page that shows one face. Raises ImageError for a bad file."""
    transcription = Transcription.beside(path)
    with open_document(path) as document:
        digest = file_digest(path)
        for number in document.numbers(None):
            name = f"{path}, page {number}" if document.pages > 1 else path
            try:
                specimens, others = _specimens(document.page(number).pixels, transcription, model)
            except ImageError as error:
                skipped.append(f"{name}: {error}")
                continue
            if others >= STRAY_SHARE:
                skipped.append(f"{name}: the {others:.0%} of its text that looks like other faces")
            yield Lesson(face, "pictures", digest, specimens)


def _named_face(family: str, names: list[str]) -> Face:
    """Take the style from the first name that is one, such as "Bold", "bold-2" or "Acme-Bold"."""
    for name in names:
        words = WORD_BREAK.split(name)
        own = (n for n in range(len(words)) if name_key("".join(words[:n])) == name_key(family))
        style = re.sub(r"[\d()]+", " ", " ".join(words[next(own, 0) :]))
        # A name of two letters, such as "it" or "th", is more often a language than a style.
        if len(style.strip()) > 2 and (face := face_from_style(family, style)):
            return face
    return Face(family, "Regular", 400, False)


def _specimens(
    pixels: Pixels, transcription: Transcription | None, model: Model
) -> tuple[list[Specimen], float]:
    """Return the best lines of a picture's main face, and the share of its text in other faces."""
    found = read_page(find_lines, Reader(model), pixels, search_region(None, pixels.shape))
    runs = [run for line in found for run in split_scripts(model, line, model.tunings)]
    legible = [run for run in runs if run.can_be_named]
    lines = {run: words for run in legible if (words := seen_words(run))}
    if lines and transcription:
        lines = {
            run: true
            for run, words in lines.items()
            if (true := transcription.corrected(words) if run.columns.alphabet.spells else words)
        }
        if not lines:
            raise ImageError("its text is not the text in its .gt.txt")
    if not (total := sum(map(_letters, lines.values()))):
        other_script = len(legible) < len(runs)
        raise ImageError("its script cannot be read" if other_script else "no text was found in it")
    parts, others = [], 0.0
    verdicts = in_main_face(list(lines.values()), model.tunings[MAIN].thresholds.like_letters)
    for (whole, words), kept in zip(lines.items(), verdicts, strict=True):
        for is_main, pairs in groupby(zip(kept, words, strict=True), key=lambda pair: pair[0]):
            run = [word for _, word in pairs]
            if is_main:
                parts += [(whole.line, part) for part in short_lines(run)]
            elif is_main is not None:
                others += _letters(run) / total
    chosen = choose_lines([text_of(part) for _, part in parts])
    if others > 1 - MAIN_SHARE or not chosen:
        raise ImageError("it shows several faces; crop it to the one that it should teach")
    return [cut_specimen(*parts[number]) for number in chosen], others


def _letters(words: list[SeenWord]) -> int:
    return sum(map(str.isalnum, text_of(words)))
