"""A face's alphabets as pixels, which any encoder can describe without the font file."""

import string
from random import Random
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from deepfont.imaging.frames import MARGIN
from deepfont.imaging.pixels import Floats, Gray
from deepfont.model.alphabet import KINDRED_SCRIPTS
from deepfont.model.folder import Model
from deepfont.reading.columns import read_columns

if TYPE_CHECKING:
    from deepfont.synthesis.shaping import Typeface

INK_HEIGHTS = (70, 24)  # pixels; more sizes are no more accurate
ALPHABETS = (string.ascii_lowercase + string.digits, string.ascii_uppercase)
WORD_LENGTH = 6


class Specimen(NamedTuple):
    """One drawn line of an alphabet."""

    pixels: Gray
    text: str
    centers: list[float]
    """The x of the middle of each character."""
    em: float


class Description(NamedTuple):
    """A face as the catalog stores it."""

    glyphs: Floats
    """(characters, dims) unit descriptors in the alphabet's order; zero for a missing glyph."""
    styles: Floats
    """(2, dims) unit style descriptors, for lowercase and for capitals."""
    em_scale: float
    """The true em over the encoder's estimate. Faces fill their em to different degrees."""
    legibility: float = 1.0
    """How well the letters are read as themselves, from 0 to 1. It is not stored."""


def draw_specimens(typeface: "Typeface") -> list[Specimen]:
    """Draw a face's alphabets at several sizes, each in another order."""
    from deepfont.synthesis.render import render_line

    specimens = []
    for height in INK_HEIGHTS:
        rng = Random(height)
        for alphabet in ALPHABETS:
            if letters := typeface.drawable("".join(rng.sample(alphabet, len(alphabet)))):
                starts = range(0, len(letters), WORD_LENGTH)
                text = " ".join(letters[start : start + WORD_LENGTH] for start in starts)
                layout = typeface.shape(text, ligatures=False)
                left, top, right, bottom = layout.ink
                em = height / max(bottom - top, (right - left) / 200)
                line = render_line(layout, em, round(MARGIN * height))
                centers = [round(center, 2) for center in line.centers]
                specimens.append(Specimen(line.pixels, text, centers, em))
    return specimens


def describe(specimens: list[Specimen], model: Model) -> Description:
    """Average what the encoder sees in each glyph of a face's specimens."""
    kinds, glyphs, styles, em_scales, read = [], [], [], [], []
    alphabet, pixels = model.alphabet, [line.pixels for line in specimens]
    for line, columns in zip(specimens, read_columns(model, pixels), strict=True):
        count, (height, width) = len(columns.glyphs), line.pixels.shape
        places = np.clip(np.array(line.centers) * count / width - 0.5, 0, count - 1.001)
        left, share = places.astype(int), (places % 1)[:, None]
        glyphs.append(columns.glyphs[left] * (1 - share) + columns.glyphs[left + 1] * share)
        kinds += (classes := [alphabet.class_of(character) for character in line.text])
        styles.append(
            np.outer(np.arange(2) == line.text.isupper(), columns.weights @ columns.style)
        )
        em_scales.append(line.em / (columns.em * height))
        letters = np.array([character.isalpha() for character in line.text])
        seen, wanted = (
            (columns.characters[left] + columns.characters[left + 1])[letters],
            np.array(classes)[letters],
        )
        seen *= columns.script not in KINDRED_SCRIPTS[1:]
        read += [seen[np.arange(len(seen)), case] for case in (wanted, alphabet.other_case[wanted])]
    sums = (np.arange(len(alphabet.letters))[:, None] == kinds) @ np.concatenate(glyphs)
    legibility = 2 * float(np.concatenate(read).mean())
    return Description(unit(sums), unit(np.sum(styles, 0)), float(np.median(em_scales)), legibility)


def unit(vectors: Floats) -> Floats:
    """Scale the last axis to length 1. Zero stays zero."""
    scaled: Floats = vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9)
    return scaled.astype(np.float32)
