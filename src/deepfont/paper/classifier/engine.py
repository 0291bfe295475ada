"""The classifier as an engine: it takes each line whole, and gathers lines by their winner."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

import numpy as np

from deepfont.engine.detection.lines import find_lines
from deepfont.engine.layout.chains import chain_boxes
from deepfont.engine.layout.order import reading_order
from deepfont.engine.matching.calibration import softmax, verdict
from deepfont.engine.matching.choices import Choice
from deepfont.engine.matching.designs import Designs
from deepfont.errors import ModelError
from deepfont.io.frames import Box, Frame, bounds
from deepfont.io.pages import Page
from deepfont.io.pixels import Floats, Pixels
from deepfont.paper.classifier.crops import Crop
from deepfont.paper.classifier.network import Classifier
from deepfont.results import Font, Line


class ClassifierEngine:
    """Names fonts with a folder that `deepfont train` wrote."""

    def __init__(self, folder: Path, choice: Choice) -> None:
        self._classifier = Classifier(folder)
        faces, families = self._classifier.faces, self._classifier.families
        self.designs = Designs(faces, families, choice.offered(faces, families))
        # A classifier cannot tell that none of the chosen faces fits, so the others are ruled out.
        self._priors = np.where(np.isin(np.arange(len(faces)), self.designs.offered), 0, -np.inf)

    @property
    def matcher(self) -> NoReturn:
        """A classifier has no glyph matcher."""
        raise ModelError("this needs an encoder; a classifier has no glyphs to compare")

    def fonts_in_region(self, page: Page, region: Box, top: int) -> list[Font]:
        """Find the lines in a region, and name their fonts."""
        return self._fonts(page, dict(enumerate(_find_crops(page.pixels, region))), top)

    def fonts_in_boxes(self, page: Page, boxes: Sequence[Box | None], top: int) -> list[Font]:
        """Name the fonts of the lines or words in some boxes."""
        crops = {
            row: Crop(page.pixels, chain_boxes([box])[0].frame.loose())
            for row, box in enumerate(boxes)
            if box
        }
        return self._fonts(page, {row: crop for row, crop in crops.items() if crop.boxes}, top)

    def log_odds(self, pixels: Pixels) -> Floats | None:
        """Score each face by a picture of one line; None if it is blank."""
        crop = Crop(pixels)
        return self._log_odds(self._classifier.votes(crop)) if crop.boxes else None

    def _log_odds(self, votes: Floats) -> Floats:
        return np.asarray(np.log(votes + 1e-30) + self._priors)

    def _fonts(self, page: Page, crops: dict[int, Crop], top: int) -> list[Font]:
        votes = {row: self._classifier.votes(crop) for row, crop in crops.items()}
        winners = defaultdict(list)
        for row in crops:
            winners[int(self._log_odds(votes[row]).argmax())].append(row)
        fonts = []
        for rows in winners.values():
            probabilities = softmax(self._log_odds(np.sum([votes[row] for row in rows], axis=0)))
            matches = tuple(m for m, _ in self.designs.rank(probabilities, top, capitals=False))
            # The probabilities add up to 1 for any text, so only the best one says anything.
            best, lines = matches[0].probability, tuple(_line(page, crops[r], r) for r in rows)
            fonts.append(Font(verdict(best), matches, lines))
        return fonts


def _find_crops(pixels: Pixels, region: Box) -> list[Crop]:
    """Return the crops that hold a line, in the order of reading."""
    left, top, right, bottom = region
    lone = Crop(pixels, Frame(left, top, right - left, bottom - top))
    if lone.has_one_band and lone.is_slim:
        return [lone]
    crops = [Crop(pixels, frame.moved(left, top)) for frame in find_lines(lone.pixels)]
    crops = [crop for crop in crops if crop.boxes]
    if lone.boxes and len(crops) < 1 + lone.has_one_band:
        return [lone]
    order = reading_order([c.frame.corners() for c in crops], crops[0].frame.angle if crops else 0)
    return [crops[number] for number in order]


def _line(page: Page, crop: Crop, row: int) -> Line:
    left, top, right, bottom = crop.boxes[0]
    corners = [crop.frame.point(*p) for p in Frame(left, top, right - left, bottom - top).corners()]
    color, angle = crop.color, round(crop.frame.angle, 1) + 0.0
    polygon, box = (
        tuple((round(x), round(y)) for x, y in corners),
        bounds(corners, page.pixels.shape),
    )
    return Line(box, angle, None, color, None, row=row, polygon=polygon)
