"""Opening a model's folder with the engine that it is for."""

from pathlib import Path
from typing import Any

from deepfont.catalog.classes import RECORD_FILE
from deepfont.catalog.store import Catalog
from deepfont.encoder.runtime import ENCODER_FILE
from deepfont.errors import ModelError
from deepfont.matching.classifier import Classifier
from deepfont.matching.engine import Engine
from deepfont.matching.glyphs import GlyphMatcher


def open_engine(folder: Path, catalog: Path | Catalog | None = None) -> Engine[Any]:
    """Open a model, with a user's catalog if one is given."""
    if (folder / RECORD_FILE).exists():
        if catalog:
            raise ModelError(
                f"{folder}: a classifier knows only its own fonts, and takes no catalog"
            )
        return Classifier(folder)
    if (folder / ENCODER_FILE).exists():
        return GlyphMatcher.load(folder, catalog)
    raise ModelError(f"{folder}: not a finished model; it has no {RECORD_FILE} or {ENCODER_FILE}")
