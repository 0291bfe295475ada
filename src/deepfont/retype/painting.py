"""The colors of letters: measuring them, erasing them from a picture, and painting new ones."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np
from PIL import ImageColor

from deepfont.io.pixels import Floats, Gray, Pixels
from deepfont.retype.effects import draw_effect
from deepfont.retype.fitting import Fit
from deepfont.retype.lettering import Effect, Lettering
from deepfont.retype.strips import EM, FAINT, Blots, bounds, grown, hex_color

STOPS = 5  # A gradient is measured at this many places.
EVEN_FILL = 9  # Colors that are typically nearer than this in RGB are one color.
OTHER_COLOR, MOST_OTHER = 70, 0.06  # At most this share of the fill may be this far off in RGB.
REACH = 0.1  # The picture's letters may stand this many ems outside the fitted ones.
HALO = 0.02  # This many ems around the letters are erased too, for blur and for JPEG's ripples.
FINEST = 64  # The ground behind larger letters is filled in at this many pixels to the em.


class Patch(NamedTuple):
    """The pixels that a run's old letters cover."""

    box: tuple[int, int, int, int]
    mask: Gray
    em: float
    others: Gray | bool = False
    """Whatever else of the letters' color is close to them, such as a frame."""


def colored(fit: Fit, lettering: Lettering, color: str) -> Lettering | None:
    """Give a lettering the fit's color or gradient; None if its fill is neither.

    Strokes that are too thin to show their color take the run's `color`.
    """
    strip = fit.strip
    solid = (fit.drawn > 0.5) & (strip.ink > 0.5)
    core = ~grown(~solid, max(1.5, 1.5 / abs(strip.step)))
    if core.sum() < 0.1 * solid.sum() + STOPS:
        return replace(lettering, color=color)
    colors, own = strip.pixels[core], fit.lettering
    flat = np.median(colors, axis=0)
    lettering = replace(lettering, color=hex_color(flat))
    errors = np.linalg.norm(colors - flat, axis=1)
    points = own.layout_points(core.shape)
    for down in (False, True) if errors.mean() > EVEN_FILL else ():
        shares = _stop_shares(own, points[down][core], down, STOPS)
        stops = flat + np.linalg.solve(
            shares.T @ shares + np.eye(STOPS), shares.T @ (colors - flat)
        )
        others = np.linalg.norm(colors - shares @ stops, axis=1)
        if others.mean() < 0.6 * errors.mean():
            lettering = replace(
                lettering, gradient=tuple(map(hex_color, stops)), gradient_down=down
            )
            errors = others
    return lettering if np.mean(errors > OTHER_COLOR) <= MOST_OTHER else None


def old_letters(
    fit: Fit, effect: Effect | None, shape: tuple[int, ...], *, is_rough: bool
) -> Patch:
    """Find the picture's ink that a fit stands for. Ink that it does not come near is spared.

    After a rough fit, a letter that is mostly near the fitted ones is taken to reach further.
    """
    strip, em = fit.strip, fit.em
    near = grown(fit.drawn > FAINT, REACH * EM)
    blots = Blots(strip.ink > 0.5)
    further = grown(blots.mask(blots.shares_in(near) > 0.5), 2) & grown(near, REACH * EM)
    letters = (near | further if is_rough else near) * strip.ink
    # Hairlines are faint in the strip, but the fitted letters have them too.
    letters = np.maximum(letters, np.minimum(fit.drawn, 3 * strip.coverage))
    for top, bottom in strip.rules:
        rule = slice(top, bottom + 1), slice(round(strip.span[0]) - 4, round(strip.span[1]) + 4)
        letters[rule] = strip.coverage[rule]
    if effect:
        letters = np.maximum(letters, 3 * draw_effect(letters, effect, fit.lettering.size))
    box = bounds(strip.corners, shape)
    others = strip.coverage * (
        grown(letters > FAINT, 3 * REACH * EM) & ~grown(letters > FAINT / 2, 1)
    )
    own, others = (strip.to_picture(ink, box) for ink in (letters, others))
    mask = grown(own > FAINT / 2, 1.5 + HALO * em) & (others < 0.5)
    return Patch(box, mask, em, grown(others > 0.5, 1.5))


