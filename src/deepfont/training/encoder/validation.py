"""Validation on rendered lines whose words and random draws training never uses."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from random import Random

from deepfont.fonts.faces import Face, FontSet
from deepfont.fonts.rendering.raster import Rendering
from deepfont.fonts.rendering.shaping import Typeface
from deepfont.fonts.rendering.text import LETTERS_AND_DIGITS, phrase
from deepfont.identifier import FontIdentifier
from deepfont.paper.evaluation.scoring import Accuracy, judge
from deepfont.training.samples.media import draw_crop

LENGTHS = 5, 25  # characters in a line, before its last word is finished


def held_out_lines(
    fonts: FontSet, count: int, cache: Path | None = None
) -> Iterator[tuple[Face, Rendering]]:
    """Draw the same `count` degraded lines each time. All families are as likely."""
    rng, sizes = Random("held out"), Counter(file.face.family for file in fonts.files)
    for file in rng.choices(fonts.files, [1 / sizes[f.face.family] for f in fonts.files], k=count):
        typeface = Typeface.open(file, cache)
        text = typeface.drawable(phrase(rng, rng.randint(*LENGTHS), held_out=True))
        text = text.strip() or typeface.drawable(LETTERS_AND_DIGITS)
        yield file.face, draw_crop(typeface, text, rng)


def validate(model: Path, fonts: FontSet, count: int, cache: Path | None = None) -> Accuracy:
    """Identify held-out lines of `fonts` with the model in a folder, as a user would."""
    identifier = FontIdentifier(model)
    outcomes = []
    for face, line in held_out_lines(fonts, count, cache):
        found, twins = identifier.identify(line.pixels).fonts, fonts.families[face.family].twins
        outcomes.append(judge(found, face, twins, line.placement.yy))
    return Accuracy.of(outcomes)
