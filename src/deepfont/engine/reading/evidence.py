"""What a line's letters say about its face, in a form that adds up across lines."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import add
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
    views: tuple["Evidence", ...] = ()
    """The same text in each of VIEWS, if it had a second look."""

    @classmethod
    def of(cls, columns: Columns, views: tuple["Evidence", ...] = ()) -> Self:
        """Pool the columns of one line."""
        shares, style = columns.letter_shares, columns.letters @ columns.style
        return cls(columns.alphabet, shares.sum(0), shares.T @ columns.glyphs, style, views)

    def __add__(self, other: "Evidence") -> "Evidence":
        count = max(len(self.views), len(other.views))
        ours, theirs = (e.views or (e,) * count for e in (self, other))
        return Evidence(
            self.alphabet,
            self.counts + other.counts,
            self.glyphs + other.glyphs,
            self.style + other.style,
            tuple(map(add, ours, theirs)),
        )

    def likeness(self, others: Sequence["Evidence"]) -> tuple[Floats, Floats]:
        """Return (others,) mean cosines between the same letters, and how many those are."""
        theirs = np.stack([other.query for other in others])
        lengths = np.linalg.norm(theirs, axis=2) @ np.linalg.norm(self.query, axis=1)
        shared = np.stack([other.counts > 0.5 for other in others]) @ (self.counts > 0.5).astype(
            int
        )
        return theirs.reshape(len(others), -1) @ self.query.ravel() / (lengths + 1e-6), shared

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
    def distinctive_share(self) -> float:
        """The share of the letters that no kindred script has."""
        return float(self.counts[self.alphabet.is_distinctive].sum() / (self.letters + 1e-3))

    @property
    def capitals(self) -> float:
        """The share of the letters that are capitals."""
        capitals = self.counts[self.alphabet.is_capital].sum()
        return float(capitals / (capitals + self.counts[self.alphabet.is_lowercase].sum() + 1e-3))

    @property
    def all_capitals(self) -> bool:
        """Whether the text has no lowercase."""
        return self.capitals > ALL_CAPITALS