def erase(pixels: Pixels, patches: list[Patch], spared: list[Patch]) -> None:
    """Fill in the ground under some patches of an RGB or RGBA picture.

    The letters of the `spared` patches stay as they are, and lend the ground none of their color.
    """
    inked = np.zeros(pixels.shape[:2], bool)
    for (left, top, right, bottom), mask, _, others in (*patches, *spared):
        inked[top:bottom, left:right] |= mask | others
    for (left, top, right, bottom), mask, em, _ in patches:
        part, holes = pixels[top:bottom, left:right], inked[top:bottom, left:right]
        shrink = max(em / FINEST, 1)
        size = math.ceil((right - left) / shrink), math.ceil((bottom - top) / shrink)
        small = cv2.resize(_premultiplied(part), size, interpolation=cv2.INTER_AREA)
        gaps = cv2.resize(holes.astype(np.float32), size, interpolation=cv2.INTER_AREA) > 0
        # OpenCV fills in at most three channels at once, and does it badly at a picture's edge.
        gaps, small = np.pad(gaps, 2, "edge"), np.pad(small, ((2, 2), (2, 2), (0, 0)), "edge")
        groups = [small[..., :3], small[..., 3]] if part.shape[2] == 4 else [small]
        filled = [cv2.inpaint(g.copy(), gaps.view(np.uint8), 3, cv2.INPAINT_NS) for g in groups]
        ground = cv2.resize(np.dstack(filled)[2:-2, 2:-2], mask.shape[::-1])
        if part.shape[2] == 4:
            ground = cv2.cvtColor(ground, cv2.COLOR_mRGBA2RGBA)
        part[mask] = ground[mask]


def paint(pixels: Pixels, lettering: Lettering, stored: Callable[[Pixels], Pixels]) -> None:
    """Draw a lettering on an RGB or RGBA picture. `stored` turns sRGB into the picture's colors."""
    effect, em = lettering.effect, lettering.size
    margin = 2 + (lettering.embolden + (effect.reach if effect else 0)) * em
    left, top, right, bottom = bounds(lettering.corners, pixels.shape, margin)
    part, corner = pixels[top:bottom, left:right], complex(left, top)
    ink = lettering.draw(shape := (bottom - top, right - left), corner) / np.float32(255)

    def colors(*names: str) -> Pixels:
        return np.asarray(stored(np.array([list(map(ImageColor.getrgb, names))], np.uint8))[0])

    if effect:
        layer = draw_effect(ink, effect, em * lettering.direction)
        _cover(part, layer * effect.opacity, colors(effect.color))
    fill = colors(*lettering.gradient or [lettering.color])
    if lettering.gradient:
        places = lettering.layout_points(shape, corner)[lettering.gradient_down][ink > 0]
        fill = _stop_shares(lettering, places, lettering.gradient_down, len(fill)) @ fill
    _cover(part, ink, fill)


def _cover(pixels: Pixels, ink: Floats, fill: Floats) -> None:
    """Lay one color, or one for each inked pixel, over RGB or RGBA pixels."""
    under, cover = pixels[ink > 0].astype(float), ink[ink > 0, None]
    through = (1 - cover) * (under[:, 3:] / 255 if pixels.shape[2] == 4 else 1)
    under[:, :3] = (fill * cover + under[:, :3] * through) / (cover + through)
    under[:, 3:] = 255 * (cover + through)
    pixels[ink > 0] = under.round()


def _stop_shares(lettering: Lettering, places: Floats, down: bool, count: int) -> Floats:
    """Return how much of each of a gradient's stops is in the color at each x, or each y."""
    start, end = lettering.layout.ink[down::2]
    along = np.clip((places - start) / (end - start), 0, 1) * (count - 1)
    return np.asarray(np.maximum(1 - np.abs(along[:, None] - np.arange(count)), 0))


def _premultiplied(pixels: Pixels) -> Pixels:
    return cv2.cvtColor(pixels, cv2.COLOR_RGBA2mRGBA) if pixels.shape[2] == 4 else pixels
