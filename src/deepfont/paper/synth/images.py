"""One synthetic image and its text."""

import unicodedata
from collections.abc import Callable
from random import Random
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from deepfont.errors import DataError, FontError
from deepfont.fonts.rendering import augment
from deepfont.fonts.rendering.raster import Placement, rasterize
from deepfont.fonts.rendering.shaping import Typeface
from deepfont.fonts.rendering.text import word_list
from deepfont.io.pixels import Floats, Pixels, resize
from deepfont.paper.synth.annotations import Places, find_places
from deepfont.paper.synth.augmentations import degrade, draw_tracking, reshaped, slanted
from deepfont.paper.synth.effects import background, distort
from deepfont.paper.synth.lettering import character_ranks, frame, outlined, stacked
from deepfont.paper.synth.recipe import Color, Recipe, Step

Plane = NDArray[Any]  # how much ink each pixel has, as bytes or floats

RANDOM_WORD = 2, 10  # characters
LONGEST = 65_500  # pixels, which is the most that JPEG holds


class Sample(NamedTuple):
    """An image's (height, width, 3) RGB pixels, and its characters' places if they are wanted."""

    pixels: Pixels
    places: Places | None


class Painter:
    """Draws a recipe's images in one face. Raises FontError if the face can draw no text of it."""

    def __init__(self, typeface: Typeface, recipe: Recipe) -> None:
        self._typeface, self._recipe = typeface, recipe
        texts = recipe.lines or recipe.characters or recipe.words or word_list()
        if recipe.case:
            recase = str.upper if recipe.case == "upper" else str.lower
            texts = tuple(unicodedata.normalize("NFC", recase(text)) for text in texts)
        lacking = {character for character in set("".join(texts)) if not typeface.has(character)}
        self._texts = [text for text in texts if lacking.isdisjoint(text)] if lacking else texts
        given = texts if recipe.lines or recipe.words else ()
        self.left_out = [text for text in given if lacking & set(text)]
        """The user's lines or words that the face cannot draw."""
        self.lacking = sorted(lacking)
        """The characters that it has no glyph for."""
        if not self._texts:
            raise FontError(
                f"it has no glyph for {min(lacking)!r}, so it can draw none of the text"
            )

    def text(self, number: int, rng: Random) -> str:
        """Choose the text of the `number`th image. Spaces that have no width are left out."""
        text = self._choose(number, rng)
        return text if self._recipe.space_width else text.replace(" ", "")

    def _choose(self, number: int, rng: Random) -> str:
        recipe = self._recipe
        if recipe.lines:
            return self._texts[number % len(self._texts)]
        count = rng.randint(1, recipe.length) if recipe.random_length else recipe.length
        lengths = [rng.randint(*RANDOM_WORD) if recipe.characters else 1 for _ in range(count)]
        return " ".join("".join(rng.choices(self._texts, k=length)) for length in lengths)

    def draw(self, text: str, rng: Random) -> Sample:
        """Draw a text, and find its characters if the recipe asks for a mask or boxes."""
        recipe = self._recipe
        planes = [_placed(plane, recipe) for plane in _moved(self._planes(text, rng), recipe, rng)]
        covers = [plane[..., None] * np.float32(1 / 255) for plane in planes[:2]]
        fill = _tones(recipe.colors, rng)
        pixels = background(recipe, (len(planes[0]), planes[0].shape[1]), rng)
        if recipe.stroke:
            pixels = pixels + (_tones(recipe.stroke_colors, rng) - pixels) * covers[0]
        pixels = pixels + (fill - pixels) * covers[1 if recipe.stroke else 0]
        if blur := rng.uniform(0, recipe.blur) if recipe.random_blur else recipe.blur:
            pixels = augment.blur(pixels, blur)
        steps = [step for step in recipe.augment if step not in (Step.ASPECT, Step.PERSPECTIVE)]
        image = augment.to_gray(pixels, 0, 1)
        if steps:  # The steps scale with the size of the letters, which is a column's width.
            image = _turned(degrade(_turned(image, recipe), steps, rng), recipe)
        return Sample(
            image if image.ndim == 3 else cv2.cvtColor(image, cv2.COLOR_GRAY2RGB),
            find_places(text, *planes[-2:]) if recipe.mask or recipe.boxes else None,
        )

    def _planes(self, text: str, rng: Random) -> list[Plane]:
        """Draw all the ink, then any fill inside an outline, then what `find_places` needs."""
        recipe, face = self._recipe, self._typeface
        tracking = draw_tracking(recipe.augment, rng) * (face.ascent + face.descent)
        tracking += 0 if recipe.word_split else recipe.spacing / recipe.height
        if recipe.vertical:
            layout = stacked(face.shape(text, ligatures=False), tracking, recipe.space_width)
        else:
            # As in trdg, letters stay apart for their masks and boxes unless those are by word.
            ligatures = recipe.word_split or not (recipe.mask or recipe.boxes)
            layout = face.shape(text, tracking, ligatures=ligatures, space=recipe.space_width)
        left, top, right, bottom = frame(layout, fit=recipe.fit, vertical=bool(recipe.vertical))
        stroke = recipe.stroke / recipe.height
        wide, tall = right - left + 2 * stroke, bottom - top + 2 * stroke
        em = recipe.room / (wide if recipe.vertical else tall)
        if (length := int(em * (tall if recipe.vertical else wide)) + 1) > LONGEST:
            raise DataError(
                f"the image of {text[:30]!r}... would be over the limit of {LONGEST:,} pixels "
                "long; shorten the text, or lower -f"
            )
        shape = (length, recipe.room) if recipe.vertical else (recipe.room, length)
        placement = Placement(em, 0, 0, em, em * (stroke - left), em * (stroke - top))
        planes: list[Plane] = [outlined(layout, placement, shape, stroke)]
        if stroke:
            planes.append(rasterize(layout, placement, shape))
        if recipe.mask or recipe.boxes:
            ink = planes[0].astype(np.float32)
            planes += [ink, ink * character_ranks(layout, placement, shape, stroke)]
        return planes


