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
from deepfont.imaging.pixels import Floats, Gray, Pixels, resize
from deepfont.synthesis import augment
from deepfont.synthesis.textures import noise, picture, ramp
from deepfont.training.detector.blocks import SIDE, Block, Typesetter
from deepfont.training.detector.network import Batch

SCENE, PICTURES = 224, 14  # A batch has this many pictures of this many pixels a side.
# The detector must find text of these sizes, in pixels to the em. A smaller copy of the page shows
# it larger text. It must not mark text outside the wider range, where it sees only parts or blurs.
FOUND, TOLERATED = (6.5, 60), (3.2, 90)
FAINTEST = 13  # Nor need it find small text whose strokes have less contrast than this.
KEPT_BLOCKS, NEW_SHARE = 400, 0.35  # Setting text is slow, so each block is used several times.
SHAPE = SCENE, SCENE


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
            scenes.append(_scene(chosen, _ground(photos, rng, busy=not chosen), rng))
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
    taken, warp = np.zeros(SHAPE, np.uint8), _warp(rng)
    for block in blocks:
        warp = _warp(rng) if rng.random() < 0.1 else warp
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


def _warp(rng: Random) -> Floats:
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


def _color(rng: Random) -> Floats:
    level = rng.choice([255, rng.uniform(200, 255), rng.uniform(0, 50), rng.uniform(0, 255)])
    tint = rng.choice([0, 0, 12, 90])
    return np.array([level + rng.gauss(0, tint) for _ in "rgb"]).clip(0, 255)


def _against(ground: Floats, rng: Random) -> Floats:
    """Choose a color that can be read on a ground. Now and then it only just can."""
    least = rng.choice([30, 60, 110, 110])
    return next(c for _ in iter(int, 1) if np.abs((c := _color(rng)) - ground).mean() > least)


def _ground(photos: Sequence[Pixels], rng: Random, *, busy: bool) -> Pixels:
    pixels = np.full((*SHAPE, 3), _color(rng), np.uint8)
    if busy and rng.random() < 0.2:  # This is grain, or a dithered picture.
        grain = augment.blur(noise(rng, SHAPE), rng.uniform(0.3, 1.5))
        grain = grain * (rng.uniform(30, 300) / grain.std()) + 255 * ramp(rng, SHAPE)
        return cv2.merge([grain.clip(0, 255).astype(np.uint8)] * 3)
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
        _lay(pixels, cv2.convertScaleAbs(field, alpha=255), _color(rng))
    for _ in range(rng.choice([0, 0, 1, 3, 8])):
        start, end = ((rng.randint(-40, SCENE + 40), rng.randint(-40, SCENE + 40)) for _ in "ab")
        color = (
            pixels[0, 0] + rng.uniform(0.1, 1 if busy else 0.6) * (_color(rng) - pixels[0, 0])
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
    pixels: Pixels = np.full((*SHAPE, 3), _color(rng), np.uint8)
    height, color, joint = rng.randint(5, 40), _color(rng), rng.randint(1, 4)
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
    matrix = _warp(rng) @ np.array([[1, 0, -SCENE / 2], [0, 1, -SCENE / 2], [0, 0, 1]])
    return cv2.warpPerspective(pixels, matrix, SHAPE, borderMode=cv2.BORDER_REFLECT)


def _paint(pixels: Pixels, ink: Gray, plates: Gray, marks: Gray, em: float, rng: Random) -> None:
    ground = np.array(cv2.mean(pixels, ink)[:3])
    if plates.any():
        _lay(pixels, plates, _color(rng) if rng.random() < 0.6 else ground * 0.9)
        ground = np.array(cv2.mean(pixels, cv2.min(ink, plates))[:3])
    color = _against(ground, rng)
    if (on_plates := cv2.min(ink, plates).any()) and (bare := cv2.subtract(ink, plates)).any():
        _lay(pixels, bare, _against(np.array(cv2.mean(pixels, bare)[:3]), rng))
    ink = cv2.min(ink, plates) if on_plates else ink
    _lay(pixels, marks, color if rng.random() < 0.5 else _color(rng))
    kind, reach = rng.random() + (em < 16), max(1, round(em * rng.uniform(0.015, 0.07)))
    if kind < 0.06:  # The letters are hollow.
        ink = cv2.morphologyEx(ink, cv2.MORPH_GRADIENT, np.ones((2 + reach // 2,) * 2, np.uint8))
    elif kind < 0.13:
        _lay(pixels, cv2.dilate(ink, np.ones((2 * reach + 1,) * 2, np.uint8)), color)
        color = _against(color, rng)
    elif kind < 0.2:
        _lay(pixels, augment.shifted(ink, reach, reach), _against(color, rng))
    _lay(pixels, ink, color)
    for _ in range(rng.choice([0, 0, 0, 0, 1, 3])):  # Links and keywords have colors of their own.
        part, start = np.zeros_like(ink), rng.randrange(SCENE)
        stretch = np.s_[:, start : start + round(em * rng.uniform(1, 5))]
        part[stretch] = ink[stretch]
        _lay(pixels, part, _against(ground, rng))


def _lay(pixels: Pixels, coverage: Gray, color: Floats) -> None:
    """Paint a color through a coverage."""
    left, top, width, height = cv2.boundingRect(coverage)
    if width:
        window = np.s_[top : top + height, left : left + width]
        share = np.multiply(coverage[window], 1 / 255, dtype=np.float32)
        paint = cv2.merge([np.full((height, width), level, np.uint8) for level in color])
        pixels[window] = cv2.blendLinear(paint, pixels[window], share, 1 - share)


def _reproduce(pixels: Pixels, em: float, rng: Random) -> Pixels:
    if rng.random() < 0.4:
        return pixels
    if rng.random() < 0.6:
        pixels = augment.blur(pixels, 0.4 + min(em, 50) * rng.uniform(0, 0.25) ** 2)
    if rng.random() < 0.5:  # The light is uneven, and a shadow may have a sharp edge.
        light = ramp(rng, SHAPE)
        light = np.clip((light - 0.5) * rng.choice([1, 1, 30]) + 0.5, 0, 1) * rng.uniform(0, 150)
        _lay(pixels, light.astype(np.uint8), np.zeros(3))
    if rng.random() < 0.5:
        grain = cv2.merge([noise(rng, SHAPE)] * 3)
        pixels = cv2.addWeighted(pixels, 1, grain, rng.uniform(0, 3.2) ** 2, 0, dtype=cv2.CV_8U)
    if rng.random() < 0.5:
        _, data = cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, rng.randint(30, 90)])
        pixels = np.asarray(cv2.imdecode(data, cv2.IMREAD_COLOR))
    return pixels
