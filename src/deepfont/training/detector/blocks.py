"""Blocks of text as pages have them, each with the centerlines of its lines."""

import math
import string
from collections.abc import Sequence
from itertools import product
from random import Random
from typing import NamedTuple, Self

import cv2
import numpy as np

from deepfont.engine.detection.centerlines import BAND
from deepfont.fonts.rendering.raster import Placement, rasterize, rasterize_fitted
from deepfont.fonts.rendering.scripts import OtherScripts, random_cjk
from deepfont.fonts.rendering.shaping import Layout, Typeface
from deepfont.fonts.rendering.text import phrase, random_string
from deepfont.io.pixels import Gray, Pixels
from deepfont.training.samples.figures import BULLETS, figure
from deepfont.training.samples.lettering import dotted
from deepfont.training.samples.scenery import Scenery

SIDE = 320  # A block is this many pixels wide and high, and is empty around its text.
SIZE_STEPS = 24  # A block's `sizes` have this many levels for each doubling of the em.


class Block(NamedTuple):
    """Layers of coverage, in 0-255."""

    em: float
    ink: Gray
    bands: Gray
    """The middle part of each line, which the detector is to mark."""
    plates: Gray
    """Buttons, bars and cells' fills, which lie under the ink."""
    marks: Gray
    """Rules, bullets and icons, which are not text."""
    sizes: Gray
    """Over the whole of each line, the logarithm of its em."""
    things: Pixels
    """(height, width, 4) pictures that go with the text."""

    @classmethod
    def empty(cls, em: float, shape: tuple[int, int] = (SIDE, SIDE)) -> Self:
        """Return a block with nothing on it."""
        return cls._make([em, *np.zeros((5, *shape), np.uint8), np.zeros((*shape, 4), np.uint8)])


