"""Opening a data set by what its path holds."""

from collections.abc import Callable, Sequence
from pathlib import Path

from deepfont.errors import DataError
from deepfont.fonts.folders import scan_folder
from deepfont.fonts.opening import find_fonts
from deepfont.paper.classifier.classes import RECORD_FILE, Classes
from deepfont.paper.evaluation.adobevfr import AdobeVFR
from deepfont.paper.evaluation.datasets import ClassFolders, Dataset, RenderedFonts


def open_dataset(path: Path, per_font: int, warn: Callable[[str], None]) -> Dataset:
    """Open a BCF file, a folder of fonts to draw `per_font` lines of, or a folder of classes."""
    if not path.is_dir():
        if path.suffix.lower() != ".bcf":
            raise DataError(f"{path}: give a folder of fonts, a folder of classes or a .bcf file")
        return AdobeVFR(path, warn)
    if not find_fonts(path):
        return ClassFolders(path, warn)
    fonts = scan_folder(path)
    for message in fonts.skipped:
        warn(f"Skipped {message}")
    return RenderedFonts(fonts, per_font)


def unseen_images(
    dataset: Dataset, model: Path | None, warn: Callable[[str], None]
) -> Sequence[int]:
    """Return the images that the model in a folder was not trained on."""
    if model and (model / RECORD_FILE).exists() and not isinstance(dataset, RenderedFonts):
        training = Classes.load(model).training
        if training["data"] == dataset.digest:
            numbers: list[int] = dataset.split(training["held_out"], training["seed"])[1].tolist()
            warn(f"The model was trained on this data: using its {len(numbers):,} held-out images")
            return numbers
    return range(len(dataset.labels))
