"""Pages and lines, prepared for the browser."""

import io

import cv2
import numpy as np
from PIL import Image

from deepfont.errors import BoxError
from deepfont.io.pixels import Pixels, resize

FARTHEST = 1_000_000  # No picture has a pixel this far from its corner.


def png(pixels: Pixels, most: int) -> bytes:
    """Encode a picture, made smaller if it has more than `most` pixels."""
    if (scale := (most / (len(pixels) * pixels.shape[1])) ** 0.5) < 1:
        pixels = resize(pixels, max(1, round(len(pixels) * scale)))
    Image.fromarray(pixels).save(file := io.BytesIO(), "PNG", compress_level=1)
    return file.getvalue()


def only_within(pixels: Pixels, polygon: str) -> Pixels:
    """Paint over all that is outside a polygon, "x,y,x,y,...", in the usual color of its edge."""
    try:
        numbers = [min(max(int(number), -FARTHEST), FARTHEST) for number in polygon.split(",")]
        points = np.array(numbers, np.int32).reshape(-1, 2)
    except ValueError as error:
        raise BoxError("a polygon is x,y,x,y and so on, in whole pixels") from error
    inside = cv2.fillPoly(np.zeros(pixels.shape[:2], np.uint8), [points], (1,))
    grown = cv2.dilate(inside, np.ones((5, 5), np.uint8))
    if not (edge := pixels[grown > inside]).size:
        return pixels
    painted = np.full_like(pixels, np.median(edge, axis=0))
    painted[grown > 0] = pixels[grown > 0]
    return painted
