"""Composing blocks of text into pictures like screenshots, scans, photographs and posters."""

from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import reduce
from random import Random

import cv2
import numpy as np
import torch

from deepfont.errors import FontError
from deepfont.fonts.rendering import augment
from deepfont.fonts.rendering.textures import noise, ramp
from deepfont.io.pixels import Gray, Pixels, resize
from deepfont.training.detector.blocks import SIDE, Block, Typesetter
from deepfont.training.detector.grounds import (
    SCENE,
    SHAPE,
    color_against,
    lay,
    random_color,
    random_ground,
    random_warp,
)
from deepfont.training.detector.network import Batch

PICTURES = 14  # A batch has this many.
# The detector must find text of these sizes, in pixels to the em. A smaller copy of the page shows
# it larger text. It must not mark text outside the wider range, where it sees only parts or blurs.
FOUND, TOLERATED = (6.5, 60), (3.2, 90)
FAINTEST = 13  # Nor need it find small text whose strokes have less contrast than this.
KEPT_BLOCKS, NEW_SHARE = 400, 0.35  # Setting text is slow, so each block is used several times.


def batches(typesetter: Typesetter, photos: Sequence[Pixels], seed: int) -> Iterator[Batch]:
    """Yield batches without end. The `photos` show things that are not text."""
    rng, blocks = Random(seed), deque[Block](maxlen=KEPT_BLOCKS)
    while True:
        scenes = []
        for _ in range(PICTURES):
            while len(blocks) < PICTURES or rng.random() < NEW_SHARE:
                smallest, largest = rng.choices([(6.5, 28), FOUND, (3.5, 260)], [4, 4, 2])[0]
                with suppress(FontError):
                    blocks.append(
                        typesetter.block(rng, smallest * (largest / smallest) ** rng.random())
                    )
            chosen = rng.choices(blocks, k=rng.choice([0, 1, 1, 1, 2, 2, 3, 4]))
            chosen = [_far_away(block, rng) if rng.random() < 0.08 else block for block in chosen]
            scenes.append(_scene(chosen, random_ground(photos, rng, busy=not chosen), rng))
        pixels, *labels = (torch.from_numpy(np.stack(part)) for part in zip(*scenes, strict=True))
        yield Batch(pixels, *(label[:, None] / 255 for label in labels))


def _far_away(block: Block, rng: Random) -> Block:
    """Return a block as a small copy of its page shows it, repeated to keep its size."""
    times = rng.choice([2, 2, 4, 8, 8])
    small = (resize(layer, SIDE // times) for layer in block[1:])
    return Block(block.em / times, *(np.tile(layer, (times // 2, times)) for layer in small))


def _scene(blocks: list[Block], pixels: Pixels, rng: Random) -> tuple[Pixels, Gray, Gray]:
    """Set blocks on a ground. Return the picture, its cores and their weights."""
    cores, spared = np.zeros((2, *SHAPE), np.uint8)
    taken, warp = np.zeros(SHAPE, np.uint8), random_warp(rng)
    for block in blocks:
        warp = random_warp(rng) if rng.random() < 0.1 else warp
        scale = rng.choice([1, 1, rng.uniform(0.6, 0.9)])  # Large pages are resampled.
        em = block.em * scale
        for _ in range(3):
            left, top, width, height = cv2.boundingRect(cv2.max(block.ink, block.marks))
            x, y = (
                round(start + rng.uniform(-0.4, 0.4) * max(SCENE, size) + size / 2)
                for start, size in ((left, width), (top, height))
            )
            matrix = warp @ np.array([[1, 0, -x], [0, 1, -y], [0, 0, 1 / scale]])
            layers: Sequence[Gray] = cv2.split(
                cv2.warpPerspective(cv2.merge(block[1:]), matrix, SHAPE)
            )
            covered: Gray = cv2.dilate(reduce(cv2.max, layers), np.ones((5, 5), np.uint8))
            if not (covered & taken).any():
                break
        else:
            continue
        taken |= covered
        ink, core, plates, marks = layers
        _paint(pixels, ink, plates, marks, em, rng)
        gray = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
        seen = cv2.mean(gray, ink)[0] - cv2.mean(gray, core * (ink == 0))[0]
        if FOUND[0] <= em <= FOUND[1] and (abs(seen) > FAINTEST or em > 24):
            cores |= core
        elif TOLERATED[0] <= em <= TOLERATED[1]:
            spared |= covered
    small = [cv2.resize(label, None, fx=0.5, fy=0.5) for label in (cores, 255 - spared)]
    return _reproduce(pixels, min((block.em for block in blocks), default=20), rng), *small  # type: ignore[return-value]


def _paint(pixels: Pixels, ink: Gray, plates: Gray, marks: Gray, em: float, rng: Random) -> None:
    ground = np.array(cv2.mean(pixels, ink)[:3])
    if plates.any():
        lay(pixels, plates, random_color(rng) if rng.random() < 0.6 else ground * 0.9)
        ground = np.array(cv2.mean(pixels, cv2.min(ink, plates))[:3])
    color = color_against(ground, rng)
    if (on_plates := cv2.min(ink, plates).any()) and (bare := cv2.subtract(ink, plates)).any():
        lay(pixels, bare, color_against(np.array(cv2.mean(pixels, bare)[:3]), rng))
    ink = cv2.min(ink, plates) if on_plates else ink
    lay(pixels, marks, color if rng.random() < 0.5 else random_color(rng))
    kind, reach = rng.random() + (em < 16), max(1, round(em * rng.uniform(0.015, 0.07)))
    if kind < 0.06:  # The letters are hollow.
        ink = cv2.morphologyEx(ink, cv2.MORPH_GRADIENT, np.ones((2 + reach // 2,) * 2, np.uint8))
    elif kind < 0.13:
        lay(pixels, cv2.dilate(ink, np.ones((2 * reach + 1,) * 2, np.uint8)), color)
        color = color_against(color, rng)
    elif kind < 0.2:
        lay(pixels, augment.shifted(ink, reach, reach), color_against(color, rng))
    lay(pixels, ink, color)
    for _ in range(rng.choice([0, 0, 0, 0, 1, 3])):  # Links and keywords have colors of their own.
        part, start = np.zeros_like(ink), rng.randrange(SCENE)
        stretch = np.s_[:, start : start + round(em * rng.uniform(1, 5))]
        part[stretch] = ink[stretch]
        lay(pixels, part, color_against(ground, rng))


def _reproduce(pixels: Pixels, em: float, rng: Random) -> Pixels:
    if rng.random() < 0.4:
        return pixels
    if rng.random() < 0.6:
        pixels = augment.blur(pixels, 0.4 + min(em, 50) * rng.uniform(0, 0.25) ** 2)
    if rng.random() < 0.5:  # The light is uneven, and a shadow may have a sharp edge.
        light = ramp(rng, SHAPE)
        light = np.clip((light - 0.5) * rng.choice([1, 1, 30]) + 0.5, 0, 1) * rng.uniform(0, 150)
        lay(pixels, light.astype(np.uint8), np.zeros(3))
    if rng.random() < 0.5:
        grain = cv2.merge([noise(rng, SHAPE)] * 3)
        pixels = cv2.addWeighted(pixels, 1, grain, rng.uniform(0, 3.2) ** 2, 0, dtype=cv2.CV_8U)
    if rng.random() < 0.5:
        _, data = cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, rng.randint(30, 90)])
        pixels = np.asarray(cv2.imdecode(data, cv2.IMREAD_COLOR))
    return pixels
