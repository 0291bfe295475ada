"""The names of synthetic images and of the files beside them."""

import re
import unicodedata
from pathlib import Path

from deepfont.paper.synth.recipe import NameFormat

MASK, BOX_LIST, TESSERACT_BOXES, LABELS = "_mask.png", "_boxes.txt", ".box", "labels.txt"
LONGEST_TEXT = 200  # bytes, since most file systems allow 255 for a whole name
NUMBER = {NameFormat.TEXT_ID: r".*_(\d+)", NameFormat.ID_TEXT: r"(\d+)_.*"}


def image_stem(text: str, number: int, form: int | None) -> str:
    """Name an image. As in trdg, a name has the text's letters, digits, spaces and hyphens."""
    if form is None:
        return f"{number:06}"
    if form == NameFormat.ID:
        return str(number)
    plain = re.sub(r"[^\w -]", "", unicodedata.normalize("NFKC", text))
    plain = plain.encode()[:LONGEST_TEXT].decode(errors="ignore")
    return f"{plain}_{number}" if form == NameFormat.TEXT_ID else f"{number}_{plain}"


def without_masks(images: list[Path]) -> list[Path]:
    """Leave out each `NAME_mask.png` that lies beside an image `NAME`."""
    if not (masks := [path for path in images if path.name.endswith(MASK)]):
        return images
    stems = {path.with_suffix("") for path in images}
    masks = [path for path in masks if path.parent / path.name.removesuffix(MASK) in stems]
    return sorted(set(images) - set(masks))


def next_number(folder: Path, form: int | None) -> int:
    """Return a number from which on no image in `folder` has a name that `form` would give."""
    files = [path for path in folder.glob("[!.]*") if path.suffix not in (".txt", TESSERACT_BOXES)]
    images = without_masks(files)
    pattern = re.compile(r"(\d+)" if form is None else NUMBER.get(NameFormat(form), r"(\d+)"))
    numbers = (int(found[1]) + 1 for path in images if (found := pattern.fullmatch(path.stem)))
    return max([len(images), *numbers])  # The count allows for images named in another format.
