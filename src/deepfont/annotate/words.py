"""What all OCR formats have in common: pages, and words with boxes."""

import math
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from deepfont.errors import DataError

MOST_WORDS_A_PAGE = 50_000  # A dense page of a newspaper has about 10,000.


class NotOcrError(DataError):
    """A file is in none of the OCR formats."""


class OcrWord(NamedTuple):
    """A word, or a whole line in a file that does not divide its lines."""

    box: Sequence[float]
    """Left, top, right and bottom, in the units of its page."""
    text: str
    place: int
    """The offset in the file at which its element, or its row, starts."""


class OcrPage(NamedTuple):
    """A page as an OCR engine saw it."""

    size: Sequence[float] | None
    """The width and the height, if the file states them."""
    words: list[OcrWord]
    dpi: float | None = None
    """How many of the page's units make an inch, if the file says so."""
    physical: bool = False
    """Whether those units are lengths on paper, and not the pixels of some picture."""

    def add(self, word: OcrWord) -> None:
        """Add a word, if the page is still within the limit."""
        if len(self.words) == MOST_WORDS_A_PAGE:
            raise DataError(f"too large: the limit is {MOST_WORDS_A_PAGE:,} words on a page")
        self.words.append(word)


def numbers(texts: Sequence[str], count: int, what: str) -> Sequence[float]:
    """Read `count` numbers. `what` names them in the error."""
    with suppress(ValueError):
        values = tuple(map(float, texts))
        if len(values) == count and all(map(math.isfinite, values)):
            return values
    raise DataError(f"{what} must be {count} numbers, not {' '.join(texts)[:60]!r}")


def corner_and_size(texts: Sequence[str], what: str) -> Sequence[float]:
    """Read a box that is given by its left, top, width and height."""
    left, top, width, height = numbers(texts, 4, what)
    return left, top, left + width, top + height
