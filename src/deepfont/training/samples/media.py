"""A line as it looks when it is cut from a screenshot, a scan, a photograph or a poster."""

from collections.abc import Callable
from functools import partial
from random import Random

import numpy as np

from deepfont.fonts.rendering import augment
from deepfont.fonts.rendering.raster import (
    Bend,
    Placement,
    Rendering,
    rasterize,
    rasterize_fitted,
    rasterize_hinted,
)
from deepfont.fonts.rendering.shaping import Layout, Typeface
from deepfont.fonts.rendering.textures import picture
from deepfont.io.pixels import Floats, Gray
from deepfont.training.samples.framing import Medium, choose_bend, frame

CLEAN_MEDIA = {Medium.VECTOR: 92, Medium.SCREEN: 8}
ALL_MEDIA = {
    Medium.VECTOR: 25,
    Medium.SCREEN: 18,
    Medium.BITONAL: 5,
    Medium.SCAN: 18,
    Medium.PHOTO: 21,
    Medium.ARTWORK: 13,
}


def draw_crop(
    typeface: Typeface,
    text: str,
    rng: Random,
    media: dict[Medium, int] = ALL_MEDIA,
    aspect: float | None = None,
) -> Rendering:
    """Draw `text`, bright on dark, in one of `media` chosen by weight. See `frame` for `aspect`."""
    medium = rng.choices(list(media), list(media.values()))[0]
    tracking = rng.choices([0, rng.uniform(-0.04, 0.06), rng.uniform(0.05, 0.3)], [74, 19, 7])[0]
    hinted = medium.on_pixel_grid and rng.random() < (0.35 if medium is Medium.SCREEN else 0.7)
    layout = typeface.shape(text, tracking, ligatures=not hinted and rng.random() < 0.85)
    bend = choose_bend(medium, rng)
    placement, shape = frame(layout, medium, rng, aspect, bend)
    embolden = rng.uniform(0, 0.016) if media is ALL_MEDIA and rng.random() < 0.12 else 0
    coverage = rasterizer(medium, rng, bend, embolden, hinted=hinted)(layout, placement, shape)
    ink = _add_clutter(np.multiply(coverage, 1 / 255, dtype=np.float32), layout, placement, rng)
    return Rendering(reproduce(ink, medium, placement.yy, rng), layout, placement, bend)


def rasterizer(
    medium: Medium, rng: Random, bend: Bend, embolden: float, *, hinted: bool
) -> Callable[[Layout, Placement, tuple[int, int]], Gray]:
    """Choose one of the ways in which a medium turns outlines into pixels."""
    if hinted:
        return partial(rasterize_hinted, smooth=medium is Medium.SCREEN or rng.random() < 0.5)
    if medium is Medium.SCREEN and rng.random() < 0.7:
        return partial(rasterize_fitted, snap=rng.random() < 0.6)
    return partial(rasterize, snap=rng.random() < 0.3, bend=bend, embolden=embolden)


def reproduce(ink: Floats, medium: Medium, em: float, rng: Random) -> Gray:
    """Show, print or photograph ink of `em` pixels to the em, and store it as an image."""
    return _store(degrade(ink, medium, em, rng), rng)


def draw_texture(rng: Random, shape: tuple[int, int]) -> Gray:
    """Draw a crop with no text in it: a picture, a pattern, shading or rules."""
    height, width = shape
    pixels = picture(rng, shape) * rng.choice([0, 0.1, 1, 1, 1])
    if rng.random() < 0.3:
        grain = augment.add_noise(pixels + 0.3, rng, rng.uniform(0.02, 0.5))
        pixels = augment.blur(grain, 0.2 + 4 * rng.random() ** 2)
    for _ in range(rng.choice([0, 0, 0, 1, 2, 8])):
        x, y = rng.uniform(0, width), rng.uniform(0, height)
        start, end = rng.choice([((0.0, y), (width, y)), ((x, 0.0), (x, height))])
        pixels = augment.add_rule(pixels, rng, start, end, height * rng.uniform(0, 0.45) ** 2)
    return _store(augment.shade(pixels, rng, rng.uniform(0, 0.5)), rng)


