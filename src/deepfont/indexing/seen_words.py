"""The words that the reader saw in a picture, and cutting specimens of them."""

from typing import NamedTuple

import numpy as np

from deepfont.engine.catalog.specimens import Specimen
from deepfont.engine.reading.runs import Reading, Run
from deepfont.engine.reading.words import find_characters
from deepfont.indexing.samples import scaled_down
from deepfont.io.frames import MARGIN
from deepfont.io.pixels import Floats

SURE = 0.5  # A character with less probability teaches nothing, unless a transcription has it.


class SeenLetter(NamedTuple):
    """A character of a line."""

    text: str
    sure: bool
    center: float
    """Like `extent`, a share of the line's length."""
    extent: tuple[float, float]
    """Where the ink of its word starts and ends."""
    glyph: Floats


SeenWord = list[SeenLetter]


def seen_words(run: Run) -> list[SeenWord]:
    """Return a run's words as they were read. None of them is empty."""
    columns, words = run.line.columns, []
    count, classes = len(columns.glyphs), columns.alphabet.characters
    found = [character for character in find_characters(columns) if character[1] != " "]
    for word in run.words:
        inside = [character for character in found if word.start <= character[0] < word.end]
        letters = []
        # The word's own text tells apart the characters that look alike, such as I and l.
        for text, (place, read, probability) in zip(word.text, inside, strict=False):
            near = np.arange(max(place - 1, 0), min(place + 2, count))
            shares = columns.characters[near, classes.index(read)] / probability
            center, glyph = float(shares @ near + 0.5) / count, shares @ columns.glyphs[near]
            letters.append(SeenLetter(text, probability >= SURE, center, word.ink, glyph))
        words.append(letters)
    return [word for word in words if word]


def text_of(words: list[SeenWord]) -> str:
    """Return the characters of some words that are surely read."""
    return "".join(letter.text for word in words for letter in word if letter.sure)


def cut_specimen(line: Reading, words: list[SeenWord]) -> Specimen:
    """Cut some neighboring words out of their line, at the height at which that was read."""
    width, height = line.frame.width, line.frame.height
    left = max(0, round(words[0][0].extent[0] * width - 2 * MARGIN * height))
    right = max(left + 1, round(words[-1][0].extent[1] * width + 2 * MARGIN * height))
    pixels = line.cut[:, left:right].copy()
    centers = [letter.center * width - left for word in words for letter in word if letter.sure]
    return scaled_down(Specimen(pixels, text_of(words), centers, line.columns.em * height))
