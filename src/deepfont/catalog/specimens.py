"""Describing a face: draw its alphabets, and average what the encoder sees in each glyph."""

import string
from collections.abc import Iterator
from random import Random
from typing import NamedTuple

import numpy as np

from deepfont.encoder.labels import INDEXED, character_class
from deepfont.encoder.runtime import Encoder
from deepfont.imaging.frames import MARGIN
from deepfont.imaging.pixels import Floats
from deepfont.synthesis.render import Rendering, render_line
from deepfont.synthesis.shaping import Typeface

INK_HEIGHTS = (70, 34, 20)  # pixels: large, as the network's strip, and small
ALPHABETS = (string.ascii_lowercase + string.digits, string.ascii_uppercase)
WORD_LENGTH = 6


class Description(NamedTuple):
    """A face as the catalog stores it."""

    glyphs: Floats
    """(characters, dims) unit descriptors in the order of INDEXED; zero for a missing glyph."""
    styles: Floats
    """(2, dims) unit style descriptors, for lowercase and for capitals."""
    em_scale: float
    """The true em over the encoder's estimate. Faces fill their em to different degrees."""


def describe(typeface: Typeface, encoder: Encoder) -> Description:
    """Describe a face from its alphabets at several sizes, each in another order."""
    kinds, glyphs, styles, em_scales = [], [], [], []
    for case, line in _specimen_lines(typeface):
        columns = encoder(line.pixels)
        count, (height, width) = len(columns.glyphs), line.pixels.shape
        places = np.clip(np.array(line.centers) * count / width - 0.5, 0, count - 1.001)
        left, share = places.astype(int), (places % 1)[:, None]
        glyphs.append(columns.glyphs[left] * (1 - share) + columns.glyphs[left + 1] * share)
        kinds += [character_class(character) for character in line.layout.text]
        styles.append(np.outer(np.arange(2) == case, columns.weights @ columns.style))
        em_scales.append(line.placement.yy / (columns.em * height))
    sums = (np.arange(len(INDEXED))[:, None] == kinds) @ np.concatenate(glyphs)
    return Description(unit(sums), unit(np.sum(styles, axis=0)), float(np.median(em_scales)))


def unit(vectors: Floats) -> Floats:
    """Scale the last axis to length 1. Zero stays zero."""
    scaled: Floats = vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9)
    return scaled.astype(np.float32)


def _specimen_lines(typeface: Typeface) -> Iterator[tuple[int, Rendering]]:
    for height in INK_HEIGHTS:
        rng = Random(height)
        for case, alphabet in enumerate(ALPHABETS):
            if letters := typeface.drawable("".join(rng.sample(alphabet, len(alphabet)))):
                starts = range(0, len(letters), WORD_LENGTH)
                text = " ".join(letters[start : start + WORD_LENGTH] for start in starts)
                layout = typeface.shape(text, ligatures=False)
                em = height / (layout.ink[3] - layout.ink[1])
                yield case, render_line(layout, em, round(MARGIN * height))
