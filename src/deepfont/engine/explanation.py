"""Why a line matches a face or not: each letter, compared with that face's own."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from deepfont.engine.matching.matcher import Matcher
from deepfont.engine.reading.columns import find_characters
from deepfont.engine.reading.evidence import Evidence
from deepfont.engine.reading.pages import read_region
from deepfont.engine.reading.reader import Reader
from deepfont.io.frames import Box
from deepfont.io.pixels import Floats, Pixels, unit

WIDEST_LETTER = 0.65  # A letter's side is at most this many heights of the line from its middle.


class Letter(NamedTuple):
    """One letter, between two shares of the line's length, and each face's opinion of it."""

    text: str
    start: float
    end: float
    similarity: list[float]
    agrees: list[bool]


def explain(
    matcher: Matcher, pixels: Pixels, box: Box, faces: Sequence[Sequence[int]]
) -> tuple[Pixels, list[Letter]] | None:
    """Return the longest line in a box, straightened, and its letters; None if there is none.

    Each of `faces` is the numbers of its releases, of which the likeliest is compared.
    """
    reader = Reader(matcher.model, pixels)
    if not (found := [stretch for _, stretch in read_region(reader, box, matcher.scripts)]):
        return None
    line, first, columns, _ = max(found, key=lambda stretch: len(stretch.columns.glyphs))
    alphabet, count = columns.alphabet, len(line.columns.glyphs)
    limits, (places, kinds, _) = (
        matcher.thresholds(alphabet.script),
        find_characters(columns.characters),
    )
    middles = ((first + places + 0.5) / count).tolist()
    ink = line.fill.mean(0)
    cuts = [0.0, *(_gap(ink, *pair) for pair in pairwise(middles)), 1.0]
    reach = WIDEST_LETTER * line.frame.height / line.frame.width
    odds = matcher.rank(Evidence.of(columns)).log_odds
    likeliest = [max(releases, key=odds.__getitem__) for releases in faces]
    glyphs = matcher.search(alphabet.script).glyphs(likeliest).swapaxes(0, 1)
    letters = []
    for number, (place, kind) in enumerate(zip(places.tolist(), kinds.tolist(), strict=True)):
        if kind < len(alphabet.letters):
            text = alphabet.letters[kind]
            near = slice(max(place - 1, 0), place + 2)
            seen = unit(columns.characters[near, kind] @ columns.glyphs[near])
            cosines = (glyphs[:, [kind, alphabet.other_case[kind]]] @ seen).max(1)
            agrees = cosines >= max(limits.letter_agrees, cosines.max() - limits.letter_behind)
            start = max(cuts[number], middles[number] - reach)
            end = min(cuts[number + 1], middles[number] + reach)
            letters.append(
                Letter(text * alphabet.spells, start, end, cosines.tolist(), agrees.tolist())
            )
    return line.crop, letters


def _gap(ink: Floats, before: float, after: float) -> float:
    """Return the place with the least ink between two letters' middles, as a share of the line."""
    start, end = (round((before + (after - before) * part) * len(ink)) for part in (0.2, 0.8))
    places = np.arange(start, max(end, start + 1)).clip(max=len(ink) - 1)
    off_center = np.abs(places - (start + end) / 2)
    return float(places[(ink[places] + off_center).argmin()] + 0.5) / len(ink)
