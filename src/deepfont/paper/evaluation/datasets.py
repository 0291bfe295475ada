"""Labelled images for training and evaluation. Each is read when it is asked for."""

import hashlib
import json
import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Sequence
from functools import lru_cache
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from deepfont.engine.catalog.namesakes import confirm_families
from deepfont.errors import DataError
from deepfont.fonts.faces import Face, FaceFile, Family, FontSet
from deepfont.fonts.families import known_families
from deepfont.fonts.rendering.raster import Placement, rasterize, render_line
from deepfont.fonts.rendering.shaping import Layout, Typeface
from deepfont.fonts.rendering.text import LETTERS_AND_DIGITS, phrase
from deepfont.io.files import visible_files
from deepfont.io.loading import IMAGE_SUFFIXES, load_named
from deepfont.io.pixels import Gray, Pixels
from deepfont.paper.classifier.patches import PATCH, SQUEEZE, find_line, tight_line
from deepfont.paper.synth.augmentations import ASPECT, degrade, draw_tracking, some_steps
from deepfont.paper.synth.folders import without_masks
from deepfont.paper.synth.recipe import Step

Numbers = NDArray[np.integer[Any]]

SHORTEST_TEXT = 8  # characters; the paper draws long words
EXCERPT = math.ceil(1.2 * PATCH * SQUEEZE / ASPECT[0])  # enough for a patch, also with margins
OPEN_FONTS = 4096  # more than AdobeVFR's 2,383


class Dataset(ABC):
    """Images of text, each with the number of its font."""

    faces: list[Face]
    labels: Numbers
    sizes: Sequence[int] | Numbers = ()
    """Of the stored images, in bytes. They tell two sets with the same labels apart."""

    @abstractmethod
    def image(self, number: int) -> Pixels:
        """Return one image to test on, or raise ImageError."""

    def augmented(self, number: int, steps: Collection[Step]) -> Pixels:
        """Return an image after some of the paper's steps, each applied as in training."""
        rng = Random(f"test {number}")
        steps = some_steps(steps, rng)
        return degrade(self._spaced(number, draw_tracking(steps, rng)), steps, rng)

    def _spaced(self, number: int, tracking: float) -> Pixels:
        return self.image(number)  # a stored image's letters cannot be moved

    def excerpt(self, number: int, rng: Random, tracking: float, *, held_out: bool) -> Gray | None:
        """Return enough of an image's line for one patch, as `tight_line` does, or None if blank.

        The last two arguments matter only if the line is drawn now.
        """
        if not (found := find_line(self.image(number))):
            return None
        line = tight_line(*found)
        start = rng.randint(0, max(0, line.shape[1] - EXCERPT))
        return line[:, start : start + EXCERPT]

    def face_of(self, number: int) -> Face:
        """Return an image's label."""
        return self.faces[int(self.labels[number])]

    @property
    def families(self) -> dict[str, Family]:
        """What is known of the labels' families."""
        return {face.family: known_families().get(face.family, Family()) for face in self.faces}

    @property
    def digest(self) -> str:
        """A short name for these images and labels, wherever they are stored."""
        labels = np.concatenate([self.labels, np.array(self.sizes, "<u4")]).astype("<u4")
        return hashlib.sha256(json.dumps(self.faces).encode() + labels.data).hexdigest()[:16]

    def split(self, share: float, seed: int) -> tuple[Numbers, Numbers]:
        """Return the images to train on, and the `share` of each font's to hold out.

        Source images are split, so no augmented copy of a held-out one is ever trained on.
        """
        order = np.random.RandomState(seed).permutation(len(self.labels))  # a frozen generator
        order = order[np.argsort(self.labels[order], kind="stable")]
        fonts = np.split(order, np.flatnonzero(np.diff(self.labels[order])) + 1)
        cuts = [min(max(round(share * len(font)), 1), len(font) - 1) for font in fonts]
        held = np.concatenate([font[:cut] for font, cut in zip(fonts, cuts, strict=True)])
        return np.setdiff1d(order, held), np.sort(held)


class RenderedFonts(Dataset):
    """`count` lines for each face, drawn on the fly."""

    def __init__(self, fonts: FontSet, count: int) -> None:
        self.fonts = fonts
        self.faces = [file.face for file in fonts.files]
        self.labels = np.repeat(np.arange(len(self.faces), dtype=np.uint32), count)

    @property
    def families(self) -> dict[str, Family]:
        """What the font files and the package know of the families."""
        return confirm_families(self.fonts)

    def image(self, number: int) -> Pixels:
        """Draw a line of words that training never uses, in black on white."""
        return self._spaced(number, 0)

    def _spaced(self, number: int, tracking: float) -> Pixels:
        layout = self._layout(number, tracking, held_out=True)
        return 255 - render_line(layout, PATCH / (layout.ink[3] - layout.ink[1]), margin=4).pixels

    def excerpt(self, number: int, rng: Random, tracking: float, *, held_out: bool) -> Gray:
        """Draw only the part that is needed."""
        layout = self._layout(number, tracking, held_out=held_out)
        left, top, right, bottom = layout.ink
        em = PATCH / (bottom - top)
        width = min(EXCERPT, math.ceil(em * (right - left)))
        start = em * left + rng.uniform(0, max(0, em * (right - left) - width))
        return rasterize(layout, Placement(em, 0, 0, em, -start, -em * top), (PATCH, width))

    def _layout(self, number: int, tracking: float, *, held_out: bool) -> Layout:
        typeface = _open(self.fonts.files[self.labels[number]])
        text = typeface.drawable(phrase(Random(number), SHORTEST_TEXT, held_out=held_out))
        text = text.strip() or typeface.drawable(LETTERS_AND_DIGITS)
        return typeface.shape(text, tracking * (typeface.ascent + typeface.descent))


@lru_cache(OPEN_FONTS)
def _open(file: FaceFile) -> Typeface:
    return Typeface.open(file)


class ClassFolders(Dataset):
    """A folder of images for each font. The sorted names of the folders are the labels."""

    def __init__(self, root: Path, warn: Callable[[str], None]) -> None:
        self._root, self._files, self.faces, counts = root, [], [], []
        for folder in sorted(root.iterdir(), key=lambda path: path.name):
            if folder.is_dir() and not folder.name.startswith((".", "__MACOSX")):
                images = without_masks(visible_files(folder, IMAGE_SUFFIXES))
                files = [str(image.relative_to(root)) for image in images]
                if not files:
                    warn(f"Skipped {folder}: it has no images")
                    continue
                self._files += files
                self.faces.append(Face(folder.name))
                counts.append(len(files))
        if not self.faces:
            raise DataError(f"{root}: holds neither fonts nor a folder of images for each font")
        self.labels = np.repeat(np.arange(len(counts), dtype=np.uint32), counts)
        self.sizes = [(root / file).lstat().st_size for file in self._files]

    def image(self, number: int) -> Pixels:
        """Load the image's file."""
        return load_named(self._root / self._files[number])
