"""Cutting a page's words into runs, each with its place, size and color."""

import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from deepfont.engine.model.encoder import Mark
from deepfont.engine.reading.boxes import Shown, outline_points
from deepfont.engine.reading.colors import THIN_EM, color_kinds, typical, unlikeness
from deepfont.engine.reading.segmentation import Numbers, changes
from deepfont.engine.reading.words import TextLine, Words
from deepfont.io.frames import bounds
from deepfont.io.pages import Page
from deepfont.io.pixels import Floats
from deepfont.results import Line, Word

SMOOTH = 0.12  # The sides of an outline turn by at most this many radians from one to the next.
# Two sizes are one if their logs differ by less than this, and by three times as much over the root
# of the letters. So are two colors of thin text, by their `unlikeness` and the second amount.
SAME_SIZE, SAME_INK = 0.025, 0.3
SAME_COLOR = 14  # Any two colors are one if they differ by fewer levels.


def cut_runs(
    page: Page, words: Words, shown: Shown, font_of: Numbers, ems: Floats
) -> Iterator[tuple[int, Line]]:
    """Cut the words where anything about them changes. Yield each run with its font's number."""
    chosen, shape, texts = shown.words, page.pixels.shape, shown.texts.tolist()
    points = outline_points(words, chosen, shown.extents)
    boxes = np.hstack([points.min(1), points.max(1)]).round().astype(int).clip(0, shape[1::-1] * 2)
    hues = color_kinds(words.color, words.ground, words.letters, words.em, words.line)
    marks = words.marks[chosen][:, [Mark.UNDERLINE, Mark.STRIKETHROUGH, Mark.SMALL_CAPS]] > 0
    keys = [shown.rows, words.line[chosen], font_of[chosen], hues[chosen], *marks.T]
    if page.spans:
        from deepfont.engine.pdf_facts.embedded_names import label_numbers

        keys.append(label_numbers(page, boxes, texts))
    firsts, sizes = changes(*keys), _sizes(words, ems)
    starts, run = np.flatnonzero(firsts).tolist(), firsts.cumsum() - 1
    colors = _colors(words, chosen, run, sizes[words.line[chosen[starts]]])
    parts = list(zip(map(tuple, boxes.tolist()), texts, words.spaced[chosen].tolist(), strict=True))
    place, last_row = 0, -1
    for start, end, color in zip(starts, [*starts[1:], len(chosen)], colors, strict=False):
        number, row = words.line[chosen[start]], int(shown.rows[start])
        line, size, extents = words.lines[number], float(sizes[number]), shown.extents[start:end]
        own = _words(parts[start:end]) if line.can_be_named and line.alphabet.spells else ()
        outline = _outline(line, float(extents.min()), float(extents.max()))
        left, top, right, bottom = box = bounds(outline, shape)
        if left < right and top < bottom:
            place, last_row = (place + 1) * (row == last_row), row
            underline, strikethrough, small_caps = marks[start].tolist()
            found = Line(
                box=box,
                angle=round(line.angle, 1) + 0.0,
                size_px=round(size, 1),
                color=color,
                script=line.script,
                size_pt=page.in_points(size),
                text=" ".join(word.text for word in own),
                row=row,
                words=own,
                place=place,
                underline=underline,
                strikethrough=strikethrough,
                polygon=tuple((round(x), round(y)) for x, y in outline),
                small_caps=small_caps,
                vertical=bool(line.way.cells),
            )
            yield font_of[chosen[start]], found


def _words(parts: list[tuple[Any, str, bool]]) -> tuple[Word, ...]:
    """Make words of boxes and texts. One that no space comes before is part of the last."""
    words: list[Word] = []
    for box, text, spaced in parts:
        if words and not spaced:
            last = words.pop()
            box = (*map(min, last.box[:2], box[:2]), *map(max, last.box[2:], box[2:]))
            text = last.text + text
        words.append(Word(box, text))
    return tuple(word for word in words if word.text)


def _outline(line: TextLine, start: float, end: float) -> list[tuple[float, float]]:
    """Return points along the top of a stretch of a line, and back along its bottom."""
    frame = line.frame
    turn = abs(frame.curvature) + 8 * abs(frame.sag) / frame.width**2
    steps = max(1, math.ceil(turn * (end - start) / SMOOTH))
    places = [start + (end - start) * step / steps for step in range(steps + 1)]
    edges = [(x, line.top) for x in places] + [(x, line.bottom) for x in reversed(places)]
    return [frame.point(*point) for point in edges]


def _sizes(words: Words, ems: Floats) -> Floats:
    """Return each line's size, with one value for those that differ only by noise."""
    letters = np.bincount(words.line, weights := words.letters + 1e-3)
    sizes = np.bincount(words.line, weights * np.log(ems)) / letters
    noise = SAME_SIZE * _noise(letters)
    leaders = _leaders(letters, lambda leader: np.abs(sizes - sizes[leader]) < noise)
    sums, totals = (np.bincount(leaders, part)[leaders] for part in (letters * sizes, letters))
    return np.asarray(np.exp(sums / totals))


def _colors(words: Words, chosen: Numbers, run: Numbers, ems: Floats) -> list[str]:
    """Return each run's color, with one value for those that differ only by noise."""
    colors = typical(words.color[chosen], words.ground[chosen], run, ems)
    letters, grounds = np.bincount(run, words.letters[chosen]), words.ground[chosen[changes(run)]]
    noise = SAME_INK * _noise(letters) * (ems < THIN_EM)

    def alike(leader: int) -> NDArray[np.bool_]:
        apart = unlikeness(colors - grounds, colors[leader] - grounds, ems)
        return np.asarray((np.abs(colors - colors[leader]).max(1) < SAME_COLOR) | (apart < noise))

    leaders = _leaders((letters + 0.1) * np.minimum(ems, THIN_EM) ** 2, alike)
    return ["#" + bytes(color).hex() for color in colors[leaders].astype(np.uint8).tolist()]


def _noise(letters: Floats) -> Floats:
    return np.asarray(1 + 3 / np.sqrt(letters + 1))


def _leaders(weights: Floats, alike: Callable[[int], NDArray[np.bool_]]) -> Numbers:
    """Let the heaviest item lead those that are like it, and so on among the rest."""
    leaders = np.full(len(weights), -1)
    while (free := leaders < 0).any():
        leader = int((weights * free).argmax())
        leaders[free & alike(leader)] = leaders[leader] = leader
    return leaders
