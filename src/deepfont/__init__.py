"""Name the font in a picture of text, offline, in milliseconds."""

import os
from typing import TYPE_CHECKING

from deepfont.errors import DataError, DeepFontError, FontError, ImageError, ModelError
from deepfont.results import Font, Line, Match, Result, Similar, Word

# ONNX Runtime's official builds send telemetry unless this is set before they are imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

if TYPE_CHECKING:
    from deepfont.pipeline.identifier import FontIdentifier
    from deepfont.pipeline.indexing import index
    from deepfont.report.annotation.files import annotate

__all__ = [
    "DataError",
    "DeepFontError",
    "Font",
    "FontError",
    "FontIdentifier",
    "ImageError",
    "Line",
    "Match",
    "ModelError",
    "Result",
    "Similar",
    "Word",
    "annotate",
    "index",
]


def __getattr__(name: str) -> object:
    if name == "FontIdentifier":  # imported on need, so that `deepfont --help` is quick
        from deepfont.pipeline.identifier import FontIdentifier

        return FontIdentifier
    if name == "index":
        from deepfont.pipeline.indexing import index

        return index
    if name == "annotate":
        from deepfont.report.annotation.files import annotate

        return annotate
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
