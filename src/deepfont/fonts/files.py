"""Reading font files into the plain OpenType bytes that HarfBuzz understands."""

import hashlib
import io
from pathlib import Path

import uharfbuzz as hb

from deepfont.errors import FontError
from deepfont.files import visible_files, write_bytes

FONT_SUFFIXES = frozenset({".ttf", ".otf", ".ttc", ".otc", ".woff", ".woff2"})
WEB_FONT_SIGNATURES = (b"wOFF", b"wOF2")  # HarfBuzz opens these without complaint, and empty


def find_fonts(folder: Path) -> list[Path]:
    """List the font files at any depth under `folder`, in a fixed order, without hidden ones."""
    if not folder.is_dir():
        raise FontError(f"{folder}: no such folder")
    return visible_files(folder, FONT_SUFFIXES)


def read_font(path: Path, cache: Path | None = None) -> bytes:
    """Return a font file's OpenType data. Unpacked web fonts are kept in `cache`, if given."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise FontError(str(error.strerror).lower()) from error
    if not data.startswith(WEB_FONT_SIGNATURES):
        return data
    if cache is None:
        return _unpack(data)
    kept = cache / hashlib.sha256(data).hexdigest()
    if not kept.exists():
        write_bytes(kept, _unpack(data))
    return kept.read_bytes()


def open_font(data: bytes, index: int = 0) -> hb.Font:
    """Open one face of OpenType data."""
    face = hb.Face(data, index)
    if not face.glyph_count:
        raise FontError("not a font file, or damaged")
    return hb.Font(face)


def _unpack(data: bytes) -> bytes:
    from fontTools.ttLib import TTFont

    plain = io.BytesIO()
    try:
        font = TTFont(io.BytesIO(data), recalcBBoxes=False, recalcTimestamp=False)
        font.flavor = None
        font.save(plain, reorderTables=None)
    except Exception as error:  # fontTools passes on whatever a damaged table trips
        raise FontError("the web font is damaged") from error
    return plain.getvalue()
