"""Handing the runs of whole lines to the caller's boxes that the lines were chained from."""

import cmath
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from deepfont.io.frames import Box, Point, bounds
from deepfont.results import Font, Line, Word

INSIDE = 0.5  # A box holds a word if either has more than this share of its length in the other.


class _Part(NamedTuple):
    """A word of a run, or all of a run that has no words, and its stretch along the line."""

    start: float
    end: float
    font: int
    run: Line
    text: str


def hand_to_boxes(
    fonts: list[Font],
    chains: Sequence[Sequence[int]],
    boxes: Sequence[Box | None],
    shape: tuple[int, ...],
) -> list[Font]:
    """Cut the runs, whose rows are places in `chains`, into runs whose rows are places in `boxes`.

    Each chain has the numbers of a line's boxes. `shape` is the page's.
    """
    lines: dict[int, list[tuple[int, Line]]] = defaultdict(list)
    for number, font in enumerate(fonts):
        for run in font.lines:
            lines[run.row].append((number, run))
    handed: list[list[Line]] = [[] for _ in fonts]
    for row, runs in lines.items():
        runs.sort(key=lambda pair: pair[1].place)
        if len(chains[row]) == 1:
            for number, run in runs:
                handed[number].append(replace(run, row=chains[row][0]))
            continue
        turn = cmath.rect(1, math.radians(runs[0][1].angle))
        parts = [
            _Part(*_stretch(word.box, turn), number, run, word.text)
            for number, run in runs
            for word in run.words or [Word(run.box, "")]
        ]
        for place in chains[row]:
            if box := boxes[place]:
                for number, run in _runs(_parts_in(parts, *_stretch(box, turn)), turn, shape):
                    handed[number].append(replace(run, row=place))
    return [
        replace(font, lines=tuple(sorted(runs, key=lambda run: (run.row, run.place))))
        for font, runs in zip(fonts, handed, strict=True)
        if runs
    ]


def _along(points: Iterable[Point], turn: complex) -> list[float]:
    return [(complex(*point) * turn).real for point in points]


def _stretch(box: Box, turn: complex) -> tuple[float, float]:
    """Return where a line's middle enters and leaves a box."""
    left, top, right, bottom = box
    (middle,) = _along([((left + right) / 2, (top + bottom) / 2)], turn)
    half = (right - left if abs(turn.real) > abs(turn.imag) else bottom - top) / 2
    return middle - half, middle + half


def _parts_in(parts: list[_Part], start: float, end: float) -> list[_Part]:
    """Return the parts within a stretch. One that the caller has divided further is cut."""
    touched = [(min(end, p.end) - max(start, p.start), p) for p in parts if p.start < end]
    touched = [(overlap, part) for overlap, part in touched if overlap > 0]
    held = [p for overlap, p in touched if overlap > INSIDE * min(end - start, p.end - p.start)]
    cut = []
    for part in held or [p for _, p in sorted(touched, key=lambda pair: pair[0])[-1:]]:
        first, last = max(start, part.start), min(end, part.end)
        density = len(part.text) / (part.end - part.start)
        letters = slice(round((first - part.start) * density), round((last - part.start) * density))
        cut.append(part._replace(start=first, end=last, text=part.text[letters]))
    return cut


def _runs(parts: list[_Part], turn: complex, shape: tuple[int, ...]) -> Iterator[tuple[int, Line]]:
    """Make a run, with the number of its font, of the parts that come from each run."""
    by_run: dict[int, list[_Part]] = defaultdict(list)
    for part in parts:
        by_run[part.run.place].append(part)
    for place, own in enumerate(by_run.values()):
        run = own[0].run
        polygon = _cut(run.polygon, own[0].start, own[-1].end, turn)
        words = tuple(
            Word(bounds(_cut(run.polygon, part.start, part.end, turn), shape), part.text)
            for part in own
            if part.text
        )
        text, box = " ".join(word.text for word in words), bounds(polygon, shape)
        yield (
            own[0].font,
            replace(run, box=box, text=text, words=words, place=place, polygon=polygon),
        )


def _cut(
    polygon: Sequence[tuple[int, int]], start: float, end: float, turn: complex
) -> tuple[tuple[int, int], ...]:
    """Return the stretch of a run's outline that lies between two places along its line."""
    half, edges = len(polygon) // 2, []
    for edge in polygon[:half], polygon[half:][::-1]:
        places = _along(edge, turn)
        stops = [start, *(place for place in places if start + 1 < place < end - 1), end]
        points = np.interp(stops, places, [complex(*point) for point in edge]).tolist()
        edges.append([(round(point.real), round(point.imag)) for point in points])
    return (*edges[0], *edges[1][::-1])
