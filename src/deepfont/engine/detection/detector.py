"""Running the text detector: a small network that marks the middle of each line."""

import math
from collections.abc import Iterable
from functools import cache
from itertools import product
from typing import Any

import cv2
import numpy as np

from deepfont.engine.model.encoder import open_session
from deepfont.io.files import DATA
from deepfont.io.frames import Box
from deepfont.io.pixels import Gray, Pixels, edge_color

DETECTOR_FILE = "detector.onnx"
TILE = 1024  # The detector's memory grows with what it sees at once, so it sees this many pixels.
CONTEXT = 16  # It also sees this many pixels around what it is asked about.
STRIDE = 32  # The sides of its input are multiples of this.


def heat_maps(pixels: Pixels, boxes: Iterable[Box]) -> tuple[Gray, Gray]:
    """Look at some boxes. Return two maps of the whole picture at half its size, in 0-255.

    They say how likely each place is to be in the middle of a line, and to be in small print.
    """
    maps = np.zeros((2, *((side + 1) // 2 for side in pixels.shape[:2])), np.uint8)
    for box in boxes:
        for (left, right), (top, bottom) in product(_tiles(*box[::2]), _tiles(*box[1::2])):
            window = _window(pixels, 2 * left, 2 * top, 2 * right, 2 * bottom)
            found = _session().run(None, {"pixels": window[None]})[0][0]
            found = found[:, CONTEXT // 2 :, CONTEXT // 2 :]
            maps[:, top:bottom, left:right] = found[:, : bottom - top, : right - left]
    return maps[0], maps[1]


def _tiles(start: int, end: int) -> list[tuple[int, int]]:
    """Part a stretch of pixels into even stretches of the maps."""
    edges = np.linspace(start // 2, (end + 1) // 2, math.ceil((end - start) / TILE) + 1).astype(int)
    return list(zip(edges.tolist(), edges[1:].tolist(), strict=False))


def _window(pixels: Pixels, left: int, top: int, right: int, bottom: int) -> Pixels:
    """Cut out a box with its context. Beyond the picture is the usual color of the box's edge."""
    rows, columns = (
        math.ceil((n + 2 * CONTEXT) / STRIDE) * STRIDE for n in (bottom - top, right - left)
    )
    left, top = left - CONTEXT, top - CONTEXT
    part = pixels[max(top, 0) : top + rows, max(left, 0) : left + columns]
    part = cv2.cvtColor(part, cv2.COLOR_GRAY2RGB) if part.ndim == 2 else part
    above, before = max(-top, 0), max(-left, 0)
    margins = above, rows - above - len(part), before, columns - before - part.shape[1]
    return cv2.copyMakeBorder(part, *margins, cv2.BORDER_CONSTANT, value=edge_color(part))


@cache
def _session() -> Any:
    return open_session(DATA / DETECTOR_FILE)
