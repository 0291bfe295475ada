"""The words in a picture, as plain data. Only this file uses the engine's detection and reading."""

from typing import NamedTuple

import numpy as np

from deepfont.engine.detection.lines import find_lines
from deepfont.engine.model.folder import Model
from deepfont.engine.reading.pages import read_page
from deepfont.engine.reading.reader import Reader
from deepfont.engine.reading.scripts import split_scripts
from deepfont.engine.reading.words import find_characters
from deepfont.errors import ImageError
from deepfont.io.frames import search_region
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
    found = read_page(find_lines, Reader(model), pixels, search_region(None, pixels.shape))
    runs = [run for line in found for run in split_scripts(model, line, model.tunings)]
    lines = []
    for run in filter(lambda run: run.can_be_named, runs):
        columns, strip, words = run.line.columns, run.line.cut, []
        count, classes = len(columns.glyphs), columns.alphabet.characters
        step, em = strip.shape[1] / count, columns.em * len(strip)
        characters = [character for character in find_characters(columns) if character[1] != " "]
        for word in run.words:
            left, right = round(word.start * step), round(word.end * step)
            inside = [c for c in characters if word.start <= c[0] < word.end][: len(word.text)]
            if not inside or left == right:
                continue
            shares = np.zeros((len(inside), count), np.float32)  # Each character's columns.
            for row, (place, read, probability) in zip(shares, inside, strict=True):
                near = slice(max(place - 1, 0), place + 2)
                row[near] = columns.characters[near, classes.index(read)] / probability
            words.append(
                SeenWord(
                    strip[:, left:right],
                    word.text[: len(inside)],  # It tells apart lookalikes such as I and l.
                    [probability >= SURE for _, _, probability in inside],
                    ((shares @ np.arange(count) + 0.5) * step - left).tolist(),
                    em,
                    shares @ columns.glyphs,
                    shares.sum(0) @ columns.style,
                    run.script,
                )
            )
        lines += [words] if words else []
    if not lines and not all(run.can_be_named for run in runs):
        raise ImageError("its script cannot be read")
    return lines
