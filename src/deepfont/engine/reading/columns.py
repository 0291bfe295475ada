"""What an encoder says about each column of a strip."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from deepfont.engine.model.encoder import Encoder
from deepfont.engine.model.folder import Model
from deepfont.engine.model.strips import to_strip
from deepfont.fonts.alphabets import SCRIPTS, Alphabet
from deepfont.io.pixels import Floats, Gray

# A character is believed if it has this much probability over three columns. Two neighboring peaks
# are two characters if they have the other amount together.
FAINTEST_CHARACTER, TWO_CHARACTERS = 0.2, 1.35


class Characters(NamedTuple):
    """The characters that were read, in order."""

    places: NDArray[np.intp]
    """The column of each one's middle."""
    kinds: NDArray[np.intp]
    """Each one's class in the alphabet."""
    chances: Floats


@dataclass(frozen=True)
class Columns:
    """An encoder's outputs for one strip, each (columns, channels)."""

    alphabet: Alphabet
    characters: Floats
    """Probabilities for the characters and the blank. Those of one glyph sum to about 1."""
    glyphs: Floats
    """Descriptors, which are longer where the glyph is clear and telling."""
    style: Floats
    geometry: Floats
    """It starts with log(em), log(ascent) and the baseline's y, in heights of the strip."""
    scripts: Floats
    """Logits for the scripts."""

    def part(self, start: int, end: int) -> "Columns":
        """Return some of the columns."""
        outputs = self.characters, self.glyphs, self.style, self.geometry, self.scripts
        return Columns(self.alphabet, *(output[start:end] for output in outputs))

    @property
    def letter_shares(self) -> Floats:
        """(columns, letters) how much of each letter and digit each column holds."""
        return self.characters[:, : len(self.alphabet.letters)]

    @cached_property
    def letters(self) -> Floats:
        """How much of a letter or digit each column holds."""
        return np.asarray(self.letter_shares @ np.ones(len(self.alphabet.letters), np.float32))

    @cached_property
    def clarity(self) -> float:
        """How surely the letters are read, from 0 to 1, and less if there are very few."""
        return float(surely(self.letter_shares, self.alphabet).sum() / (self.letters.sum() + 1))

    @property
    def script(self) -> str:
        """The most probable script of the whole strip."""
        return SCRIPTS[int(self.scripts.sum(0).argmax())]

    @property
    def em(self) -> float:
        """The em size, in heights of the strip."""
        return float(np.exp(np.average(self.geometry[:, 0], weights=self.letters + 1e-4)))


def read_columns(model: Model, crops: Sequence[Gray], script: str | None = None) -> list[Columns]:
    """Run the gray encoder for a script, by default the main one, on crops with bright ink."""
    if script and script in model.other_classes:
        return [read_other_scripts(model, crop)[script] for crop in crops]
    return [Columns(model.alphabet, *_run(model.encoder, crop)) for crop in crops]


def read_other_scripts(model: Model, crop: Gray) -> dict[str, Columns]:
    """Run the second encoder, and read the crop in each of its alphabets."""
    every, *rest = _run(model.second_encoder, crop)
    readings = {}
    for alphabet in model.other_alphabets:
        chosen = every[:, model.other_classes[alphabet.script]] + 1e-30
        readings[alphabet.script] = Columns(alphabet, chosen / chosen.sum(1, keepdims=True), *rest)
    return readings


def surely(shares: Floats, alphabet: Alphabet) -> Floats:
    """Return how much of its likeliest letter, in either case, each column of `shares` holds."""
    columns, best = np.arange(len(shares)), shares.argmax(1)
    other = alphabet.other_case[best]
    return np.asarray(shares[columns, best] + shares[columns, other] * (other != best))


def find_characters(characters: Floats) -> Characters:
    """Find the peaks in (columns, classes) probabilities, whose last class is the blank."""
    kinds, last = characters[:, :-1].argmax(1), len(characters) - 1
    places = np.arange(last + 1)
    here = characters[places, kinds]
    before = characters[places - 1, kinds] * (places > 0)
    after = characters[np.minimum(places + 1, last), kinds] * (places < last)
    chances = before + here + after
    peaks = np.flatnonzero((here > before) & (here >= after) & (chances > FAINTEST_CHARACTER))
    around = np.convolve(1 - characters[:, -1], np.ones(4, np.float32))[peaks[:-1] + 2]
    twins = np.flatnonzero((np.diff(peaks) == 1) & (around < TWO_CHARACTERS))
    peaks = np.delete(peaks, twins + (chances[peaks[twins]] >= chances[peaks[twins + 1]]))
    return Characters(peaks, kinds[peaks], chances[peaks])


def _run(encoder: Encoder, crop: Gray) -> list[Floats]:
    return encoder.run(to_strip(crop, encoder.height, encoder.width_for(crop)))[:-1]
