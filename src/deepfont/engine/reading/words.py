"""The words of a line: their letters as read, and where they are."""

import re
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from deepfont.engine.model.encoder import COLUMN_WIDTH
from deepfont.engine.reading.columns import Columns
from deepfont.fonts.alphabets import LATIN

# The least probability, summed over three columns, for which a character or a space is believed.
FAINTEST_CHARACTER, FAINTEST_SPACE = 0.2, 0.05
TWO_CHARACTERS = 1.35  # Two neighboring peaks with less probability around them are one character.
INK_LEVEL = 100
# A space with less probability must lie in a gap that is this many times the line's usual gap.
SURE_SPACE, WIDE_GAP = 0.6, 1.9
# Many faces draw I, l and 1 alike, and O, o and 0, so the rest of the word decides.
LOOKALIKES = [
    (re.compile(pattern), letter)
    for letter, pattern in {
        "l": r"(?<=[a-z])I(?![A-HJ-Z])|(?<=[a-z]I)I|(?<=[A-Z])I(?=[a-z])|(?<=[a-z])1(?=[a-z])",
        "I": r"(?<=[A-Z])[l1](?=[A-Z])|(?<=[A-Z]{2})l\b|\bl(?=[A-Z]{2}|[tnfs]?$)",
        "O": r"(?<![\d#])0(?=[A-Z]+\b)|(?<=[A-Z]{2})0(?!\d)|^0(?=[a-z]{2})",
    }.items()
]


class ReadWord(NamedTuple):
    """A word by its columns, which reach to the middle of the spaces around it."""

    start: int
    end: int
    ink: tuple[float, float]
    """Where its ink starts and ends, as shares of the line's length."""
    text: str


def find_words(columns: Columns, start: int = 0, end: int | None = None) -> list[ReadWord]:
    """Part some columns at their spaces. The words hold them all, and there is at least one."""
    width, offset = columns.strip.shape[1], start * COLUMN_WIDTH
    columns = columns.part(start, end or len(columns.characters))
    starts, texts, space = [0], [""], 0
    inked = (columns.strip.max(0) > INK_LEVEL).nonzero()[0]
    for place, character, mass in find_characters(columns):
        if character == " ":
            if texts[-1] and (mass > SURE_SPACE or _in_wide_gap(inked, place)):
                space = place
            continue
        if space:
            starts.append(space)
            texts.append("")
        texts[-1] += character
        space = 0
    ends = [*starts[1:], len(columns.characters)]
    cuts = [0, *((cut + 0.5) * COLUMN_WIDTH for cut in starts[1:]), columns.strip.shape[1]]
    firsts, places = inked.searchsorted(cuts).tolist(), inked.tolist()
    words = []
    for number, text in enumerate(texts):
        first, last = firsts[number], firsts[number + 1] - 1
        left, right = (places[first], places[last] + 1) if first <= last else cuts[number:][:2]
        for pattern, letter in LOOKALIKES if columns.alphabet.script == LATIN.script else ():
            text = pattern.sub(letter, text)
        ink = (offset + left) / width, (offset + right) / width
        words.append(ReadWord(start + starts[number], start + ends[number], ink, text))
    return words


def _in_wide_gap(inked: NDArray[np.intp], column: int) -> bool:
    steps = np.diff(inked)
    gaps, after = np.sort(steps[steps > 1]), int(inked.searchsorted((column + 0.5) * COLUMN_WIDTH))
    here = steps[max(0, after - 2) : after + 1].max(initial=0)
    return bool(len(gaps) and here >= WIDE_GAP * gaps[len(gaps) // 2])


def find_characters(columns: Columns) -> list[tuple[int, str, float]]:
    """Return each character's column, itself and its probability, which two columns may share."""
    known, blank = columns.alphabet.characters, columns.alphabet.blank
    shares = np.zeros((len(columns.characters) + 2, blank), np.float32)
    shares[1:-1] = columns.characters[:, :blank]
    kinds, places = shares[1:-1].argmax(1), np.arange(len(shares) - 2)
    before, here, after = (shares[places + step, kinds] for step in range(3))
    mass = before + here + after
    faintest = np.where(kinds == known.index(" "), FAINTEST_SPACE, FAINTEST_CHARACTER)
    peaks = ((here > before) & (here >= after) & (mass > faintest)).nonzero()[0]
    found: list[int] = []
    for place in peaks.tolist():
        if (
            found
            and found[-1] == place - 1
            and shares[place - 1 : place + 3].sum() < TWO_CHARACTERS
        ):
            found[-1] = max(place - 1, place, key=mass.__getitem__)
        else:
            found.append(place)
    characters = (known[kind] for kind in kinds[found].tolist())
    return list(zip(found, characters, mass[found].tolist(), strict=True))
