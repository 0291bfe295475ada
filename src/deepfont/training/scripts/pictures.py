"""A training strip from a picture of a line, for a face that has no font file."""

import math
from random import Random

import cv2
import numpy as np

from deepfont.engine.catalog.specimens import Specimen
from deepfont.engine.model.strips import to_strip
from deepfont.fonts.alphabets import SCRIPTS, Alphabet
from deepfont.io.frames import MARGIN, Frame
from deepfont.io.pixels import resize
from deepfont.training.encoder.network import HEIGHT
from deepfont.training.encoder.samples import ASPECT, COLUMNS, KNOTS, WIDTH, Sample, labels
from deepfont.training.samples.framing import Medium
from deepfont.training.samples.media import reproduce

ASCENT = 0.75  # Ems. A picture does not say, and this is what a font without capitals is given.


def picture_sample(
    line: Specimen, baseline: float, rng: Random, media: dict[Medium, int], alphabet: Alphabet
) -> Sample:
    """Cut a window from a clean line, and reproduce it at some size in one of `media`."""
    _, top, _, rows = cv2.boundingRect(cv2.inRange(line.pixels, np.array(64), np.array(255)))
    above, below = (rows * MARGIN * rng.choice([1, 1, 1, 3]) * rng.uniform(0.4, 1.8) for _ in "ab")
    height = max(round(rows + above + below), HEIGHT // 2)
    spare = max(line.pixels.shape[1] - ASPECT * height, 0)
    window = Frame(round(rng.uniform(0, spare)), round(top - above), ASPECT * height, height)

    medium = rng.choices(list(media), list(media.values()))[0]
    em = min(medium.random_em(rng), line.em)
    ink = resize(window.cut(line.pixels, 0), round(height * em / line.em))
    pixels = reproduce(np.multiply(ink, 1 / 255, dtype=np.float32), medium, em, rng)

    columns = [(x - window.x) * COLUMNS / window.width - 0.5 for x in line.centers]
    size = line.em / height
    geometry = math.log(size), math.log(size * ASCENT), (baseline - window.y) / height
    return Sample(
        to_strip(pixels, HEIGHT, WIDTH),
        SCRIPTS.index(alphabet.script),
        labels(line.text, columns, alphabet),
        (geometry,) * len(KNOTS),
        (min(columns) - 1, max(columns) + 1),
    )
