"""A line as it was read, and the runs of words in it."""

import math
from dataclasses import dataclass
from functools import cached_property

from deepfont.imaging.crops import Crop
from deepfont.imaging.frames import Frame, Point, bounds
from deepfont.imaging.ink import ink_color
from deepfont.imaging.pixels import Gray
from deepfont.reading.columns import Columns
from deepfont.reading.evidence import Evidence
from deepfont.reading.words import ReadWord, find_words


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

    @cached_property
    def words(self) -> tuple[ReadWord, ...]:
        """The words. They hold every column, and there is at least one."""
        return tuple(find_words(self.columns))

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
        return (self.crop.frame.angle + self.angle_in_crop + 180) % 360 - 180

    def corners(self, first: ReadWord, last: ReadWord) -> list[Point]:
        """Return the page's points at the corners of some words, from the top left."""
        extent = first.ink[0] * self.frame.width, last.ink[1] * self.frame.width
        return [self.crop.frame.point(*point) for point in self.frame.corners(*extent)]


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
        return ink_color(line.crop.pixels, line.ink, bounds(frame.corners(*extent), line.ink.shape))
