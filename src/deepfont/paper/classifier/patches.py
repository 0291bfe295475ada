"""A line as the DeepFont classifier takes it: 105 pixels high, squeezed, cut into squares."""

from random import Random
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from deepfont.engine.model.strips import ground_level, to_strip
from deepfont.io.frames import Box
from deepfont.io.pixels import Gray, Pixels
from deepfont.paper.classifier.crops import Crop

PATCH = 105
SQUEEZE = 2.5
TEST_SQUEEZES, TEST_SQUEEZE_RANGE, TEST_PATCHES = 3, (1.5, 3.5), 5
LONGEST_LINE = 100  # heights; more than the 15 patches of a test can cover


def find_line(pixels: Pixels) -> tuple[Gray, Box] | None:
    """Return an image with bright ink and the tight box of its line, or None if it is blank."""
    crop = Crop(pixels)
    return (crop.ink, crop.boxes[0]) if crop.boxes else None


def tight_line(ink: Gray, box: Box) -> Gray:
    """Cut out a line at full contrast, PATCH pixels high."""
    left, top, right, bottom = box
    return to_strip(ink[top:bottom, left : min(right, left + LONGEST_LINE * (bottom - top))], PATCH)


def cut_patch(line: Gray, rng: Random, squeeze: float = SQUEEZE) -> Gray:
    """Squeeze a line's width by `squeeze`, and cut a (PATCH, PATCH) square anywhere along it."""
    span = round(len(line) * squeeze)
    start = rng.randint(*sorted((0, line.shape[1] - span)))
    if start <= 0 < (spare := span - line.shape[1]):
        ground = (ground_level(line),)
        line = cv2.copyMakeBorder(
            line, 0, 0, -start, spare + start, cv2.BORDER_CONSTANT, None, ground
        )
        start = 0
    return cv2.resize(line[:, start : start + span], (PATCH, PATCH), interpolation=cv2.INTER_AREA)


def voting_patches(line: Gray) -> NDArray[Any]:
    """Cut the paper's test patches, (15, PATCH, PATCH, 1). The same line gives the same ones."""
    rng, (least, most) = Random(0), TEST_SQUEEZE_RANGE
    # One draw from each third of the range, as three free draws could all be extreme.
    thirds = [(third + rng.random()) / TEST_SQUEEZES for third in range(TEST_SQUEEZES)]
    squeezes = [least + (most - least) * third for third in thirds] * TEST_PATCHES
    return np.stack([cut_patch(line, rng, squeeze) for squeeze in squeezes])[..., None]
