"""Recognizing the lettering of an allowed picture, at any size and in any colors.

A logo's letters are often in no catalog, so neither their font's name nor their text is read the
same way twice. A run is therefore compared with the picture itself.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from PIL import ImageColor

from deepfont.errors import DataError, ImageError
from deepfont.identifier import FontIdentifier
from deepfont.io.loading import ImageSource, source_path
from deepfont.io.pixels import Floats, Pixels, resize
from deepfont.results import Line

SAME = 0.935  # The correlation from which a run is the logo's.
PROMISING = 0.7  # Below this, a coarse look is not followed by a fine one.
COARSE, FINE = 12, 32  # A run is up to this many pixels high in each look.
LONGEST_PIECE = (
    6  # In heights. A longer run is sought in pieces, so that small drifts do not add up.
)
COARSE_STEP = 1.04
FLAT = 0.02  # Levels that deviate less are blank, and their correlation means nothing.
SLACK = 1.45  # The box of a line may be this much higher or lower than it is in the logo.


class _View(NamedTuple):
    """A picture with a margin, as one plane of levels from 0 to 1."""

    levels: Floats
    coarse: dict[float, Floats]
    """For each height that a run may have in `levels`, a copy in which it is `COARSE` high."""


class Logo(NamedTuple):
    """An allowed picture."""

    name: str
    views: tuple[_View, ...]

    def shows(self, line: Line, pixels: Pixels) -> bool:
        """Tell whether a run on a page is part of this picture."""
        left, top, right, bottom = line.box
        crop = pixels[top:bottom, left:right]
        turns = {0, -round(line.angle / 90) % 4}
        return crop.size > 0 and any(
            all(map(self._holds, _pieces(ink)))
            for turn in turns
            for ink in _inks(np.rot90(crop, turn), line.color)
        )

    def _holds(self, ink: Floats) -> bool:
        size = min(FINE, *ink.shape)
        coarse, fine = (_shrunk(ink, height / min(ink.shape)) for height in (COARSE, size))
        for view in self.views:
            score, height = max((_likeness(coarse, copy), h) for h, copy in view.coarse.items())
            nearby = height * COARSE_STEP ** (np.array([0, -1, 1, -2, 2, -3, 3, -4, 4]) / 4)
            copies = (_shrunk(view.levels, size / h) for h in nearby)
            if score > PROMISING and any(_likeness(fine, copy) > SAME for copy in copies):
                return True
        return False


def read_logo(picture: ImageSource, identifier: FontIdentifier) -> Logo:
    """Find the lettering in a picture, or in the first page of a document."""
    name, pages = source_path(picture) or "the allowed picture", list[Pixels]()
    (result,) = identifier.identify_many([picture], pages={1}, on_page=lambda _, p: pages.append(p))
    if result.error:
        raise ImageError(f"{name}: {result.error}")
    boxes = np.array([line.box for font in result.fonts for line in font.lines])
    if not len(boxes):
        raise DataError(f"{name}: no lettering was found in this picture, so none can be allowed")
    sides = (boxes[:, 2:] - boxes[:, :2]).min(1).clip(1)
    scale = min(1, FINE * SLACK / sides.min())
    pixels = _rgb(resize(pages[0], max(1, round(scale * len(pages[0])))))
    margin = round(scale * sides.max() / 2)
    margins, ground = (margin, margin, margin, margin), _ground(pixels)
    pixels = cv2.copyMakeBorder(pixels, *margins, cv2.BORDER_CONSTANT, value=ground)
    ranges = np.rint(np.log(np.outer(scale * sides, [1 / SLACK, SLACK])) / np.log(COARSE_STEP))
    heights = {COARSE_STEP**step for low, high in ranges for step in np.arange(low, high + 1)}
    views = [
        _View(levels, {height: _shrunk(levels, COARSE / height) for height in heights})
        for levels in (_gray(pixels), _ink(pixels))
    ]
    return Logo(Path(name).name, tuple(views))


def _inks(crop: Pixels, color: str) -> Iterator[Floats]:
    """Yield a run as what differs from its ground, as gray levels, and as what has its color."""
    yield _ink(crop := _rgb(crop))
    yield _gray(crop)
    distance = _distance(crop, ImageColor.getrgb(color)[:3])
    yield 1 - (distance / max(1, np.quantile(distance, 0.6))).clip(0, 1)


def _pieces(ink: Floats) -> list[Floats]:
    """Cut a run into pieces of equal length, and leave out those that are only a wide space."""
    pieces = np.array_split(ink, -(-ink.shape[1] // (LONGEST_PIECE * len(ink))), axis=1)
    return [piece for piece in pieces if piece.std() > FLAT] or [ink]


def _ink(pixels: Pixels) -> Floats:
    """Return from 0 to 1 how far each pixel is from the ground. A pale color counts in full too."""
    distance = _distance(pixels, _ground(pixels))
    return np.asarray((distance / max(1, 0.6 * distance.max())).clip(0, 1))


def _gray(pixels: Pixels) -> Floats:
    return np.asarray(pixels.mean(2, np.float32) / 255)


def _distance(pixels: Pixels, color: tuple[float, ...]) -> Floats:
    return np.asarray(np.linalg.norm(pixels - np.array(color, np.float32), axis=2))


def _ground(pixels: Pixels) -> tuple[float, ...]:
    edges = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
    return tuple(np.median(edges, 0).tolist())


def _rgb(pixels: Pixels) -> Pixels:
    return np.dstack([pixels] * 3) if pixels.ndim == 2 else pixels


def _shrunk(image: Floats, scale: float) -> Floats:
    """Resample and blur a little, so that a shift by part of a pixel does not count."""
    height, width = (max(1, round(scale * side)) for side in image.shape)
    return cv2.GaussianBlur(resize(image.astype(np.float32), height, width), (0, 0), 0.8)


def _likeness(run: Floats, view: Floats) -> float:
    """Return the best correlation of a run with any part of a view, light on dark or reversed."""
    if len(view) < len(run) or view.shape[1] < run.shape[1] or run.std() < FLAT:
        return 0
    scores = np.abs(cv2.matchTemplate(view, run, cv2.TM_CCOEFF_NORMED))
    mean, square = (cv2.blur(plane, run.shape[::-1], anchor=(0, 0)) for plane in (view, view**2))
    has_contrast = (square - mean**2)[: len(scores), : scores.shape[1]] > FLAT**2
    return float((scores * has_contrast).max())
