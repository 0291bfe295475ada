"""Parting a line between words, where its script changes."""

from collections.abc import Iterable, Sequence
from itertools import groupby

import numpy as np

from deepfont.reading.runs import Reading, Run
from deepfont.reading.words import ReadWord

OTHER_SCRIPT_ODDS = (
    3.0  # The mean log odds that a word needs to be in another script than its line.
)
SHORTEST_OTHER_WORD = 20  # A word of fewer columns has too few letters to show its script.


def split_scripts(line: Reading) -> list[Run]:
    """Part the words that are clearly in the alphabet's script from those that clearly are not.

    Parts that hold no text, such as a row of icons, are left out.
    """
    columns, words, alphabet = line.columns, line.words, line.columns.alphabet
    starts, widths = [w.start for w in words], np.array([w.end - w.start for w in words])
    scripts = np.add.reduceat(columns.scripts, starts)
    odds = (scripts[:, 1:].max(1) - scripts[:, 0]) / widths
    differs = (np.abs(odds) > OTHER_SCRIPT_ODDS) & (widths >= SHORTEST_OTHER_WORD)
    if columns.script == alphabet.script:
        differs &= odds > 0
    else:
        differs &= (odds < 0) & [any(c in alphabet.distinctive for c in w.text) for w in words]
    parts = [(part, columns.part(part[0].start, part[-1].end)) for part in alike(words, differs)]
    return [Run(line, part, seen.script) for part, seen in parts if seen.has_text]


def alike(words: Sequence[ReadWord], labels: Iterable[object]) -> list[tuple[ReadWord, ...]]:
    """Gather the neighboring words that have the same label."""
    pairs = groupby(zip(words, labels, strict=True), key=lambda pair: pair[1])
    return [tuple(word for word, _ in part) for _, part in pairs]
