"""The words in a picture, as plain data. Only this file uses the engine's detection and reading."""

from typing import NamedTuple

import numpy as np

from deepfont.engine.model.folder import Model
from deepfont.engine.reading.columns import find_characters
from deepfont.engine.reading.pages import read_page
from deepfont.engine.reading.reader import Reader
from deepfont.engine.reading.scripts import Stretch
from deepfont.engine.reading.words import spelled, word_starts
from deepfont.errors import ImageError
from deepfont.io.pixels import Floats, Gray, Pixels

SURE = 0.5  # A character with less probability is not learned, unless a transcription has it.


class SeenWord(NamedTuple):
    """A word as it was read."""

    pixels: Gray
    """Its upright strip, with bright ink. A line's strips have one height, and join up again."""
    text: str
    """At least one character. For CJK it has only each character's kind."""
    sure: list[bool]
    """Whether each character was surely read."""
    centers: list[float]
    """The x in `pixels` of each character's middle."""
    em: float
    glyphs: Floats
    """(characters, dims) each character's descriptor."""
    style: Floats
    """(dims,) the sum of the characters' style descriptors."""
    script: str


def read_words(pixels: Pixels, model: Model) -> list[list[SeenWord]]:
    """Return a picture's lines of words, each in one script that a catalog can describe.

    Raises ImageError if all of the text is in other scripts.
    """
    found = [stretch for _, stretch in read_page(Reader(model, pixels, exact=True), model.tunings)]
    lines = [words for s in found if s.script == s.columns.alphabet.script and (words := _words(s))]
    if not lines and any(s.script != s.columns.alphabet.script for s in found):
        raise ImageError("its script cannot be read")
    return lines


def _words(stretch: Stretch) -> list[SeenWord]:
    line, first, columns, script = stretch
    alphabet, count, ink = columns.alphabet, len(columns.glyphs), line.ink
    step, em = ink.shape[1] / len(line.columns.glyphs), columns.em * len(ink)
    top, bottom = (max(0, round(edge)) for edge in line.extent(line.fill))
    found = find_characters(columns.characters)
    firsts = word_starts(found, alphabet, np.zeros(count, np.intp))
    places, kinds, chances = (part[found.kinds != alphabet.characters.index(" ")] for part in found)
    owners, edges = firsts.cumsum()[places] - 1, np.append(np.flatnonzero(firsts), count)
    near = np.abs(np.arange(count) - places[:, None]) <= 1
    shares = columns.characters[:, kinds].T * near / chances[:, None]  # Each character's columns.
    words = []
    for number, text in enumerate(spelled(kinds, owners, len(edges) - 1, alphabet)):
        (left, right), own = (
            ((first + edges[number : number + 2]) * step).round().astype(int),
            owners == number,
        )
        if text and left < right:
            centers = (shares[own] @ np.arange(count) + first + 0.5) * step - left
            glyphs, style = shares[own] @ columns.glyphs, shares[own].sum(0) @ columns.style
            sure = (chances[own] >= SURE).tolist()
            words.append(
                SeenWord(
                    ink[top:bottom, left:right],
                    text,
                    sure,
                    centers.tolist(),
                    em,
                    glyphs,
                    style,
                    script,
                )
            )
    return words
