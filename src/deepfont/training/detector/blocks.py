"""Blocks of text as pages have them, each with the cores of its lines."""

import math
import string
from collections.abc import Sequence
from random import Random
from typing import NamedTuple

import cv2
import numpy as np

from deepfont.fonts.rendering.raster import Placement, rasterize, rasterize_fitted
from deepfont.fonts.rendering.scripts import OtherScripts
from deepfont.fonts.rendering.shaping import Layout, Typeface
from deepfont.fonts.rendering.text import phrase, random_string
from deepfont.io.pixels import Gray

SIDE = 320  # A block is this many pixels wide and high, and is empty around its text.
CORE = -0.78, -0.05  # A core's top and bottom, in ascents from the baseline.
BULLETS = "•▪◦–■●○□✓➢►"


class Block(NamedTuple):
    """Layers of coverage, in 0-255."""

    em: float
    ink: Gray
    cores: Gray
    plates: Gray
    """Buttons, bars and cells' fills, which lie under the ink."""
    marks: Gray
    """Rules, bullets and icons, which are not text."""


class Typesetter:
    """Sets random blocks in some fonts, and now and then in another script."""

    def __init__(self, latin: Sequence[Typeface], others: OtherScripts) -> None:
        self._latin, self._others = latin, others
        self._scripts = [name for name in others.names if name != "icons"]

    def block(self, rng: Random, em: float) -> Block:
        """Set a block of any kind at `em` pixels to the em."""
        block = Block(em, *np.zeros((4, SIDE, SIDE), np.uint8))
        kinds = self._paragraph, self._table, self._labels, self._arc, self._icons
        rng.choices(kinds, [46, 16, 25, 7 * (em > 14), 7])[0](block, rng)
        return block

    def _layouts(self, rng: Random) -> "_Lines":
        script = rng.choice(self._scripts) if self._scripts and rng.random() < 0.13 else None
        return _Lines(rng.choice(self._latin), self._others, script, rng)

    def _paragraph(self, block: Block, rng: Random) -> None:
        em, lines = block.em, self._layouts(rng)
        leading = em * rng.choice([rng.uniform(1.02, 1.3), rng.uniform(1.1, 2)])
        indent, bullet = rng.uniform(-1, 4) * em * (rng.random() < 0.7), self._bullet(rng)
        gutter = rng.uniform(80, 240) if rng.random() < 0.2 else None
        y, ragged, inset = rng.uniform(0.8, 2) * em, rng.random() < 0.4, rng.uniform(0.3, 1.1)
        if em < 17 and not bullet and rng.random() < 0.2:  # This is a drop cap.
            initial = block._replace(em=em * rng.uniform(2.5, 3.5))
            foot = y + 0.7 * (initial.em - em)
            indent = _draw(initial, lines.initial(), 3, foot, rng) + em * rng.uniform(0.2, 0.6)
        leaders, step = ragged and rng.random() < 0.2, em * rng.uniform(0.18, 0.5)
        for _ in range(rng.choice([1, 2, 4, 8, 16, 30])):
            if y > SIDE:
                break
            room = (gutter or SIDE) - indent
            layout = lines.fitting(room * (rng.uniform(0.2, 1) if ragged else 1) / em)
            end = _draw(block, layout, indent, y, rng)
            if leaders and not gutter:
                _dots(block, end + em / 4, SIDE, y, step)
            if gutter:
                _draw(block, lines.fitting((SIDE - gutter) / em), gutter + 1.4 * em, y, rng)
            if bullet:
                _mark(block, bullet, indent - em * inset, y)
            y += leading

    def _table(self, block: Block, rng: Random) -> None:
        em, lines = block.em, self._layouts(rng)
        height, width = em * rng.uniform(1.25, 2.4), em * rng.uniform(3, 10)
        ruled, rule = rng.choice(["", "-", "-|", "-|"]), max(1, round(em * rng.uniform(0, 0.07)))
        gap, leaders = 0.5 if "|" in ruled else 1.5, not ruled and rng.random() < 0.3
        for row, top in enumerate(np.arange(2, SIDE, height)[: rng.choice([1, 3, 6, 12])].tolist()):
            y = top + height / 2 + 0.33 * em
            for left in np.arange(2, SIDE, width).tolist():
                layout = lines.fitting((width / em - gap) * rng.uniform(0.3, 1), numbers=0.5)
                end = _draw(block, layout, left + 0.25 * em, y, rng)
                if leaders:
                    _dots(block, end + em / 2, left + width - em / 3, y, em / 3)
                if "|" in ruled:
                    block.marks[round(top) : round(top + height), round(left) :][:, :rule] = 255
            block.marks[round(top) :][:rule] = 255 * bool(ruled)
            block.plates[round(top) : round(top + height)] = 255 * (row % 2 and ruled != "-|")

    def _labels(self, block: Block, rng: Random) -> None:
        """Set short texts apart from each other, bare or on buttons, some with an icon."""
        em, y, style = block.em, block.em * rng.uniform(1.1, 2), rng.choice([0, 0, -1, -1, 1, 2])
        for _ in range(rng.choice([1, 1, 2, 5])):
            lines, x = self._layouts(rng), rng.uniform(0.5, 3) * em
            across, up, icon = (
                em * rng.uniform(0.3, 1.2),
                em * rng.uniform(0.6, 1.2),
                self._bullet(rng),
            )
            while x < SIDE - em and y < SIDE + em:
                end = _draw(block, lines.fitting(rng.choice([0.5, 1.5, 3, 5, 8])), x, y, rng)
                if icon:
                    _mark(block, icon, x - em * rng.uniform(0.3, 0.6), y)
                elif style:
                    box = x - across, y - 0.3 * em - up, end + across, y - 0.3 * em + up
                    _plate(
                        block.plates if style < 0 else block.marks, box, rng.random() * up, style
                    )
                x = end + 2 * across + em * rng.uniform(1 + 1.5 * bool(icon), 4)
            y += 2 * up + em * rng.uniform(0.2, 2)

    def _arc(self, block: Block, rng: Random) -> None:
        """Bend a line around a circle, over its top or under its bottom."""
        em, side = block.em, rng.choice([1, 1, -1])
        radius = em * rng.uniform(2, 10)
        flat = Block(em, *np.zeros((4, round(3 * em), 3 * SIDE), np.uint8))
        layout = self._layouts(rng).fitting(min(radius * rng.uniform(1.5, 5.5), 2 * SIDE) / em)
        end = _draw(flat, layout, 1, 2 * em, rng)
        ys, xs = np.indices((SIDE, SIDE), np.float32)
        xs, ys = xs - SIDE / 2, side * (ys - SIDE / 2 + side * 60) - radius
        along, down = np.arctan2(xs, -ys) * radius, side * (radius - np.hypot(xs, ys))
        for bent, straight in zip(block[1:3], flat[1:3], strict=True):
            bent[:] = cv2.remap(straight, along + end / 2, down + 2 * em, cv2.INTER_LINEAR)

    def _icons(self, block: Block, rng: Random) -> None:
        """Draw things that stand in rows as letters do: icons, or the bars of a code or a chart."""
        em = block.em
        for y in np.arange(1.2 * em, SIDE, em * rng.uniform(1.5, 4))[: rng.randint(1, 4)].tolist():
            bars, x, even = rng.random() < 0.3, em, rng.random() < 0.5
            while x < SIDE:
                if bars:
                    top = y - em * (3 if even else 3 * rng.random())
                    width = max(1, round(em * rng.uniform(0.02, 0.15)))
                    block.marks[max(0, round(top)) : round(y), round(x) : round(x) + width] = 255
                    x += width + max(1, em * rng.uniform(0.03, 0.15))
                else:
                    x += em * rng.uniform(1.3, 3)
                    if icon := self._bullet(rng, 1):
                        _mark(block, icon, x, y)

    def _bullet(self, rng: Random, chance: float = 0.35) -> Layout | None:
        if "icons" not in self._others.names or rng.random() > chance:
            return None
        if rng.random() < 0.3 and (face := rng.choice(self._latin)).has("•"):
            return face.shape("•")
        typeface, text = self._others.line("icons", rng, 4)
        text = (typeface.drawable(rng.choice(BULLETS)) * (rng.random() < 0.8) or text).strip()
        return typeface.shape(text[0]) if text else None


