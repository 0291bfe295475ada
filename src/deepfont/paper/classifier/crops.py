"""A picture that may hold one line: where in it the line is, and whether it is alone."""

from functools import cached_property

import cv2
import numpy as np

from deepfont.engine.model.strips import ground_level, to_ink
from deepfont.io.frames import Box, Frame, stretches
from deepfont.io.pixels import Gray, Pixels, quantiles

FAINTEST_EDGE = 4  # A step of fewer gray levels is dither, or the banding of a gradient.
EDGE_SHARE = 0.22  # A step between pixels is a stroke's if it is this share of the strongest step.
OTHER_EDGE_SHARE = 0.12  # Other lines in the picture may be paler, so less counts for them.
DOT_REACH = 0.6  # Dots and accents are bands of their own, within this share of a line's height.
DOTS = 0.55  # They have under this share of the edges in a row of letters. A small line has more.
LARGE_LETTER = 2.5  # A band in the middle that is this many times as high as another is the line.
SHORTEST_LINE = 5  # pixels
FEWEST_EDGES = 10  # A row of text has this many pixels of edge. The sides of a border have fewer.
# A band that the picture's edge cuts is a sliver, unless it has this share of the line's height.
SLIVER = 0.9
WIDEST_GAP = 3  # A gap of more heights than this parts a line in two.
SLIM, LOWEST_PARAGRAPH = 4, 100  # A band's length in its heights, and its height in pixels.


class Crop:
    """Pixels in which one line is to be read."""

    def __init__(self, page: Pixels, frame: Frame | None = None) -> None:
        self.frame = frame or Frame(0, 0, page.shape[1], len(page))
        self.pixels = self.frame.cut(page)
        self.ink = to_ink(self.pixels)
        """Gray pixels in which the text is probably bright."""
        wide = self.ink.shape[1] >= 3
        self._steps = cv2.absdiff(self.ink[:, 2:], self.ink[:, :-2]) if wide else self.ink * 0
        self._strongest = int(self._steps.max())
        self._edges = self._edges_over(EDGE_SHARE)

    @cached_property
    def boxes(self) -> list[Box]:
        """Box the band of rows with the most upright strokes, then all bands if there are more.

        Shading, underlines and the top and bottom of a border have no upright strokes, and slivers
        of other lines are smaller bands. The list is empty for a blank image.
        """
        counts = _sums(self._edges, 1)
        if not (bands := stretches(counts > 0)):
            return []
        top, bottom = max(bands, key=lambda band: counts[band[0] : band[1]].sum())
        for a, b in bands:  # One large letter, such as a drop cap, has fewer strokes than a line.
            if a < len(counts) / 2 < b and b - a > LARGE_LETTER * (bottom - top):
                top, bottom = a, b
        reach = max(0, top - DOT_REACH * (bottom - top))
        most = counts[top:bottom].max()
        above = (
            a
            for a, b in bands
            if a == top
            or (a > reach and b - a < 0.3 * (bottom - top) and counts[a:b].max() < DOTS * most)
        )
        boxes = []
        for rows in dict.fromkeys([(next(above, top), bottom), (bands[0][0], bands[-1][1])]):
            left, _, width, _ = cv2.boundingRect(self._edges[slice(*rows)])
            if rows[1] - rows[0] >= SHORTEST_LINE:
                boxes.append((left + 1, rows[0], left + width + 1, rows[1]))
        return boxes

    @property
    def has_one_band(self) -> bool:
        """Whether the ink is in one wide, unbroken band, apart from borders and slivers."""
        if not self.boxes:
            return False
        left, top, right, bottom = self.boxes[0]
        height, last = bottom - top, len(self.ink)
        gaps = stretches(_sums(self._edges[top:bottom, left - 1 : right - 1], 0) == 0)
        if right - left < height or any(b - a > WIDEST_GAP * height for a, b in gaps):
            return False
        if self._is_enclosed:
            return False
        if max(top, last - bottom) <= SHORTEST_LINE:
            return True
        busy = _sums(self._edges_over(OTHER_EDGE_SHARE), 1) >= FEWEST_EDGES
        busy[top:bottom] = False
        return not any(
            b - a > (SLIVER * height if a == 0 or b == last else SHORTEST_LINE)
            for a, b in stretches(busy)
        )

    @property
    def color(self) -> str:
        """The color of the most solid ink, as #rrggbb."""
        left, top, right, bottom = self.boxes[0]
        ink, pixels = self.ink[top:bottom, left:right], self.pixels[top:bottom, left:right]
        color = pixels[ink >= quantiles(ink, 0.99)[0]].mean(0) * np.ones(3)
        return "#" + bytes(color.round().astype(np.uint8)).hex()

    @property
    def is_slim(self) -> bool:
        """Whether the main band is too long, or too low, to be a paragraph."""
        left, top, right, bottom = self.boxes[0]
        return right - left > SLIM * (bottom - top) or bottom - top < LOWEST_PARAGRAPH

    @property
    def _is_enclosed(self) -> bool:
        """Whether the band is a button, a bar or a ruled cell, whose text lies further in."""
        left, top, right, bottom = self.boxes[0]
        inset = min((bottom - top) // 2, (right - left) // 4)  # past any rounded corners
        band = self.ink[max(top - 1, 0) : bottom + 1, left + inset : right - inset]
        level = ground_level(self.ink) + EDGE_SHARE * self._strongest
        solid, edge = band.min(1) > level, max(2, len(band) // 6)
        return bool(solid[:edge].any() and solid[-edge:].any())

    def _edges_over(self, share: float) -> Gray:
        level = max(share * self._strongest, FAINTEST_EDGE)
        return cv2.threshold(self._steps, level, 1, cv2.THRESH_BINARY)[1]


def _sums(edges: Gray, axis: int) -> Gray:
    return cv2.reduce(edges, axis, cv2.REDUCE_SUM, dtype=cv2.CV_32S).ravel()
