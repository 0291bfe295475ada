"""Reading a line: turning, framing and parting it as the encoder says, until it is seen well."""

import math
from dataclasses import dataclass, replace
from itertools import pairwise

import cv2
import numpy as np

from deepfont.engine.model.encoder import Mark
from deepfont.engine.model.folder import Model
from deepfont.engine.model.strips import COLUMN_WIDTH, to_color_strip, to_gray, to_ink
from deepfont.engine.reading.columns import Columns, read_columns
from deepfont.engine.reading.lettering import filled, flat_colors, only_color
from deepfont.engine.reading.readings import Reading, Way
from deepfont.io.frames import Frame
from deepfont.io.pixels import Pixels

MOST_REFRAMES = 2
WORSE = 0.08  # A new frame that loses this much clarity is given up.
# A frame is good enough if the letters have this share of its height, and stray by less than the
# other share: beyond its top or bottom, off level, or off straight.
SMALLEST_ASCENT, LARGEST_STRAY = 0.52, 0.15
ABOVE, BELOW = 1.12, 0.34  # A new frame reaches this far from the baseline, in ascents.
SMALLEST_LETTERING = 30  # Outlines and shadows are sought in frames of this many pixels or more.
UNDECORATED, HOLLOW = 0.97, 0.94  # A line that is this plain has none, or is not hollow.
LEAST_STEP = 0.22  # The logs of two sizes in one line differ by this much or more.


