"""Composing blocks of text into pictures like screenshots, scans, photographs and posters."""

import math
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from random import Random

import cv2
import numpy as np
import torch

from deepfont.errors import FontError
from deepfont.fonts.rendering import augment
from deepfont.io.pixels import Floats, Gray, Pixels, resize
from deepfont.training.detector.blocks import SIDE, SIZE_STEPS, Block, Typesetter
from deepfont.training.detector.network import Batch
from deepfont.training.samples.lettering import letter
from deepfont.training.samples.scenery import (
    Scenery,
    color_against,
    flat,
    lay,
    photographed,
    random_color,
)

SCENE = 192  # A picture has this many pixels a side.
SHAPE = SCENE, SCENE
PICTURES = 16  # A batch has this many.
# The detector must find text of these sizes, in pixels to the em. A smaller copy of the page shows
# it larger text. It must not mark text outside the wider range, where it sees only parts or blurs.
FOUND, TOLERATED = (6.5, 52), (3.2, 80)
SMALL, NOT_SMALL = (2.5, 9.5), 12.5  # It must also say where text is of these sizes.
FAINTEST = 13  # It need not find small text whose strokes have less contrast than this.
KEPT_BLOCKS, NEW_SHARE = 600, 0.3  # Setting text is slow, so each block is used several times.


def batches(typesetter: Typesetter, seed: int) -> Iterator[Batch]:
    """Yield batches without end."""
    rng, blocks = Random(seed), deque[Block](maxlen=KEPT_BLOCKS)
    while True:
        scenes = []
        for _ in range(PICTURES):
            while len(blocks) < PICTURES or rng.random() < NEW_SHARE:
                sizes = (6.5, 24), (10, FOUND[1]), (3.5, 240)
                smallest, largest = rng.choices(sizes, [3, 6, 2])[0]
                em = smallest * (largest / smallest) ** rng.random()
                with suppress(FontError):
                    block = typesetter.block(rng, em)
                    blocks.append(_far_away(block, rng) if rng.random() < 0.1 else block)
            chosen = rng.choices(blocks, k=rng.choice([0, 1, 1, 1, 1, 2, 2, 3]))
            scenes.append(_scene(chosen, rng.choice(blocks), typesetter.scenery, rng))
        pixels, *labels = map(np.stack, zip(*scenes, strict=True))
        shares = (label.transpose(0, 3, 1, 2).copy() * np.float32(1 / 255) for label in labels)
        yield Batch(*map(torch.from_numpy, (pixels, *shares)))


