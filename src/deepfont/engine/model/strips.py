"""A line's crop as the encoders take it: a strip of a fixed height, at full contrast."""

import math

import cv2
import numpy as np

from deepfont.io.pixels import Gray, Pixels, edge_color, quantiles, resize

COLUMN_WIDTH = 4  # The encoders give one column of outputs for this many pixels of a strip.
# Even the blackest face leaves the first share of its crop bare, and the thinnest covers the rest.
GROUND_SHARE, INK_SHARE = 0.1, 0.997
LUMA = np.array([0.299, 0.587, 0.114])
# Brightness is what JPEG and video keep sharp, so it is used if it has this share of the contrast.
LUMA_SUFFICES = 0.4
HUES = np.array([[0.15, 0.293, 0.057], [-0.12, -0.23, 0.35], [0.35, -0.29, -0.06]])
MOST_GAIN = 2.5


def to_strip(crop: Gray, height: int, width: int | None = None) -> Gray:
    """Scale a crop with bright ink to (height, width), and stretch its contrast.

    Levels are measured before the last halving, which would dim hairlines. If they were stretched
    after it, a thin face would pass for a heavier one.
    """
    crop = _at_most(crop, 2 * height)
    return _stretched(resize(crop, height, width), *quantiles(crop, GROUND_SHARE, INK_SHARE))


def to_color_strip(crop: Pixels, height: int, width: int, *, swapped: bool = False) -> Pixels:
    """Scale a crop to the (height, width, 4) strip that the color encoders take.

    The first channel is a gray strip in which the text is probably bright, or if `swapped`, the
    other way round. The others are the brightness and two hues, which are 128 on the ground.
    """
    gray = to_gray(crop := _at_most(crop, 2 * height))
    ground, ink = _levels(gray, swapped=swapped)
    gray = resize(gray, height, width)
    hues = HUES * max(-MOST_GAIN, min(_gain(ground, ink), MOST_GAIN))
    offsets = 128 - hues @ (np.ones(3) * edge_color(crop))
    if crop.ndim == 2:
        none = np.full_like(gray, 128)
        others = [cv2.addWeighted(gray, hues[0].sum(), gray, 0, offsets[0]), none, none]
    else:
        others = [
            *cv2.split(cv2.transform(resize(crop, height, width), np.column_stack([hues, offsets])))
        ]
    return cv2.merge([_stretched(gray, ground, ink), *others])


def to_ink(crop: Pixels, *, swapped: bool = False) -> Gray:
    """Return gray pixels in which the text is probably bright, or if `swapped`, dark."""
    ground, ink = _levels(gray := to_gray(crop), swapped=swapped)
    return gray if ink >= ground else cv2.bitwise_not(gray)


def to_gray(pixels: Pixels) -> Gray:
    """Use brightness, unless neighbors differ mostly in hue; then use that hue."""
    if pixels.ndim == 2:
        return pixels
    rows = pixels[len(pixels) // 12 :: len(pixels) // 6 + 1]
    steps = np.subtract(rows[:, 1:], rows[:, :-1], dtype=np.float32).reshape(-1, 3)
    direction = cv2.eigen(steps.T @ steps)[2][0]
    if abs(direction @ LUMA) >= LUMA_SUFFICES * abs(direction).max():
        return cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    weights = direction / abs(direction).sum()
    return cv2.transform(pixels, np.append(weights, -255 * weights.clip(max=0).sum())[None])


def ground_level(pixels: Pixels) -> int:
    """Return the median level of the image's border."""
    border = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
    return quantiles(border.reshape(1, -1), 0.5)[0]


def _levels(gray: Gray, *, swapped: bool) -> tuple[int, int]:
    """Return the level of the ground, and that of whatever differs most from the border."""
    darkest, low, high, brightest = quantiles(
        gray, 1 - INK_SHARE, GROUND_SHARE, 1 - GROUND_SHARE, INK_SHARE
    )
    is_bright = (brightest + darkest > 2 * ground_level(gray)) != swapped
    return (low, brightest) if is_bright else (high, darkest)


def _at_most(crop: Pixels, height: int) -> Pixels:
    return resize(crop, height) if len(crop) > height else crop


def _gain(ground: int, ink: int) -> float:
    return math.copysign(255 / max(abs(ink - ground), 8), ink - ground)


def _stretched(gray: Gray, ground: int, ink: int) -> Gray:
    gain = _gain(ground, ink)
    return cv2.addWeighted(gray, gain, gray, 0, -ground * gain)
