"""Correcting the letters that were read in a picture by its transcription, NAME.gt.txt."""

import unicodedata
from itertools import islice
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from deepfont.errors import ImageError
from deepfont.fonts.alphabets import base_letter
from deepfont.indexing.seen_words import SeenWord

MOST_EDITS = 0.5  # A line that needs more edits than this share of its letters is not in the text.
LARGEST_FILE = 1_000_000  # bytes


class Transcription:
    """A picture's text. Spaces, line breaks and the order of the lines do not matter."""

    def __init__(self, text: str) -> None:
        self._text = "".join(unicodedata.normalize("NFKC", text).split())
        self._codes = _codes(self._text)

    @classmethod
    def beside(cls, picture: Path) -> Self | None:
        """Read a picture's transcription, if it has one. Raises ImageError for a bad one."""
        if not (path := picture.with_suffix(".gt.txt")).is_file():
            return None
        try:
            if path.stat().st_size > LARGEST_FILE:
                raise ImageError(f"{path.name} is too large: the limit is {LARGEST_FILE:,} bytes")
            return cls(path.read_text("utf-8-sig"))
        except UnicodeDecodeError as error:
            raise ImageError(f"{path.name} is not UTF-8; save it as UTF-8") from error
        except OSError as error:
            raise ImageError(f"{path.name}: {str(error.strerror).lower()}") from error

    def corrected(self, words: list[SeenWord]) -> list[SeenWord]:
        """Return a line's words with their true letters; none if the text lacks the line."""
        read = [letter for word in words for letter in word]
        if (places := _align(_codes("".join(c.text for c in read)), self._codes)) is None:
            return []
        letters = (
            letter._replace(text=self._text[places[number]], sure=True)
            if number in places
            else letter._replace(sure=False)
            for number, letter in enumerate(read)
        )
        return [list(islice(letters, len(word))) for word in words]


def _codes(text: str) -> NDArray[np.intp]:
    """Number the characters so that a letter's cases and accented forms are equal."""
    return np.array([ord(base_letter(character).lower()[0]) for character in text], np.intp)


def _align(read: NDArray[np.intp], text: NDArray[np.intp]) -> dict[int, int] | None:
    """Find the stretch of `text` that is fewest edits from `read`, and pair up their places."""
    steps = np.arange(len(text) + 1, dtype=np.int32)
    edits = [np.zeros_like(steps)]  # The stretch may start anywhere.
    for code in read.tolist():
        row = edits[-1] + 1
        row[1:] = np.minimum(row[1:], edits[-1][:-1] + (text != code))
        edits.append(np.minimum.accumulate(row - steps) + steps)
    ours, theirs = len(read), len(text) - int(edits[-1][::-1].argmin())
    if edits[-1][theirs] > MOST_EDITS * len(read):
        return None
    pairs = {}
    while ours and theirs:
        differs = read[ours - 1] != text[theirs - 1]
        if edits[ours][theirs] == edits[ours - 1][theirs - 1] + differs:
            ours, theirs = ours - 1, theirs - 1
            pairs[ours] = theirs
        elif edits[ours][theirs] == edits[ours - 1][theirs] + 1:
            ours -= 1
        else:
            theirs -= 1
    # Beside a lost or an extra letter, as where "m" was read as "rn", a correction has no place.
    return {
        a: b
        for a, b in pairs.items()
        if read[a] == text[b]
        or all(pairs.get(a + step) == b + step for step in (-1, 1) if 0 <= a + step < len(read))
    }
