"""Procedural noise and pictures, made once and cut up at random."""

from functools import cache
from random import Random

import cv2
import numpy as np

from deepfont.io.pixels import Floats

SIDE = 384
PICTURES = 48


def noise(rng: Random, shape: tuple[int, ...]) -> Floats:
    """Return white noise of deviation 1."""
    return _cut(_white_noise(), rng, shape)


def picture(rng: Random, shape: tuple[int, ...]) -> Floats:
    """Return a piece of something like a photograph or a pattern, with values in 0-1."""
    return _cut(_picture(rng.randrange(PICTURES)), rng, shape)


def ramp(rng: Random, shape: tuple[int, ...]) -> Floats:
    """Return smooth, uneven light, with values in 0-1."""
    corners = np.array([rng.random() for _ in range(6)], np.float32).reshape(2, 3)
    return cv2.resize(corners, shape[::-1], interpolation=cv2.INTER_LINEAR)


def _cut(sheet: Floats, rng: Random, shape: tuple[int, ...]) -> Floats:
    height, width = shape
    top, left = rng.randrange(SIDE), rng.randrange(SIDE)
    if top + height > len(sheet) or left + width > len(sheet):
        sheet = np.pad(sheet, ((0, height), (0, width)), "reflect")
    return sheet[top : top + height, left : left + width]


@cache
def _white_noise() -> Floats:
    return np.random.default_rng(0).standard_normal((2 * SIDE, 2 * SIDE), np.float32)


@cache
def _picture(number: int) -> Floats:
    """Overlay clouds with shapes of all sizes, whose edges are distributed as a photograph's."""
    rng, side = Random(number), 2 * SIDE
    sheet: Floats = np.zeros((side, side), np.float32)
    roughness = rng.uniform(0.3, 1.2)
    for cells in (6, 12, 24, 48, 96, 192, 384):
        octave = cv2.resize(noise(rng, (cells, cells)), (side, side), interpolation=cv2.INTER_CUBIC)
        sheet += octave * (6 / cells) ** roughness
    shapes = np.zeros_like(sheet)
    for _ in range(rng.choice([0, 300, 1500, 4000])):
        x, y, size = rng.randrange(side), rng.randrange(side), int(3 / rng.uniform(0.03, 1))
        tone, kind = rng.gauss(0, 1.5), rng.randrange(3)
        end = x + rng.randint(-3 * size, 3 * size), y + rng.randint(-3 * size, 3 * size)
        if kind == 0:
            cv2.circle(shapes, (x, y), size, tone, -1)
        elif kind == 1:
            cv2.rectangle(shapes, (x, y), end, tone, -1)
        else:
            cv2.line(shapes, (x, y), end, tone, rng.randint(1, 4))
    sheet += shapes
    if number % 6 == 0:  # stripes, weave and halftone
        rows, columns = np.indices(sheet.shape, np.float32)
        sheet += 2 * np.sin(rows * rng.uniform(0, 1.5)) * np.cos(columns * rng.uniform(0, 1.5))
    sheet = cv2.GaussianBlur(sheet, (0, 0), rng.uniform(0.5, 2))
    scaled: Floats = np.clip(0.5 + (sheet - sheet.mean()) / (4 * sheet.std()), 0, 1)
    return scaled
