"""Finding the lines that are drawn under words and through them."""

from dataclasses import replace

import cv2
import numpy as np
from numpy.typing import NDArray

from deepfont.engine.reading.ink import ground_level
from deepfont.engine.reading.runs import Reading
from deepfont.io.frames import stretches
from deepfont.io.pixels import Gray

# These are in ems. The first two say how far below the baseline each kind of rule is sought.
UNDER, THROUGH = (0.03, 0.3), (-0.46, -0.14)
THICKEST = 0.14
SHORTEST_UNDER = 0.45  # An underline may be broken into pieces this short by the descenders.
SHORTEST_THROUGH = 1.5
OVERHANG = 0.35  # A rule that passes the words by more than this belongs to a table or a form.
STRENGTH = 0.35  # A rule has at least this share of the letters' contrast.
STRUCK = 0.85  # A word is struck through if a rule covers this share of its length.
STEEPEST = 0.15  # The baseline may rise by this much over the line, within its crop.


def unstruck(line: Reading) -> Reading | None:
    """Return a line with any rule through it erased from its ink and noted; None if it has none.

    The line is then still to be read again.
    """
    if not (found := _rule(line, line.ink, THROUGH, SHORTEST_THROUGH)):
        return None
    rows, rule, without = found
    ink, erased = line.ink.copy(), cv2.dilate(rule.view(np.uint8), np.ones((3, 3), np.uint8)) > 0
    ink[rows][erased] = without[erased]
    return replace(line, ink=ink, struck=tuple(stretches(rule.max(0))))


def struck_words(line: Reading) -> list[bool]:
    """Tell for each word whether a rule went through it."""
    if not line.struck:
        return [False] * len(line.words)
    return [
        sum(max(0, min(end, right) - max(start, left)) for start, end in line.struck)
        > STRUCK * (right - left)
        for left, right in map(line.extent, line.words)
    ]


def underlined_words(line: Reading) -> list[bool]:
    """Tell for each word whether it is underlined."""
    pixels, none = line.crop.pixels, [False] * len(line.words)
    if line.crop.painted is not None:  # A shadow or an outline would pass for a rule.
        return none
    gray = pixels if pixels.ndim == 2 else cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    # A rule is lighter than the ground if the letters are. Their outline may be the opposite.
    seen = line.frame.cut(gray)
    ground, letters = ground_level(seen), seen.flat[line.cut.argmax()]
    plain = np.full_like(gray, ground)
    contrast = cv2.subtract(gray, plain) if letters > ground else cv2.subtract(plain, gray)
    if not (found := _rule(line, contrast, UNDER, SHORTEST_UNDER)):
        return none
    rows, rule, _ = found
    row = int(rule.sum(1).argmax())
    ruled, inked = rule[max(0, row - 1) : row + 2].max(0), contrast[rows][row] > contrast.max() / 4
    # Browsers leave a gap on both sides of a descender.
    near_ink = np.convolve(inked, np.ones(1 + 2 * round(0.13 * line.em)), "same") > 0
    extents, reach = list(map(line.extent, line.words)), round(OVERHANG * line.em)
    marks = [ruled[a:b].mean() > 0.3 and near_ink[a:b].mean() > 0.93 for a, b in extents if b > a]
    if len(marks) < len(extents) or not any(marks):
        return none
    edges = [edge for mark, extent in zip(marks, extents, strict=True) if mark for edge in extent]
    beyond = ruled[: max(0, min(edges) - reach)][-1:], ruled[max(edges) + reach :][:1]
    too_short = ruled[min(edges) : max(edges)].sum() < line.em
    return none if too_short or np.concatenate(beyond).any() else list(map(bool, marks))


def _rule(
    line: Reading, ink: Gray, depths: tuple[float, float], shortest: float
) -> tuple[slice, NDArray[np.bool_], Gray] | None:
    """Look for a thin, level rule. Return some rows, where it is in them, and them without it."""
    frame, em = line.frame, line.em
    start, end = (
        frame.point(frame.width * at, line.columns.course.baseline[2 * at] * frame.height)
        for at in (0, 1)
    )
    if abs(start[1] - end[1]) > STEEPEST * em + 1:
        return None
    down, thickest = 1 if start[0] < end[0] else -1, max(2, round(THICKEST * em))
    first, last = sorted(round((start[1] + end[1]) / 2 + down * depth * em) for depth in depths)
    rows = slice(max(0, first - thickest), max(0, last + 1 + thickest))
    if len(band := ink[rows]) <= thickest:
        return None
    length = np.ones((1, max(5, round(shortest * em)) | 1), np.uint8)
    long = cv2.morphologyEx(band, cv2.MORPH_OPEN, length, borderValue=(0,))
    height = np.ones(((thickest + 1) | 1, 1), np.uint8)
    thin = cv2.morphologyEx(long, cv2.MORPH_TOPHAT, height)
    thin[: max(0, first - rows.start)] = thin[last + 1 - rows.start :] = 0
    ground = ground_level(ink)
    thin = cv2.min(thin, cv2.subtract(long, np.full_like(long, ground)))
    if (strength := int(thin.max())) < max(STRENGTH * (int(ink.max()) - ground), 1):
        return None
    return rows, thin > strength / 2, cv2.morphologyEx(band, cv2.MORPH_OPEN, height)
