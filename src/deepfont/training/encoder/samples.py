"""One training strip and what the network should say about it."""

import math
from dataclasses import dataclass, field, replace
from random import Random

import cv2

from deepfont.engine.model.strips import COLUMN_WIDTH, to_strip
from deepfont.fonts.alphabets import LATIN, SCRIPTS, TEXTURE, Alphabet
from deepfont.fonts.rendering.shaping import Typeface
from deepfont.io.pixels import Gray
from deepfont.training.encoder.network import HEIGHT
from deepfont.training.samples.framing import Medium
from deepfont.training.samples.media import draw_crop, draw_texture

ASPECT = 4
WIDTH = HEIGHT * ASPECT
COLUMNS = WIDTH // COLUMN_WIDTH
EDGE = 1  # columns; a glyph whose middle is nearer to the window's edge is half unseen
KNOTS = (-0.5, 0.0, 0.5)  # the left edge, the middle and the right edge


@dataclass(frozen=True, slots=True)
class Sample:
    """A (HEIGHT, WIDTH) strip with its labels."""

    strip: Gray
    script: int
    characters: list[tuple[int, float]] = field(default_factory=list)
    """The class of each character in view, and the column of its middle."""
    geometry: tuple[tuple[float, float, float], ...] = ((0, 0, 0),) * len(KNOTS)
    """log(em), log(ascent) and the baseline's y, in heights, at each of KNOTS."""
    span: tuple[float, float] = (0, COLUMNS)
    """The columns between which there is ink."""
    upside_down: bool = False
    inverted: bool = False

    def unlabelled(self, script: str | None = None) -> "Sample":
        """Return the strip with no characters to read, and perhaps as another script."""
        return replace(self, characters=[], script=SCRIPTS.index(script) if script else self.script)

    def renumbered(self, classes: list[int]) -> "Sample":
        """Return the strip with an encoder's `classes` in place of its alphabet's."""
        return replace(self, characters=[(classes[kind], at) for kind, at in self.characters])


def text_sample(
    typeface: Typeface, text: str, rng: Random, media: dict[Medium, int], alphabet: Alphabet = LATIN
) -> Sample:
    """Draw a window on the start of a line."""
    crop = draw_crop(typeface, text, rng, media, ASPECT)
    height, width = crop.pixels.shape
    xx, yx, _, em, dx, dy = crop.placement
    columns = [x * COLUMNS / width - 0.5 for x in crop.centers]
    geometry = []
    for along in KNOTS:
        scale, drop = crop.bend.at(along)
        size = em * scale / height
        baseline = dy + ((along + 0.5) * width - dx) * yx / xx + em * drop
        geometry.append((math.log(size), math.log(size * typeface.ascent), baseline / height))
    strip = _with_other_levels(to_strip(crop.pixels, HEIGHT, WIDTH), rng)
    span = min(columns) - 1, max(columns) + 1
    script, characters = SCRIPTS.index(alphabet.script), labels(text, columns, alphabet)
    return Sample(strip, script, characters, tuple(geometry), span)


def labels(text: str, columns: list[float], alphabet: Alphabet) -> list[tuple[int, float]]:
    """Return the class and the column of each character that is in view, and in the alphabet."""
    pairs = zip(map(alphabet.class_of, text), columns, strict=True)
    return [(kind, column) for kind, column in pairs if kind >= 0 and 0 <= column < COLUMNS - 1]


def texture_sample(rng: Random) -> Sample:
    """Draw a strip that holds no text."""
    height = rng.randint(12, 2 * HEIGHT)
    strip = to_strip(draw_texture(rng, (height, height * ASPECT)), HEIGHT, WIDTH)
    return Sample(strip, SCRIPTS.index(TEXTURE))


def turned(sample: Sample) -> Sample:
    """Turn a sample upside down. It then has no characters to read."""
    span = COLUMNS - 1 - sample.span[1], COLUMNS - 1 - sample.span[0]
    strip = sample.strip[::-1, ::-1]
    return replace(sample, strip=strip, characters=[], span=span, upside_down=True)


def inverted(sample: Sample) -> Sample:
    """Swap ink and ground, as a wrong guess at which is which would."""
    return replace(sample, strip=to_strip(255 - sample.strip, HEIGHT), characters=[], inverted=True)


def _with_other_levels(strip: Gray, rng: Random) -> Gray:
    """Levels are set for a whole line, so a part of it may be dimmer or on a lighter ground."""
    if rng.random() < 0.85:
        return strip
    gain = rng.uniform(0.45, 1)
    return cv2.addWeighted(strip, gain, strip, 0, 255 * (1 - gain) * rng.random() ** 2)
