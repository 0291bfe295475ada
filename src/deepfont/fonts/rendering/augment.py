"""What screens, printers, scanners, cameras and designers do to ink.

Each step takes (height, width) float32 pixels with bright ink in 0-1, and leaves them unchanged.
"""

from random import Random

import cv2
import numpy as np

from deepfont.fonts.rendering.textures import noise, picture, ramp
from deepfont.io.pixels import Floats, Gray, Pixels

LCD_FILTER = np.array([[0.17, 0.66, 0.17]], np.float32)  # subpixel text, as seen in gray


def shifted(ink: Floats, right: float, down: float) -> Floats:
    """Move the ink by some pixels."""
    return cv2.warpAffine(ink, np.array([[1, 0, right], [0, 1, down]], float), ink.shape[::-1])


def blur(pixels: Floats, sigma: float) -> Floats:
    """Defocus by a Gaussian of `sigma` pixels."""
    side = 2 * int(2 * sigma + 0.9) + 1
    return cv2.GaussianBlur(pixels, (side, side), sigma)


def motion_blur(pixels: Floats, rng: Random, length: int) -> Floats:
    """Smear over `length` pixels, along the line or across it."""
    return cv2.blur(pixels, (length, 1) if rng.random() < 0.6 else (1, length))


def text_gamma(ink: Floats, rng: Random) -> Floats:
    """Darken or lighten the soft edges, as each rasterizer does in its own way."""
    bend = rng.triangular(-0.7, 0.9, 0.1)
    return ink * (1 + bend - bend * ink)


def two_tones(ink: Floats, rng: Random) -> Floats:
    """Remove the antialiasing, as old screens and fax machines do."""
    return cv2.threshold(ink, float(ink.max()) * rng.uniform(0.3, 0.55), 1, cv2.THRESH_BINARY)[1]


def recolor_part(ink: Floats, rng: Random) -> Floats:
    """Dim the start or the end of the line, as a link or a highlighted keyword would be."""
    colored, place = ink.copy(), rng.randrange(ink.shape[1])
    colored[:, rng.choice([slice(place), slice(place, None)])] *= rng.uniform(0.35, 0.9)
    return colored


def subpixel_filter(ink: Floats) -> Floats:
    """Soften along the line, as subpixel antialiasing does."""
    return cv2.filter2D(ink, -1, LCD_FILTER)


def print_and_scan(ink: Floats, rng: Random, em: float) -> Floats:
    """Spread or starve the ink and roughen its edges; half of the time, leave only two tones."""
    soft = blur(ink, 0.3 + em * rng.uniform(0, 0.016))
    peak = float(soft.max())
    soft += blur(noise(rng, ink.shape), 0.7) * (peak * rng.uniform(0.02, 0.25))
    steepness = 100 if rng.random() < 0.5 else rng.uniform(1.3, 4)
    level = peak * rng.triangular(0.2, 0.64, 0.42)
    printed: Floats = np.clip((soft - level) * steepness + 0.5, 0, 1)
    return printed


def halftone(pixels: Floats, rng: Random, em: float) -> Floats:
    """Print gray ink on a tint as a screen of dots, and scan it."""
    period = max(2.2, em * rng.uniform(0.04, 0.09))
    down, across = (np.sin(np.arange(n, dtype=np.float32) * (6.3 / period)) for n in pixels.shape)
    tint = max(0, rng.uniform(-0.3, 0.3))
    tones = tint + pixels * (rng.uniform(0.7, 1.05) - tint)
    dots: Floats = np.clip((tones - 0.5 - 0.5 * np.outer(down, across)) * 4 + 0.5, 0, 1)
    return blur(dots, period * rng.uniform(0.2, 0.4))


def show_through(pixels: Floats, rng: Random, em: float) -> Floats:
    """Let the other side of the sheet show, mirrored and soft."""
    back = np.roll(pixels[:, ::-1], rng.randrange(len(pixels)), axis=0)
    return _over(pixels, blur(back, 0.4 + em * rng.uniform(0, 0.04)) * rng.uniform(0.08, 0.35))


def wear(ink: Floats, rng: Random, em: float) -> Floats:
    """Take flakes out of the ink and leave specks on the ground."""
    grain = blur(noise(rng, ink.shape), 0.5 + em * rng.uniform(0, 0.025))
    grain *= 2 / float(grain.std())
    flakes = np.clip(grain - rng.uniform(2, 4), 0, 1)
    specks = np.clip(-grain - rng.uniform(4, 7), 0, 1)
    worn: Floats = np.maximum(ink * (1 - flakes), specks)
    return worn


