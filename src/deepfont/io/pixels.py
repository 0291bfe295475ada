"""Names for pixel arrays, and the resampling and levels that every stage shares."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[Any]
"""uint8, either (height, width) gray or (height, width, 3) RGB."""
Gray = NDArray[Any]
"""uint8, (height, width)."""
Floats = NDArray[Any]
"""float32, of the shape that the docstring gives."""


def resize(pixels: Pixels, height: int, width: int | None = None) -> Pixels:
    """Resample to `height`, in proportion unless `width` is given."""
    width = width or max(1, round(pixels.shape[1] * height / pixels.shape[0]))
    method = cv2.INTER_AREA if height < pixels.shape[0] else cv2.INTER_CUBIC
    return cv2.resize(pixels, (width, height), interpolation=method)


def edge_color(pixels: Pixels) -> list[float]:
    """Return the median of each channel along a picture's edges."""
    step = 1 + max(pixels.shape[:2]) // 32
    edges = pixels[0, ::step], pixels[-1, ::step], pixels[::step, 0], pixels[::step, -1]
    levels = np.sort(np.concatenate(edges), axis=0)
    return levels[len(levels) // 2].reshape(-1).tolist()  # type: ignore[no-any-return]


def quantiles(gray: Gray, *shares: float) -> list[int]:
    """Return the gray levels under which each of `shares` of the pixels lie."""
    below = cv2.calcHist([gray], [0], None, [256], [0, 256]).ravel().cumsum()
    levels: list[int] = below.searchsorted([share * below[-1] for share in shares]).tolist()
    return levels


def unit(vectors: Floats) -> Floats:
    """Scale the last axis to length 1. Zero stays zero."""
    scaled: Floats = vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9)
    return scaled.astype(np.float32)
