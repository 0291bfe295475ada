"""Shaped text to ink coverage: uint8 arrays where 255 is full ink."""

import io
import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import uharfbuzz as hb
from PIL import Image, ImageDraw, ImageFont

from deepfont.fonts.rendering.shaping import Layout
from deepfont.io.pixels import Gray

MIDDLE = 0.3  # ems from a glyph's origin to its middle, both along and up
FINE_ROWS = 4  # to a pixel, for text that is then fitted to the pixels


class Placement(NamedTuple):
    """An affine map from a layout's ems to pixels: (xx x + xy y + dx, yx x + yy y + dy)."""

    xx: float
    yx: float
    xy: float
    yy: float
    dx: float
    dy: float


class Bend(NamedTuple):
    """How a line departs from its placement between the ends of a crop, glyph by glyph."""

    sag: float = 0.0
    """Ems by which the baseline is lower at the ends than in the middle."""
    taper: float = 0.0
    """The log of how much taller the letters are at the right end than at the left."""
    fan: float = 0.0
    """How much more the letters lean at the right end than at the left."""

    def at(self, along: float) -> tuple[float, float]:
        """Return the letters' scale and the baseline's drop in ems, `along` from -0.5 to 0.5."""
        scale = math.exp(self.taper * along)
        return scale, self.sag * (4 * along**2 - 0.5) + (scale - 1) * MIDDLE


STRAIGHT = Bend()


@dataclass(frozen=True, slots=True)
class Rendering:
    """A drawn line: (height, width) pixels, and where its characters are."""

    pixels: Gray
    layout: Layout
    placement: Placement
    bend: Bend = STRAIGHT

    @property
    def centers(self) -> list[float]:
        """The x of the middle of each character, in pixels."""
        xx, _, xy, _, dx, _ = self.placement
        middle = dx - xy * self.layout.typeface.ascent * 0.4
        return [xx * center + middle for center in self.layout.centers]


def render_line(layout: Layout, em: float, margin: int = 1) -> Rendering:
    """Draw all of a line at `em` pixels to the em, with `margin` pixels around its ink."""
    left, top, right, bottom = (edge * em for edge in layout.ink)
    placement = Placement(em, 0, 0, em, margin - math.floor(left), margin - math.floor(top))
    shape = math.ceil(bottom + placement.dy) + margin, math.ceil(right + placement.dx) + margin
    return Rendering(rasterize(layout, placement, shape), layout, placement)


def rasterize(
    layout: Layout,
    placement: Placement,
    shape: tuple[int, int],
    *,
    snap: bool = False,
    bend: Bend = STRAIGHT,
    embolden: float = 0.0,
) -> Gray:
    """Draw unhinted outlines into (height, width) pixels.

    With `snap`, each glyph starts on a whole pixel, as many PDF viewers and toolkits have it.
    `embolden` adds that many ems to each stem, for weights between a family's faces.
    """
    height, width = shape
    xx, yx, xy, yy, dx, dy = placement
    units, font = layout.typeface.units, layout.typeface.font
    linear = xx / units, yx / units, -xy / units, -yy / units
    raster = hb.RasterDraw()
    raster.extents = hb.RasterExtents(0, 0, width, height, width)
    if embolden:
        font = hb.Font(font.face)
        font.set_var_coords_normalized(layout.typeface.font.get_var_coords_normalized())
        font.synthetic_bold = embolden, embolden, True
    for glyph, x, y in layout.glyphs:
        left, foot = xx * x + xy * y + dx, yx * x + yy * y + dy
        if -4 * xx < left < width + xx:  # swashes reach far, but not further
            if bend is not STRAIGHT:
                along = (left + MIDDLE * xx) / width - 0.5
                scale, drop = bend.at(along)
                climb = yy * 8 * bend.sag * along * xx / width
                lean = xy + yy * bend.fan * along
                linear = xx / units, (yx + climb) / units, -lean / units, -yy * scale / units
                left += (lean - xy) * MIDDLE
                foot += yy * drop - climb * MIDDLE
            raster.transform = (*linear, round(left) if snap else left, foot)
            raster.draw_glyph(font, glyph)
    return np.frombuffer(raster.render().buffer, np.uint8).reshape(shape)


def rasterize_fitted(
    layout: Layout, placement: Placement, shape: tuple[int, int], *, snap: bool
) -> Gray:
    """Draw level text with its x-height, ascent and descent moved to whole pixels.

    Most screens hint so: only up and down, which makes small letters taller or squatter.
    """
    (height, width), face, em, foot = shape, layout.typeface, placement.yy, placement.dy
    tall = placement._replace(yy=em * FINE_ROWS, dy=foot * FINE_ROWS)
    fine = rasterize(layout, tall, (height * FINE_ROWS, width), snap=snap)
    levels = em * np.array([-9, -face.descent, 0, face.x_height, face.ascent, 9])
    fitted = np.floor(levels + np.where(levels > 0, 0.6, 0.5))  # hinters round heights up sooner
    edges = np.interp(foot - np.arange(height + 1), fitted, levels)
    covered = np.clip((foot - edges[:, None]) * FINE_ROWS - np.arange(len(fine)), 0, 1)
    shares = np.diff(covered, axis=0).astype(np.float32)
    return np.asarray(shares / (shares.sum(1, keepdims=True) + 1e-6) @ fine + 0.5, np.uint8)


def rasterize_hinted(
    layout: Layout, placement: Placement, shape: tuple[int, int], *, smooth: bool = True
) -> Gray:
    """Draw level text as a screen does at small sizes, fitted to the pixels by FreeType.

    FreeType is given characters, not glyphs, so a line with ligatures or contextual forms is
    drawn unhinted.
    """
    typeface, characters = layout.typeface, layout.text.replace(" ", "")
    plain = [typeface.font.get_nominal_glyph(ord(character)) for character in characters]
    if plain != [glyph for glyph, _, _ in layout.glyphs]:
        return rasterize(layout, placement, shape, snap=True)
    image = Image.new("L", shape[::-1])
    draw = ImageDraw.Draw(image)
    draw.fontmode = "L" if smooth else "1"
    try:
        font = ImageFont.truetype(
            io.BytesIO(typeface.data), placement.yy, typeface.index, "", ImageFont.Layout.BASIC
        )
        for character, (_, x, _) in zip(characters, layout.glyphs, strict=True):
            left = round(placement.xx * x + placement.dx)
            if left < shape[1]:
                draw.text((left, round(placement.dy)), character, 255, font, "ls")
    except OSError:  # a broken hinting program; the outlines are still good
        return rasterize(layout, placement, shape, snap=True)
    return np.asarray(image)
