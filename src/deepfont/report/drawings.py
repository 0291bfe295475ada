"""Saving the pictures that deepfont draws, signed so that only they are ever replaced."""

from pathlib import Path

from PIL import ExifTags, Image

from deepfont.io.files import check_replaceable, replacing

SIGNATURE = "deepfont"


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
            return image.getexif().get(ExifTags.Base.Software) == SIGNATURE
    except Exception:  # The decoders raise many kinds of error for a damaged file.
        return False
