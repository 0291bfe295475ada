"""AdobeVFR's files: X.bcf holds the images, X.label their classes and fontlist.txt the names."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from deepfont.errors import DataError, ImageError
from deepfont.fonts.faces import Face
from deepfont.io.loading import load_image
from deepfont.io.pixels import Pixels
from deepfont.paper.evaluation.datasets import Dataset, Numbers

FONT_LIST = "fontlist.txt"


class AdobeVFR(Dataset):
    """A BCF file, memory-mapped. Its sizes and labels are checked when it is opened.

    The published validation set has labels past the font list. Those images are skipped.
    """

    def __init__(self, path: Path, warn: Callable[[str], None]) -> None:
        self._path = path
        self._data, self._ends = _map_images(path)
        self.sizes = np.diff(self._ends)
        font_list = _find_font_list(path)
        self.faces = [Face(name) for name in _read_names(font_list)]
        label_file, count = path.with_suffix(".label"), len(self._ends) - 1
        if not label_file.is_file():
            raise DataError(f"{label_file}: no such file; it must be beside {path.name}")
        if (size := label_file.stat().st_size) != 4 * count:
            raise DataError(f"{label_file}: {size:,} bytes are not 4 for each of {count:,} images")
        self.labels = np.memmap(label_file, "<u4", "r")
        if unnamed := int((self.labels >= len(self.faces)).sum()):
            cause = f"up to {self.labels.max():,}, are past the {len(self.faces):,} fonts of"
            if unnamed == count:
                raise DataError(f"{label_file}: all its labels, {cause} {font_list}")
            warn(f"Skipped {unnamed:,} of {count:,} images: their labels, {cause} {font_list}")

    def split(self, share: float, seed: int) -> tuple[Numbers, Numbers]:
        """Split only the images whose labels are in the font list."""
        training, held_out = (
            n[self.labels[n] < len(self.faces)] for n in super().split(share, seed)
        )
        return training, held_out

    def image(self, number: int) -> Pixels:
        """Decode the image's bytes."""
        try:
            return load_image(self._data[self._ends[number] : self._ends[number + 1]].tobytes())
        except ImageError as error:
            raise ImageError(f"{self._path}, image {number}: {error}") from error


def _map_images(path: Path) -> tuple[Numbers, Numbers]:
    """Return the file's bytes, and the offsets between its images."""
    size = path.stat().st_size
    count = int(np.fromfile(path, "<u8", 1)[0]) if size >= 8 else 0
    if not 0 < 8 * count < size - 8:
        raise DataError(f"{path}: not a BCF file, or cut short")
    data = np.memmap(path, np.uint8, "r")
    lengths = data[8 : 8 * (count + 1)].view("<u8")
    ends = np.cumsum(np.insert(lengths, 0, 8 * (count + 1)))
    if lengths.max() > size or ends[-1] != size:
        raise DataError(f"{path}: cut short or damaged: its images do not add up to its size")
    return data, ends


def _find_font_list(path: Path) -> Path:
    for folder in path.absolute().parents[:3]:
        if (folder / FONT_LIST).is_file():
            return folder / FONT_LIST
    raise DataError(f"{path}: there is no {FONT_LIST} beside it or in the two folders above")


def _read_names(path: Path) -> list[str]:
    try:
        names = [line.strip() for line in path.read_text("utf-8-sig").rstrip().splitlines()]
    except UnicodeError as error:
        raise DataError(f"{path}: not UTF-8 text") from error
    if "" in names:
        raise DataError(
            f"{path}: line {names.index('') + 1} is empty, which would shift the labels"
        )
    return names
