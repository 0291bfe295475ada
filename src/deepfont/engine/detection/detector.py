"""Running the text detector: a small network that marks the core of each line."""

import math
from functools import cache
from itertools import product
from typing import Any

import cv2
import numpy as np

from deepfont.engine.model.sessions import open_session
from deepfont.io.files import DATA
from deepfont.io.pixels import Gray, Pixels

DETECTOR_FILE = "detector.onnx"
TILE = 1024  # The detector's memory grows with what it sees at once, so it sees this many pixels.
CONTEXT = 24  # It also sees this many pixels around what it is asked about.
STRIDE = 32  # The sides of its input are multiples of this.
FAINTEST = 8  # Places that differ from their neighbors by no more levels than this are blank.
GLANCE = 4  # Blank margins are found in a copy that is this many times smaller.


def heat_map(pixels: Pixels) -> Gray:
    """Return how likely each pixel is to be in the core of a line, in 0-255."""
    heat: Gray = np.zeros(pixels.shape[:2], np.uint8)
    rows, columns = (math.ceil(side / math.ceil(side / TILE)) for side in pixels.shape[:2])
    for y, x in product(range(0, len(heat), rows), range(0, heat.shape[1], columns)):
        left, top, width, height = _not_blank(pixels[y : y + rows, x : x + columns])
        if width:
            left, top = left + x, top + y
            found = _detect(_window(pixels, left - CONTEXT, top - CONTEXT, width, height))
            heat[top : top + height, left : left + width] = found[CONTEXT:, CONTEXT:][
                :height, :width
            ]
    return heat


def _not_blank(pixels: Pixels) -> tuple[int, int, int, int]:
    """Return the left, top, width and height of what is not blank margin."""
    height, width = pixels.shape[:2]
    small = cv2.resize(pixels, (math.ceil(width / GLANCE), math.ceil(height / GLANCE)))
    steps = cv2.morphologyEx(small, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    steps = steps if steps.ndim == 2 else cv2.transform(steps, np.full((1, 3), 0.6))
    box = cv2.boundingRect(cv2.threshold(steps, FAINTEST, 1, cv2.THRESH_BINARY)[1])
    left, top, across, down = (GLANCE * number for number in box)
    if not across:
        return 0, 0, 0, 0
    right, bottom = min(left + across + CONTEXT, width), min(top + down + CONTEXT, height)
    left, top = max(left - CONTEXT, 0), max(top - CONTEXT, 0)
    return left, top, right - left, bottom - top


def _window(pixels: Pixels, left: int, top: int, width: int, height: int) -> Pixels:
    """Cut out a box with its context. Beyond the picture is the usual color of the box's edge."""
    rows, columns = (math.ceil((side + 2 * CONTEXT) / STRIDE) * STRIDE for side in (height, width))
    part = pixels[max(top, 0) : top + rows, max(left, 0) : left + columns]
    part = cv2.cvtColor(part, cv2.COLOR_GRAY2RGB) if part.ndim == 2 else part
    above, before = max(-top, 0), max(-left, 0)
    edge = np.concatenate([part[0, ::8], part[-1, ::8], part[::8, 0], part[::8, -1]])
    margins = above, rows - above - len(part), before, columns - before - part.shape[1]
    return cv2.copyMakeBorder(
        part, *margins, cv2.BORDER_CONSTANT, value=np.median(edge, 0).tolist()
    )


def _detect(window: Pixels) -> Gray:
    heat: Gray = _session().run(None, {"pixels": window[None]})[0][0, 0]
    return cv2.resize(heat, None, fx=2, fy=2)


@cache
def _session() -> Any:
    return open_session(DATA / DETECTOR_FILE)