def _add_clutter(ink: Floats, layout: Layout, placement: Placement, rng: Random) -> Floats:
    height, width = ink.shape
    em, slope = placement.yy, placement.yx / placement.xx
    if rng.random() < 0.3:
        body = layout.typeface.ascent + max(layout.typeface.descent, 0.1)
        ink = augment.add_neighbors(ink, rng, em * body * rng.uniform(1, 1.4))
    if rng.random() < 0.08:
        offsets = [rng.uniform(0.06, 0.22), rng.uniform(0.2, 0.6), -rng.uniform(0.85, 1.3)]
        y = placement.dy - slope * placement.dx + em * rng.choices(offsets, [2, 1, 1])[0]
        thickness = em * rng.uniform(0.03, 0.08)
        ink = augment.add_rule(ink, rng, (0, y), (width, y + slope * width), thickness)
    if rng.random() < 0.04:
        x = placement.dx - em * rng.uniform(0.05, 0.4)
        ink = augment.add_rule(ink, rng, (x, 0), (x, height), em * rng.uniform(0.03, 0.15))
    return ink


def degrade(ink: Floats, medium: Medium, em: float, rng: Random) -> Floats:
    """Show, print or photograph ink of `em` pixels to the em."""
    if medium is Medium.SCAN:
        return _scan(ink, em, rng)
    if medium is Medium.BITONAL:
        return augment.two_tones(ink, rng)
    if medium is Medium.PHOTO:
        return _photograph(ink, em, rng)
    if medium is Medium.ARTWORK:
        pixels = _decorate(ink, em, rng, 0.55)
        pixels = augment.on_picture(pixels, rng, rng.uniform(0, 0.9 if pixels is ink else 0.3))
        return augment.shade(pixels, rng, rng.uniform(0, 0.4))
    pixels = augment.subpixel_filter(ink) if rng.random() < 0.3 else ink
    pixels = augment.text_gamma(pixels, rng)
    if rng.random() < 0.06:
        pixels = augment.recolor_part(pixels, rng)
    if rng.random() < 0.15:  # resized since it was drawn
        pixels = augment.blur(pixels, rng.uniform(0.35, 0.75))
    if rng.random() < 0.06:
        pixels = augment.sharpen(pixels, rng.uniform(0.2, 0.8))
    return augment.shade(pixels, rng, rng.uniform(0, 0.35)) if rng.random() < 0.15 else pixels


def _decorate(ink: Floats, em: float, rng: Random, chance: float) -> Floats:
    kind = rng.random() / chance
    if kind < 0.6:
        return augment.with_shadow(ink, rng, em)
    if kind < 0.8:
        return augment.emboss(ink, rng, em)
    return augment.mottle(ink, rng) if kind < 1 else ink


def _scan(ink: Floats, em: float, rng: Random) -> Floats:
    if em > 28 and rng.random() < 0.12:
        return augment.halftone(ink, rng, em)
    pixels = augment.print_and_scan(ink, rng, em)
    if rng.random() < 0.2:
        pixels = augment.wear(pixels, rng, em)
    if rng.random() < 0.15:
        pixels = augment.show_through(pixels, rng, em)
    if rng.random() < 0.55:  # in grays, where the paper shows
        pixels = augment.on_picture(pixels, rng, rng.uniform(0, 0.2))
        pixels = augment.blur(pixels, rng.uniform(0.4, 0.9))
    return pixels


def _photograph(ink: Floats, em: float, rng: Random) -> Floats:
    printed = em > 30 and rng.random() < 0.3
    pixels = _scan(ink, em, rng) if printed else _decorate(ink, em, rng, 0.3)
    pixels = augment.on_picture(pixels, rng, rng.uniform(0, 0.6) ** 2)
    pixels = augment.blur(pixels, 0.4 + em * rng.uniform(0, 0.2) ** 2)
    if rng.random() < 0.25:
        pixels = augment.expose(pixels, rng)
    if rng.random() < 0.2:
        pixels = augment.motion_blur(pixels, rng, 2 + int(em * rng.uniform(0, 0.06)))
    pixels = augment.shade(augment.text_gamma(pixels, rng), rng, rng.uniform(0, 0.5))
    pixels = augment.add_noise(pixels, rng, rng.uniform(0, 0.25) ** 2)
    return augment.sharpen(pixels, rng.uniform(0.3, 1.2)) if rng.random() < 0.3 else pixels


def _store(pixels: Floats, rng: Random) -> Gray:
    contrast = 255 if rng.random() < 0.4 else rng.uniform(50, 255)
    ground = rng.uniform(0, 255 - contrast)
    gray = augment.to_gray(pixels, ground, ground + contrast)
    return augment.jpeg(gray, rng.randint(35, 95)) if rng.random() < 0.3 else gray