class _Lines:
    """Makes lines in one face and one spacing."""

    def __init__(
        self, face: Typeface, others: OtherScripts, script: str | None, rng: Random
    ) -> None:
        self._face, self._others, self._script, self._rng = face, others, script, rng
        self._tracking = rng.choices(
            [0, rng.uniform(-0.04, 0.1), rng.uniform(0.1, 0.45)], [8, 3, 1]
        )[0]
        self._space, self._capitals = rng.choice([1, 1, rng.uniform(0.7, 2.4)]), rng.random() < 0.12

    def initial(self) -> Layout:
        """Return one capital."""
        capitals = self._face.drawable(string.ascii_uppercase) or self._face.drawable("a")
        return self._face.shape(self._rng.choice(capitals))

    def fitting(self, ems: float, numbers: float = 0.05) -> Layout:
        """Return a line that is at most `ems` long, or else of one character."""
        rng, face, length = self._rng, self._face, max(1, round(2.2 * ems))
        if self._script:
            face, text = self._others.line(self._script, rng, length)
        elif rng.random() < numbers:
            text = f"{rng.uniform(0, 10 ** rng.randint(1, 6)):,.{rng.choice([0, 0, 2])}f}"
        else:
            text = random_string(rng, length) if rng.random() < 0.07 else phrase(rng, length)
        if not (text := face.drawable(text.upper() if self._capitals else text).strip()):
            face, text = self._face, self._face.drawable("Aa")
        layout = face.shape(text, self._tracking, space=self._space)
        fitting = sum(center < ems - 0.4 for center in layout.centers)
        return face.shape(text[: max(1, fitting)].strip(), self._tracking, space=self._space)


