"""One synthetic image and its text."""

from random import Random

import cv2
import numpy as np

from deepfont.errors import FontError
from deepfont.imaging.pixels import Gray, Pixels, resize
from deepfont.synthesis import augment
from deepfont.synthesis.generator.effects import background, distort
from deepfont.synthesis.generator.recipe import Recipe
from deepfont.synthesis.paper import degrade, draw_tracking, slanted
from deepfont.synthesis.render import Placement, rasterize
from deepfont.synthesis.shaping import Layout, Typeface
from deepfont.synthesis.text import word_list

RANDOM_WORD = 2, 10  # characters
LINE_ROOM = 1.15  # without `fit`, the line's box is this much taller than its letters can be


class Painter:
    """Draws a recipe's images in one face. Raises FontError if the face can draw no text of it."""

    def __init__(self, typeface: Typeface, recipe: Recipe) -> None:
        self._typeface, self._recipe = typeface, recipe
        texts = recipe.lines or recipe.characters or recipe.words or word_list()
        lacking = {character for character in set("".join(texts)) if not typeface.has(character)}
        self._texts = [text for text in texts if lacking.isdisjoint(text)] if lacking else texts
        self.left_out = [text for text in recipe.lines or recipe.words if lacking & set(text)]
        """The user's lines or words that the face cannot draw."""
        self.lacking = sorted(lacking)
        """The characters that it has no glyph for."""
        if not self._texts:
            raise FontError(
                f"it has no glyph for {min(lacking)!r}, so it can draw none of the text"
            )

    def text(self, number: int, rng: Random) -> str:
        """Choose the text of the `number`th image."""
        recipe = self._recipe
        if recipe.lines:
            return self._texts[number % len(self._texts)]
        count = rng.randint(1, recipe.length) if recipe.random_length else recipe.length
        lengths = [rng.randint(*RANDOM_WORD) if recipe.characters else 1 for _ in range(count)]
        return " ".join("".join(rng.choices(self._texts, k=length)) for length in lengths)

    def draw(self, text: str, rng: Random) -> Pixels:
        """Return (height, width, 3) RGB pixels."""
        recipe, face = self._recipe, self._typeface
        spacing = draw_tracking(recipe.augment, rng) * (face.ascent + face.descent)
        ink = self._ink(face.shape(text, spacing + recipe.spacing / recipe.height), rng)
        top, left, bottom, right = recipe.margins
        cover = np.pad(ink, ((top, bottom), (left, right)))[..., None] * np.float32(1 / 255)
        color = [rng.randint(*sorted(ends)) for ends in zip(*recipe.colors, strict=True)]
        tones = np.array(color if len(set(color)) > 1 else color[:1], np.float32)
        ground = background(recipe, (cover.shape[0], cover.shape[1]), rng)
        pixels = ground + (tones - ground) * cover
        if blur := rng.uniform(0, recipe.blur) if recipe.random_blur else recipe.blur:
            pixels = augment.blur(pixels, blur)
        image = degrade(augment.to_gray(pixels, 0, 1), recipe.augment, rng)
        return image if image.ndim == 3 else cv2.cvtColor(image, cv2.COLOR_GRAY2RGB)

    def _ink(self, layout: Layout, rng: Random) -> Gray:
        recipe, face = self._recipe, self._typeface
        height = recipe.height - recipe.margins[0] - recipe.margins[2]
        left, top, right, bottom = layout.ink
        if not recipe.fit:
            top, bottom = min(top, -LINE_ROOM * face.ascent), max(bottom, LINE_ROOM * face.descent)
        em = height / max(bottom - top, face.ascent / 4)
        shape = height, int(em * (right - left)) + 1
        ink = rasterize(layout, Placement(em, 0, 0, em, -em * left, -em * top), shape)
        if recipe.skew:
            ink = slanted(
                ink,
                rng.uniform(-1, 1) * recipe.skew if recipe.random_skew else recipe.skew,
                ground=0,
            )
        if recipe.distortion:
            ink = distort(ink, recipe, rng)
        if len(ink) == height:
            return ink
        if recipe.fit and ink.any():
            x, y, width, rows = cv2.boundingRect(ink)
            ink = ink[y : y + rows, x : x + width]
        return resize(ink, height)
