"""Reading the lines that a caller's boxes make up, and finding the words that are in a box."""

from collections.abc import Container, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from deepfont.engine.layout.chains import chain_boxes
from deepfont.engine.layout.order import reading_order
from deepfont.engine.reading.pages import read_frames, record
from deepfont.engine.reading.reader import Reader
from deepfont.engine.reading.segmentation import Numbers
from deepfont.engine.reading.words import Words
from deepfont.io.frames import Box
from deepfont.io.pixels import Floats


class Shown(NamedTuple):
    """The words that a result shows, in order. One may be shown in part, or in several rows."""

    words: Numbers
    rows: Numbers
    extents: Floats
    texts: NDArray[np.object_]

    def only(self, which: NDArray[Any]) -> "Shown":
        """Choose some of the words, by their places or by a mask."""
        return Shown(*(part[which] for part in self))


def in_reading_order(words: Words, chosen: Numbers) -> Shown:
    """Give the `chosen` words the numbers of their lines in the order of reading."""
    sources, outlines = words.of_lines("source")[chosen], dict[int, list[tuple[float, float]]]()
    for line in words.lines:
        corners = line.frame.corners()
        first = outlines.setdefault(line.source, corners)
        outlines[line.source] = [first[0], *corners[1:3], first[3]]
    used, rows = np.unique(sources), np.zeros(max(outlines) + 1, np.intp)
    if len(used) > 1:
        angle = max(words.lines, key=lambda line: line.frame.width / line.frame.height).angle
        rows[used[reading_order([outlines[n] for n in used.tolist()], angle)]] = range(len(used))
    return _in_order(words, Shown(chosen, rows[sources], words.extent[chosen], words.text[chosen]))


def in_region(words: Words, chosen: Numbers, region: Box) -> Numbers:
    """Return those of the `chosen` words whose middles are in a region."""
    xs, ys = _middles(words, chosen, words.extent[chosen]).T
    left, top, right, bottom = region
    return np.extract((xs >= left) & (xs <= right) & (ys >= top) & (ys <= bottom), chosen)


def read_boxes(
    reader: Reader, boxes: Sequence[Box | None], named: Container[str]
) -> tuple[Words, Shown] | None:
    """Read the boxes that follow each other as one line, and note each word's box as its row.

    None stands for a box outside the image. A word that the caller has divided further is cut.
    """
    chains = chain_boxes(boxes)
    if not (words := record(read_frames(reader, [c.frame.loose() for c in chains], named))):
        return None
    shown = []
    for line, first, end in zip(words.lines, words.starts, words.starts[1:], strict=False):
        numbers, (lefts, rights) = chains[line.source].numbers, words.extent[first:end].T
        spans = line.frame.spans(np.array([boxes[number] for number in numbers]))
        spans = spans if len(numbers) > 1 else np.array([[-np.inf, np.inf]])
        starts, ends = np.maximum(spans[:, :1], lefts), np.minimum(spans[:, 1:], rights)
        shares = (ends - starts) / np.minimum(np.diff(spans), rights - lefts)
        for box, word in zip(*np.nonzero(shares > 0.5), strict=True):
            text, extent = words.text[first + word], (starts[box, word], ends[box, word])
            cuts = (np.subtract(extent, lefts[word]) * len(text) / (rights - lefts)[word]).round()
            shown.append((first + word, numbers[box], extent, text[int(cuts[0]) : int(cuts[1])]))
    if not shown:
        return None
    *arrays, texts = zip(*shown, strict=True)
    chosen, rows, extents = map(np.array, arrays)
    return words, _in_order(words, Shown(chosen, rows, extents, np.array(texts, object)))


def _in_order(words: Words, shown: Shown) -> Shown:
    """Sort by row, and within a row by the place along its first line."""
    lines = words.line[shown.words]
    middles = _middles(words, shown.words, shown.extents) @ (1, 1j)
    headings = np.exp(
        1j * np.radians([line.angle + 180 * line.way.mirrored for line in words.lines])
    )
    straight = np.array([not line.frame.curvature for line in words.lines])[lines]
    order = np.lexsort(
        (np.where(straight, (middles * headings[lines]).real, shown.words), shown.rows)
    )
    return shown.only(order)


def _middles(words: Words, chosen: Numbers, extents: Floats) -> Floats:
    return np.asarray(outline_points(words, chosen, extents).mean(1))


def outline_points(words: Words, chosen: Numbers, extents: Floats) -> Floats:
    """Return (words, 4, 2) the corners on the page of some stretches, from the top left."""
    lines = words.line[chosen]
    origins = np.array([(*line.frame[:2], line.top, line.bottom) for line in words.lines])[lines]
    along, down = extents[:, [0, 1, 1, 0]], origins[:, [2, 2, 3, 3]]
    points = np.stack([along + origins[:, :1], down + origins[:, 1:2]], axis=2)
    for number, line in enumerate(words.lines):
        if any(line.frame[4:]):  # The frame is not simply level.
            own = np.flatnonzero(lines == number)
            points[own] = np.stack(line.frame.point(along[own], down[own]), axis=2)
    return points
