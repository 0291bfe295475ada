"""What one picture or PDF teaches about a face, and choosing the lines that are worth keeping."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

from deepfont.engine.catalog.sources import Kind
from deepfont.engine.catalog.specimens import Specimen
from deepfont.fonts.alphabets import KINDS, base_letter
from deepfont.fonts.faces import Face
from deepfont.io.loading import open_file
from deepfont.io.pixels import resize

SAMPLES = 3  # A face keeps lines until it has this many samples of each letter.
KIND_LETTERS = 16  # A kind of CJK character counts as this many letters.
MOST_LINES = 64
HEIGHT = 56  # A higher line takes more room, and shows the encoder no more.
LINE_LETTERS = 16  # Longer lines are cut between words, so that a rare letter costs little room.
Item = TypeVar("Item")


class Lesson(NamedTuple):
    """The lines of one face in one file."""

    face: Face
    kind: Kind
    digest: str
    """The SHA-256 of the file."""
    specimens: list[Specimen]


def file_digest(path: Path) -> str:
    """Return the SHA-256 of a picture or a PDF."""
    with open_file(path) as file:
        return hashlib.sha256(file.read()).hexdigest()


def short_lines(words: Sequence[list[Item]]) -> Iterator[list[list[Item]]]:
    """Part a line's words, each a list of letters, into lines of about LINE_LETTERS."""
    total = sum(map(len, words))
    count, done = max(1, round(total / LINE_LETTERS)), 0
    parts: dict[int, list[list[Item]]] = {}
    for word in words:
        parts.setdefault(int((done + len(word) / 2) * count / (total + 1)), []).append(word)
        done += len(word)
    yield from parts.values()


def count_letters(text: str) -> Counter[str]:
    """Count a text's letters and digits. An accented letter counts as its base letter."""
    # What is read in CJK is only each character's kind, so places in the line tell them apart.
    letters = (
        f"{c}{n % KIND_LETTERS}" if c in KINDS else base_letter(c)
        for n, c in enumerate(text)
        if c.isalnum()
    )
    return Counter(letters)


def choose_lines(texts: Sequence[str], have: Counter[str] | None = None) -> list[int]:
    """Return, in order, the numbers of the texts that best give a few samples of every letter.

    `have` counts the samples that there already are.
    """
    have, waiting = Counter(have), dict(enumerate(map(count_letters, texts)))
    chosen: list[int] = []
    while len(chosen) < MOST_LINES:
        # A letter's first sample is worth far more than its second.
        worth = {
            number: sum(0.25 ** have[letter] for letter in letters if have[letter] < SAMPLES)
            for number, letters in waiting.items()
        }
        if not (waiting := {n: letters for n, letters in waiting.items() if worth[n]}):
            break
        chosen.append(best := max(waiting, key=worth.__getitem__))
        have.update(waiting.pop(best))
    return sorted(chosen)


def scaled_down(specimen: Specimen) -> Specimen:
    """Return a specimen that is at most HEIGHT pixels high."""
    pixels, text, centers, em = specimen
    small = resize(pixels, HEIGHT) if len(pixels) > HEIGHT else pixels
    across, down = small.shape[1] / pixels.shape[1], len(small) / len(pixels)
    return Specimen(small, text, [round(x * across, 2) for x in centers], round(em * down, 2))
