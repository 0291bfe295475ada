"""Parting a sequence, such as a line's words, where something about it changes."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from deepfont.io.pixels import Floats

Numbers = NDArray[np.intp]


def best_path(gains: Floats, switch_cost: float) -> list[int]:
    """Choose a column in each row of `gains`, paying for each change (Viterbi)."""
    totals, steps = gains[0], []
    for row in gains[1:]:
        switched = totals[best := totals.argmax()] - switch_cost
        steps.append((totals >= switched, best))
        totals = np.maximum(totals, switched) + row
    path = [int(totals.argmax())]
    for stays, best in reversed(steps):
        path.append(path[-1] if stays[path[-1]] else int(best))
    return path[::-1]


def changes(*keys: NDArray[Any]) -> NDArray[np.bool_]:
    """Tell for each item whether it is the first, or differs in any key from the one before."""
    differs = np.zeros(len(keys[0]), bool)
    differs[:1] = True
    for key in keys:
        differs[1:] |= key[1:] != key[:-1]
    return differs


def quantile_of_each(labels: Numbers, values: Floats, shares: Floats | float) -> Numbers:
    """For each label, in rising order, return the item whose value is at some share of theirs."""
    order = np.lexsort((values, labels))
    starts = np.flatnonzero(changes(labels[order]))
    counts = np.diff(starts, append=len(order))
    return np.asarray(order[starts + (shares * (counts - 1) + 0.5).astype(int)])