@dataclass(frozen=True, slots=True)
class Reader:
    """Reads the frames of one page."""

    model: Model
    pixels: Pixels
    exact: bool = False
    """Whether the gray encoder describes all letters, as it does those of a catalog."""

    def read(self, frame: Frame, way: Way) -> list[Reading]:
        """Read a line, and each of its parts alone if they differ in size."""
        line = self._upright(self.look(frame, way))
        if line.plainness < 0:
            swapped = self._upright(self.look(line.frame, way._replace(swapped=not way.swapped)))
            line = max(line, swapped, key=lambda reading: reading.plainness)
        if line.odds[Mark.SIDEWAYS] > 0:
            line = line if line.angle < 0 else self.look(line.frame.turned(), line.way)
            return [self.look(line.frame, line.way._replace(cells=_cells(line)))]
        if line.odds[Mark.MIRRORED] > 0:
            mirrored = self.look(line.frame, line.way._replace(mirrored=True))
            if mirrored.odds[Mark.MIRRORED] < 0:
                return [self._upright(mirrored)]
        if (step := _size_step(line)) is None:
            return [self._unruled(self._undecorated(self._well_framed(line)))]
        parts = (line.frame.part(*ends) for ends in pairwise((0, step, line.frame.width)))
        return [part for frame in parts for part in self.read(frame, line.way)]

    def look(self, frame: Frame, way: Way) -> Reading:
        """Run a color encoder once."""
        crop, encoder = _changed(frame.cut(self.pixels), way), self.model.reader(way.closely)
        shown = _plain(crop, way)
        strip = to_color_strip(shown, encoder.height, encoder.width_for(crop), swapped=way.swapped)
        *outputs, marks, (fill,) = encoder.run(strip)
        columns = Columns(self.model.alphabet, *outputs)
        return Reading(frame, way, crop, shown, cv2.extractChannel(strip, 0), columns, marks, fill)

    def described(self, line: Reading) -> Columns:
        """Return a line's columns, with descriptors that can be compared with the catalog's."""
        if self.model.has_readers and not self.exact:
            return line.columns
        (own,) = read_columns(self.model, [line.ink])
        return replace(own, scripts=line.columns.scripts)

    def best_columns(self, frame: Frame, way: Way, *, plain: bool) -> Columns:
        """Describe a frame as well as can be. For `plain` text that is the gray encoder's job."""
        if not plain:
            return self.described(self.look(frame, way._replace(closely=True)))
        ink = to_ink(_plain(_changed(frame.cut(self.pixels), way), way), swapped=way.swapped)
        return read_columns(self.model, [ink])[0]

    def _undecorated(self, line: Reading) -> Reading:
        """Try each flat color of a large line alone, or its letters filled in."""
        if line.frame.height < SMALLEST_LETTERING or line.plainness > UNDECORATED:
            return line
        colors = flat_colors(line.crop)
        way = line.way._replace(closely=True, swapped=False)
        ways = [way._replace(color=color) for color in colors] * (len(colors) > 1)
        ways += [way._replace(hollow=True)] * (len(colors) < 2 and line.plainness < HOLLOW)
        tries = [self.look(line.frame, way) for way in ways]
        least = line.columns.letters.sum() - 1.5  # No word in another color may be lost.
        whole = [t for t in tries if t.is_plain and t.columns.letters.sum() > least]
        return max([line, *whole], key=lambda t: t.columns.clarity * max(t.plainness, 0.5) ** 0.5)

    def _unruled(self, line: Reading) -> Reading:
        """Take back an underline that goes on past the frame, which the encoder cannot see."""
        if line.odds[Mark.UNDERLINE] <= 0:
            return line
        _, _, width, height, *_ = line.frame
        beyond = to_gray(line.frame.part(width, width + 2 * height).cut(self.pixels))
        ruled = np.abs(beyond - np.median(beyond)).min(1) > np.ptp(to_gray(line.crop)) / 4
        if 0 < ruled[len(ruled) // 2 :].mean() < 0.4:
            line.marks[:, Mark.UNDERLINE] = -1
        return line

    def _upright(self, line: Reading) -> Reading:
        """Turn a line that looks upside down, unless it then looks more so."""
        if line.odds[Mark.UPSIDE_DOWN] <= 0:
            return line
        turned = self.look(line.frame.turned(), line.way)
        return min(line, turned, key=lambda way: way.odds[Mark.UPSIDE_DOWN])

    def _well_framed(self, line: Reading) -> Reading:
        """Frame a line again where the encoder saw it, for as long as that helps."""
        for _ in range(MOST_REFRAMES):
            if is_well_framed(line):
                break
            again = self.look(frame_around(line), line.way)
            if again.columns.clarity < line.columns.clarity - WORSE:
                break
            line = again
        return line


def is_well_framed(line: Reading) -> bool:
    """Tell whether the letters fill their frame, all along it."""
    (start, foot, end), (first, ascent, last) = line.course
    strays = (
        abs(start - end) * 0.75,
        abs((start + end) / 2 - foot),
        abs(first - last),
        ascent - foot + LARGEST_STRAY - 0.02,
    )
    return ascent > SMALLEST_ASCENT and max(*strays, foot - 1) < LARGEST_STRAY


def frame_around(line: Reading) -> Frame:
    """Frame a line by its baseline and the height of its letters."""
    (start, foot, end), (first, ascent, last) = line.course
    if abs(first - last) < LARGEST_STRAY:
        first = last = ascent
    if abs((start + end) / 2 - foot) < LARGEST_STRAY:
        rise = (end - start) / 2 * (abs(end - start) > LARGEST_STRAY)
        start, end = foot - rise, foot + rise
    feet, sizes = np.array([(start, foot, end), (first, ascent, last)]) * line.frame.height
    return line.frame.within(0, line.frame.width, feet - ABOVE * sizes, feet + BELOW * sizes)


def _size_step(line: Reading) -> float | None:
    """Return the place along a line's frame at which its letters change in size, if they do."""
    weights, sizes = line.columns.letters, line.columns.geometry[:, 0]
    before, total = weights.cumsum(), float(weights.sum()) + 1e-6
    sizes = sizes - weights @ sizes / total
    if (variance := weights @ sizes**2) < LEAST_STEP**2 or line.odds[Mark.SMALL_CAPS] > 0:
        return None
    sums, pairs = (weights * sizes).cumsum(), before * (total - before) / total
    explained = np.where(pairs > 0.9, sums**2 / (pairs + 1e-6), 0)
    along = np.arange(len(sizes)) - weights @ np.arange(len(sizes)) / total
    by_perspective = (weights @ (along * sizes)) ** 2 / (weights @ along**2 + 1e-6)
    by_perspective *= 1 if line.frame.tilt or abs(line.angle) > 1 else 0.6
    place = int(explained.argmax())
    if explained[place] <= max(by_perspective, variance / 4, LEAST_STEP**2 * pairs[place]):
        return None
    near = np.flatnonzero(np.abs(before - before[place]) < 1)
    levels = cv2.blur(line.levels[None], (2 * COLUMN_WIDTH + 1, 1))[0, 2::COLUMN_WIDTH]
    return float(near[levels[near].argmin()] + 0.5) * line.frame.width / len(sizes)


def _cells(line: Reading) -> tuple[float, ...]:
    """Return the evenly spaced places in a column's crop that lie best between its characters."""
    ink, scale = line.fill.mean(0), line.frame.width / line.fill.shape[1]
    em = math.exp(line.weights @ line.columns.geometry[:, 0]) * len(line.fill)
    grids = [
        np.arange(start, len(ink) + step, step)
        for step in np.arange(0.85 * em, 1.3 * em, 0.2).tolist()
        for start in range(-round(step), 0)
    ]
    best = min(grids, key=lambda grid: ink.take(grid.astype(int), mode="clip").mean())
    return tuple((best * scale).tolist())


def _plain(crop: Pixels, way: Way) -> Pixels:
    if way.hollow:
        return filled(to_ink(crop))
    return only_color(crop, way.color) if way.color else crop


def _changed(crop: Pixels, way: Way) -> Pixels:
    """Mirror a crop, undo its slant or stand up its characters."""
    if way.mirrored:
        crop = cv2.flip(crop, 1)
    if not (way.lean or way.cells):
        return crop
    ys, xs = np.indices(crop.shape[:2], np.float32)
    down = ys - (len(crop) - 1) / 2
    if way.cells:
        cells = np.array(way.cells, np.float32)
        middles = cells[np.searchsorted(cells, xs, "right") - 1] + (cells[1] - cells[0]) / 2
        reach = (cells[1] - cells[0]) / 2
        xs, ys = middles + down.clip(-reach, reach), ys - down - (xs - middles)
    xs = xs - np.float32(way.lean) * down
    return cv2.remap(
        crop, np.asarray(xs), np.asarray(ys), cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE
    )
