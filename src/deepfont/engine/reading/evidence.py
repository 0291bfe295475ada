"""What a line's letters say about its face, in a form that adds up across lines."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from deepfont.engine.reading.columns import Columns
from deepfont.fonts.alphabets import Alphabet
from deepfont.io.pixels import Floats

REPEAT_HALF_WEIGHT = 1.5  # A tenth "e" says little that the first two did not.
ALL_CAPITALS = 0.85  # This share is under 1, since "O", "S" and "V" are also read as lowercase.


@dataclass(frozen=True)
class Evidence:
    """Sums over columns, weighted by the probability of each letter."""

    alphabet: Alphabet
    counts: Floats
    """(letters,) how many of each were seen."""
    glyphs: Floats
    """(letters, dims)"""
    style: Floats
    """(dims,)"""

    @classmethod
    def of(cls, columns: Columns) -> Self:
        """Pool the columns of one line."""
        shares, style = columns.letter_shares, columns.letters @ columns.style
        return cls(columns.alphabet, shares.sum(0), shares.T @ columns.glyphs, style)

    def __add__(self, other: "Evidence") -> "Evidence":
        sums = self.counts + other.counts, self.glyphs + other.glyphs, self.style + other.style
        return Evidence(self.alphabet, *sums)

    def at_most(self, count: float) -> "Evidence":
        """Return the same means, as if no letter had been seen more than `count` times."""
        shares = count / np.maximum(self.counts, count)
        counts, style = (
            self.counts * shares,
            self.style * (self.counts @ shares / (self.letters + 1e-6)),
        )
        return Evidence(self.alphabet, counts, self.glyphs * shares[:, None], style)

    @cached_property
    def alphabet_seen(self) -> Floats:
        """(letters, dims) the descriptors of the letters that were surely seen, and else zero."""
        return np.asarray(self.glyphs * (self.counts[:, None] > 0.5))

    @cached_property
    def letters(self) -> float:
        """How many letters and digits were seen."""
        return float(self.counts.sum())

    @cached_property
    def query(self) -> Floats:
        """(letters, dims) mean descriptors, shorter for characters that were seen less."""
        query: Floats = self.glyphs / (self.counts[:, None] + REPEAT_HALF_WEIGHT)
        return query

    @property
    def sharpness(self) -> float:
        """The mean length of the descriptors: how clear and telling the letters are."""
        return float(np.sqrt(np.square(self.glyphs).sum(1)).sum() / (self.letters + 1e-6)) + 1e-6

    @property
    def shows_its_script(self) -> bool:
        """Whether some letter shows that the text is not in a kindred script, such as Cyrillic."""
        return bool(self.counts[self.alphabet.is_distinctive].sum() > 0.7)

    @property
    def capitals(self) -> float:
        """The share of the letters that are capitals."""
        capitals = self.counts[self.alphabet.is_capital].sum()
        return float(capitals / (capitals + self.counts[self.alphabet.is_lowercase].sum() + 1e-3))

    @property
    def all_capitals(self) -> bool:
        """Whether the text has no lowercase."""
        return self.capitals > ALL_CAPITALS
