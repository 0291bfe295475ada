"""The six augmentations of the DeepFont paper. Lengths are for a line 105 pixels high."""

import math
from collections.abc import Collection
from random import Random

import cv2
import numpy as np

from deepfont.engine.model.strips import ground_level
from deepfont.fonts.rendering import augment
from deepfont.fonts.rendering.textures import ramp
from deepfont.io.pixels import Floats, Pixels, resize
from deepfont.paper.synth.recipe import Step

LINE_HEIGHT = 105
NOISE = 3  # gray levels
BLUR = 2.5, 3.5
SPACING_MEAN, SPACING_DEVIATION, MOST_SPACING = 10, 40, 50
ASPECT = 5 / 6, 7 / 6
# The paper gives no ranges for these.
MOST_TILT, MOST_SHEAR = 3, 0.08  # degrees; a larger shear would make italics of roman faces
MOST_SHADING = 0.5
# Training applies each chosen step to this share of its samples. Were they all blurred, the network
# would never see the sharp text that it is later asked about.
STEP_SHARE = 0.5


def some_steps(steps: Collection[Step], rng: Random) -> list[Step]:
    """Choose the steps for one training sample."""
    return [step for step in steps if rng.random() < STEP_SHARE]


def draw_tracking(steps: Collection[Step], rng: Random) -> float:
    """Step 5: return the extra space between letters, in heights of the line."""
    if Step.SPACING not in steps:
        return 0.0
    return min(max(rng.gauss(SPACING_MEAN, SPACING_DEVIATION), 0), MOST_SPACING) / LINE_HEIGHT


def degrade(line: Pixels, steps: Collection[Step], rng: Random) -> Pixels:
    """Apply the chosen steps, all but spacing, to a gray or RGB line. Its height is kept."""
    height = len(line)
    line = reshaped(line, steps, rng)
    if not {Step.SHADING, Step.BLUR, Step.NOISE}.intersection(steps):
        return line
    pixels: Floats = line.astype(np.float32)
    if Step.SHADING in steps:
        shadow = ramp(rng, line.shape[:2]) * rng.uniform(0.1, MOST_SHADING)
        pixels += _per_pixel(shadow, line) * (128 - ground_level(line))
    if Step.BLUR in steps:
        pixels = augment.blur(pixels, rng.uniform(*BLUR) * height / LINE_HEIGHT)
    if Step.NOISE in steps:
        pixels = augment.add_noise(pixels.reshape(height, -1), rng, NOISE).reshape(line.shape)
    return augment.to_gray(pixels, 0, 1)


def reshaped(
    line: Pixels, steps: Collection[Step], rng: Random, ground: int | None = None
) -> Pixels:
    """Apply those of the chosen steps that move pixels. New corners get the level `ground`."""
    height = len(line)
    if Step.ASPECT in steps:
        line = resize(line, height, max(1, round(line.shape[1] * rng.uniform(*ASPECT))))
    if Step.PERSPECTIVE in steps:
        # A long line turns less, or it would shrink to nothing in the same height.
        tilt = rng.uniform(-MOST_TILT, MOST_TILT) * min(1, 4 * height / line.shape[1])
        shear = rng.uniform(-MOST_SHEAR, MOST_SHEAR)
        ground = ground_level(line) if ground is None else ground
        line = resize(slanted(line, tilt, shear, ground=ground), height)
    return line


def slanted(line: Pixels, degrees: float, shear: float = 0, *, ground: int) -> Pixels:
    """Turn counterclockwise and shear, on a canvas that grows to hold all of the line."""
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    linear = np.array([[cos, sin + shear], [-sin, cos]])
    height, width = line.shape[:2]
    corners = linear @ [[0, width, 0, width], [0, 0, height, height]]
    size = np.ceil(np.ptp(corners, axis=1)).astype(int).tolist()
    matrix = np.column_stack([linear, -corners.min(1)])
    return cv2.warpAffine(line, matrix, size, borderValue=(ground,) * 3)


def _per_pixel(plane: Floats, like: Pixels) -> Floats:
    return plane if like.ndim == 2 else plane[..., None]
