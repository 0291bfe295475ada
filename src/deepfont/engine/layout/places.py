"""The places of a page's lines once the page is upright, and the white space between them."""

import cmath
import math
from collections.abc import Iterable, Sequence
from statistics import median
from typing import NamedTuple

import numpy as np

from deepfont.io.frames import Point

CORRECTIONS = np.linspace(-1.5, 1.5, 13)  # The page's angle may be wrong by these many degrees.
# A line's outline is loose, so this share of its height is left out above and below.
TRIM = 0.2
NARROWEST_GUTTER = 0.5  # in heights of a line


class Place(NamedTuple):
    """The upright box around a line, and the line's number."""

    left: float
    top: float
    right: float
    bottom: float
    number: int

    @property
    def middle(self) -> float:
        """The level halfway between the top and the bottom."""
        return (self.top + self.bottom) / 2

    @property
    def height(self) -> float:
        """The distance from the top to the bottom."""
        return self.bottom - self.top


Block = list[Place]


def upright_places(outlines: Sequence[Sequence[Point]], angle: float) -> Block:
    """Turn the outlines back by the angle near `angle` at which they line up best."""
    corners = np.array([[complex(*point) for point in outline] for outline in outlines])
    near = np.median(abs(corners[:, -1] - corners[:, 0])) / 4
    starts, middles = (corners[:, 0] + corners[:, -1]) / 2, corners.mean(1)
    turns = np.array([cmath.rect(1, math.radians(angle + more)) for more in CORRECTIONS])
    scores = np.array(
        [
            sum(
                (levels.searchsorted(levels + near) - np.arange(len(levels))).sum()
                for levels in (np.sort((starts * turn).real), np.sort((middles * turn).imag))
            )
            for turn in turns
        ]
    )
    corners *= turns[scores == scores.max()].mean()
    edges = corners.real.min(1), corners.imag.min(1), corners.real.max(1), corners.imag.max(1)
    boxes = np.transpose(edges).tolist()
    return [Place._make((*box, number)) for number, box in enumerate(boxes)]


def line_height(block: Block) -> float:
    """Return the usual height of a block's lines."""
    return median(place.height for place in block)


def joined(blocks: Iterable[Block]) -> Block:
    """Make one block of several."""
    return [place for block in blocks for place in block]


def around(block: Block) -> Place:
    """Return the box around a block."""
    lefts, tops, rights, bottoms, _ = zip(*block, strict=True)
    return Place(min(lefts), min(tops), max(rights), max(bottoms), -1)


def space_between(upper: Block, lower: Block) -> float:
    """Return the height of the white space between two blocks."""
    return min(place.top for place in lower) - max(place.bottom for place in upper)


def bands(block: Block) -> list[Block]:
    """Part a block wherever white space runs across all of it, from the top."""
    spans = ((p.top + TRIM * p.height, p.bottom - TRIM * p.height, p) for p in block)
    return _parted(spans, 0)


def columns(block: Block, height: float) -> list[Block]:
    """Part a block wherever a gutter runs down all of it, from the left."""
    return _parted(((p.left, p.right, p) for p in block), NARROWEST_GUTTER * height)


def _parted(spans: Iterable[tuple[float, float, Place]], least_gap: float) -> list[Block]:
    parts: list[Block] = []
    reach = -math.inf
    for start, end, place in sorted(spans):
        if start - reach > least_gap:
            parts.append([])
        parts[-1].append(place)
        reach = max(reach, end)
    return parts
