"""What lies behind and around text in color: photographs, cut-out things, patterns and paint."""

from pathlib import Path
from random import Random
from typing import NamedTuple, Self

import cv2
import numpy as np
from PIL import Image

from deepfont.fonts.rendering import augment
from deepfont.fonts.rendering.textures import noise, picture, ramp
from deepfont.io.files import visible_files
from deepfont.io.pixels import Floats, Gray, Pixels

Shape = tuple[int, int]


class Scenery(NamedTuple):
    """Pictures without text. With none, grounds are only painted."""

    photos: tuple[Pixels, ...] = ()
    things: tuple[Pixels, ...] = ()
    """(height, width, 4) clip art, emoji and cut-out photographs, with their transparency."""

    @classmethod
    def open(cls, folder: Path) -> Self:
        """Load a folder of pictures. Those with transparency are things."""
        images = [np.asarray(Image.open(path)) for path in visible_files(folder)]
        return cls(*(tuple(i for i in images if i.shape[2:] == (depth,)) for depth in (3, 4)))

    def ground(self, shape: Shape, rng: Random, busy: float) -> Pixels:
        """Return something for text to lie on. It is a photograph with the chance `busy`."""
        pixels = flat(shape, random_color(rng))
        if rng.random() < busy:
            other = self.photo(shape, rng) if rng.random() < 0.85 else _pattern(shape, rng)
            share = min(1, rng.uniform(0.3, 1.6))
            return cv2.addWeighted(other, share, pixels, 1 - share, 0)
        if rng.random() < 0.35:
            return np.full_like(pixels, rng.choice([255, 255, rng.randint(200, 255)]))
        for _ in range(rng.choice([0, 0, 0, 1, 2])):
            field = rng.choice([picture, ramp])(rng, shape) * rng.uniform(0.1, 0.8)
            if rng.random() < 0.3:
                field = np.clip((field - float(field.mean())) * rng.uniform(2, 12), 0, 0.4)
            lay(pixels, cv2.convertScaleAbs(field, alpha=255), random_color(rng))
        for _ in range(rng.choice([0, 0, 0, 1, 3, 8])):
            _shape(pixels, rng)
        return pixels

    def photo(self, shape: Shape, rng: Random) -> Pixels:
        """Cut a piece of a photograph at any scale and angle, perhaps with things strewn on it."""
        if not self.photos or rng.random() < 0.08:  # This is grain, or a dithered picture.
            grain = augment.blur(noise(rng, shape), rng.uniform(0.3, 1.5))
            grain = grain * (rng.uniform(5, 90) / grain.std()) + 255 * picture(rng, shape)
            return np.dstack([grain.clip(0, 255).astype(np.uint8)] * 3)
        photo, (height, width) = rng.choice(self.photos), shape
        x, y = rng.uniform(0, photo.shape[1]), rng.uniform(0, len(photo))
        angle, scale = rng.choice([0, 90, rng.uniform(0, 360)]), 2.5 ** rng.uniform(-1.3, 0.7)
        matrix: Floats = cv2.getRotationMatrix2D((x, y), angle, scale)
        matrix[:, 2] -= x - width / 2, y - height / 2
        piece = cv2.warpAffine(photo, matrix, (width, height), borderMode=cv2.BORDER_REFLECT)
        for _ in range(rng.choice([0, 0, 0, 10, 40])):  # Rooms and streets are full of such boxes.
            top, left = rng.randrange(height), rng.randrange(width)
            rows, columns = (round(2 ** rng.uniform(0.5, 6.5)) for _ in "yx")
            box = piece[top : top + rows, left : left + columns]
            box[:] = cv2.convertScaleAbs(
                box[::-1], None, rng.uniform(0.2, 1.3), rng.uniform(-30, 90)
            )
        for _ in range(rng.choice([0, 0, 2, 5])):
            size = min(shape) * rng.uniform(0.3, 1.3)
            self.put_thing(piece, (rng.uniform(0, width), rng.uniform(0, height)), size, rng)
        if rng.random() < 0.5:
            return piece
        mix = np.eye(3)[rng.sample(range(3), 3)] * rng.uniform(0.6, 1.8)
        return cv2.transform(piece, np.hstack([mix, [[rng.uniform(-70, 30)]] * 3]))

    def put_thing(
        self, pixels: Pixels, middle: tuple[float, float], size: float, rng: Random
    ) -> None:
        """Put a thing whose longer side has some `size` on a picture with or without alpha."""
        if not self.things:
            return
        thing = rng.choice(self.things)
        scale = size / max(thing.shape[:2])
        width, height = (max(2, round(side * scale)) for side in thing.shape[1::-1])
        left, top = round(middle[0] - width / 2), round(middle[1] - height / 2)
        window = pixels[max(top, 0) : max(top + height, 0), max(left, 0) : max(left + width, 0)]
        if not window.size:
            return
        thing = cv2.resize(thing, (2 * width, 2 * height)) if scale < 0.5 else thing
        thing = cv2.resize(thing, (width, height))[max(-top, 0) :, max(-left, 0) :]
        thing = thing[: len(window), : window.shape[1]]
        if rng.random() < 0.25:  # A logo's symbol often has one color.
            level = rng.choice([0, rng.randint(40, 180)])
            alpha = thing[..., 3] * (thing[..., 1] >= level)
            thing = np.dstack([flat(alpha.shape, random_color(rng)), alpha])
        if pixels.shape[2] == 4:
            window[:] = thing
        else:
            lay(window, thing[..., 3], thing[..., :3])


