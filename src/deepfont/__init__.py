"""Name the font in a picture of text, offline, in milliseconds."""

import os
import sys
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

from deepfont.errors import DataError, DeepFontError, FontError, ImageError, ModelError
from deepfont.results import Alternative, Font, Line, Match, Result, Similar, Word

# ONNX Runtime's official builds send telemetry unless this is set before they are imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

if TYPE_CHECKING:
    from deepfont.annotate.annotator import annotate
    from deepfont.check.audit import Report, check
    from deepfont.identifier import FontIdentifier
    from deepfont.indexing.updating import index
    from deepfont.report.plot import plot
    from deepfont.report.summary import Summary, summarize
    from deepfont.retype.retyping import retype

__all__ = [
    "Alternative",
    "DataError",
    "DeepFontError",
    "Font",
    "FontError",
    "FontIdentifier",
    "ImageError",
    "Line",
    "Match",
    "ModelError",
    "Report",
    "Result",
    "Similar",
    "Summary",
    "Word",
    "annotate",
    "check",
    "index",
    "plot",
    "retype",
    "summarize",
]
_HOMES = {
    "FontIdentifier": "identifier",
    "Report": "check.audit",
    "Summary": "report.summary",
    "annotate": "annotate.annotator",
    "check": "check.audit",
    "index": "indexing.updating",
    "plot": "report.plot",
    "retype": "retype.retyping",
    "summarize": "report.summary",
}


class _Package(ModuleType):
    """Imports each of `_HOMES` when it is first used, so that `deepfont --help` is quick."""

    def __getattr__(self, name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)

    def __setattr__(self, name: str, value: object) -> None:
        # Importing a folder such as check/ would otherwise hide the function of that name.
        if not (name in _HOMES and isinstance(value, ModuleType)):
            super().__setattr__(name, value)


sys.modules[__name__].__class__ = _Package
