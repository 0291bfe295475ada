"""Learning faces from pictures of their text, in folders that are named after their families."""

import re
from collections.abc import Iterator
from itertools import compress, groupby
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from deepfont.engine.catalog.specimens import Specimen
from deepfont.engine.catalog.store import MAIN
from deepfont.engine.model.folder import Model
from deepfont.errors import FontError, ImageError
from deepfont.fonts.faces import Face, name_key
from deepfont.fonts.pdf_names import WORD_BREAK, face_from_style
from deepfont.indexing.samples import (
    FEWEST_SHARED,
    LIKE_STYLES,
    Sample,
    choose_lines,
    file_digest,
    scaled_down,
    short_lines,
)
from deepfont.indexing.transcriptions import Transcription
from deepfont.indexing.words import SeenWord, read_words
from deepfont.io.documents import find_documents, open_document
from deepfont.io.pixels import Floats, Pixels, unit

MAIN_SHARE = 0.7  # The face that is learned from a picture has at least this share of its letters.
MISREAD = 3.0  # This many letters of a picture may be misread, which matters if it has few.
STRAY_SHARE = 0.03  # A smaller share of odd letters is a logo, an icon or a misreading.
FEWEST_OTHERS = 10  # So are fewer odd letters than this, in a picture of any length.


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


def picture_samples(path: Path, face: Face, model: Model, skipped: list[str]) -> Iterator[Sample]:
    """Yield a sample for each page that shows one face. Raises ImageError for a bad file."""
    transcription = Transcription.beside(path)
    with open_document(path) as document:
        digest = file_digest(path)
        for number in document.numbers(None):
            name = f"{path}, page {number}" if document.pages > 1 else str(path)
            try:
                specimens, others = _specimens(document.page(number).pixels, transcription, model)
            except ImageError as error:
                skipped.append(f"{name}: {error}")
                continue
            if others >= STRAY_SHARE:
                skipped.append(f"{name}: the {others:.0%} of its text that looks like other faces")
            yield Sample(face, "pictures", name, digest, specimens)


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
    lines = read_words(pixels, model)
    if (
        lines
        and transcription
        and not (lines := [*filter(None, map(transcription.correct, lines))])
    ):
        raise ImageError("its text is not the text in its .gt.txt")
    if not (total := sum(map(_letters, lines))):
        raise ImageError("no text was found in it")
    parts, others = list[list[SeenWord]](), 0.0
    verdicts = _in_main_face(lines, model.tunings[MAIN].thresholds.like_letters)
    for words, kept in zip(lines, verdicts, strict=True):
        for is_main, pairs in groupby(zip(kept, words, strict=True), key=lambda pair: pair[0]):
            run = [word for _, word in pairs]
            if is_main:
                parts += short_lines(run, lambda word: len(word.text))
            elif is_main is not None:
                others += _letters(run) / total
    chosen = choose_lines(list(map(_sure_text, parts)))
    if others > 1 - MAIN_SHARE or not chosen:
        raise ImageError("it shows several faces; crop it to the one that it should teach")
    return [_joined(parts[number]) for number in chosen], others


def _sure_text(words: list[SeenWord]) -> str:
    return "".join(letter for word in words for letter in compress(word.text, word.sure))


def _letters(words: list[SeenWord]) -> int:
    return sum(map(str.isalnum, _sure_text(words)))


def _joined(words: list[SeenWord]) -> Specimen:
    """Make a specimen of some neighboring words of a line."""
    centers, left = [], 0
    for word in words:
        centers += [left + x for x in compress(word.centers, word.sure)]
        left += word.pixels.shape[1]
    pixels = np.hstack([word.pixels for word in words])
    return scaled_down(Specimen(pixels, _sure_text(words), centers, words[0].em))


def _in_main_face(lines: list[list[SeenWord]], least: float) -> list[list[bool | None]]:
    """Say of each word of each line whether it is in the face that has the most letters.

    The letters of one face have a mean cosine of at `least` this. The answer is None for a word
    that cannot be compared, in a picture where it could well be in another face.
    """
    words = [word for line in lines for word in line]
    rows = np.array([number for number, line in enumerate(lines) for _ in line])
    starts = np.flatnonzero(np.diff(rows, prepend=-1))
    sums = _sums(words)
    by_line, letters = np.add.reduceat(sums, starts), sums[..., -1].sum(1)
    least -= MISREAD / (letters.sum() + 1)

    alike = np.stack([_likeness(by_line, line[None]) >= least for line in by_line])
    np.fill_diagonal(alike, True)
    kept = alike[int((alike[:, rows] @ letters).argmax())][rows]
    likeness = np.full(len(words), np.nan)
    for _ in range(2):
        pool, own = sums[kept].sum(0), sums * kept[:, None, None]
        of_word = _likeness(sums, pool - own)
        of_line = _likeness(by_line, pool - np.add.reduceat(own, starts))
        for better in (of_line[rows], of_word):
            likeness = np.where(np.isnan(better), likeness, better)
        kept = ~(likeness < least)
    odd = _in_odd_case(words, letters * kept)
    kept, likeness = kept & ~odd, np.where(odd, 0, likeness)
    mixed = letters[~kept].sum() >= max(STRAY_SHARE * letters.sum(), FEWEST_OTHERS)
    verdicts = np.where(mixed & np.isnan(likeness), np.array(None), kept)
    return [part.tolist() for part in np.split(verdicts, starts[1:])]


def _in_odd_case(words: list[SeenWord], letters: Floats) -> NDArray[np.bool_]:
    """Mark the words in capitals, or else the others, if they are the fewer and in another style.

    They share few letters, so only their styles can be compared. `letters` counts each word's.
    """
    latin = np.array([word.script == MAIN for word in words]) & (letters > 0)
    capitals = np.array([word.text.isupper() for word in words])
    fewer, more = sorted([latin & capitals, latin & ~capitals], key=lambda c: letters[c].sum())
    if letters[fewer].sum() < FEWEST_OTHERS:
        return np.zeros(len(words), bool)
    one, other = (unit(np.sum([w.style for w in compress(words, c)], 0)) for c in (fewer, more))
    return np.asarray(fewer & (one @ other < LIKE_STYLES))


def _sums(words: list[SeenWord]) -> Floats:
    """Return (words, letters, dims + 1): each letter's summed descriptors, and then its count."""
    letters = [
        (number, letter, glyph)
        for number, word in enumerate(words)
        for letter, glyph in compress(zip(word.text, word.glyphs, strict=True), word.sure)
        if letter.isalnum()
    ]
    kinds = {text: kind for kind, text in enumerate(dict.fromkeys(c for _, c, _ in letters))}
    sums = np.zeros((len(words), len(kinds), words[0].glyphs.shape[1] + 1), np.float32)
    for number, letter, glyph in letters:
        sums[number, kinds[letter]] += np.append(glyph, 1)
    return sums


def _likeness(ours: Floats, theirs: Floats) -> NDArray[np.float64]:
    """Return the mean cosine between the same letters of pairs of sums; NaN if they are too few."""
    shared = (ours[..., -1] > 0.5) & (theirs[..., -1] > 0.5)
    weights = shared / ((ours[..., -1] + 1) * (theirs[..., -1] + 1))
    ours, theirs = ours[..., :-1], theirs[..., :-1]
    products = np.einsum("...d,...d->...", ours, theirs)
    lengths = np.linalg.norm(ours, axis=-1) * np.linalg.norm(theirs, axis=-1)
    cosines = (products * weights).sum(1) / ((lengths * weights).sum(1) + 1e-9)
    return np.where(shared.sum(1) >= FEWEST_SHARED, cosines, np.nan)
