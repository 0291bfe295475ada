"""A line as it was read, and the runs of words in it."""

import math
from bisect import bisect
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from deepfont.engine.reading.columns import Columns
from deepfont.engine.reading.crops import Crop
from deepfont.engine.reading.evidence import Evidence
from deepfont.engine.reading.ink import ground_level, ink_color
from deepfont.engine.reading.words import ReadWord, find_words
from deepfont.io.frames import Frame, Point, bounds
from deepfont.io.pixels import Floats, Gray

SMOOTH = 0.12  # The sides of an outline turn by at most this many radians from one to the next.


@dataclass(frozen=True, eq=False)
class Reading:
    """The columns of one line, and the part of its crop that they describe."""

    crop: Crop
    ink: Gray
    """The whole crop, with the text bright."""
    frame: Frame
    """The line's place in the crop."""
    columns: Columns
    row: int = 0
    """The line's number on its page."""
    struck: tuple[tuple[int, int], ...] = ()
    """The stretches of the crop from whose ink a line through the text was erased."""

    @cached_property
    def cut(self) -> Gray:
        """The ink within the frame."""
        return self.frame.cut(self.ink, ground_level(self.ink))

    @property
    def em(self) -> float:
        """The size in pixels, before the correction for a particular face."""
        return self.columns.em * self.frame.height

    @cached_property
    def words(self) -> tuple[ReadWord, ...]:
        """The words. They hold every column, and there is at least one."""
        return tuple(find_words(self.columns))

    @cached_property
    def letters(self) -> Floats:
        """How many letters each word has."""
        return np.add.reduceat(self.columns.letters, [word.start for word in self.words])

    def word_at(self, word: ReadWord) -> int:
        """Return the number of the line's word that holds the middle of some word or stretch."""
        return bisect(self.words, (word.start + word.end) // 2, key=lambda w: w.start) - 1

    def along(self, column: float) -> float:
        """Return the x in the crop at which a column starts."""
        share = column / len(self.columns.glyphs)
        return float(self.frame.point(share * self.frame.width, self.frame.height / 2)[0])

    def extent(self, word: ReadWord) -> tuple[int, int]:
        """Return the x in the crop between which a word's ink lies."""
        ends = (round(self.along(share * len(self.columns.glyphs))) for share in word.ink)
        left, right = sorted(max(0, end) for end in ends)
        return left, right

    @cached_property
    def angle_in_crop(self) -> float:
        """The baseline's angle in the crop, in degrees counterclockwise."""
        start, _, end = self.columns.course.baseline
        x0, y0 = self.frame.point(0, start * self.frame.height)
        x1, y1 = self.frame.point(self.frame.width, end * self.frame.height)
        return math.degrees(math.atan2(y0 - y1, x1 - x0))

    @property
    def angle(self) -> float:
        """The baseline's angle on the page, from -180 to 180 degrees."""
        frame = self.crop.frame
        return (frame.angle_at(frame.width / 2) + self.angle_in_crop + 180) % 360 - 180

    def corners(self, first: ReadWord, last: ReadWord) -> list[Point]:
        """Return the page's points at the corners of some words, from the top left."""
        extent = first.ink[0] * self.frame.width, last.ink[1] * self.frame.width
        return [self.crop.frame.point(*point) for point in self.frame.corners(*extent)]

    def outline(self, first: ReadWord, last: ReadWord) -> list[Point]:
        """Do as `corners` does, with further points along the top and the bottom of a curve."""
        frame, start, end = self.frame, first.ink[0], last.ink[1]
        turn = abs(self.crop.frame.curvature) * frame.width + 8 * abs(frame.sag) / frame.width
        if (steps := math.ceil(turn * (end - start) / SMOOTH)) < 2:
            return self.corners(first, last)
        places = np.linspace(start * frame.width, end * frame.width, steps + 1).tolist()
        points = [(x, 0) for x in places] + [(x, frame.height) for x in reversed(places)]
        return [self.crop.frame.point(*frame.point(*point)) for point in points]


@dataclass(frozen=True, eq=False)
class Run:
    """Words that follow each other in a line, and are in one script and one face."""

    line: Reading
    words: tuple[ReadWord, ...]
    script: str
    views: tuple[Evidence, ...] = ()
    """The evidence of the same words in each of the other views, if they had a second look."""

    @cached_property
    def columns(self) -> Columns:
        """The line's columns that hold these words."""
        return self.line.columns.part(self.words[0].start, self.words[-1].end)

    @cached_property
    def evidence(self) -> Evidence:
        """What the letters say about their face."""
        return Evidence.of(self.columns, self.views)

    def word_sums(self) -> Floats:
        """(words, letters, dims) each word's summed descriptors of each letter."""
        shares, glyphs = self.line.columns.letter_shares, self.line.columns.glyphs
        return np.stack([shares[w.start : w.end].T @ glyphs[w.start : w.end] for w in self.words])

    @property
    def position(self) -> tuple[int, float]:
        """Its row, and a number that grows along the row."""
        line, heading = self.line, math.radians(self.line.angle)
        x, y = line.crop.frame.point(line.along(self.words[0].start), line.crop.frame.height / 2)
        along = x * math.cos(heading) - y * math.sin(heading)
        return line.row, self.words[0].start if line.crop.frame.curvature else along

    @property
    def can_be_named(self) -> bool:
        """Whether the run is in a script whose letters the catalog describes."""
        return self.script == self.line.columns.alphabet.script

    @property
    def length(self) -> float:
        """The length of the ink along the line, in pixels."""
        return (self.words[-1].ink[1] - self.words[0].ink[0]) * self.line.frame.width

    @property
    def em(self) -> float:
        """The size in pixels, before the correction for a particular face."""
        return self.columns.em * self.line.frame.height

    @property
    def color(self) -> str:
        """The ink's color, as #rrggbb."""
        line, frame = self.line, self.line.frame
        extent = self.words[0].ink[0] * frame.width, self.words[-1].ink[1] * frame.width
        ink = line.ink if line.crop.painted is None else line.crop.painted
        return ink_color(line.crop.pixels, ink, bounds(frame.corners(*extent), ink.shape))
