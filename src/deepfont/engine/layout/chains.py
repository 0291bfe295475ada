"""Chaining a caller's boxes into lines, because a word says little unless it is read in its line.

Distances are in heights of the line's letters, unless they are called shares.
"""

import math
from collections.abc import Sequence, Set
from typing import NamedTuple

import numpy as np

from deepfont.io.frames import Box, Frame

WIDEST_SPACE = 1.6  # Boxes that are further apart are in different columns or cells.
STUBBY = 1.5  # A lone box that is shorter, such as a list's number, is too short to be read alone.
WIDEST_STUBBY_SPACE = 5  # So it joins a line from this far away,
TALLEST_STUBBY = 1.1  # unless it is taller than this, as an icon that the OCR took for a letter is.
WHOLE_LINE, WIDEST_LINE_SPACE = 14, 0.6  # A box this long is a line, and joins only a close one.
LEAST_OVERLAP = 0.55  # The share of the lower box's height that must be beside the other box.
OTHER_SIZE = 2.2  # In one size, "Jumpy" is up to this many times as tall as "noon".
REMEMBERED = 3  # A line's course is that of its last few boxes, so that it may be tilted.
LEVEL_ENOUGH = 0.5  # A line that rises by less than this is cut level.
FARTHEST_EDGE = 0.9  # OCR boxes may stray into other lines. This far from the middle, they are cut.
SIDEWAYS = 2.5  # A caller's box that is this many times taller than wide holds turned text.


class Chain(NamedTuple):
    """The boxes of one line."""

    numbers: list[int]
    """Their places in the caller's list."""
    frame: Frame
    """A tight frame around them."""


def chain_boxes(boxes: Sequence[Box | None]) -> list[Chain]:
    """Gather the boxes that follow each other in a line, in whatever order they are given."""
    left_over, chains = {n: box for n, box in enumerate(boxes) if box}, []
    if any(map(is_sideways, left_over.values())):
        # Turned by a right angle, the lines that run up or down the page are level.
        turned = {n: (-b, left, -t, right) for n, (left, t, right, b) in left_over.items()}
        for numbers in _level_lines(turned):
            line = [left_over[number] for number in numbers]
            tall = sum(bottom - top > 1.5 * (right - left) for left, top, right, bottom in line)
            if tall > max(1, len(line) / 3) and any(map(is_sideways, line)):
                x, y, width, height, angle, *_ = _frame([turned[number] for number in numbers])
                chains.append(Chain(numbers, Frame(y, -x, width, height, angle + 90)))
                for number in numbers:
                    del left_over[number]
    lines = _level_lines(left_over)
    if lone := {line[0] for line in lines if len(line) == 1 and _is_stubby(left_over[line[0]])}:
        lines = _level_lines(left_over, lone)
    for numbers in lines:
        left, top, right, bottom = box = left_over[numbers[0]]
        if len(numbers) == 1 and is_sideways(box):
            chains.append(Chain(numbers, Frame(left, bottom, bottom - top, right - left, 90)))
        else:
            chains.append(Chain(numbers, _frame([left_over[number] for number in numbers])))
    return sorted(chains, key=lambda chain: min(chain.numbers))


def is_sideways(box: Box) -> bool:
    """Tell whether a caller's box has the shape of text that runs up or down the page."""
    left, top, right, bottom = box
    return bottom - top > SIDEWAYS * (right - left) and right - left > 12


def _is_stubby(box: Box) -> bool:
    return box[2] - box[0] < STUBBY * (box[3] - box[1])


def _level_lines(boxes: dict[int, Box], lone: Set[int] = frozenset()) -> list[list[int]]:
    """Go through the boxes from the left, and add each to the line that it continues best."""
    lines: list[list[int]] = []
    ends = np.zeros((len(boxes), 4))  # The box around the last few boxes of each line.
    for number in sorted(boxes, key=boxes.__getitem__):
        box = boxes[number]
        beside = (ends[: len(lines), 1] < box[3]) & (ends[: len(lines), 3] > box[1])
        fits = []
        for line in beside.nonzero()[0].tolist():
            end, members = ends[line].tolist(), lines[line]
            ratio = (box[3] - box[1]) / (end[3] - end[1])
            needy = (number in lone and ratio < TALLEST_STUBBY) or (
                all(other in lone for other in members) and ratio > 1 / TALLEST_STUBBY
            )
            fits.append((_fit(end, boxes[members[-1]], box, needy), line))
        fit, line = max(fits, default=(0, 0))
        if fit < LEAST_OVERLAP:
            line = len(lines)
            lines.append([])
        lines[line].append(number)
        lefts, tops, rights, bottoms = zip(
            *(boxes[n] for n in lines[line][-REMEMBERED:]), strict=True
        )
        ends[line] = min(lefts), min(tops), max(rights), max(bottoms)
    return lines


def _fit(end: Sequence[float], last: Box, box: Box, needy: bool) -> float:
    """Rate how well a box continues a line, by its `end` and its `last` box. 0 is not at all.

    If `needy`, one of the two would otherwise be read alone, and is too short for that.
    """
    left, top, right, bottom = box
    low, high = sorted((end[3] - end[1], bottom - top))
    width, last_width = right - left, last[2] - last[0]
    widest = WIDEST_LINE_SPACE if max(width, last_width) > WHOLE_LINE * high else WIDEST_SPACE
    widest = WIDEST_STUBBY_SPACE if needy else widest
    if not -width / 2 < left - end[2] < widest * high or (is_sideways(last) and is_sideways(box)):
        return 0
    lower_width = width if bottom - top < high else end[2] - end[0]
    if high > OTHER_SIZE * low and lower_width > high:  # A narrower box is a dash or a quote mark.
        return 0
    overlap = min(bottom, end[3]) - max(top, end[1])
    # Of two lines that a tall box touches, the one whose middle is nearer wins.
    return overlap / low - 0.05 * abs(top + bottom - end[1] - end[3]) / high


def _frame(boxes: list[Box]) -> Frame:
    """Frame the boxes of a line, which are in order from the left, at the line's own slope."""
    lefts, tops, rights, bottoms = np.array(boxes, float).T
    xs, ys, height = (lefts + rights) / 2, (tops + bottoms) / 2, np.median(bottoms - tops)
    start, end, slope = lefts.min(), rights.max(), 0.0
    if len(boxes) > 2:
        step = len(boxes) // 2
        runs = np.maximum(xs[step:] - xs[:-step], 1)
        # Most words stand on the baseline and most reach the ascenders, so the medians follow them.
        slopes = [np.median((edge[step:] - edge[:-step]) / runs) for edge in (tops, bottoms)]
        if slopes[0] * slopes[1] > 0:
            slope = float(min(slopes, key=abs))
    slope *= abs(slope) * (end - start) > LEVEL_ENOUGH * height
    levels = ys - slope * (xs - (start + end) / 2)
    halves = np.maximum(bottoms - tops - abs(slope) * (rights - lefts), height / 2) / 2
    middle, reach = np.median(levels), FARTHEST_EDGE * height if len(boxes) > 3 else math.inf
    top = max((levels - halves).min(), middle - reach)
    bottom = min((levels + halves).max(), middle + reach)
    center = float(start + end) / 2, float(top + bottom) / 2
    length = (end - start) * math.hypot(1, slope)
    return Frame.centered(center, length, bottom - top, -math.degrees(math.atan(slope)) + 0.0)