def _moved(planes: list[Plane], recipe: Recipe, rng: Random) -> list[Plane]:
    """Rotate, distort and scale all the planes alike."""
    if recipe.skew:
        angle = rng.uniform(-1, 1) * recipe.skew if recipe.random_skew else recipe.skew
        planes = [slanted(plane, angle, ground=0) for plane in planes]
    if recipe.distortion:
        across = planes[0].shape[recipe.vertical]
        planes = _alike(planes, lambda plane: distort(plane, across, recipe, rng), rng)
    planes = [_turned(plane, recipe) for plane in planes]
    if len(planes[0]) != recipe.room:
        if recipe.fit and planes[0].any():
            x, y, width, rows = cv2.boundingRect(planes[0])
            planes = [plane[y : y + rows, x : x + width] for plane in planes]
        planes = [resize(plane, recipe.room) for plane in planes]
    if recipe.augment:
        planes = _alike(planes, lambda plane: reshaped(plane, recipe.augment, rng, 0), rng)
    return [_turned(plane, recipe) for plane in planes]


def _alike(planes: list[Plane], move: Callable[[Plane], Plane], rng: Random) -> list[Plane]:
    """Move each plane with the same random numbers."""
    if len(planes) == 1:
        return [move(planes[0])]
    state, moved = rng.getstate(), []
    for plane in planes:
        rng.setstate(state)
        moved.append(move(plane))
    return moved


def _turned(plane: Plane, recipe: Recipe) -> Plane:
    """Make a row of a column of vertical text, or a column of it again."""
    return np.ascontiguousarray(plane.swapaxes(0, 1)) if recipe.vertical else plane


def _placed(plane: Plane, recipe: Recipe) -> Plane:
    """Add the margins. Text that is too long for a fixed width is made smaller, never cut."""
    top, left, bottom, right = recipe.margins
    if recipe.width > 0 and not recipe.vertical:
        if (room := recipe.width - left - right) < plane.shape[1]:
            plane = resize(plane, max(1, len(plane) * room // plane.shape[1]), room)
        top += (recipe.room - len(plane)) // 2
        left += (room - plane.shape[1]) * recipe.alignment // 2
        bottom, right = recipe.height - top - len(plane), recipe.width - left - plane.shape[1]
    return cv2.copyMakeBorder(plane, top, bottom, left, right, cv2.BORDER_CONSTANT, value=(0,))


def _tones(colors: tuple[Color, Color], rng: Random) -> Floats:
    """Choose a color in a range. A gray has one channel, which is quicker to paint."""
    color = [rng.randint(*sorted(ends)) for ends in zip(*colors, strict=True)]
    return np.array(color if len(set(color)) > 1 else color[:1], np.float32)
