"""trdg's backgrounds and distortions."""

import math
from functools import lru_cache
from pathlib import Path
from random import Random

import numpy as np

from deepfont.fonts.rendering.textures import noise
from deepfont.io.loading import load_named
from deepfont.io.pixels import Floats, Gray, Pixels, resize
from deepfont.paper.synth.recipe import Background, Direction, Distortion, Recipe

PAPER_TONE, PAPER_GRAIN = 235, 10


def background(recipe: Recipe, shape: tuple[int, int], rng: Random) -> Floats:
    """Return (height, width, 1 or 3) levels in 0-255."""
    if recipe.background == Background.PICTURE:
        return _cut_picture(_picture(rng.choice(recipe.pictures)), shape, rng)
    if recipe.background == Background.QUASICRYSTAL:
        return _quasicrystal(shape, rng)[..., None]
    if recipe.background == Background.NOISE:
        return np.atleast_3d(PAPER_TONE + PAPER_GRAIN * noise(rng, shape))
    return np.full((*shape, 1), 255, np.float32)


def distort(ink: Gray, size: int, recipe: Recipe, rng: Random) -> Gray:
    """Slide columns up and down, or rows sideways, or both, on a canvas that holds them all.

    How far they slide grows with `size`, the pixels across the line.
    """
    reach = size ** (0.4 if recipe.distortion == Distortion.RANDOM else 0.5)
    if recipe.direction != Direction.HORIZONTAL:
        ink = _slide_columns(ink, recipe.distortion, reach, rng)
    if recipe.direction != Direction.VERTICAL:
        ink = _slide_columns(ink.T, recipe.distortion, reach, rng).T
    return np.ascontiguousarray(ink)


def _slide_columns(ink: Gray, kind: int, reach: float, rng: Random) -> Gray:
    height, width = ink.shape
    if kind == Distortion.RANDOM:
        waves = np.frombuffer(rng.randbytes(width), np.uint8) / 255
    else:
        waves = (np.sin if kind == Distortion.SINE else np.cos)(np.radians(np.arange(width)))
    offsets = np.rint((waves - waves.min()) * reach).astype(int)
    slid = np.zeros((height + offsets.max(), width), ink.dtype)
    slid[np.arange(height)[:, None] + offsets, np.arange(width)] = ink
    return slid


def _quasicrystal(shape: tuple[int, int], rng: Random) -> Floats:
    """Add plane waves in evenly spread directions."""
    rows, columns = np.indices(shape, np.float32) * np.float32(rng.uniform(20, 50) / shape[0])
    count, phase = rng.randint(10, 20), rng.uniform(0, math.tau)
    angles = (math.pi * number / count for number in range(count))
    waves = np.mean([np.cos(columns * math.cos(a) + rows * math.sin(a) + phase) for a in angles], 0)
    return np.asarray(np.clip(225 - 255 * waves, 0, 255))


@lru_cache(8)
def _picture(path: Path) -> Pixels:
    return load_named(path)


def _cut_picture(picture: Pixels, shape: tuple[int, int], rng: Random) -> Floats:
    height, width = shape
    if (scale := max(height / len(picture), width / picture.shape[1])) > 1:
        picture = resize(picture, *(math.ceil(side * scale) for side in picture.shape[:2]))
    top, left = rng.randint(0, len(picture) - height), rng.randint(0, picture.shape[1] - width)
    piece = picture[top : top + height, left : left + width]
    return np.atleast_3d(piece).astype(np.float32)
