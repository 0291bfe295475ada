"""Validation on rendered lines whose words and random draws training never uses."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

from deepfont.fonts.faces import Face, FontSet
from deepfont.identifier import FontIdentifier
from deepfont.synthesis.crops import draw_crop
from deepfont.synthesis.render import Rendering
from deepfont.synthesis.shaping import Typeface
from deepfont.synthesis.text import LETTERS_AND_DIGITS, phrase

LENGTHS = 5, 25  # characters in a line, before its last word is finished
SIZE_TOLERANCE = 0.1


class Accuracy(NamedTuple):
    """Shares of lines, from 0 to 1. A twin of the family drawn counts as right."""

    top1: float
    top5: float
    style: float
    """The slope is right, and the weight is within 100."""
    size: float
    """The em size is within a tenth."""


def held_out_lines(
    fonts: FontSet,
    count: int,
    cache: Path | None = None,
    weights: list[float] | None = None,
    lengths: tuple[int, int] = LENGTHS,
) -> Iterator[tuple[Face, Rendering]]:
    """Draw the same `count` degraded lines each time. Without `weights`, families are as likely."""
    rng, sizes = Random("held out"), Counter(file.face.family for file in fonts.files)
    weights = weights or [1 / sizes[file.face.family] for file in fonts.files]
    for file in rng.choices(fonts.files, weights, k=count):
        typeface = Typeface.open(file, cache)
        text = typeface.drawable(phrase(rng, rng.randint(*lengths), held_out=True))
        text = text.strip() or typeface.drawable(LETTERS_AND_DIGITS)
        yield file.face, draw_crop(typeface, text, rng)


def validate(model: Path, fonts: FontSet, count: int, cache: Path | None = None) -> Accuracy:
    """Identify held-out lines of `fonts` with the model in a folder, as a user would."""
    identifier = FontIdentifier(model)
    passes = []
    for face, line in held_out_lines(fonts, count, cache):
        for font in identifier.identify(line.pixels).fonts[:1]:
            right = {face.family, *fonts.families[face.family].twins}
            hits, best = [match.family in right for match in font.matches], font.matches[0]
            style = (
                abs((best.weight or 0) - (face.weight or 0)) <= 100 and best.italic == face.italic
            )
            size = abs((font.lines[0].size_px or 0) / line.placement.yy - 1) <= SIZE_TOLERANCE
            passes.append((hits[0], any(hits), style, size))
    return Accuracy(*(sum(row[metric] for row in passes) / count for metric in range(4)))