def _far_away(block: Block, rng: Random) -> Block:
    """Return a block as a small copy of its page shows it."""
    times = rng.choice([2, 2, 4, 8, 8])
    small, repeats = Block.empty(block.em / times), rng.choice([1, times // 2, times])
    sizes = np.maximum(block.sizes[::times, ::times] - SIZE_STEPS * math.log2(times), 0)
    layers = [*(resize(layer, SIDE // times) for layer in block[1:5]), sizes]
    for whole, layer in zip(small[1:6], layers, strict=True):
        whole[: repeats * len(layer), : repeats * len(layer)] = np.tile(layer, (repeats, repeats))
    return small


def _scene(
    blocks: list[Block], back: Block, scenery: Scenery, rng: Random
) -> tuple[Pixels, Pixels, Pixels]:
    """Set blocks on a ground that the `back` may show through. Return it, its maps and weights."""
    busy = 0.75 if not blocks else 0.35 if blocks[0].em > 15 else 0.12
    pixels, taken = scenery.ground(SHAPE, rng, busy), np.zeros(SHAPE, np.uint8)
    for _ in range(rng.choice([0, 0, 0, 0, 1, 2])):
        place = rng.uniform(0, SCENE), rng.uniform(0, SCENE)
        scenery.put_thing(pixels, place, 2 ** rng.uniform(4, 8), rng)
    if rng.random() < 0.05:
        mirrored = augment.blur(back.ink[:SCENE, SCENE - 1 :: -1].copy(), rng.uniform(0.7, 1.6))
        lay(pixels, cv2.convertScaleAbs(mirrored, alpha=rng.uniform(0.05, 0.22)), np.zeros(3))
    (bands, ems), warp = np.zeros((2, *SHAPE), np.uint8), _random_warp(rng)
    for block in blocks:
        warp = _random_warp(rng) if rng.random() < 0.1 else warp
        scale = rng.choice([1, 1, rng.uniform(0.6, 0.9)])  # Large pages are resampled.
        matrix = warp @ _somewhere(block, scale, rng)
        layers: Sequence[Gray] = cv2.split(
            cv2.warpPerspective(cv2.merge(block[1:5]), matrix, SHAPE)
        )
        ink, band, plates, marks = layers
        covered: Gray = cv2.dilate(
            np.asarray(ink | band | plates | marks, np.uint8), np.ones((5, 5), np.uint8)
        )
        if block.things[::4, ::4, 3].any():
            things: Gray | None = cv2.warpPerspective(block.things, matrix, SHAPE)
            covered |= np.asarray(things)[..., 3]
        else:
            things = None
        if (covered & taken).any():
            continue
        taken |= covered
        if things is not None:
            lay(pixels, things[..., 3], things[..., :3])
        if _paint(pixels, ink, plates, marks, block.em * scale, scenery, rng):
            bands |= band
        sizes = cv2.warpPerspective(block.sizes, matrix, SHAPE, flags=cv2.INTER_NEAREST)
        ems |= cv2.subtract(sizes, round(-SIZE_STEPS * math.log2(scale)))  # type: ignore[call-overload]
        ems[(covered > 0) & (sizes > 0) & (ems == 0)] = 1
    if blocks and rng.random() < 0.22:
        _crop(pixels, taken, rng)
    em = min((block.em for block in blocks), default=20)
    return photographed(pixels, em, rng), *_labels(bands, ems)


def _labels(bands: Gray, sizes: Gray) -> tuple[Pixels, Pixels]:
    """Return the two maps, and their weights, which are zero where either answer will do."""
    bands, sizes = cv2.resize(bands, None, fx=0.5, fy=0.5), sizes[::2, ::2].copy()
    sizes = np.where(sizes > 0, sizes, cv2.dilate(sizes, np.ones((3, 3), np.uint8)))

    def within(smallest: float, largest: float) -> Gray:
        return cv2.inRange(
            sizes, *(np.array(SIZE_STEPS * math.log2(e)) for e in (smallest, largest))
        )

    found, small = within(*FOUND), within(*SMALL)
    marked = cv2.dilate(bands & found, np.ones((19, 19), np.uint8)) > 0
    spared = within(*TOLERATED) & ~(found * marked)
    near_small = cv2.dilate(within(1.05, NOT_SMALL), np.ones((7, 7), np.uint8)) & ~small
    return cv2.merge([bands & found, small]), ~cv2.merge([spared, near_small])


def _somewhere(block: Block, scale: float, rng: Random) -> Floats:
    """Return a map that brings some part of a block to (0, 0)."""
    box = cv2.boundingRect(cv2.max(block.ink, block.marks)) if block.ink.any() else None
    left, top, width, height = box or cv2.boundingRect(
        np.maximum(block.marks, block.things[..., 3])
    )
    x, y = (
        round(start + size / 2 + rng.uniform(-0.35, 0.35) * max(SCENE, size))
        for start, size in ((left, width), (top, height))
    )
    return np.array([[1, 0, -x], [0, 1, -y], [0, 0, 1 / scale]])


def _random_warp(rng: Random) -> Floats:
    """Return a map from around (0, 0) to the picture: most often level, and else by a camera."""
    angles = 0, rng.gauss(0, 4), rng.uniform(-45, 45), rng.choice([90, -90, 180]) + rng.gauss(0, 2)
    angle = rng.choices(angles, [62, 22, 9, 7])[0]
    turn = np.vstack([cv2.getRotationMatrix2D((0, 0), angle, 1), (0, 0, 1)])
    if rng.random() < 0.2:  # Condensed faces are rare among fonts, but not on pages.
        turn[:2, 0] *= rng.uniform(0.5, 0.9)
    if angle:
        turn[0, 1] += rng.gauss(0, 0.07)
        turn[2, :2] = rng.gauss(0, 0.15 / SIDE), rng.gauss(0, 0.15 / SIDE)
    return np.asarray(np.array([[1, 0, SCENE / 2], [0, 1, SCENE / 2], [0, 0, 1]]) @ turn)


def _crop(pixels: Pixels, taken: Gray, rng: Random) -> None:
    """End the picture close to what is on it. The detector sees one flat color beyond an edge."""
    left, top, width, height = cv2.boundingRect(taken)
    across, down = (round(2 ** rng.uniform(0, 5)) - 1 for _ in "xy")
    window = np.s_[
        max(0, top - down) : top + height + down, max(0, left - across) : left + width + across
    ]
    if (kept := pixels[window].copy()).size:
        pixels[:] = flat(SHAPE, np.median(np.concatenate([kept[0], kept[-1]]), 0))
        pixels[window] = kept


def _paint(
    pixels: Pixels, ink: Gray, plates: Gray, marks: Gray, em: float, scenery: Scenery, rng: Random
) -> bool:
    """Paint a block's layers. Return whether its text can be seen well enough to be found."""
    ground = np.array(cv2.mean(pixels, ink if ink.any() else marks)[:3])
    if plates.any():
        lay(pixels, plates, random_color(rng) if rng.random() < 0.7 else ground * 0.9)
        ground = np.array(cv2.mean(pixels, cv2.min(ink, plates))[:3])
    color = color_against(ground, rng)
    if (on_plates := cv2.min(ink, plates).any()) and (bare := cv2.subtract(ink, plates)).any():
        lay(pixels, bare, color_against(np.array(cv2.mean(pixels, bare)[:3]), rng))
    ink = cv2.min(ink, plates) if on_plates else ink
    lay(pixels, marks, color if rng.random() < 0.5 else color_against(ground, rng))
    if em > 14 and ink.any() and rng.random() < 0.33:
        letter(pixels, ink, color, em, scenery, rng)
        return True
    before = pixels.copy()
    lay(pixels, ink, color)
    for _ in range(rng.choice([0, 0, 0, 1, 1, 3])):  # Links and keywords have colors of their own.
        part, start = np.zeros_like(ink), rng.randrange(SCENE)
        stretch = np.s_[:, start : start + round(em * rng.uniform(1, 5))]
        part[stretch] = ink[stretch]
        lay(pixels, part, color_against(ground, rng))
    return em > 24 or sum(cv2.mean(cv2.absdiff(pixels, before), ink)) > 3 * FAINTEST
