"""The grounds, colors and camera angles of composed pictures."""

from collections.abc import Sequence
from random import Random

import cv2
import numpy as np

from deepfont.fonts.rendering import augment
from deepfont.fonts.rendering.textures import noise, picture, ramp
from deepfont.io.pixels import Floats, Gray, Pixels
from deepfont.training.detector.blocks import SIDE

SCENE = 224  # A picture has this many pixels a side.
SHAPE = SCENE, SCENE


def random_ground(photos: Sequence[Pixels], rng: Random, *, busy: bool) -> Pixels:
    """Return something for text to lie on. A `busy` one may be too strong for that."""
    pixels = np.full((*SHAPE, 3), random_color(rng), np.uint8)
    if busy and rng.random() < 0.2:  # This is grain, or a dithered picture.
        grain = augment.blur(noise(rng, SHAPE), rng.uniform(0.3, 1.5))
        grain = grain * (rng.uniform(30, 300) / grain.std()) + 255 * ramp(rng, SHAPE)
        return np.dstack([grain.clip(0, 255).astype(np.uint8)] * 3)
    if not busy and rng.random() < 0.25:
        return np.full_like(pixels, rng.choice([255, 255, rng.randint(200, 255)]))
    if rng.random() < (0.65 if busy else 0.17):
        other = _photo(rng.choice(photos), rng) if photos and rng.random() < 0.7 else _pattern(rng)
        share = 1 if busy else rng.uniform(0.2, 1)
        return cv2.addWeighted(other, share, pixels, 1 - share, 0)
    for _ in range(rng.choice([0, 0, 0, 1, 2]) + 2 * busy):
        field = picture(rng, (side := rng.choice([56, 112, SCENE]), side))
        field = cv2.resize(field, SHAPE) * (1 if busy else rng.uniform(0.1, 0.8))
        if rng.random() < 0.4:
            field = np.clip(
                (field - float(field.mean())) * rng.uniform(2, 12), 0, 1 if busy else 0.4
            )
        lay(pixels, cv2.convertScaleAbs(field, alpha=255), random_color(rng))
    for _ in range(rng.choice([0, 0, 1, 3, 8])):
        start, end = ((rng.randint(-40, SCENE + 40), rng.randint(-40, SCENE + 40)) for _ in "ab")
        color = (
            pixels[0, 0] + rng.uniform(0.1, 1 if busy else 0.6) * (random_color(rng) - pixels[0, 0])
        ).tolist()
        if (kind := rng.random()) < 0.2:
            cv2.circle(
                pixels, start, rng.randint(3, 90), color, rng.choice([-1, 1, 3]), cv2.LINE_AA
            )
        else:
            draw = cv2.line if kind < 0.4 else cv2.rectangle
            draw(pixels, start, end, color, rng.choice([1, 2] if kind < 0.7 else [-1]), cv2.LINE_AA)
    return pixels


def _photo(photo: Pixels, rng: Random) -> Pixels:
    """Cut a piece of a photograph at any scale and angle, in other colors or as a halftone."""
    middle = rng.uniform(0, photo.shape[1]), rng.uniform(0, len(photo))
    matrix = cv2.getRotationMatrix2D(
        middle, rng.choice([0, 90, rng.uniform(0, 360)]), 3 ** rng.uniform(-1, 1)
    )
    piece = cv2.warpAffine(
        photo,
        matrix - [(0, 0, m - SCENE / 2) for m in middle],
        SHAPE,
        borderMode=cv2.BORDER_REFLECT,
    )
    piece = piece if piece.ndim == 3 else cv2.merge([piece] * 3)
    if rng.random() < 0.15:
        dots = augment.halftone(piece[..., 1] / np.float32(255), rng, rng.uniform(30, 90))
        return cv2.merge([cv2.convertScaleAbs(dots, alpha=255)] * 3)
    mix = [
        [rng.gauss(row == column, 0.3) for column in range(3)] + [rng.gauss(0, 30)]
        for row in range(3)
    ]
    return cv2.transform(piece, np.array(mix))


def _pattern(rng: Random) -> Pixels:
    """Draw rows of cells, as bricks, tiles, windows and keys are."""
    pixels: Pixels = np.full((*SHAPE, 3), random_color(rng), np.uint8)
    height, color, joint = rng.randint(5, 40), random_color(rng), rng.randint(1, 4)
    width, variety, stagger = (
        round(height * rng.uniform(1, 4)),
        rng.uniform(0, 40),
        rng.random() < 0.6,
    )
    for row, top in enumerate(range(0, SCENE, height)):
        for left in range(-(stagger and row % 2) * width // 2, SCENE, width):
            shade = (color + rng.gauss(0, variety)).tolist()
            cv2.rectangle(pixels, (left, top, width - joint, height - joint), shade, -1)
    grain = cv2.merge([picture(rng, SHAPE) - 0.5] * 3)
    pixels = cv2.addWeighted(pixels, 1, grain, rng.uniform(0, 90), 0, dtype=cv2.CV_8U)
    matrix = random_warp(rng) @ np.array([[1, 0, -SCENE / 2], [0, 1, -SCENE / 2], [0, 0, 1]])
    return cv2.warpPerspective(pixels, matrix, SHAPE, borderMode=cv2.BORDER_REFLECT)


def random_warp(rng: Random) -> Floats:
    """Return a map from around (0, 0) to the picture: most often level, and else by a camera."""
    angles = 0, rng.gauss(0, 4), rng.uniform(-45, 45), rng.choice([90, -90, 180]) + rng.gauss(0, 2)
    angle = rng.choices(angles, [55, 27, 10, 8])[0]
    turn = np.vstack([cv2.getRotationMatrix2D((0, 0), angle, 1), (0, 0, 1)])
    if rng.random() < 0.12:  # Condensed faces are rare among fonts, but not on pages.
        turn[:2, 0] *= rng.uniform(0.65, 0.9)
    if angle:
        turn[0, 1] += rng.gauss(0, 0.07)
        turn[2, :2] = rng.gauss(0, 0.15 / SIDE), rng.gauss(0, 0.15 / SIDE)
    return np.asarray(np.array([[1, 0, SCENE / 2], [0, 1, SCENE / 2], [0, 0, 1]]) @ turn)


def random_color(rng: Random) -> Floats:
    """Choose a color, most often a light or a dark gray."""
    level = rng.choice([255, rng.uniform(200, 255), rng.uniform(0, 50), rng.uniform(0, 255)])
    tint = rng.choice([0, 0, 12, 90])
    return np.array([level + rng.gauss(0, tint) for _ in "rgb"]).clip(0, 255)


def color_against(ground: Floats, rng: Random) -> Floats:
    """Choose a color that can be read on a ground. Now and then it only just can."""
    least = rng.choice([30, 60, 110, 110])
    return next(c for _ in iter(int, 1) if np.abs((c := random_color(rng)) - ground).mean() > least)


def lay(pixels: Pixels, coverage: Gray, color: Floats) -> None:
    """Paint a color through a coverage."""
    left, top, width, height = cv2.boundingRect(coverage)
    if width:
        window = np.s_[top : top + height, left : left + width]
        share = np.multiply(coverage[window], 1 / 255, dtype=np.float32)
        paint = cv2.merge([np.full((height, width), level, np.uint8) for level in color])
        pixels[window] = cv2.blendLinear(paint, pixels[window], share, 1 - share)
