"""Adding to a page's finished fonts what a PDF itself says about its text."""

import cmath
import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from deepfont.engine.layout.order import reading_order
from deepfont.engine.pdf_facts.embedded_names import with_embedded_names
from deepfont.engine.pdf_facts.missing_fonts import missing_fonts
from deepfont.io.frames import Box, Frame
from deepfont.io.pages import Page
from deepfont.results import Font, Line

WIDEST_GAP = 1.5  # Runs on one baseline are in one row if they are within this many ems.
Rows = list[list[Line]]


def with_pdf_facts(
    fonts: list[Font], page: Page, regions: Sequence[Box | None], *, rows_are_boxes: bool
) -> list[Font]:
    """Give the fonts their embedded names, and add those that the PDF names and does not embed.

    Only text in the `regions` is added. If `rows_are_boxes`, a run's row is its region's number.
    """
    fonts, added = with_embedded_names(fonts, page), missing_fonts(page, regions)
    numbered: dict[int, list[Line]] = defaultdict(list)
    for line in _runs(fonts + added if rows_are_boxes else fonts):
        numbered[line.row].append(line)
    if added and not rows_are_boxes:
        numbered = dict(enumerate(_in_order(_joined(list(numbered.values()), _runs(added)))))
    placed = {
        id(line): replace(line, row=row, place=place)
        for row, lines in numbered.items()
        for place, line in enumerate(sorted(lines, key=lambda ln: _extent(ln, lines[0].angle)))
    }
    return [
        replace(font, lines=tuple(sorted((placed[id(ln)] for ln in font.lines), key=_position)))
        for font in fonts + added
    ]


def _runs(fonts: list[Font]) -> list[Line]:
    return [line for font in fonts for line in font.lines]


def _position(line: Line) -> tuple[int, int]:
    return line.row, line.place


def _joined(rows: Rows, runs: list[Line]) -> Rows:
    """Put each run in the row that it continues, or else in a new one."""
    for run in sorted(runs, key=lambda run: _extent(run, run.angle)):
        near = (row for row in reversed(rows) if any(_continues(run, line) for line in row))
        if home := next(near, None):
            home.append(run)
        else:
            rows.append([run])
    return rows


def _continues(run: Line, other: Line) -> bool:
    a, b = run.box, other.box
    gap = max(a[0] - b[2], b[0] - a[2], a[1] - b[3], b[1] - a[3])
    if (
        gap > WIDEST_GAP * (run.size_px or 0)
        or abs((run.angle - other.angle + 180) % 360 - 180) > 5
    ):
        return False
    (_, top, _, bottom), (_, above, _, below) = _extent(run, run.angle), _extent(other, run.angle)
    return min(bottom, below) - max(top, above) > min(bottom - top, below - above) / 2


def _in_order(rows: Rows) -> Rows:
    outlines = []
    for row in rows:
        angle = row[0].angle
        lefts, tops, rights, bottoms = zip(*(_extent(line, angle) for line in row), strict=True)
        xs, ys = (min(lefts), max(rights)), (min(tops), max(bottoms))
        turn = Frame(0, 0, 1, 1, angle).point
        outlines.append([turn(xs[x], ys[y]) for x, y in ((0, 0), (1, 0), (1, 1), (0, 1))])
    longest = max((line for row in rows for line in row), key=lambda line: len(line.text))
    return [rows[number] for number in reading_order(outlines, longest.angle)]


def _extent(line: Line, angle: float) -> tuple[float, float, float, float]:
    """Return a run's box on the page when that is turned to make `angle` level."""
    turn = cmath.rect(1, math.radians(angle))
    points = [complex(*point) * turn for point in line.polygon or (line.box[:2], line.box[2:])]
    xs, ys = [point.real for point in points], [point.imag for point in points]
    return min(xs), min(ys), max(xs), max(ys)
