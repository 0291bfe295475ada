"""Telling a gutter between columns, which are read one by one, from one within a table.

Distances are in heights of a line, unless they are called shares.
"""

from itertools import pairwise
from statistics import median

import numpy as np

from deepfont.engine.layout.places import Block, around, bands, joined, line_height, space_between

SAME_ROW = 0.3  # The middles of two cells in one row differ by less than this.
ROWS_SHARED = 0.7  # In a table, this share of a column's cells have a neighbor in their row.
SIDE_BY_SIDE = 0.3  # With a smaller share of lines that have any beside them, blocks take turns.
NARROW_PROSE, WIDE_PROSE = 7, 18  # Lines that are only as long as the first must also be close.
CLOSE_LINES = 0.9  # The most white space between such lines.
FILLED = 0.65  # The share of its column that a usual line of prose fills.
HEADING = 1.6  # A column with a line of this height is a card with a title, and not a table's.


def side_by_side(columns: list[Block]) -> list[Block]:
    """Join the columns that belong to one table, and return the blocks from the left."""
    blocks = [columns[:1]]
    for number, column in enumerate(columns[1:], 1):
        # A table's column may be nearly empty, so the next ones on both sides count too.
        before, after = joined(blocks[-1][-2:]), joined(columns[number : number + 2])
        if _are_apart(columns[number - 1], column) and (
            _are_apart(before, column) or _are_apart(columns[number - 1], after)
        ):
            blocks.append([])
        blocks[-1].append(column)
    if len(blocks) > 1:
        return [joined(block) for block in blocks]
    if all(map(_is_prose, columns)) or all(map(_is_card, columns)):
        return columns
    return [joined(columns)]


def _are_apart(one: Block, other: Block) -> bool:
    """Tell whether two blocks stand beside each other without sharing their rows."""
    few, many = sorted((one, other), key=len)
    levels = np.array([-np.inf, *sorted(place.middle for place in many), np.inf])
    middles = np.array([place.middle for place in few])
    below = levels.searchsorted(middles)
    steps = np.minimum(levels[below] - middles, middles - levels[below - 1])
    low, high = sorted((line_height(few), line_height(many)))
    if (steps < high).mean() < SIDE_BY_SIDE:
        return False
    if (steps < SAME_ROW * (low + high) / 2).mean() < ROWS_SHARED:
        return True
    return _is_prose(many) and around(few).height < around(many).height / 2


def _is_prose(column: Block) -> bool:
    height, box, rows = line_height(column), around(column), bands(column)
    length = median(row.right - row.left for row in map(around, rows))
    if length < FILLED * (box.right - box.left) or length < NARROW_PROSE * height:
        return False
    spaces = [space_between(*pair) for pair in pairwise(rows)]
    return length > WIDE_PROSE * height or median(spaces or [0]) < CLOSE_LINES * height


def _is_card(column: Block) -> bool:
    heights = sorted(place.height for place in column)
    return heights[-1] > HEADING * heights[(len(heights) - 1) // 2]