def _draw(block: Block, layout: Layout, x: float, y: float, rng: Random) -> float:
    """Draw a line with its core from the start of its baseline. Return the x of its end."""
    em, (left, top, right, bottom) = block.em, layout.ink
    above, below = max(0, math.floor(y + em * top) - 1), math.ceil(y + em * bottom) + 1
    if len(rows := block.ink[above:below]):
        placement = Placement(em, 0, 0, em, x, round(y) - above)
        draw = rasterize_fitted if em < 15 and rng.random() < 0.3 else rasterize
        np.maximum(rows, draw(layout, placement, rows.shape, snap=True), out=rows)
    first, last = x + em * left, x + em * right
    high, low = (round(y) + em * layout.typeface.ascent * edge for edge in CORE)
    slack = max(0, low - high - (last - first)) / 2
    block.cores[
        max(0, round(high)) : round(low), max(0, round(first - slack)) : max(0, round(last + slack))
    ] = 255
    if rng.random() < 0.05:  # This is a line under or through the text.
        row = max(0, round(y + em * rng.choice([0.12, 0.12, -0.28])))
        block.ink[
            row : row + max(1, round(em / 15)), max(0, round(first)) : max(0, round(last))
        ] = 255
    return last


def _dots(block: Block, start: float, end: float, y: float, step: float) -> None:
    for x in np.arange(start, end, step).tolist():
        cv2.circle(block.marks, (round(x), round(y - 1)), int(block.em / 18), (255,), -1)


def _mark(block: Block, layout: Layout, end: float, y: float) -> None:
    placement = Placement(block.em, 0, 0, block.em, end - block.em * layout.ink[2], y)
    np.maximum(block.marks, rasterize(layout, placement, (SIDE, SIDE)), out=block.marks)


def _plate(layer: Gray, box: tuple[float, ...], radius: float, thickness: int) -> None:
    left, top, right, bottom = (
        round(edge + way * radius) for edge, way in zip(box, (1, 1, -1, -1), strict=True)
    )
    corners = (right, bottom), (left, bottom), (left, top), (right, top)
    arcs = [
        cv2.ellipse2Poly(c, (round(radius),) * 2, 0, 90 * n, 90 * n + 90, 15)
        for n, c in enumerate(corners)
    ]
    cv2.drawContours(layer, [np.concatenate(arcs)], 0, (255,), thickness, cv2.LINE_AA)