def _shape(pixels: Pixels, rng: Random) -> None:
    """Draw a circle, a line or a box, in a color that is not far from the ground's."""
    height, width = pixels.shape[:2]
    start, end = ((rng.randint(-40, width + 40), rng.randint(-40, height + 40)) for _ in "ab")
    color = (pixels[0, 0] + rng.uniform(0.1, 0.6) * (random_color(rng) - pixels[0, 0])).tolist()
    if (kind := rng.random()) < 0.2:
        cv2.circle(pixels, start, rng.randint(3, 90), color, rng.choice([-1, 1, 3]), cv2.LINE_AA)
    else:
        draw = cv2.line if kind < 0.4 else cv2.rectangle
        draw(pixels, start, end, color, rng.choice([1, 2] if kind < 0.7 else [-1]), cv2.LINE_AA)


def _pattern(shape: Shape, rng: Random) -> Pixels:
    """Draw rows of cells, as bricks, tiles, windows and keys are."""
    pixels = flat(shape, random_color(rng))
    height, color, joint = rng.randint(7, 40), random_color(rng), rng.randint(1, 4)
    width, variety, stagger = round(height * rng.uniform(1, 4)), rng.uniform(0, 40), rng.random()
    for row, top in enumerate(range(0, shape[0], height)):
        for left in range(-(stagger < 0.6 and row % 2) * width // 2, shape[1], width):
            shade = (color + rng.gauss(0, variety)).tolist()
            cv2.rectangle(pixels, (left, top, width - joint, height - joint), shade, -1)
    grain = cv2.merge([picture(rng, shape) - 0.5] * 3)
    pixels = cv2.addWeighted(pixels, 1, grain, rng.uniform(0, 90), 0, dtype=cv2.CV_8U)
    matrix = cv2.getRotationMatrix2D((0, 0), rng.choice([0, 90, rng.gauss(0, 15)]), 1)
    return cv2.warpAffine(pixels, matrix, shape[::-1], borderMode=cv2.BORDER_WRAP)


def random_color(rng: Random) -> Floats:
    """Choose a color: a light or a dark gray, a tint, or any at all."""
    if rng.random() < 0.25:
        return np.array([rng.uniform(-40, 295) for _ in "rgb"]).clip(0, 255)
    level = rng.choice([255, rng.uniform(200, 255), rng.uniform(0, 50), rng.uniform(0, 255)])
    tint = rng.choice([0, 0, 12, 60])
    return np.array([level + rng.gauss(0, tint) for _ in "rgb"]).clip(0, 255)


def color_against(ground: Floats, rng: Random) -> Floats:
    """Choose a color that can be read on a ground. Now and then it only just can."""
    least = rng.choice([30, 60, 100, 100])
    return next(c for _ in iter(int, 1) if np.abs((c := random_color(rng)) - ground).mean() > least)


def flat(shape: tuple[int, ...], color: Floats) -> Pixels:
    """Return a picture of one color."""
    return cv2.merge([np.full(shape[:2], level, np.uint8) for level in color.tolist()])


def lay(pixels: Pixels, coverage: Gray, paint: Floats | Pixels) -> None:
    """Paint a color, or a picture of the same size, through a coverage."""
    left, top, width, height = cv2.boundingRect(coverage)
    if width:
        window = np.s_[top : top + height, left : left + width]
        share = np.multiply(coverage[window], 1 / 255, dtype=np.float32)
        paint = flat((height, width), paint) if paint.ndim == 1 else paint[window]
        pixels[window] = cv2.blendLinear(paint, pixels[window], share, 1 - share)


def photographed(pixels: Pixels, em: float, rng: Random) -> Pixels:
    """Perhaps blur a picture, light it unevenly, add noise and save it as JPEG."""
    if rng.random() < 0.35:
        pixels = augment.blur(pixels, 0.4 + min(em, 50) * rng.uniform(0, 0.22) ** 2)
    if rng.random() < 0.2:  # A shadow may have a sharp edge.
        light = ramp(rng, pixels.shape[:2])
        light = np.clip((light - 0.5) * rng.choice([1, 1, 30]) + 0.5, 0, 1) * rng.uniform(0, 150)
        lay(pixels, light.astype(np.uint8), np.zeros(3))
    if rng.random() < 0.25:
        grain = cv2.merge([noise(rng, pixels.shape[:2])] * 3)
        pixels = cv2.addWeighted(pixels, 1, grain, rng.uniform(0, 3.2) ** 2, 0, dtype=cv2.CV_8U)
    return augment.jpeg(pixels, rng.randint(30, 95)) if rng.random() < 0.4 else pixels
