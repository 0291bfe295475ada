"""A text's ink: in a row or stacked, with or without an outline."""

import math
import unicodedata
from dataclasses import replace
from itertools import pairwise

import cv2
import numpy as np

from deepfont.fonts.rendering.raster import Placement, rasterize
from deepfont.fonts.rendering.shaping import Box, Layout
from deepfont.io.pixels import Floats, Gray, resize

LINE_ROOM = 1.15  # Without `fit`, the line's box is this much taller than its letters can be.
STACKED_SPACE = 0.5  # This is the height of a space among stacked letters, as a share of theirs.
FINE_SIZE = 256  # Outlines are traced at about this many pixels to the em, so that they are smooth.


def stacked(line: Layout, tracking: float, space: float) -> Layout:
    """Set a line's letters upright under each other, centered, on evenly spaced baselines."""
    face, text = line.typeface, line.text
    pitch, foot = LINE_ROOM * (face.ascent + face.descent), 0.0
    glyphs: list[tuple[int, float, float]] = []
    clusters: list[int] = []
    boxes: list[Box] = []
    for start, end in pairwise([*sorted(set(line.clusters)), len(text)]):
        letter = face.shape(text[start:end])
        shift = -(letter.ink[0] + letter.ink[2]) / 2
        glyphs += [(glyph, x + shift, y + foot) for glyph, x, y in letter.glyphs]
        boxes += [(a + shift, b + foot, c + shift, d + foot) for a, b, c, d in letter.boxes]
        clusters += [start] * len(letter.glyphs)
        foot += pitch + tracking + letter.text.count(" ") * space * STACKED_SPACE * pitch
    return replace(line, glyphs=glyphs, clusters=clusters, boxes=boxes, ink=_union(boxes))


def frame(layout: Layout, *, fit: bool, vertical: bool) -> Box:
    """Return the part of the layout to draw, in ems."""
    (left, top, right, bottom), face = layout.ink, layout.typeface
    if not fit:
        last = layout.glyphs[-1][2] if vertical else 0
        top, bottom = (
            min(top, -LINE_ROOM * face.ascent),
            max(bottom, last + LINE_ROOM * face.descent),
        )
    least = face.ascent / 4 if fit else face.ascent  # Or a dash or an I would be drawn huge.
    if vertical:
        return min(left, -least / 2), top, max(right, least / 2), bottom
    return left, top, right, max(bottom, top + least)


def outlined(layout: Layout, placement: Placement, shape: tuple[int, int], stroke: float) -> Gray:
    """Draw the letters grown by `stroke` ems on each side, with round corners."""
    if not stroke:
        return rasterize(layout, placement, shape)
    scale = min(math.ceil(FINE_SIZE / placement.xx), 4)
    fine_placement = Placement(*(value * scale for value in placement))
    fine = rasterize(layout, fine_placement, (shape[0] * scale, shape[1] * scale))
    distance = cv2.distanceTransform((fine < 96).view(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_5)
    grown = np.clip(stroke * fine_placement.xx + 1 - distance, 0, 1) * 255
    return resize(np.maximum(fine, grown.astype(np.uint8)), *shape)


def inked_characters(text: str) -> list[int]:
    """List the places of the characters that have ink of their own: not spaces or accents."""
    kinds = enumerate(map(unicodedata.category, text))
    return [place for place, kind in kinds if kind != "Zs" and (kind[0] != "M" or not place)]


def character_ranks(
    layout: Layout, placement: Placement, shape: tuple[int, int], stroke: float
) -> Floats:
    """Return, for each pixel, the rank in `inked_characters` of the character that covers it most.

    The characters of a ligature share its width evenly.
    """
    ranks, most = np.zeros(shape, np.float32), np.zeros(shape, np.uint8)
    inked, em = inked_characters(layout.text), placement.xx
    for start, end in pairwise([*sorted(set(layout.clusters)), len(layout.text)]):
        own = [n for n, cluster in enumerate(layout.clusters) if cluster == start]
        box = np.reshape(_union([layout.boxes[n] for n in own]), (2, 2))
        corners = em * (box + np.array([[-stroke], [stroke]])) + placement[4:] + [[0], [1]]
        (left, top), (right, bottom) = np.clip(corners, 0, shape[::-1]).astype(int).tolist()
        if left == right or top == bottom:
            continue
        near = placement._replace(dx=placement.dx - left, dy=placement.dy - top)
        part = replace(layout, glyphs=[layout.glyphs[n] for n in own])
        ink = outlined(part, near, (bottom - top, right - left), stroke)
        first, after = np.searchsorted(inked, [start, end])
        shares = np.arange(right - left) * (after - first) // (right - left)
        if unicodedata.bidirectional(layout.text[start]) in ("R", "AL"):
            shares = shares[::-1]
        window = np.s_[top:bottom, left:right]
        ranks[window] = np.where(ink > most[window], min(first, after - 1) + shares, ranks[window])
        most[window] = np.maximum(ink, most[window])
    return ranks


def _union(boxes: list[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)
