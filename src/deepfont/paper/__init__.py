"""The DeepFont paper: its synthetic images, its classifier, and their training and evaluation.

Each public name is imported when it is first used, so only `train` and `compress` need Keras.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from deepfont.paper.evaluation.metrics import evaluate
    from deepfont.paper.evaluation.sources import open_dataset
    from deepfont.paper.training.compression import compress
    from deepfont.paper.training.options import Options
    from deepfont.paper.training.train import train

__all__ = ["Options", "compress", "evaluate", "open_dataset", "train"]
_HOMES = {
    "Options": "deepfont.paper.training.options",
    "compress": "deepfont.paper.training.compression",
    "evaluate": "deepfont.paper.evaluation.metrics",
    "open_dataset": "deepfont.paper.evaluation.sources",
    "train": "deepfont.paper.training.train",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
