"""What an identifier needs of either kind of model, and opening a folder as the right kind."""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from deepfont.catalog.store import Catalog
from deepfont.classifier.classes import RECORD_FILE
from deepfont.errors import ModelError
from deepfont.imaging.frames import Box
from deepfont.imaging.pixels import Floats, Pixels
from deepfont.io.pages import Page
from deepfont.matching.choices import Choice
from deepfont.matching.designs import Designs
from deepfont.matching.matcher import Matcher
from deepfont.model.folder import ENCODER_FILE, Model
from deepfont.pipeline.stages import Pipeline
from deepfont.results import Font


class Engine(Protocol):
    """Names the fonts on a page, each with up to `top` matches."""

    @property
    def designs(self) -> Designs:
        """The model's faces, and which of them can be named."""

    @property
    def matcher(self) -> Matcher:
        """The glyph matcher. An engine that has none raises ModelError."""

    def fonts_in_region(self, page: Page, region: Box, top: int) -> list[Font]:
        """Find the lines in a region, and name their fonts."""

    def fonts_in_boxes(self, page: Page, boxes: Sequence[Box | None], top: int) -> list[Font]:
        """Name the fonts of the lines or words in some boxes. None is a box outside the page."""

    def log_odds(self, pixels: Pixels) -> Floats | None:
        """Score each of the model's faces by a picture of one line; None if it has no text."""


def open_engine(folder: Path, catalog: Path | Catalog | None, choice: Choice) -> Engine:
    """Open a model, with a user's catalog if one is given."""
    if (folder / RECORD_FILE).exists():
        if catalog:
            raise ModelError(
                f"{folder}: a classifier knows only its own fonts, and takes no catalog"
            )
        from deepfont.classifier.adapter import ClassifierEngine

        return ClassifierEngine(folder, choice)
    if (folder / ENCODER_FILE).exists():
        return Pipeline.of(Matcher.open(Model.open(folder), catalog), choice)
    raise ModelError(f"{folder}: not a finished model; it has no {RECORD_FILE} or {ENCODER_FILE}")
