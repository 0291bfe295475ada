"""What the encoder says about each column of a strip."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from deepfont.encoder.labels import INDEXED, SCRIPTS
from deepfont.imaging.pixels import Floats

FLIP_LOG_ODDS = 0.5  # text is seldom flipped, and "SOS" looks the same either way


@dataclass(frozen=True)
class Columns:
    """The network's outputs for one strip, each (columns, channels)."""

    characters: Floats
    """Probabilities for ALPHABET and the blank. Those of one glyph sum to about 1."""
    glyphs: Floats
    """Descriptors, longer where the glyph is clear and telling."""
    style: Floats
    geometry: Floats
    """log(em), log(ascent) and the baseline's y, in heights of the strip."""
    scripts: Floats
    """Logits for SCRIPTS, to be averaged over a line."""
    flips: Floats
    """Logits for being upside down and for dark ink, to be averaged over a line."""

    @cached_property
    def letters(self) -> Floats:
        """How much of a letter or digit each column holds."""
        letters: Floats = self.characters[:, : len(INDEXED)].sum(1)
        return letters

    @cached_property
    def weights(self) -> Floats:
        """Each column's share in averages over the line."""
        weights: Floats = (self.letters + 1e-4) / (self.letters + 1e-4).sum()
        return weights

    @property
    def script(self) -> str:
        """The most probable of SCRIPTS."""
        return SCRIPTS[int(self.scripts.sum(0).argmax())]

    @property
    def upside_down(self) -> bool:
        """Whether the strip should be turned."""
        return bool(self.flips[:, 0].mean() > FLIP_LOG_ODDS)

    @property
    def inverted(self) -> bool:
        """Whether the ground was taken for the ink."""
        return bool(self.flips[:, 1].mean() > FLIP_LOG_ODDS)

    @property
    def em(self) -> float:
        """The em size, in heights of the strip."""
        return float(np.exp(self.weights @ self.geometry[:, 0]))

    @property
    def ascent(self) -> float:
        """The height of capitals and ascenders, in heights of the strip."""
        return float(np.exp(self.weights @ self.geometry[:, 1]))

    @property
    def baseline(self) -> tuple[float, float]:
        """The fitted baseline's y at the left and right edges, in heights of the strip."""
        along = (np.arange(len(self.weights)) + 0.5) / len(self.weights)
        middle, level = self.weights @ along, self.weights @ self.geometry[:, 2]
        offsets = along - middle
        # The constant keeps a line of one or two letters level.
        rise = (self.weights * offsets) @ self.geometry[:, 2] / (self.weights @ offsets**2 + 1e-3)
        return float(level - rise * middle), float(level + rise * (1 - middle))
