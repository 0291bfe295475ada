"""How a line sits in a crop: its size, margins, tilt and foreshortening."""

import math
from enum import Enum
from random import Random

from deepfont.fonts.rendering.raster import STRAIGHT, Bend, Placement
from deepfont.fonts.rendering.shaping import Layout
from deepfont.io.frames import MARGIN

TALLEST = 80  # pixels; a larger line looks the same once it is reduced for reading


class Medium(Enum):
    """Where a crop comes from, with the range of its em in pixels."""

    VECTOR = 12, 110
    SCREEN = 10, 24
    BITONAL = 15, 48
    SCAN = 16, 64
    PHOTO = 14, 75
    ARTWORK = 18, 80

    @property
    def on_pixel_grid(self) -> bool:
        """Whether text is level and at a whole size, so that it can be hinted."""
        return self in (Medium.SCREEN, Medium.BITONAL)

    def random_em(self, rng: Random) -> float:
        """Choose a size in pixels, small ones as often as large ones."""
        smallest, largest = self.value
        return float(smallest * (largest / smallest) ** rng.random())


def choose_bend(medium: Medium, rng: Random) -> Bend:
    """Choose the curl of a page or a label, and the perspective of a camera."""
    if medium is Medium.PHOTO and rng.random() < 0.7:
        scale = rng.choice([1, 1, 2.5])
        return Bend(*(rng.gauss(0, deviation * scale) for deviation in (0.04, 0.08, 0.07)))
    if medium in (Medium.SCAN, Medium.ARTWORK) and rng.random() < 0.15:
        return Bend(sag=rng.gauss(0, 0.03 if medium is Medium.SCAN else 0.12))
    return STRAIGHT


def frame(
    layout: Layout, medium: Medium, rng: Random, aspect: float | None, bend: Bend = STRAIGHT
) -> tuple[Placement, tuple[int, int]]:
    """Choose where the line falls in a crop, and the crop's (height, width).

    With `aspect`, the crop is a window that many heights wide on the start of a longer line.
    Without, it holds every letter whole.
    """
    left, top, right, bottom = layout.ink
    top, bottom = _vertical_extent(layout, rng) if aspect else (top, bottom)
    room = abs(bend.sag) / 2 + abs(bend.taper) / 4
    top, bottom = top - room, bottom + room
    above, below = _margins(rng, window=bool(aspect))
    top, bottom = top - above * (bottom - top), bottom + below * (bottom - top)

    em = min(medium.random_em(rng), TALLEST / (bottom - top))
    em = max(em, 9 / (bottom - top))
    if medium.on_pixel_grid:
        em = math.ceil(em)
    stretch, shear, slope = _distortion(medium, rng)
    height = math.ceil(em * (bottom - top))
    if aspect:
        width = round(height * aspect)
        inset = height * (rng.uniform(-0.15, 0.25) if rng.random() < 0.93 else rng.uniform(0, 1.5))
    else:
        inset = height * (rng.uniform(0.1, 0.4) + abs(shear))
        width = math.ceil(em * stretch * (right - left) + 2 * inset)
    rise = abs(slope) * width * (rng.uniform(0.3, 1) if aspect else 1)
    if aspect:  # a tilted line needs a taller crop, in which it is smaller
        em *= height / (height + rise)
        rise *= height / (height + rise)
    else:
        height += math.ceil(rise) + 1
    dx = inset - left * em * stretch
    dy = rise / 2 - top * em + slope * (dx - width / 2)
    if not slope and (medium.on_pixel_grid or rng.random() < 0.6):
        dy = round(dy) if aspect else math.ceil(dy)  # browsers put baselines on whole pixels
    xx = em * stretch
    return Placement(xx, xx * slope, em * (shear - slope), em, dx, dy), (height, width)


def _vertical_extent(layout: Layout, rng: Random) -> tuple[float, float]:
    """Leave room for the ascenders and descenders that the rest of the line may have."""
    _, top, _, bottom = layout.ink
    if rng.random() < 0.85 or bottom - top < 0.25:
        top = min(top, -layout.typeface.ascent)
    if rng.random() < (0.25 if layout.text.isupper() else 0.6):
        bottom = max(bottom, layout.typeface.descent)
    return top, bottom


def _margins(rng: Random, *, window: bool) -> tuple[float, float]:
    chance = rng.random()
    if chance < 0.09:  # loose: something else was taken for ink
        return MARGIN + 1.1 * rng.random() ** 2, MARGIN + 1.1 * rng.random() ** 2
    if chance < 0.25:
        least = -0.1 if window else 0
        return rng.uniform(least, 0.25), rng.uniform(least, 0.25)
    return MARGIN * rng.uniform(0.4, 1.8), MARGIN * rng.uniform(0.4, 1.8)


def _distortion(medium: Medium, rng: Random) -> tuple[float, float, float]:
    """Return a stretch along the line, a shear and the baseline's slope.

    Width and slant tell faces apart, so only a camera, or now and then a designer or a sheet
    feeder, may change them much.
    """
    if medium.on_pixel_grid:
        return rng.gauss(1, 0.025), 0, 0
    if medium is Medium.PHOTO:
        scale = rng.choice([0.6, 1, 2.4])
        stretch, shear = math.exp(rng.gauss(0, 0.08 * scale)), rng.gauss(0, 0.06 * scale)
        return stretch, shear, rng.gauss(0, 0.035)
    tilted = rng.random() < (0.04 if medium is Medium.VECTOR else 0.4)
    squeezed = medium is not Medium.VECTOR and rng.random() < 0.15
    return rng.gauss(1, 0.06 if squeezed else 0.008), 0, rng.gauss(0, 0.02) if tilted else 0
