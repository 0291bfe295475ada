"""Reading font files into the plain OpenType bytes that HarfBuzz understands."""

import hashlib
import io
from pathlib import Path

import uharfbuzz as hb

from deepfont.errors import FontError
from deepfont.fonts.faces import FONT_SUFFIXES, Axes
from deepfont.io.files import OnUnreadable, visible_files, write_bytes

WEB_FONT_SIGNATURES = (b"wOFF", b"wOF2")  # HarfBuzz opens these without complaint, and empty
LARGEST_FONT = 200_000_000  # bytes


def find_fonts(folder: Path, on_unreadable: OnUnreadable | None = None) -> list[Path]:
    """List the font files at any depth under `folder`, in a fixed order, without hidden ones."""
    if not folder.is_dir():
        raise FontError(f"{folder}: no such folder")
    return visible_files(folder, FONT_SUFFIXES, on_unreadable)


def read_file(path: Path) -> bytes:
    """Return a font file's bytes as they are."""
    try:
        return path.read_bytes()
    except OSError as error:
        raise FontError(str(error.strerror).lower()) from error


def read_font(path: Path, cache: Path | None = None) -> bytes:
    """Return a font file's OpenType data. Unpacked web fonts are kept in `cache`, if given."""
    data = read_file(path)
    if cache is None or not data.startswith(WEB_FONT_SIGNATURES):
        return unpack_font(data)
    kept = cache / hashlib.sha256(data).hexdigest()
    if not kept.exists():
        write_bytes(kept, unpack_font(data))
    return kept.read_bytes()


def open_font(data: bytes, index: int = 0, axes: Axes = ()) -> hb.Font:
    """Open one face of OpenType data."""
    face = hb.Face(data, index)
    if not face.glyph_count:
        raise FontError("not a font file, or damaged")
    font = hb.Font(face)
    if axes:
        font.set_variations(dict(axes))
    return font


def unpack_font(data: bytes) -> bytes:
    """Return the OpenType data in a web font; any other data, as it is."""
    if not data.startswith(WEB_FONT_SIGNATURES):
        return data
    if int.from_bytes(data[16:20]) > LARGEST_FONT:
        raise FontError("the web font is damaged, or too large once unpacked")
    from fontTools.ttLib import TTFont

    plain = io.BytesIO()
    try:
        font = TTFont(io.BytesIO(data), recalcBBoxes=False, recalcTimestamp=False)
        font.flavor = None
        font.save(plain, reorderTables=None)
    except Exception as error:  # fontTools passes on whatever a damaged table trips
        raise FontError("the web font is damaged") from error
    return plain.getvalue()
