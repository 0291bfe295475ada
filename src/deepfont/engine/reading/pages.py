"""Finding and reading all the lines of a page."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence

import cv2
import numpy as np

from deepfont.engine.detection.lines import find_lines
from deepfont.engine.model.strips import to_gray
from deepfont.engine.reading.reader import Reader, is_well_framed
from deepfont.engine.reading.readings import INK_LEVEL, Reading, Way
from deepfont.engine.reading.scripts import Stretch, split_scripts
from deepfont.engine.reading.words import Words, find_words
from deepfont.errors import ImageError
from deepfont.io.frames import Box, Frame, search_region, stretches
from deepfont.io.pixels import Pixels

Found = Iterator[tuple[int, Stretch]]
"""Stretches of text, each with the number of the frame in which it was found."""

MOST_LINES = 20_000
LARGEST_LONE_LINE = 1_500_000  # A picture with more pixels is always searched for lines.
EDGE_SHARE = 0.15  # A step between pixels is a stroke's if it is this share of the strongest step.
# A picture is taken for one line if the quick encoder, or else the full one, finds it this plain
# and this clear.
LONE_LINE = (0.955, 0.78), (0.8, 0.6)
WIDEST_GAP = 3  # A gap of more heights than this parts a line in two.
SMALLEST_TEXT = 7  # No other text fits in this many rows of pixels.
# The full encoder reads lines that are this many heights long in all: every line of a small page,
# or else those that are this many times as high as most of the text.
CLOSE_LENGTH, HEADLINE = 60, 1.4
BATCH = 64  # The encoders' outputs are kept for no more lines than this.


def read_page(reader: Reader, named: Container[str]) -> Found:
    """Read all the lines of a page. A picture of one line does not pay for the detector."""
    lone, lines = _lone_frame(reader.pixels, search_region(None, reader.pixels.shape)), []
    for closely, (plainness, clarity) in enumerate(LONE_LINE):
        if lone is None:
            break
        line, *others = lines = reader.read(lone, Way(bool(closely)))
        if others or not _is_alone(line, lone):
            break
        if line.plainness > plainness and _is_legible(lines, clarity):
            return _stretches(reader, 0, lines, named)
    if frames := find_lines(reader.pixels):
        return read_frames(reader, frames, named)
    return _stretches(reader, 0, lines * _is_legible(lines), named)


def read_region(reader: Reader, region: Box, named: Container[str]) -> Found:
    """Read the lines that a region shows when it is taken as a picture of its own."""
    left, top, right, bottom = region
    lone = _lone_frame(reader.pixels, region)
    lines = reader.read(lone, Way(closely=True)) if lone else []
    if _is_legible(lines) and all(map(is_well_framed, lines)):
        return _stretches(reader, 0, lines, named)
    frames = [f.moved(left, top) for f in find_lines(reader.pixels[top:bottom, left:right])]
    return read_frames(reader, frames, named) if frames else _stretches(reader, 0, lines, named)


def read_frames(reader: Reader, frames: Sequence[Frame], named: Container[str]) -> Found:
    """Read some frames. Each is first tried the same way up as the first one at its angle."""
    if len(frames) > MOST_LINES:
        raise ImageError(f"it has {len(frames):,} lines of text, and the limit is {MOST_LINES:,}")
    close, turned = _to_read_closely(frames), dict[int, bool]()
    for number, frame in enumerate(frames):
        heading = round(frame.angle / 45)
        lines = reader.read(frame.turned() if turned.get(heading) else frame, Way(number in close))
        turned.setdefault(heading, abs((lines[0].angle - frame.angle + 180) % 360 - 180) > 90)
        yield from _stretches(reader, number, lines, named)


def record(found: Iterable[tuple[int, Stretch]]) -> Words | None:
    """Put the words of some stretches in one record; None if there are none."""
    parts, waiting = [], defaultdict[str, list[tuple[int, Stretch]]](list)
    for source, stretch in found:
        waiting[script := stretch.columns.alphabet.script].append((source, stretch))
        if len(waiting[script]) == BATCH:
            parts.append(find_words(waiting.pop(script)))
    parts += map(find_words, waiting.values())
    return Words.joined(parts) if parts else None


def _stretches(reader: Reader, source: int, lines: list[Reading], named: Container[str]) -> Found:
    return ((source, part) for line in lines for part in split_scripts(reader, line, named))


def _to_read_closely(frames: Sequence[Frame]) -> set[int]:
    """Choose the frames that the full encoder reads."""
    order = sorted(range(len(frames)), key=lambda number: -frames[number].height)
    lengths = np.cumsum([frames[number].width / frames[number].height for number in order])
    if not frames or lengths[-1] <= CLOSE_LENGTH:
        return set(order)
    least = HEADLINE * frames[order[lengths.searchsorted(lengths[-1] / 2)]].height
    return {n for n in order[: lengths.searchsorted(CLOSE_LENGTH)] if frames[n].height > least}


def _lone_frame(pixels: Pixels, region: Box) -> Frame | None:
    """Frame all the ink of a region, if it is one band that is no taller than it is wide."""
    left, top, right, bottom = region
    if not (right - left > 2 and (right - left) * (bottom - top) <= LARGEST_LONE_LINE):
        return None
    gray = to_gray(pixels[top:bottom, left:right])
    steps = cv2.absdiff(gray[:, 2:], gray[:, :-2])
    edges = cv2.threshold(steps, max(EDGE_SHARE * int(steps.max()), 4), 1, cv2.THRESH_BINARY)[1]
    x, y, width, height = cv2.boundingRect(edges)
    bands = stretches(cv2.reduce(edges, 1, cv2.REDUCE_MAX)[:, 0])
    if height < 5 or 2 * width < height or max(end - start for start, end in bands) < 0.6 * height:
        return None
    return Frame.around((left + x + 1, top + y, left + x + 1 + width, top + y + height))


def _is_alone(line: Reading, ink: Frame) -> bool:
    """Tell whether a line is level and unbroken, and accounts for all the rows of the `ink`."""
    gaps, (top, bottom) = stretches(line.levels < INK_LEVEL), line.extent(line.fill)
    unbroken = all(end - start < WIDEST_GAP * len(line.fill) for start, end in gaps)
    return unbroken and bottom - top > max(ink.height - SMALLEST_TEXT, 0) and is_well_framed(line)


def _is_legible(lines: list[Reading], clarity: float = LONE_LINE[1][1]) -> bool:
    foreign = (line.weights @ line.scripts[:, 1:-2].sum(1) > 0.8 for line in lines)
    return any(foreign) or any(line.columns.clarity > clarity for line in lines)
