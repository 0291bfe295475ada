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

SAME = 0.93  # The correlation from which a run is the logo's.
PROMISING = 0.7  # Below this, a coarse look is not followed by a fine one.
COARSE, FINE = 12, 32  # A run is this many pixels high in each look.
COARSE_STEP = 1.04
SLACK = 1.45  # The box of a line may be this much higher or lower than it is in the logo.


class Logo(NamedTuple):
    """An allowed picture."""

    name: str
    views: tuple[Floats, ...]
    """The picture with a margin, as gray levels and as ink."""
    heights: tuple[float, ...]
    """The heights that a run of its lettering may have in these views."""

    def shows(self, line: Line, pixels: Pixels) -> bool:
        """Tell whether a run on a page is part of this picture."""
        left, top, right, bottom = line.box
        crop = pixels[top:bottom, left:right]
        turns = {0, -round(line.angle / 90) % 4}
        return crop.size > 0 and any(
            self._holds(ink) for n in turns for ink in _inks(np.rot90(crop, n), line.color)
        )

    def _holds(self, ink: Floats) -> bool:
        coarse, fine = (_shrunk(ink, size / min(ink.shape)) for size in (COARSE, FINE))
        for view in self.views:
            score, height = max((_likeness(coarse, view, COARSE / h), h) for h in self.heights)
            nearby = height * COARSE_STEP ** np.linspace(-1, 1, 9)
            if score > PROMISING and any(_likeness(fine, view, FINE / h) > SAME for h in nearby):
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
    pixels = cv2.copyMakeBorder(pixels, *[margin] * 4, cv2.BORDER_CONSTANT, value=_ground(pixels))
    steps = {
        step
        for side in (np.log(np.outer(scale * sides, [1 / SLACK, SLACK])) / np.log(COARSE_STEP))
        for step in range(round(side[0]), round(side[1]) + 1)
    }
    views = pixels.mean(2, np.float32), _ink(pixels)
    return Logo(Path(name).name, views, tuple(COARSE_STEP**step for step in sorted(steps)))


def _inks(crop: Pixels, color: str) -> Iterator[Floats]:
    """Yield a run's ink as what differs from its ground, and for photos, as what has its color."""
    yield _ink(crop := _rgb(crop))
    distance = _distance(crop, ImageColor.getrgb(color)[:3])
    yield 1 - (distance / max(1, np.quantile(distance, 0.6))).clip(0, 1)


def _ink(pixels: Pixels) -> Floats:
    """Return from 0 to 1 how far each pixel is from the ground. A pale color counts in full too."""
    distance = _distance(pixels, _ground(pixels))
    return np.asarray((distance / max(1, 0.6 * distance.max())).clip(0, 1))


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


def _likeness(run: Floats, view: Floats, scale: float) -> float:
    """Return the best correlation of a run with any part of a view, light on dark or reversed."""
    if (np.multiply(view.shape, scale) < run.shape).any() or not run.std():
        return 0
    return float(np.abs(cv2.matchTemplate(_shrunk(view, scale), run, cv2.TM_CCOEFF_NORMED)).max())
