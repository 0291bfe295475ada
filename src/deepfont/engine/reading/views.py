"""Reading a line again as it would be from the front, or in another width."""

from typing import NamedTuple

import cv2
import numpy as np

from deepfont.engine.model.folder import Model
from deepfont.engine.reading.columns import read_columns
from deepfont.engine.reading.evidence import Evidence
from deepfont.engine.reading.ink import ground_level
from deepfont.engine.reading.runs import Reading
from deepfont.io.pixels import resize


class View(NamedTuple):
    """A change to a line, and how much nearer a face must then be for that to count."""

    shear: float
    stretch: float
    handicap: float


# Width tells faces apart more than lean does, and narrowing also hides rough edges.
VIEWS = View(-0.15, 1, 1.15), View(0.15, 1, 1.15), View(0, 0.82, 1.7), View(0, 1.22, 1.35)


def other_views(model: Model, line: Reading) -> tuple[Evidence, ...]:
    """Return the evidence of a line in each of VIEWS."""
    cut, ground = line.cut, ground_level(line.ink)
    cut = resize(cut, 2 * model.encoder.height) if len(cut) > 2 * model.encoder.height else cut
    (height, width), views = cut.shape, []
    for shear, stretch, _ in VIEWS:
        warp = np.array([[stretch, shear, -shear * height / 2], [0, 1, 0]])
        size = max(1, round(width * stretch)), height
        views.append(cv2.warpAffine(cut, warp, size, flags=cv2.INTER_CUBIC, borderValue=(ground,)))
    return tuple(map(Evidence.of, read_columns(model, views)))
