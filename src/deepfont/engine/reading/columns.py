"""What the encoder says about each column of a strip."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from deepfont.engine.model.encoder import COLUMN_WIDTH, OUTPUTS
from deepfont.engine.model.folder import Model
from deepfont.fonts.alphabets import ICONS, KINDRED_SCRIPTS, SCRIPTS, TEXTURE, Alphabet
from deepfont.io.pixels import Floats, Gray

FLIP_LOG_ODDS = 0.5  # Text is seldom flipped, and "SOS" looks the same either way.
# Most letters of a Cyrillic or Greek line are also Latin's, so a slight sign of them is enough.
KINDRED_BIAS = 1.8
FEWEST_LETTERS = 0.6
MURKY, TEXT_ODDS = 0.35, 4.5  # Letters with less clarity need these log odds against a texture.
STIFFNESS = np.diag([0, 1e-3, 2e-4])  # This keeps a line of one or two letters level and straight.


class Course(NamedTuple):
    """A line at its left end, its middle and its right end, in heights of the strip."""

    baseline: tuple[float, ...]
    ascent: tuple[float, ...]
    """The height of capitals and ascenders."""


@dataclass(frozen=True)
class Columns:
    """The network's outputs for one strip, each (columns, channels)."""

    characters: Floats
    """Probabilities for the characters and the blank. Those of one glyph sum to about 1."""
    glyphs: Floats
    """Descriptors, longer where the glyph is clear and telling."""
    style: Floats
    geometry: Floats
    """log(em), log(ascent) and the baseline's y, in heights of the strip."""
    scripts: Floats
    """Logits for the scripts, to be averaged over a line."""
    flips: Floats
    """Logits for being upside down and for dark ink, to be averaged over a line."""
    strip: Gray
    """The (height, width) pixels that the network saw."""
    alphabet: Alphabet

    def part(self, start: int, end: int) -> "Columns":
        """Return some of the columns."""
        if end - start == len(self.characters):
            return self
        outputs = {name: getattr(self, name)[start:end] for name in OUTPUTS}
        strip = self.strip[:, start * COLUMN_WIDTH : end * COLUMN_WIDTH]
        return Columns(**outputs, strip=strip, alphabet=self.alphabet)

    @property
    def letter_shares(self) -> Floats:
        """(columns, letters) how much of each letter and digit each column holds."""
        return self.characters[:, : len(self.alphabet.letters)]

    @cached_property
    def letters(self) -> Floats:
        """How much of a letter or digit each column holds."""
        letters: Floats = self.letter_shares.sum(1)
        return letters

    @cached_property
    def weights(self) -> Floats:
        """Each column's share in averages over the line."""
        weights: Floats = (self.letters + 1e-4) / (self.letters + 1e-4).sum()
        return weights

    @cached_property
    def script(self) -> str:
        """The most probable script."""
        scripts, kindred = SCRIPTS, KINDRED_SCRIPTS[1:]
        bias = [KINDRED_BIAS * len(self.scripts) * (script in kindred) for script in scripts]
        return scripts[int((self.scripts.sum(0) + bias).argmax())]

    @property
    def has_text(self) -> bool:
        """Whether there are letters, in any script."""
        if self.script == self.alphabet.script:
            odds = self.scripts[:, 0] - self.scripts[:, SCRIPTS.index(TEXTURE)]
            blotches = self.clarity < MURKY and odds.mean() < TEXT_ODDS
            return bool(self.letters.sum() >= FEWEST_LETTERS and not blotches)
        return self.script not in (TEXTURE, ICONS)

    @cached_property
    def clarity(self) -> float:
        """How surely the letters are read, from 0 to 1, and less if there are very few."""
        surest = self.letter_shares.max(1)
        return float(surest.sum() / (self.letters.sum() + 1))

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

    @cached_property
    def course(self) -> Course:
        """The baseline and the height of the letters, fitted over the line."""
        along = (np.arange(len(self.weights)) + 0.5) / len(self.weights) - 0.5
        middle = self.weights @ along
        powers = (along - middle) ** np.arange(3)[:, None]
        weighted = powers * self.weights
        stiffness = STIFFNESS * (1 + 200 / (self.letters.sum() + 1) ** 2)
        fit = np.linalg.solve(weighted @ powers.T + stiffness, weighted @ self.geometry[:, 1:])
        ends = (np.array([[-0.5], [0], [0.5]]) - middle) ** np.arange(3)
        growth = fit[1, 0] * ends[:, 1] + self.weights @ self.geometry[:, 1]
        return Course(tuple((ends @ fit[:, 1]).tolist()), tuple(np.exp(growth).tolist()))


def read_columns(model: Model, crops: Sequence[Gray], script: str | None = None) -> list[Columns]:
    """Run the encoder for a script, by default the main one, on crops with bright ink."""
    if script and script in model.other_classes:
        return [readings[script] for readings in read_other_scripts(model, crops)]
    return [_columns(*described, model.alphabet) for described in model.encoder(crops)]


def read_other_scripts(model: Model, crops: Sequence[Gray]) -> list[dict[str, Columns]]:
    """Run the second encoder. Each crop is read in each of its alphabets, by script."""
    return [
        {
            a.script: _columns(strip, [_among(every, model.other_classes[a.script]), *rest], a)
            for a in model.other_alphabets
        }
        for strip, (every, *rest) in model.second_encoder(crops)
    ]


def _columns(strip: Gray, outputs: list[Floats], alphabet: Alphabet) -> Columns:
    return Columns(**dict(zip(OUTPUTS, outputs, strict=True)), strip=strip, alphabet=alphabet)


def _among(characters: Floats, classes: list[int]) -> Floats:
    """Return the probabilities of some classes, supposing that each column is one of them."""
    chosen = characters[:, classes] + 1e-30
    return np.asarray(chosen / chosen.sum(1, keepdims=True))
