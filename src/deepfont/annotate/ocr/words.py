"""What all OCR formats have in common: pages, and words with boxes."""

import math
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from deepfont.errors import DataError


class NotOcrError(DataError):
    """A file is in none of the OCR formats."""


class OcrWord(NamedTuple):
    """A word, or a whole line in a file that does not divide its lines."""

    box: Sequence[float]
    """Left, top, right and bottom, in the units of its page."""
    text: str
    place: int
    """The number of its element, or of its row, in the file."""


class OcrPage(NamedTuple):
    """A page as an OCR engine saw it."""

    size: Sequence[float] | None
    """The width and the height, if the file states them."""
    words: list[OcrWord]
    dpi: float | None = None
    """How many of the page's units make an inch, if the file says so."""


def numbers(texts: Sequence[str], count: int, what: str) -> list[float]:
    """Read `count` numbers. `what` names them in the error."""
    with suppress(ValueError):
        values = [float(text) for text in texts]
        if len(values) == count and all(map(math.isfinite, values)):
            return values
    raise DataError(f"{what} must be {count} numbers, not {' '.join(texts)[:60]!r}")


def corner_and_size(texts: Sequence[str], what: str) -> list[float]:
    """Read a box that is given by its left, top, width and height."""
    left, top, width, height = numbers(texts, 4, what)
    return [left, top, left + width, top + height]
