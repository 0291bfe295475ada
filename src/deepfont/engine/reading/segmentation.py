"""Parting a line's words into stretches, where something about them changes."""

from collections.abc import Iterable, Sequence
from itertools import groupby

import numpy as np

from deepfont.engine.reading.words import ReadWord
from deepfont.io.pixels import Floats

CHANGE_COST = 3.0  # A change must explain this many letters that are clearly unlike the rest.
MOST_KINDS = 4


def best_path(gains: Floats, switch_cost: float) -> list[int]:
    """Choose a column in each row of `gains`, paying for each change (Viterbi)."""
    totals, sources = gains[0], []
    for row in gains[1:]:
        switched = totals.max() - switch_cost
        sources.append(np.where(totals >= switched, np.arange(len(row)), totals.argmax()))
        totals = np.maximum(totals, switched) + row
    path = [int(totals.argmax())]
    for source in reversed(sources):
        path.append(int(source[path[-1]]))
    return path[::-1]


def kinds_of(differences: Floats, letters: Floats) -> list[int]:
    """Label words by their kind, such as their size, given how many `letters` each has.

    `differences` is (words, words), in multiples of the most by which two of one kind differ.
    """
    costs = np.clip(differences**2 - 1, 0, 2) * letters[:, None]
    examples = [int((costs.sum(0) + 0.1 * letters @ differences).argmin())]
    while len(examples) < MOST_KINDS and (left := costs[:, examples].min(1)).sum() > CHANGE_COST:
        examples.append(int(left.argmax()))
    if len(examples) == 1:
        return [0] * len(letters)
    return best_path(-(costs + 0.1 * letters[:, None] * differences)[:, examples], CHANGE_COST)


def alike(words: Sequence[ReadWord], labels: Iterable[object]) -> list[tuple[ReadWord, ...]]:
    """Gather the neighboring words that have the same label."""
    pairs = groupby(zip(words, labels, strict=True), key=lambda pair: pair[1])
    return [tuple(word for word, _ in part) for _, part in pairs]
