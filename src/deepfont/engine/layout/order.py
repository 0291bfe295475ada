"""The order in which a page's lines are read.

A page is cut across into sections, and a section is cut down its gutters into blocks, which are cut
in the same way. What cannot be cut, such as a paragraph or a table, is read row by row. Distances
are in heights of a line.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median

from deepfont.engine.layout.gutters import side_by_side
from deepfont.engine.layout.places import (
    Block,
    around,
    bands,
    columns,
    joined,
    line_height,
    space_between,
    upright_places,
)
from deepfont.io.frames import Point

SECTION_SPACE = 4  # This much white space across all columns ends them.
SET_OFF = 0.7  # A header or a footer has this much more space than the lines in the columns.
MOST_MARGIN_ROWS = 3  # It has no more rows than this.
INDENT = 2  # A column's own first or last line starts, or is centered, within this of the others.
WRAPPED = 0.3  # The lines within a table's cell are closer than its rows by this much.


def reading_order(outlines: Sequence[Sequence[Point]], angle: float) -> list[int]:
    """Sort lines by columns and blocks, on a page that is turned by `angle`.

    Each outline is a line's four corners, from its top left. The result is their numbers.
    """
    order: list[int] = []
    waiting = [upright_places(outlines, angle)] if outlines else []
    while waiting:
        block = waiting.pop()
        parts = [part for section in _sections(block) for part in _blocks(section)]
        if len(parts) > 1:
            waiting += reversed(parts)
        else:
            order += (place.number for place in _row_by_row(block))
    return order


def _sections(block: Block) -> Iterator[list[Block]]:
    """Gather the bands that follow each other for as long as a gutter runs through them all."""
    height = line_height(block)
    section: list[Block] = []
    covered: Block = []
    for band in bands(block):
        parts = columns(covered + band, height)
        if section and (
            len(parts) < 2 or space_between(section[-1], band) > SECTION_SPACE * height
        ):
            yield section
            section, parts = [], columns(band, height)
        section.append(band)
        covered = [around(part) for part in parts]
    yield section


def _blocks(section: list[Block]) -> list[Block]:
    """Cut a section into its header, the blocks that stand side by side, and its footer."""
    height = line_height(joined(section))
    spaces = [space_between(*pair) for pair in pairwise(section)]
    wide = median(spaces or [0]) + SET_OFF * height
    start = _margin_rows(section, [space > wide for space in spaces])
    rest = section[start:]
    end = len(rest) - _margin_rows(rest[::-1], [space > wide for space in spaces[start:][::-1]])
    body = side_by_side(columns(joined(rest[:end]), height))
    if len(body) == 1:
        return [joined(section)]
    return [block for block in (joined(section[:start]), *body, joined(rest[end:])) if block]


def _margin_rows(rows: list[Block], set_off: list[bool]) -> int:
    """Count the first rows if they are a navigation bar, a running head or the like."""
    if not any(set_off[:MOST_MARGIN_ROWS]):
        return 0
    count = set_off.index(True) + 1
    height, outer = line_height(body := joined(rows[count:])), sorted(rows[0])
    boxes = [around(column) for column in columns(body, height)]
    one_for_each_column = len(outer) == len(boxes) and all(
        abs(line.left - box.left) < INDENT * height
        or abs(line.left + line.right - box.left - box.right) < 2 * INDENT * height
        for line, box in zip(outer, boxes, strict=True)
    )
    return 0 if one_for_each_column else count


def _row_by_row(block: Block) -> Block:
    """Read each row from the left, and each of its cells from the top."""
    height = line_height(block)
    rows: list[Block] = []
    foot = -math.inf
    # A tall line, such as a drop cap, belongs to the row at its top.
    for level, place in sorted((p.top + min(p.height, height) / 2, p) for p in block):
        if level > foot:
            rows.append([])
            foot = place.bottom
        rows[-1].append(place)
    return [
        place
        for row in _with_wrapped_cells(rows, height)
        for cell in columns(row, -height)
        for place in sorted(cell, key=lambda place: place.middle)
    ]


def _with_wrapped_cells(rows: list[Block], height: float) -> list[Block]:
    """Join to each row of a table the further lines of its cells."""
    most = max(map(len, rows))
    spaces = [space_between(*pair) for pair in pairwise(rows)]
    usual = median([s for s, row in zip(spaces, rows[1:], strict=True) if len(row) == most] or [0])
    whole = rows[:1]
    for space, row in zip(spaces, rows[1:], strict=True):
        if len(row) < most and space < min(usual - WRAPPED * height, height):
            whole[-1] += row
        else:
            whole.append(row)
    return whole
