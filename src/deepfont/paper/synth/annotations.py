"""Where an image's characters are: trdg's masks and box files."""

import re
import unicodedata
from typing import Any

import numpy as np
from numpy.typing import NDArray

from deepfont.io.pixels import Floats, Pixels
from deepfont.paper.synth.lettering import inked_characters

Places = NDArray[np.integer[Any]]
"""For each pixel, the place in the text of the character there, from 1, or 0 for the ground."""
Edges = tuple[int, int, int, int]  # left, top, right, bottom

FAINTEST = 1 / 3  # A character's mask has the pixels with at least this share of its darkest ink.


def find_places(text: str, ink: Floats, ranked_ink: Floats) -> Places:
    """Read the characters' places from the ink, and the ink times its character's rank."""
    inked = np.array(inked_characters(text))
    rows, columns = np.nonzero(ink > 1)
    amounts = ink[rows, columns]
    ranks = np.rint(ranked_ink[rows, columns] / amounts).astype(int).clip(0, len(inked) - 1)
    np.maximum.at(darkest := np.zeros(len(inked), np.float32), ranks, amounts)
    places = np.zeros(ink.shape, np.int32)
    places[rows, columns] = np.where(amounts >= FAINTEST * darkest[ranks], inked[ranks] + 1, 0)
    return places


def by_word(text: str, places: Places) -> tuple[list[str], Places]:
    """Return the words and the spaces between them, and each pixel's place among those."""
    pieces = re.split("( )", text)
    numbers = np.repeat(np.arange(len(pieces) + 1), [1, *map(len, pieces)])
    return pieces, numbers[places]


def mask(places: Places) -> Pixels:
    """Color each place by trdg's rule, in which green counts the 255s and blue the rest."""
    return np.dstack([np.zeros_like(places), *np.divmod(places, 255)]).astype(np.uint8)


def box_list(pieces: list[str], places: Places) -> str:
    """Write the left, top, right and bottom of each piece of the text."""
    return "".join(" ".join(map(str, box)) + "\n" for box in _boxes(pieces, places))


def tesseract_boxes(text: str, places: Places) -> str:
    """Write Tesseract's box file, in which y counts up from the bottom."""
    height, boxes = len(places), _boxes(list(text), places)
    return "".join(
        f"{character} {left} {height - bottom} {right} {height - top} 0\n"
        for character, (left, top, right, bottom) in zip(text, boxes, strict=True)
    )


def _boxes(pieces: list[str], places: Places) -> list[Edges]:
    """Box each piece with a pixel to spare. An accent has its letter's box, and a space the gap."""
    height, width = places.shape
    rows, columns = np.nonzero(places)
    owners = places[rows, columns] - 1
    found: dict[int, Edges] = {}
    for number in np.unique(owners).tolist():
        xs, ys = columns[owners == number], rows[owners == number]
        left, top = max(int(xs.min()) - 1, 0), max(int(ys.min()) - 1, 0)
        right, bottom = min(int(xs.max()) + 1, width - 1), min(int(ys.max()) + 1, height - 1)
        found[number] = left, top, right, bottom
    boxes: list[Edges] = []
    for number, piece in enumerate(pieces):
        if number in found:
            boxes.append(found[number])
            continue
        after = next((box for later, box in found.items() if later > number), None)
        before = boxes[-1] if boxes else after or (0, 0, 0, 0)
        is_accent = unicodedata.category(piece[0])[0] == "M"
        boxes.append(before if is_accent or not after else _gap(before, after))
    return boxes


def _gap(one: Edges, other: Edges) -> Edges:
    """Return the box between two boxes. Across the line, it spans both."""
    xs, ys = (sorted([*one[axis::2], *other[axis::2]]) for axis in (0, 1))
    apart = [max(one[a], other[a]) - min(one[a + 2], other[a + 2]) for a in (0, 1)]
    if apart[0] >= apart[1]:
        return xs[1], ys[0], xs[2], ys[3]
    return xs[0], ys[1], xs[3], ys[2]
