"""Outlines, shadows and glows: noticing one, measuring it and drawing it."""

import cv2
import numpy as np

from deepfont.io.pixels import Floats, Gray
from deepfont.retype.fitting import Fit
from deepfont.retype.lettering import Effect
from deepfont.retype.strips import EM, FAINT, blurred, grown, hex_color, spread

REACH = 0.24  # An effect is sought within this many ems of the letters.
WIDTHS = np.arange(0.015, 0.18, 0.008).tolist()
BLURS = 0, 0.02, 0.04, 0.06, 0.09, 0.13
HALF_STEPS = [complex(x, y) for x in (0, -0.4, 0.4) for y in (0, -0.4, 0.4)]
LEAST_EXPLAINED = 0.8  # An effect must explain this share of what differs from the ground.


def strength(fit: Fit) -> float:
    """Return how far, in RGB, the color beside the letters is from the ground further away."""
    strip, (edge, free) = fit.strip, _free(fit)
    near, middle, far = (grown(strip.ink > FAINT, edge + e * EM) & free for e in (0.04, 0.18, 0.3))
    if not (near.any() and (far := far & ~middle).any()):
        return 0
    # Other shapes move the ground's mean color, and a ground of two colors has no useful median.
    grounds = np.array([strip.pixels[far].mean(axis=0), np.median(strip.pixels[far], axis=0)])
    return float(np.linalg.norm(grounds - strip.pixels[near].mean(axis=0), axis=1).min())


def measure_effect(fit: Fit) -> Effect | None:
    """Return the one outline or shadow that explains the colors around the letters, if any does."""
    strip, (_, free) = fit.strip, _free(fit)
    around = grown(strip.ink > FAINT, REACH * EM)
    outside = free & ~grown(strip.coverage > FAINT, REACH * EM)
    if not (outside.any() and (seen := around & free).any()):
        return None
    ground, em = spread(strip.pixels, outside), fit.lettering.size
    change = strip.pixels - ground
    way, under = change[seen].mean(axis=0), ground[seen].mean(axis=0)
    way /= np.linalg.norm(way) + 1e-6
    room = np.where(way > 0, 255 - under, under).clip(8)  # No color lies further that way.
    farthest = float((room / (abs(way) + 0.05)).min()) * 1.1
    effect = _best_shape(strip.ink, em, change @ way * seen, seen, farthest)
    layer = draw_effect(strip.ink, effect, em)[seen]
    step = layer @ change[seen] / (layer @ layer + 1e-6)
    # A photo differs from its smoothed self everywhere, and no effect can explain that.
    noise = 2 * np.square(change[outside]).mean()
    before, after = (np.square(change[seen] - layer[:, None] * own).mean() for own in (0, step))
    if after - noise > (1 - LEAST_EXPLAINED) * (before - noise):
        return None
    if effect.width:  # Most pixels of a thin outline are mixed with the fill or the ground.
        ring = grown(strip.ink > 0.5, effect.width * em + 1) & (strip.coverage < 0.5)
        purest = np.argsort(change[ring] @ way)[-max(int(ring.sum()) // 10, 1) :]
        color = np.median(strip.pixels[ring][purest], axis=0) if ring.any() else under + step
        return effect._replace(color=hex_color(color))
    # A shadow is taken to be as sheer as any color allows.
    opacity = float(np.clip((abs(step) / room).max(), 0.05, 1))
    return effect._replace(color=hex_color(under + step / opacity), opacity=round(opacity, 2))


def draw_effect(ink: Floats, effect: Effect, em: complex) -> Floats:
    """Return what an effect covers, from the letters' ink. `em` is a step of one em along them."""
    height, width = ink.shape
    if effect.width:  # It is measured at twice the size, for a smooth edge.
        outside = cv2.resize(ink, (2 * width, 2 * height)) < 0.5
        distance = cv2.distanceTransform(outside.view(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
        fine = np.clip(2 * effect.width * abs(em) + 1 - distance, 0, 1)
        return np.asarray(cv2.resize(fine, (width, height), interpolation=cv2.INTER_AREA))
    shift = effect.offset * em
    ink = cv2.warpAffine(ink, np.array([[1, 0, shift.real], [0, 1, shift.imag]]), (width, height))
    return blurred(ink, effect.blur * abs(em)) if effect.blur else ink


def _free(fit: Fit) -> tuple[float, Gray]:
    """Return the width of a letter's soft edge, and the pixels that are clear of all letters."""
    edge = max(1, 1.5 / abs(fit.strip.step))
    return edge, ~grown(fit.strip.coverage > 2 * FAINT, edge)


def _best_shape(ink: Floats, em: float, change: Floats, seen: Gray, farthest: float) -> Effect:
    """Choose the outline, or the blur and the offset, that best explains a change of color."""

    def gain(products: Floats, squares: Floats) -> Floats:
        depth = np.clip(products / (squares + 1), 0, farthest)
        return np.asarray(depth * (2 * products - depth * squares))

    def score(effect: Effect) -> float:
        layer = draw_effect(ink, effect, em)[seen]
        return float(gain(layer @ change[seen], layer @ layer))

    trials, most = [Effect("", width=width) for width in WIDTHS], round(0.8 * REACH * EM)
    for blur in BLURS:
        layer = np.pad(draw_effect(ink, Effect("", blur=blur), em), most)
        products = cv2.matchTemplate(layer, change.astype(np.float32), cv2.TM_CCORR)
        squares = cv2.matchTemplate(layer**2, seen.astype(np.float32), cv2.TM_CCORR)
        x, y = cv2.minMaxLoc(gain(products, squares))[3]
        halves = [0] if blur > BLURS[1] else HALF_STEPS
        trials += [
            Effect("", offset=(complex(most - x, most - y) + h) / em, blur=blur) for h in halves
        ]
    return max(trials, key=score)
