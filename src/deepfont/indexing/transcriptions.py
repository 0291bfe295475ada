"""Correcting the letters that were read in a picture by its transcription, NAME.gt.txt."""

import unicodedata
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from deepfont.errors import ImageError
from deepfont.fonts.alphabets import CJK, base_letter
from deepfont.indexing.words import SeenWord

MOST_EDITS = 0.5  # A line that needs more edits than this share of its letters is not in the text.
EDIT = 4  # This is the cost of an edit, where a wrong case costs 1.
SUFFIXES = ".gt.txt", ".gt.TXT", ".GT.TXT"
LARGEST_FILE = 1_000_000  # bytes


class Transcription:
    """A picture's text. Spaces, line breaks and the order of the lines do not matter."""

    def __init__(self, text: str) -> None:
        self._text = "".join(unicodedata.normalize("NFKC", text).split())
        self._codes = _codes(self._text)

    @classmethod
    def beside(cls, picture: Path) -> Self | None:
        """Read a picture's transcription, if it has one. Raises ImageError for a bad one."""
        if not (path := next(filter(Path.is_file, map(picture.with_suffix, SUFFIXES)), None)):
            return None
        try:
            if path.stat().st_size > LARGEST_FILE:
                raise ImageError(f"{path.name} is too large: the limit is {LARGEST_FILE:,} bytes")
            return cls(path.read_text("utf-8-sig"))
        except UnicodeDecodeError as error:
            raise ImageError(f"{path.name} is not UTF-8; save it as UTF-8") from error
        except OSError as error:
            raise ImageError(f"{path.name}: {str(error.strerror).lower()}") from error

    def correct(self, words: list[SeenWord]) -> list[SeenWord]:
        """Return a line's words with their true letters; none if the text lacks the line."""
        if words[0].script == CJK.script:  # Only the kinds of its characters are read.
            return words
        read = "".join(word.text for word in words)
        if (places := _align(_codes(read), self._codes)) is None:
            return []
        corrected, end = [], 0
        for word in words:
            span = range(end, end := end + len(word.text))
            text = "".join(self._text[places[n]] if n in places else read[n] for n in span)
            corrected.append(word._replace(text=text, sure=[n in places for n in span]))
        return corrected


def _codes(text: str) -> NDArray[np.intp]:
    """Return (characters, 2): a number that a letter's cases and accents share, and its case."""
    codes = [(ord(base_letter(character).lower()[0]), character.isupper()) for character in text]
    return np.array(codes, np.intp).reshape(-1, 2)


def _align(read: NDArray[np.intp], text: NDArray[np.intp]) -> dict[int, int] | None:
    """Find the stretch of `text` that is fewest edits from `read`, and pair up their places.

    A wrong case costs less than an edit, since it is often misread. But it does cost, so that a
    text that has the same words in both cases gives the right ones.
    """

    def costs(code: NDArray[np.intp], others: NDArray[np.intp]) -> NDArray[np.intp]:
        return np.where(others[..., 0] == code[0], others[..., 1] != code[1], EDIT)

    steps = EDIT * np.arange(len(text) + 1, dtype=np.int32)
    totals = [np.zeros_like(steps)]  # The stretch may start anywhere.
    for code in read:
        row = totals[-1] + EDIT
        row[1:] = np.minimum(row[1:], totals[-1][:-1] + costs(code, text))
        totals.append(np.minimum.accumulate(row - steps) + steps)
    ours, theirs = len(read), len(text) - int(totals[-1][::-1].argmin())
    pairs, edits = {}, 0
    while ours and theirs:
        cost = costs(read[ours - 1], text[theirs - 1])
        if totals[ours][theirs] == totals[ours - 1][theirs - 1] + cost:
            ours, theirs, edits = ours - 1, theirs - 1, edits + int(cost == EDIT)
            pairs[ours] = theirs
        elif totals[ours][theirs] == totals[ours - 1][theirs] + EDIT:
            ours, edits = ours - 1, edits + 1
        else:
            theirs, edits = theirs - 1, edits + 1
    if edits + ours > MOST_EDITS * len(read):
        return None
    # Beside a lost or an extra letter, as where "m" was read as "rn", a correction has no place.
    return {
        a: b
        for a, b in pairs.items()
        if read[a, 0] == text[b, 0]
        or all(pairs.get(a + step) == b + step for step in (-1, 1) if 0 <= a + step < len(read))
    }
