"""The lines that one picture or PDF has of a face, and choosing those that are worth keeping."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

from deepfont.engine.catalog.sources import Kind
from deepfont.engine.catalog.specimens import Specimen
from deepfont.fonts.alphabets import KINDS, base_letter
from deepfont.fonts.faces import Face
from deepfont.io.loading import open_file
from deepfont.io.pixels import resize

EXAMPLES = 3  # A face keeps lines until it has this many examples of each letter.
KIND_LETTERS = 16  # A kind of CJK character counts as this many letters.
MOST_LINES = 64
HEIGHT = 56  # A higher line takes more room, and shows the encoder no more.
LINE_LETTERS = 16  # Longer lines are cut between words, so that a rare letter costs little room.
FEWEST_SHARED = 3  # The letters of two texts are compared only if this many are in both.
LIKE_STYLES = 0.3  # The styles of one face's capitals and lowercase have at least this cosine.
Word = TypeVar("Word")


class Sample(NamedTuple):
    """The lines of one face in a PDF, or on one page of a picture."""

    face: Face
    kind: Kind
    name: str
    """The file's path, and the page if there are several."""
    digest: str
    """The SHA-256 of the file."""
    specimens: list[Specimen]
    letters: int = 0
    """How many of a PDF's letters and digits are in this face."""
    all_letters: int = 0
    """How many it has in any font."""


def file_digest(path: Path) -> str:
    """Return the SHA-256 of a picture or a PDF."""
    with open_file(path) as file:
        return hashlib.sha256(file.read()).hexdigest()


def short_lines(words: Sequence[Word], length: Callable[[Word], int]) -> Iterator[list[Word]]:
    """Part a line's words into lines of about LINE_LETTERS."""
    total = sum(map(length, words))
    count, done = max(1, round(total / LINE_LETTERS)), 0
    parts: dict[int, list[Word]] = {}
    for word in words:
        parts.setdefault(int((done + length(word) / 2) * count / (total + 1)), []).append(word)
        done += length(word)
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
    """Return, in order, the numbers of the texts that best give a few examples of every letter.

    `have` counts the examples that there already are.
    """
    have, waiting = Counter(have), dict(enumerate(map(count_letters, texts)))
    chosen: list[int] = []
    while len(chosen) < MOST_LINES:
        # A letter's first example is worth far more than its second.
        worth = {
            number: sum(0.25 ** have[letter] for letter in letters if have[letter] < EXAMPLES)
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
