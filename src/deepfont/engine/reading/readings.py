"""One look of a color encoder at one line."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np

from deepfont.engine.model.encoder import Mark
from deepfont.engine.model.strips import COLUMN_WIDTH, to_ink
from deepfont.engine.reading.columns import Columns
from deepfont.fonts.alphabets import ICONS, SCRIPTS
from deepfont.io.frames import MARGIN, Frame, stretches
from deepfont.io.pixels import Floats, Gray, Pixels, resize

WRITING = SCRIPTS.index(ICONS)  # The scripts before this one are real writing.
STIFFNESS = np.diag([0, 1e-3, 2e-4])  # This keeps a line of one or two letters level and straight.
INK_LEVEL = 80  # Letters are where the fill has this level.
LIKE_CAPITALS = -4.2  # Small letters have far lower log odds than this of being small capitals.
PLAIN = 0.88  # Ink that correlates this well with the letters' fill holds little but the letters.


class Way(NamedTuple):
    """How a frame's pixels are changed before they are read."""

    closely: bool = False
    """Whether the full encoder reads them, and not the quick one."""
    swapped: bool = False
    """Whether what looks like the ground is taken for the ink."""
    mirrored: bool = False
    lean: float = 0.0
    """The slant that is undone."""
    cells: tuple[float, ...] = ()
    """The x between which characters lie on their sides, to be stood up."""
    color: tuple[float, ...] = ()
    """The one color that is kept, to leave out an outline or a shadow."""
    hollow: bool = False
    """Whether the letters are filled in."""


class Course(NamedTuple):
    """A line at its left end, its middle and its right end, in heights of its frame."""

    baseline: list[float]
    ascent: list[float]
    """The height of capitals and ascenders."""


@dataclass(frozen=True, eq=False)
class Reading:
    """A frame of a page, and what was seen in it."""

    frame: Frame
    way: Way
    crop: Pixels
    shown: Pixels
    """The crop, or a plain picture of its letters."""
    strip: Gray
    """The first channel of what the encoder saw."""
    columns: Columns
    marks: Floats
    """(columns, marks) logits."""
    fill: Gray
    """Where in the strip the letters' own color is."""

    @cached_property
    def levels(self) -> Gray:
        """The strongest fill at each x of the strip."""
        return np.asarray(self.fill.max(0))

    @cached_property
    def scripts(self) -> Floats:
        """(columns, scripts) probabilities."""
        odds = np.exp(np.minimum(self.columns.scripts, 60))
        return np.asarray(odds / (odds @ np.ones((len(SCRIPTS), 1), np.float32)))

    @cached_property
    def writing(self) -> Floats:
        """The probability that each column is in text, and not in an icon or a picture."""
        return np.asarray(1 - self.scripts[:, WRITING] - self.scripts[:, WRITING + 1])

    @cached_property
    def inked(self) -> Floats:
        """How much writing each column holds, from 0 to 1."""
        levels = np.maximum(self.levels[1::COLUMN_WIDTH], self.levels[3::COLUMN_WIDTH])
        return np.asarray(levels * self.writing / 255)

    @cached_property
    def weights(self) -> Floats:
        """Each column's share in averages over the line."""
        return np.asarray((self.inked + 1e-4) / (self.inked + 1e-4).sum())

    @cached_property
    def odds(self) -> dict[Mark, float]:
        """The mean log odds of each mark."""
        return dict(zip(Mark, (self.weights @ self.marks).tolist(), strict=True))

    @cached_property
    def plainness(self) -> float:
        """The strip's correlation with the fill, which is negative if ink and ground swap."""
        both = cv2.addWeighted(self.strip, 0.5, self.fill, 0.5, 0)
        ours, theirs, mixed = (cv2.meanStdDev(a)[1].item() for a in (self.strip, self.fill, both))
        return float((4 * mixed**2 - ours**2 - theirs**2) / (2 * ours * theirs + 1))

    @property
    def is_plain(self) -> bool:
        """Whether the strip shows little but the letters."""
        return self.plainness > PLAIN

    @cached_property
    def ink(self) -> Gray:
        """The crop as a gray encoder needs it, with nothing bright but the letters."""
        if self.is_plain:
            return to_ink(self.shown, swapped=self.way.swapped)
        return resize(self.fill, *self.crop.shape[:2])

    def extent(self, fill: Gray, margin: float = MARGIN) -> tuple[float, float]:
        """Return how far down the frame the letters in some of the fill start and end."""
        _, top, _, rows = cv2.boundingRect(cv2.threshold(fill, INK_LEVEL, 1, cv2.THRESH_BINARY)[1])
        rows, scale = rows or len(fill), self.frame.height / len(fill)
        return (top - margin * rows) * scale, (top + rows + margin * rows) * scale

    @cached_property
    def course(self) -> Course:
        """The baseline and the height of the letters, fitted over the line."""
        count, geometry = len(self.weights), self.columns.geometry[:, 1:3]
        along = (np.arange(count) + 0.5) / count - 0.5
        along -= (middle := self.weights @ along)
        powers = np.array([np.ones(count), along, along * along])
        weighted = powers * self.weights
        stiffness = STIFFNESS * (1 + 200 / (self.inked.sum() / 3 + 1) ** 2)
        fit = cv2.solve(weighted @ powers.T + stiffness, weighted @ geometry)[1]
        (_, foot), (growth, slope), (_, bow) = fit.tolist()
        size, ends = float(self.weights @ geometry[:, 0]), [x - middle for x in (-0.5, 0, 0.5)]
        baseline = [foot + slope * x + bow * x * x for x in ends]
        return Course(baseline, [math.exp(size + growth * x) for x in ends])

    @cached_property
    def capitals(self) -> tuple[float, bool] | None:
        """If all letters look like capitals, return their height, and whether most are small ones.

        One column cannot tell a capital from a small capital, but the whole line's fill can.
        """
        if self.odds[Mark.SMALL_CAPS] < LIKE_CAPITALS or self.way.cells:
            return None
        rows = cv2.reduce(self.fill, 1, cv2.REDUCE_AVG, dtype=cv2.CV_32F)[:, 0]
        tall_enough = rows >= np.array([[0.25], [0.04]]) * rows.max()
        # An accent is set off from its letter, and so is not in the band that has the most ink.
        band = next(top for top, bottom in stretches(tall_enough[1]) if bottom > rows.argmax())
        foot = self.course.baseline[1] * len(rows)
        low, tall = (max(foot - top, 4) for top in (tall_enough[0].argmax(), band))
        small = self.odds[Mark.SMALL_CAPS] > LIKE_CAPITALS / 3 and tall > 1.12 * low
        height = tall if small or self.columns.letters.sum() < 2.5 else low
        return height / len(rows), bool(small)

    @cached_property
    def angle(self) -> float:
        """The baseline's angle on the page, from -180 to 180 degrees counterclockwise."""
        frame, (start, _, end) = self.frame, self.course.baseline
        rise = (end - start if self.way.mirrored else start - end) * frame.height
        angle = frame.angle_at(frame.width / 2) + math.degrees(math.atan2(rise, frame.width))
        return (angle + 180) % 360 - 180
