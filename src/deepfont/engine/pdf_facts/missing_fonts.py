"""Fonts for the text that a PDF or an SVG sets in fonts which it does not embed.

All is taken from what the file states. The shapes of the substitute that draws it play no part.
"""

import cmath
import math
import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby

from deepfont.engine.matching.naming import restyled
from deepfont.fonts.alphabets import script_of
from deepfont.fonts.faces import Face, Family
from deepfont.fonts.families import known_families
from deepfont.fonts.pdf_names import face_from_pdf_name
from deepfont.io.frames import Box, Point, bounds
from deepfont.io.pages import Character, Page, Setting
from deepfont.results import Font, Line, Match, Word

ASCENT, DESCENT = 0.78, 0.24  # How far a run's outline reaches from its baseline, in ems.
# With these names, CSS leaves the choice of a font to the viewer.
GENERIC = re.compile(r"(ui-)?(serif|sans-serif|monospace|rounded)|sans|cursive|fantasy|system-ui")


def missing_fonts(page: Page, regions: Sequence[Box | None]) -> list[Font]:
    """Return a font for each face that the `regions` use. A run's row is its region's number."""
    runs: dict[tuple[str, int | None, bool], list[Line]] = defaultdict(list)
    for setting, words in page.spans:
        if not setting.embedded:
            rows = [_region_at(_outline(setting, word), regions) for word in words]
            for row, part in groupby(zip(rows, words, strict=True), key=lambda pair: pair[0]):
                if row is not None:
                    run = _run(page, setting, [word for _, word in part], row)
                    runs[setting.font, setting.weight, setting.italic].append(run)
    return [
        Font("closest", (restyled(_match(name), weight, italic),), tuple(lines), missing_name=name)
        for (name, weight, italic), lines in runs.items()
    ]


def _match(name: str) -> Match:
    """Return the face that a name means. A name that means nothing stands as it is, at 0."""
    meant = None if GENERIC.fullmatch(name.lower()) else face_from_pdf_name(name)
    face = meant or Face(name, "Regular", 400, False)
    family = known_families().get(face.family, Family())
    return Match(
        *face,
        probability=float(bool(meant)),
        same_design=family.twins + family.aliases,
        stands_in_for=family.stands_in_for,
        license=family.license,
        url=family.url,
        free_alternatives=family.free_alternatives,
    )


def _run(page: Page, setting: Setting, words: list[list[Character]], row: int) -> Line:
    shape, outline = page.pixels.shape, _outline(setting, [c for word in words for c in word])
    texts = ["".join(character.text for character in word) for word in words]
    boxes = [bounds(_outline(setting, word), shape) for word in words]
    return Line(
        box=bounds(outline, shape),
        angle=round(-math.degrees(cmath.phase(setting.direction)), 1) + 0.0,
        size_px=max(round(setting.em, 1), 0.1),
        color=setting.color,
        script=script_of("".join(texts)),
        size_pt=page.in_points(setting.em),
        text=" ".join(texts),
        row=row,
        words=tuple(map(Word, boxes, texts)),
        polygon=tuple((round(x), round(y)) for x, y in outline),
    )


def _outline(setting: Setting, characters: list[Character]) -> list[Point]:
    """Return the corners of some characters, clockwise from the start of their top."""
    origin, direction = characters[0].origin, setting.direction
    starts = [((character.origin - origin) / direction).real for character in characters]
    left, right = min(starts), max(s + c.advance for s, c in zip(starts, characters, strict=True))
    top, bottom = -ASCENT * setting.em, DESCENT * setting.em
    corners = (left, top), (right, top), (right, bottom), (left, bottom)
    points = (origin + complex(*corner) * direction for corner in corners)
    return [(point.real, point.imag) for point in points]


def _region_at(outline: list[Point], regions: Sequence[Box | None]) -> int | None:
    """Return the number of the first region that holds the middle of an outline."""
    x, y = ((outline[0][axis] + outline[2][axis]) / 2 for axis in (0, 1))
    holding = (n for n, r in enumerate(regions) if r and r[0] <= x < r[2] and r[1] <= y < r[3])
    return next(holding, None)
