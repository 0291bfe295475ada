"""Running the text detector that RapidOCR's package holds."""

from functools import cache
from importlib.util import find_spec
from itertools import product
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from deepfont.errors import ModelError
from deepfont.imaging.frames import Frame
from deepfont.imaging.pixels import Gray, Pixels
from deepfont.model.sessions import open_session

DETECTOR_FILE = "detector.onnx"
TILE, OVERLAP = 768, 32  # pixels; the detector's memory grows with what it sees at once
STRIDE = 32  # its input is a multiple of this
CONTEXT = 8  # pixels around what it is asked about


def heat_map(pixels: Pixels, wanted: Gray) -> Gray:
    """Return how likely each pixel is to be in the core of a line, in 0-255.

    In each tile, only the box around the pixels that are `wanted` is looked at.
    """
    heat = np.zeros_like(wanted)
    for y, x in product(range(0, len(heat), TILE), range(0, heat.shape[1], TILE)):
        left, top, width, height = cv2.boundingRect(wanted[y : y + TILE, x : x + TILE])
        if width:
            reach = 2 * (OVERLAP if max(heat.shape) > TILE else CONTEXT)
            rows, columns = (n + reach + -(n + reach) % STRIDE for n in (height, width))
            above, before = (rows - height) // 2, (columns - width) // 2
            left, top = left + x, top + y
            found = _detect(Frame(left - before, top - above, columns, rows).cut(pixels))
            heat[top : top + height, left : left + width] = found[above:, before:][:height, :width]
    return heat


def _detect(tile: Pixels) -> Gray:
    tile = cv2.cvtColor(tile, cv2.COLOR_GRAY2BGR if tile.ndim == 2 else cv2.COLOR_RGB2BGR)
    planes = np.ascontiguousarray(tile.transpose(2, 0, 1)[None], np.float32) / 127.5 - 1
    heat: Gray = cv2.convertScaleAbs(_session().run(None, {"x": planes})[0][0, 0], alpha=255)
    return heat


@cache
def _session() -> Any:
    """Open the model without importing its package, which takes most of a second."""
    package = find_spec("rapidocr")
    models = sorted(Path(package.origin or "").parent.glob("models/*det*.onnx")) if package else []
    if not models:
        raise ModelError("the text detector is missing: pip install --force-reinstall rapidocr")
    return open_session(models[-1])
