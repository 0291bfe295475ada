"""Painting letters as designers do: outlined, hollow, shadowed, extruded or filled with a photo."""

from random import Random

import cv2
import numpy as np

from deepfont.fonts.rendering import augment
from deepfont.io.pixels import Floats, Gray, Pixels
from deepfont.training.samples.scenery import Scenery, color_against, flat, lay


def letter(
    pixels: Pixels, ink: Gray, color: Floats, em: float, scenery: Scenery, rng: Random
) -> Gray:
    """Paint letters with one effect or more. Return where their own color is."""
    ground = np.array(cv2.mean(pixels, ink)[:3])
    kind = rng.choices(["hollow", "outline", "shadow", "fill", "worn"], [20, 29, 31, 16, 4])[0]
    reach, body = max(1, round(em * rng.uniform(0.012, 0.075))), ink
    if kind == "hollow":
        ink = _contour(ink, max(0.8, em * rng.uniform(0.008, 0.04)))
    if kind == "outline":
        body = _grown(ink, reach)
    if kind == "shadow" or (kind != "hollow" and rng.random() < 0.15):
        _shadow(pixels, body, color_against(color, rng), em, rng)
    if kind == "outline":
        if rng.random() < 0.15:
            lay(pixels, _grown(body, reach), color_against(ground, rng))
        edge = color_against(ground, rng) if rng.random() < 0.6 else np.zeros(3)
        lay(pixels, body, edge)
        color = color_against(edge, rng)
        if rng.random() < 0.3:  # The stroke lies on the contour, and covers some of the fill.
            thinner = _grown(ink, -max(1, reach // 2))
            ink = thinner if thinner.mean() > 0.45 * ink.mean() else ink
    if kind == "worn":
        ink = cv2.convertScaleAbs(augment.wear(ink / np.float32(255), rng, 2 * em), alpha=255) & ink
    filled = kind == "fill" or rng.random() < 0.1
    lay(pixels, ink, _fill(ink.shape, color, ground, em, scenery, rng) if filled else color)
    return ink


def dotted(ink: Gray, em: float, rng: Random) -> Gray:
    """Make letters of dots or stripes, as receipts and signs have them."""
    period = max(2.5, em / rng.uniform(7, 14))
    down, across = (np.cos(np.arange(n) * (np.pi / period)) ** 2 for n in ink.shape)
    holes = np.outer(down, across if rng.random() < 0.8 else np.ones_like(across))
    return np.asarray(ink * np.clip(3 * holes - rng.uniform(0, 0.8), 0, 1), np.uint8)


def _grown(ink: Gray, reach: int) -> Gray:
    """Move the contours outwards by some pixels, or inwards if that is negative."""
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * abs(reach) + 1,) * 2)
    return (cv2.dilate if reach > 0 else cv2.erode)(ink, disc)


def _contour(ink: Gray, width: float) -> Gray:
    """Return a stroke of some `width` along the contours."""
    if width > 1.7:
        return cv2.subtract(_grown(ink, round(width / 2)), _grown(ink, -round(width / 2)))
    off = np.abs(augment.blur(ink / np.float32(255), 0.7) - 0.5)
    return cv2.convertScaleAbs(np.clip(width * (1.1 - 2.4 * off), 0, 1), alpha=255)


def _shadow(pixels: Pixels, body: Gray, color: Floats, em: float, rng: Random) -> None:
    """Lay a hard or soft shadow, a glow, or the side of an extruded letter."""
    right, down = em * rng.uniform(-0.05, 0.11), em * rng.uniform(-0.02, 0.11)
    shadow, kind = augment.shifted(body, right, down), rng.random()
    if kind < 0.35:
        steps = max(2, round(max(abs(right), abs(down))))
        for step in range(1, steps):
            shadow |= augment.shifted(body, round(right * step / steps), round(down * step / steps))
    elif kind < 0.7:
        shadow = augment.blur(rng.choice([shadow, body]), 0.5 + em * rng.uniform(0.01, 0.07))
        shadow = cv2.convertScaleAbs(shadow, alpha=rng.uniform(0.6, 2))
    lay(pixels, shadow, color)


def _fill(
    shape: tuple[int, ...], color: Floats, ground: Floats, em: float, scenery: Scenery, rng: Random
) -> Pixels:
    """Return a gradient, a photograph or bands of color, mostly unlike the ground."""
    height, width = shape
    if (kind := rng.random()) < 0.25:
        share = rng.uniform(0.4, 0.9)
        return cv2.addWeighted(
            scenery.photo((height, width), rng), share, flat(shape, color), 1 - share, 0
        )
    count = max(2, round(width / em / rng.uniform(0.6, 6)))
    stops = np.array([color, *(color_against(ground, rng) for _ in range(count - 1))], np.uint8)
    if kind < 0.55:
        return cv2.resize(stops[:3, None], (width, height))
    method = cv2.INTER_LINEAR if kind < 0.9 else cv2.INTER_NEAREST
    return cv2.resize(stops[None], (width, height), interpolation=method)