class Typesetter:
    """Sets random blocks in some fonts, and now and then in another script."""

    def __init__(self, latin: Sequence[Typeface], others: OtherScripts, scenery: Scenery) -> None:
        self._latin, self._others, self.scenery = latin, others, scenery
        self._scripts = [name for name in others.names if name != "icons"]

    def block(self, rng: Random, em: float) -> Block:
        """Set a block of any kind at `em` pixels to the em."""
        block, large = Block.empty(em), em > 15
        kinds = {
            self._paragraph: 14 if large else 40,
            self._table: 6 if large else 16,
            self._labels: 14 if large else 22,
            self._headline: 42 if large else 14,
            self._notice: 14 * (em > 11),
            self._arc: 8 * (em > 11),
            self._grid: 4,
            self._columns: 4 * ("cjk" in self._scripts),
            self._icons: 5,
            self._figure: 9,
        }
        rng.choices(list(kinds), list(kinds.values()))[0](block, rng)
        if em > 14 and rng.random() < 0.02:
            block.ink[:] = dotted(block.ink, em, rng)
        return block

    def _layouts(self, rng: Random, *, display: bool = False) -> "_Lines":
        script = rng.choice(self._scripts) if self._scripts and rng.random() < 0.13 else None
        return _Lines(rng.choice(self._latin), self._others, script, rng, display)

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

    def _headline(self, block: Block, rng: Random) -> None:
        """Stack a few short lines as a poster or a logo does, perhaps with a symbol or a frame."""
        em, lines, tight = block.em, self._layouts(rng, display=True), rng.random() < 0.5
        beside = rng.random() < 0.3
        left = min(em * rng.uniform(1.3, 2.6), SIDE / 2) if beside else 24.0
        y, size, centered = rng.uniform(20, 60), em, not beside and rng.random() < 0.5
        size = size if rng.random() < 0.75 else max(1.5, em * rng.uniform(0.05, 0.25))
        for _ in range(rng.choice([1, 1, 2, 2, 3, 4]) + 3 * (size < em)):
            layout = lines.fitting(min(min(rng.uniform(2, 9) * em, SIDE - left - 10) / size, 40))
            _, top, right, bottom = (edge * size for edge in layout.ink)
            x = max(4, (SIDE - right) / 2) if centered else left
            _draw(block._replace(em=size), layout, x, y - top, rng)
            y += bottom - top + size * (rng.uniform(0.02, 0.2) if tight else rng.uniform(0.1, 0.8))
            if rng.random() < 0.55:
                size = rng.choice(
                    [em, max(1.5, em * rng.uniform(0.25, 0.8) ** 2), em * rng.uniform(1, 2)]
                )
                lines = rng.choice([lines, self._layouts(rng, display=True)])
        x, top, width, height = cv2.boundingRect(block.ink)
        if beside or rng.random() < 0.25:
            side = left - em * rng.uniform(0.08, 0.45) if beside else em * rng.uniform(1, 4)
            middle = (side / 2, top + height / 2) if beside else (x + width / 2, y + side / 2)
            self._symbol(block, middle, side, rng)
        elif rng.random() < 0.5:
            across, up = em * rng.uniform(0.1, 0.7), em * rng.uniform(0.06, 0.5)
            for _ in range(rng.choice([1, 1, 2])):
                box = x - across, top - up, x + width + across, top + height + up
                style = rng.choice([-1, max(1, round(em * rng.uniform(0.02, 0.12)))])
                corner = rng.choice([0, rng.random()]) * min(up + height / 2, 2 * across)
                _plate(block.plates if style < 0 else block.marks, box, corner, style)
                across, up = across + em / 6, up + em / 6

    def _notice(self, block: Block, rng: Random) -> None:
        """Set one large word close between lines of print that may be too small to read."""
        em, small = block.em, self._layouts(rng)
        word = self._layouts(rng, display=True).fitting(min(rng.uniform(2, 5), (SIDE - 30) / em))
        size, y = max(1.2, em * rng.uniform(0.04, 0.22)), 20.0
        print_ = small.fitting(min(em * word.ink[2] / size, 45))
        for layout in [print_] * rng.randint(0, 3) + [word] + [print_] * rng.randint(1, 6):
            own = em if layout is word else size
            _draw(block._replace(em=own), layout, 20, y - own * layout.ink[1], rng)
            y += own * (layout.ink[3] - layout.ink[1]) + size * rng.uniform(0.3, 0.9)
        if rng.random() < 0.3 and len(room := block.marks[round(y) :, 30:]) > 2 * em:
            ink = figure(side := round(em * rng.uniform(0.6, 2)), side, rng)
            room[: len(ink), : ink.shape[1]] = ink

    def _symbol(self, block: Block, middle: tuple[float, float], side: float, rng: Random) -> None:
        if rng.random() < 0.12:  # This is a plain ring, disc or square.
            box = (*np.subtract(middle, side / 2), *np.add(middle, side / 2))
            stroke = rng.choice([-1, max(1, round(side * rng.uniform(0.02, 0.1)))])
            _plate(block.marks, box, side * rng.choice([0, 0.2, 0.5, 0.5]), stroke)
        elif rng.random() < 0.5 and (icon := self._bullet(rng, 1)):
            left, top, right, bottom = icon.ink
            em = side / max(right - left, bottom - top, 0.6)
            foot = middle[1] - em * (top + bottom) / 2
            _mark(block._replace(em=em), icon, middle[0] + side / 2, foot)
        else:
            self.scenery.put_thing(block.things, middle, side, rng)

    def _grid(self, block: Block, rng: Random) -> None:
        """Set lone characters in ruled cells, as puzzles, calendars and keypads do."""
        face, step, share = rng.choice(self._latin), block.em * rng.uniform(1.4, 2.8), rng.random()
        characters = face.drawable(rng.choice([string.digits] * 3 + [string.ascii_uppercase]))
        edges, rule = np.arange(2, SIDE, step)[:10].tolist(), rng.choice([1, 1, 2])
        for edge in map(round, edges):
            block.marks[edge : edge + rule, 2 : round(edges[-1])] = 255
            block.marks[2 : round(edges[-1]), edge : edge + rule] = 255
        for left, top in product(edges[:-1], repeat=2):
            if characters and rng.random() < 0.3 + share / 2:
                layout = face.shape(rng.choice(characters))
                x = left + step / 2 - block.em * layout.centers[0]
                _draw(block, layout, x, top + step / 2 + 0.35 * block.em, rng)

    def _columns(self, block: Block, rng: Random) -> None:
        """Set Chinese or Japanese from top to bottom."""
        em, (face, _) = block.em, self._others.line("cjk", rng, 1)
        step, leading = em * rng.choice([1, rng.uniform(1, 1.15)]), em * rng.uniform(1.35, 2.1)
        for x in np.arange(em, SIDE - em, leading)[: rng.choice([1, 2, 3, 8])].tolist():
            count = max(2, round(SIDE / step * rng.uniform(0.4, 1)))
            text = face.drawable(random_cjk(rng.choice(["漢", "漢か"]), rng, count))
            for number, character in enumerate(text):
                placement = Placement(em, 0, 0, em, 0, 0.88 * em)
                cell = block.ink[round(4 + number * step) :, round(x - em / 2) :]
                if (cell := cell[: math.ceil(em), : math.ceil(em)]).size:
                    cell |= rasterize(face.shape(character), placement, cell.shape)
            rows = np.s_[4 : round(4 + len(text) * step)]
            block.bands[rows, round(x - 0.28 * em) : round(x + 0.28 * em)] = 255
            block.sizes[rows, round(x - em / 2) : round(x + em / 2)] = SIZE_STEPS * math.log2(em)

    def _figure(self, block: Block, rng: Random) -> None:
        """Draw a chart or a code, perhaps with a caption."""
        width = round(SIDE * 2 ** rng.uniform(-3.3, 0))
        ink = figure(width, round(width * rng.uniform(0.3, 0.9)), rng)
        block.marks[: len(ink), : ink.shape[1]] = ink
        if rng.random() < 0.3:
            layout = self._layouts(rng).fitting(width / block.em)
            _draw(block, layout, 0, len(ink) + block.em * rng.uniform(1, 2), rng)

    def _arc(self, block: Block, rng: Random) -> None:
        """Bend a line around a circle, over its top or under its bottom."""
        em, side = block.em, rng.choice([1, 1, -1])
        radius = em * rng.uniform(2, 10)
        flat = Block.empty(em, (round(3 * em), 3 * SIDE))
        layout = self._layouts(rng).fitting(min(radius * rng.uniform(0.8, 5.5), 2 * SIDE) / em)
        end = _draw(flat, layout, 1, 2 * em, rng)
        ys, xs = np.indices((SIDE, SIDE), np.float32)
        xs, ys = xs - SIDE / 2, side * (ys - SIDE / 2 + side * 60) - radius
        along, down = np.arctan2(xs, -ys) * radius, side * (radius - np.hypot(xs, ys))
        for bent, straight in zip(block[1:3], flat[1:3], strict=True):
            bent[:] = cv2.remap(straight, along + end / 2, down + 2 * em, cv2.INTER_LINEAR)
        block.sizes[cv2.dilate(cv2.max(block.ink, block.bands), np.ones((5, 5))) > 0] = (
            flat.sizes.max()
        )
        if side > 0 and rng.random() < 0.3:
            self._symbol(block, (SIDE / 2, SIDE / 2 - 60 + radius), radius, rng)

    def _icons(self, block: Block, rng: Random) -> None:
        """Draw symbols alone, or in rows as letters are."""
        em, count = block.em * rng.uniform(1, 2), rng.choice([1, 2, 3, 12])
        for y in np.arange(em, SIDE, em * rng.uniform(1.3, 3))[: rng.choice([1, 1, 3])].tolist():
            for x in np.arange(em, SIDE, em * rng.uniform(1.05, 2.2))[:count].tolist():
                self._symbol(block, (x, y), em * rng.uniform(0.7, 1), rng)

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
        self, face: Typeface, others: OtherScripts, script: str | None, rng: Random, display: bool
    ) -> None:
        self._face, self._others, self._script, self._rng = face, others, script, rng
        trackings = 0, rng.uniform(-0.06, 0.1), rng.uniform(0.1, 0.45), rng.uniform(0.4, 1)
        self._tracking = rng.choices(trackings, [5, 3, 1.5, 1] if display else [8, 3, 1, 0])[0]
        self._space = rng.choice([1, 1, rng.uniform(0.7, 2.4)])
        self._capitals = rng.random() < (0.5 if display else 0.12)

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
    """Draw a line with its band from the start of its baseline. Return the x of its end."""
    em, (left, top, right, bottom) = block.em, layout.ink
    above, below = max(0, math.floor(y + em * top) - 1), math.ceil(y + em * bottom) + 1
    if len(rows := block.ink[above:below]):
        placement = Placement(em, 0, 0, em, x, round(y) - above)
        draw = rasterize_fitted if em < 15 and rng.random() < 0.3 else rasterize
        np.maximum(rows, draw(layout, placement, rows.shape, snap=True), out=rows)
    first, last = x + em * left, x + em * right
    high, low = (round(y) + em * layout.typeface.ascent * edge for edge in BAND)
    slack = max(0, low - high - (last - first)) / 2
    block.bands[
        max(0, round(high)) : round(low), max(0, round(first - slack)) : max(0, round(last + slack))
    ] = 255
    size = SIZE_STEPS * math.log2(em)
    block.sizes[
        above : max(0, below), max(0, round(first - slack)) : max(0, round(last + slack))
    ] = size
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
