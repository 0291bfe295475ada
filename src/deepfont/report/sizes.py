"""Telling the sizes that a text is set in from the scatter of their measurements."""

from collections import Counter

SAME_SIZE = 0.06  # Sizes that differ from the commonest by less than this share are that size.


def common_sizes(words: Counter[float]) -> dict[float, float]:
    """Map each measured size to the mean of those near it. `words` counts the words of each."""
    left, sizes = words.copy(), dict[float, float]()
    while left:
        ((commonest, _),) = left.most_common(1)
        near = {n: left.pop(n) for n in list(left) if abs(n / commonest - 1) < SAME_SIZE}
        mean = sum(size * count for size, count in near.items()) / sum(near.values())
        sizes |= dict.fromkeys(near, mean)
    return sizes
