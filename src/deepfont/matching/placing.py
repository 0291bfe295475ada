"""Runs of text on their page."""

from collections import Counter
from dataclasses import replace
from itertools import pairwise
from typing import Any, NamedTuple

from deepfont.fonts.faces import POINTS_AN_INCH
from deepfont.imaging.frames import Frame, Point, bounds
from deepfont.imaging.pixels import Page
from deepfont.matching.engine import Sighting
from deepfont.results import Font, Line, Word

FURTHER_STYLE = 0.5


class Run(NamedTuple):
    """A sighting, and the frame that its crop has on the page."""

    sighting: Sighting[Any]
    crop: Frame
    row: int = 0
    place: int = 0

    def corners(self, start: float, end: float) -> list[Point]:
        """Return the page's points for a part of the line's length."""
        return [self.crop.point(*point) for point in self.sighting.frame.corners(start, end)]

    @property
    def angle(self) -> float:
        """The baseline's on the page, from -180 to 180 degrees."""
        return (self.crop.angle + self.sighting.angle + 180) % 360 - 180


def join_neighbors(runs: list[Run]) -> list[Run]:
    """Make one run of those that follow each other in a line. The longer gives size and color."""
    joined = runs[:1]
    for before, run in pairwise(runs):
        if (before.row, before.place + 1) == (run.row, run.place):
            first, second = joined[-1].sighting, run.sighting
            span, words = (first.span[0], second.span[1]), first.words + second.words
            longer = max(first, second, key=lambda part: part.span[1] - part.span[0])
            joined[-1] = joined[-1]._replace(sighting=replace(longer, span=span, words=words))
        else:
            joined.append(run)
    return joined


def to_line(page: Page, run: Run, em_scale: float) -> Line:
    """Describe a run in the page's pixels. `em_scale` corrects its size for its face."""
    sighting, shape = run.sighting, page.pixels.shape
    size = sighting.em and sighting.em * em_scale
    words = tuple(Word(bounds(run.corners(a, b), shape), text) for a, b, text in sighting.words)
    return Line(
        box=bounds(run.corners(*sighting.span), shape),
        angle=round(run.angle, 1) + 0.0,
        size_px=size and round(size, 1),
        color=sighting.color,
        script=sighting.script,
        size_pt=round(size * POINTS_AN_INCH / page.dpi, 1) if size and page.dpi else None,
        text=" ".join(word.text for word in words),
        row=run.row,
        place=run.place,
        words=words,
    )


def by_prominence(fonts: list[Font]) -> tuple[Font, ...]:
    """Sort fonts. Each further style of a family stands out less than another family would."""
    seen, ranks = Counter[str](), []
    for font in sorted(fonts, key=_prominence, reverse=True):
        ranks.append((_prominence(font) * FURTHER_STYLE ** seen[font.matches[0].family], font))
        seen[font.matches[0].family] += 1
    return tuple(font for _, font in sorted(ranks, key=lambda rank: -rank[0]))


def _prominence(font: Font) -> float:
    """Weigh the area that a font covers by its size, so that a headline counts for more."""
    sides = [(ln.box[2] - ln.box[0], ln.box[3] - ln.box[1], ln.size_px) for ln in font.lines]
    return sum(
        max(width, height) * (size or min(width, height)) ** 2 for width, height, size in sides
    )
