"""Why a line matches a face or not: each letter, compared with that face's own."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from deepfont.catalog.specimens import EITHER_CASE, unit
from deepfont.encoder.labels import INDEXED
from deepfont.encoder.reading import read_line
from deepfont.encoder.words import find_characters
from deepfont.imaging.crops import Crop
from deepfont.imaging.frames import Box
from deepfont.imaging.pixels import Floats, Pixels
from deepfont.matching.evidence import Evidence
from deepfont.matching.glyphs import GlyphMatcher
from deepfont.matching.pages import read_page

AGREES = 0.7  # the cosine under which a letter differs from a face's, whatever the others do
BEHIND = 0.15  # so does one that is this much nearer to another of the faces
WIDEST_LETTER = 0.65  # heights of the line, from a letter's middle to its side


class Letter(NamedTuple):
    """One letter, between two shares of the line's length, and each face's opinion of it."""

    text: str
    start: float
    end: float
    similarity: list[float]
    agrees: list[bool]


def explain(
    matcher: GlyphMatcher, pixels: Pixels, box: Box, faces: Sequence[Sequence[int]]
) -> tuple[Pixels, list[Letter]] | None:
    """Return the longest line in a box, straightened, and its letters; None if there is none.

    Each of `faces` is the numbers of its releases, of which the likeliest is compared.
    """
    if not (runs := read_page(matcher, pixels, box)):
        return None
    crop = Crop(max(runs, key=lambda run: run.sighting.evidence.letters).crop.cut(pixels))
    if not (line := read_line(matcher.encoder, crop)):
        return None
    columns, count = line.columns, len(line.columns.glyphs)
    found = find_characters(columns)
    middles = [(place + 0.5) / count for place, *_ in found]
    ink = columns.strip.mean(0)
    cuts = [0.0, *(_gap(ink, *pair) for pair in pairwise(middles)), 1.0]
    reach = WIDEST_LETTER * line.frame.height / line.frame.width
    odds = matcher.score(Evidence.of(columns)).log_odds
    likeliest = [max(releases, key=odds.__getitem__) for releases in faces]
    glyphs = np.stack([matcher.catalog.description(face).glyphs for face in likeliest])
    letters = []
    for number, (place, text, _) in enumerate(found):
        if (kind := INDEXED.find(text)) >= 0:
            near = slice(max(place - 1, 0), place + 2)
            seen = unit(columns.characters[near, kind] @ columns.glyphs[near])
            cosines = np.maximum(glyphs[:, kind] @ seen, glyphs[:, EITHER_CASE[kind]] @ seen)
            agrees = cosines >= max(AGREES, cosines.max() - BEHIND)
            start = max(cuts[number], middles[number] - reach)
            end = min(cuts[number + 1], middles[number] + reach)
            letters.append(Letter(text, start, end, cosines.tolist(), agrees.tolist()))
    return line.frame.cut(crop.pixels), letters


def _gap(ink: Floats, before: float, after: float) -> float:
    """Return the place with the least ink between two letters' middles, as a share of the line."""
    start, end = (round((before + (after - before) * part) * len(ink)) for part in (0.2, 0.8))
    places = np.arange(start, max(end, start + 1)).clip(max=len(ink) - 1)
    off_center = np.abs(places - (start + end) / 2)
    return float(places[(ink[places] + off_center).argmin()] + 0.5) / len(ink)
