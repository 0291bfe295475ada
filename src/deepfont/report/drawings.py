"""Saving the pictures that deepfont draws, signed so that only they are ever replaced."""

from pathlib import Path

import numpy as np
from PIL import ExifTags, Image, ImageColor

from deepfont.io.files import check_replaceable, replacing

SIGNATURE = "deepfont"
# Release 0.2.0 signed nothing, so its pictures are recognized by the colors that it used.
OLD_LEGEND, OLD_PREVIEW, OLD_GRID = "#f3f3f5", "#c9d1da", "#e4e4e4"
OLD_BADGES = "#d6246e", "#d1242f", "#9a6700", "#1a7f37"
LEGEND_ERROR, BADGE_ERROR = 3, 40  # How far JPEG or WebP may have changed their channels.


def check_drawing(path: Path) -> None:
    """Raise DataError if `path` holds anything but a picture that deepfont drew."""
    check_replaceable(path, _is_drawing)


def save_drawing(image: Image.Image, path: Path, kind: str | None = None) -> None:
    """Sign a picture and write it atomically, in the format `kind` or that of the path's suffix."""
    check_drawing(path)
    exif = Image.Exif()
    exif[ExifTags.Base.Software] = SIGNATURE
    with replacing(path) as draft:
        image.save(draft, kind, exif=exif, creator=SIGNATURE)  # A PDF has a creator and no EXIF.


def _is_drawing(path: Path) -> bool:
    try:
        if path.suffix.lower() == ".pdf":
            import pypdfium2

            with pypdfium2.PdfDocument(path) as document:
                return bool(document.get_metadata_value("Creator") == SIGNATURE)
        with Image.open(path, formats=("PNG", "JPEG", "WEBP")) as image:
            software = image.getexif().get(ExifTags.Base.Software)
            return software == SIGNATURE if software else _is_old_drawing(image, path.name)
    except Exception:  # The decoders raise many kinds of error for a damaged file.
        return False


def _is_old_drawing(image: Image.Image, name: str) -> bool:
    width, height = image.size

    def filled(color: str, left: float, top: float, length: int = 1, error: int = 0) -> bool:
        row = image.crop((int(left), int(top), int(left) + length, int(top) + 1))
        errors = np.abs(np.asarray(row, int) - ImageColor.getrgb(color)).max(axis=-1)
        return bool((np.median(errors) if error else errors.max()) <= error)

    if image.mode != "RGB":
        return False
    lossy = image.format != "PNG"
    has_legend = filled(OLD_LEGEND, 0, 0, width, LEGEND_ERROR * lossy)
    has_badge = any(
        all(filled(color, x * size, 1.2 * size, 1, BADGE_ERROR * lossy) for x in (0.9, 1.5))
        for color in OLD_BADGES
        for size in {16, max(16, width // 55)}
    )
    is_plot = has_legend and (has_badge or (not lossy and ".font" in name))
    is_preview = filled(OLD_PREVIEW, 0, 0, width) and filled(OLD_PREVIEW, 0, height - 10, width)
    is_matrix = width - height == 28 and filled(OLD_GRID, width - 66, height - 10, 57)
    return is_plot or is_preview or is_matrix