def mottle(ink: Floats, rng: Random) -> Floats:
    """Fill the letters with a texture or a gradient."""
    fill = picture(rng, ink.shape) if rng.random() < 0.6 else ramp(rng, ink.shape)
    return ink * (1 - fill * rng.uniform(0.2, 0.7))


def emboss(ink: Floats, rng: Random, em: float) -> Floats:
    """Raise or carve the letters: one side of each stroke is lit, and the other in shadow."""
    right, down = (em * rng.uniform(-0.035, 0.035) for _ in range(2))
    relief = (shifted(ink, right, down) - shifted(ink, -right, -down)) * rng.uniform(0.1, 0.3)
    embossed: Floats = 0.3 + ink * rng.uniform(0.15, 0.45) + relief
    return embossed


def expose(pixels: Floats, rng: Random) -> Floats:
    """Clip the highlights, which swells bright letters and starves dark ones."""
    gain, peak = rng.uniform(1.1, 1.9), float(pixels.max())
    exposed: Floats = np.clip(pixels * gain - rng.choice([0, peak * (gain - 1) * 0.6]), 0, peak)
    return exposed


def add_neighbors(ink: Floats, rng: Random, leading: float) -> Floats:
    """Add slivers of the lines that are `leading` pixels above and below."""
    crowded, rows = ink.copy(), round(leading)
    if 0 < rows < len(ink):
        other = np.roll(ink, rng.randrange(ink.shape[1]), axis=1)
        if rng.random() < 0.7:
            np.maximum(crowded[rows:], other[:-rows], out=crowded[rows:])
        if rng.random() < 0.7:
            np.maximum(crowded[:-rows], other[rows:], out=crowded[:-rows])
    return crowded


def add_rule(
    ink: Floats, rng: Random, start: tuple[float, float], end: tuple[float, float], width: float
) -> Floats:
    """Add an underline, a border or the edge of a table cell, between two points."""
    ends = [(round(x), round(y)) for x, y in (start, end)]
    rule = cv2.line(np.zeros_like(ink), ends[0], ends[1], rng.uniform(0.4, 1), max(1, round(width)))
    return cv2.max(ink, rule)


def on_picture(ink: Floats, rng: Random, strength: float) -> Floats:
    """Put a picture behind the ink, at `strength` of the ink's brightness."""
    return _over(ink, picture(rng, ink.shape) * strength)


def with_shadow(ink: Floats, rng: Random, em: float) -> Floats:
    """Give the ink a drop shadow, a glow or an outline, darker or lighter than the ground."""
    if rng.random() < 0.5:
        halo = shifted(ink, em * rng.uniform(-0.03, 0.07), em * rng.uniform(0, 0.07))
    else:
        side = 2 * max(1, round(em * rng.uniform(0.01, 0.07))) + 1
        halo = cv2.dilate(ink, np.ones((side, side), np.uint8))
    halo = blur(halo, 0.3 + em * rng.uniform(0, 0.25) ** 2)
    ground, tone = rng.uniform(0.1, 0.7), max(0, rng.uniform(-0.5, 0.55))
    return _over(ink, ground + halo * (tone - ground))


def shade(pixels: Floats, rng: Random, strength: float) -> Floats:
    """Light the ink and its ground unevenly."""
    ground = ramp(rng, pixels.shape) * strength
    return ground + pixels * (1 - ramp(rng, pixels.shape) * (strength * 0.8) - ground)


def add_noise(pixels: Floats, rng: Random, deviation: float) -> Floats:
    """Add Gaussian noise."""
    return cv2.scaleAdd(noise(rng, pixels.shape), deviation, pixels)


def sharpen(pixels: Floats, amount: float) -> Floats:
    """Add the halos of a camera's or a resizer's sharpening."""
    return cv2.addWeighted(pixels, 1 + amount, blur(pixels, 1.0), -amount, 0)


def to_gray(pixels: Floats, ground: float, ink: float) -> Gray:
    """Store as 8 bits, with 0 and 1 at the gray levels `ground` and `ink`."""
    return cv2.addWeighted(pixels, ink - ground, pixels, 0, ground, dtype=cv2.CV_8U)


def jpeg(pixels: Pixels, quality: int) -> Pixels:
    """Save as JPEG and load again."""
    _, data = cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, quality])
    return np.asarray(cv2.imdecode(data, cv2.IMREAD_UNCHANGED))


def _over(ink: Floats, ground: Floats) -> Floats:
    covered: Floats = ink + (1 - ink) * ground
    return covered
