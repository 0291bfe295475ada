"""Degraded lines in a catalog's faces, each face as often as its prior expects it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

import numpy as np

from deepfont.engine.matching.matcher import Matcher
from deepfont.fonts.alphabets import LATIN, Alphabet
from deepfont.fonts.faces import Face, FaceFile
from deepfont.fonts.rendering.raster import render_line
from deepfont.fonts.rendering.scripts import drawn_letters, random_cjk, random_words
from deepfont.fonts.rendering.shaping import Typeface
from deepfont.fonts.rendering.text import phrase
from deepfont.io.pixels import Pixels, resize
from deepfont.training.catalog.references import ReferenceLine, read_references
from deepfont.training.samples.lettering import letter
from deepfont.training.samples.media import ALL_MEDIA, draw_crop, reproduce
from deepfont.training.samples.scenery import Scenery, color_against, lay, photographed

GRAPHIC_SHARE = 0.3  # This share of the Latin lines is drawn as logos and posters are.
Line = tuple[int, Pixels]
"""A face's number, and a picture of a line in it."""


@dataclass(frozen=True, slots=True)
class Material:
    """What a catalog was made from."""

    fonts: Sequence[FaceFile]
    scripts: Sequence[FaceFile] = ()
    """Further font files, for other scripts than Latin."""
    references: Path | None = None
    cache: Path | None = None


def draw_lines(
    matcher: Matcher, material: Material, script: str, lengths: tuple[int, int]
) -> Iterator[Line]:
    """Yield the same endless lines each time, or none if no face has the script."""
    alphabet, rng = matcher.model.tunings[script].alphabet, Random("held out")
    sources = _sources(material, alphabet)
    numbers = {f._replace(style=None): n for n, f in reversed([*enumerate(matcher.faces)])}
    numbers |= {face: number for number, face in reversed([*enumerate(matcher.faces)])}
    found = {face: numbers.get(face, numbers.get(face._replace(style=None))) for face in sources}
    faces = [(number, sources[face]) for face, number in found.items() if number is not None]
    odds = np.exp(matcher.priors(script)[[number for number, _ in faces]]).cumsum().tolist()
    while faces:
        ((number, source),), length = rng.choices(faces, cum_weights=odds), rng.randint(*lengths)
        if isinstance(source, FaceFile):
            typeface = Typeface.open(source, material.cache)
            if text := typeface.drawable(_text(typeface, alphabet, rng, length)).strip():
                graphic = alphabet.script == LATIN.script and rng.random() < GRAPHIC_SHARE
                yield (
                    number,
                    _graphic(typeface, text, rng)
                    if graphic
                    else draw_crop(typeface, text, rng).pixels,
                )
        else:
            yield (
                number,
                _reproduced(rng.choice(source), rng, length // (1 if alphabet.spells else 2)),
            )


def _sources(material: Material, alphabet: Alphabet) -> dict[Face, FaceFile | list[ReferenceLine]]:
    files = list(material.fonts)
    if alphabet.script != LATIN.script:
        files = [*files, *material.scripts]
        files = [f for f in files if drawn_letters(Typeface.open(f, material.cache), alphabet)]
    sheets = read_references(material.references, alphabet.script) if material.references else ()
    return {**{file.face: file for file in reversed(files)}, **dict(sheets)}


def _graphic(typeface: Typeface, text: str, rng: Random) -> Pixels:
    """Draw a few large words in color, half of the time with an effect."""
    layout, em = (
        typeface.shape(text[:14], rng.choice([0, rng.uniform(-0.04, 0.2)])),
        rng.uniform(30, 110),
    )
    ink = render_line(layout, em, round(em / 3)).pixels
    pixels = Scenery().ground(ink.shape[:2], rng, 0.2)
    color = color_against(pixels.mean((0, 1)), rng)
    if rng.random() < 0.5:
        letter(pixels, ink, color, em, Scenery(), rng)
    else:
        lay(pixels, ink, color)
    return photographed(pixels, em, rng)


def _text(typeface: Typeface, alphabet: Alphabet, rng: Random, length: int) -> str:
    if alphabet.script == LATIN.script:
        return phrase(rng, length, held_out=True)
    letters = drawn_letters(typeface, alphabet)
    if alphabet.spells:
        return random_words(alphabet.script, letters.lower(), rng, length + 3)
    return random_cjk(letters, rng, length // 2 + 2)


def _reproduced(line: ReferenceLine, rng: Random, length: int) -> Pixels:
    """Cut whole words of at least `length` characters from a line, and degrade them."""
    pixels, text, centers, em = line.specimen
    spaces = [place for place, character in enumerate(text) if character == " "]
    first = rng.choice([-1, *(place for place in spaces if place + length < len(text))])
    last = next((place for place in spaces if place > first + length), None)
    cut = pixels[:, round(centers[first]) if first >= 0 else 0 : last and round(centers[last])]
    medium = rng.choices(list(ALL_MEDIA), list(ALL_MEDIA.values()))[0]
    size = min(medium.random_em(rng), em)
    ink = resize(np.pad(cut, ((0, 0), (8, 8))), round(len(cut) * size / em))
    return reproduce(np.multiply(ink, 1 / 255, dtype=np.float32), medium, size, rng)
