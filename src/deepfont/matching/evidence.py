"""What a line's letters say about its face, in a form that adds up across lines."""

from dataclasses import dataclass
from typing import Self

from deepfont.encoder.columns import Columns
from deepfont.encoder.labels import CAPITALS, INDEXED, LOWERCASE
from deepfont.imaging.pixels import Floats

REPEAT_HALF_WEIGHT = 1.5  # a tenth "e" says little that the first two did not


@dataclass(frozen=True, slots=True)
class Evidence:
    """Sums over columns, weighted by the probability of each indexed character."""

    counts: Floats
    """(characters,) how many of each were seen."""
    glyphs: Floats
    """(characters, dims)"""
    style: Floats
    """(dims,)"""

    @classmethod
    def of(cls, columns: Columns) -> Self:
        """Pool the columns of one line."""
        shares = columns.characters[:, : len(INDEXED)]
        return cls(shares.sum(0), shares.T @ columns.glyphs, columns.letters @ columns.style)

    def __add__(self, other: "Evidence") -> "Evidence":
        return Evidence(
            self.counts + other.counts, self.glyphs + other.glyphs, self.style + other.style
        )

    @property
    def query(self) -> Floats:
        """(characters, dims) mean descriptors, shorter for characters that were seen less."""
        query: Floats = self.glyphs / (self.counts[:, None] + REPEAT_HALF_WEIGHT)
        return query

    @property
    def capitals(self) -> float:
        """The share of the letters that are capitals."""
        capitals = self.counts[CAPITALS].sum()
        return float(capitals / (capitals + self.counts[LOWERCASE].sum() + 1e-3))
