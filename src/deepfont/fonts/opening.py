"""Reading font files into the plain OpenType bytes that HarfBuzz understands."""

import hashlib
import io
from pathlib import Path
from typing import Any

import numpy as np
import uharfbuzz as hb

from deepfont.errors import FontError
from deepfont.fonts.faces import FONT_SUFFIXES, Axes
from deepfont.io.files import OnUnreadable, visible_files, write_bytes

WEB_FONT_SIGNATURES = (b"wOFF", b"wOF2")  # HarfBuzz opens these without complaint, and empty
LARGEST_FONT = 200_000_000  # bytes
LEAST_BLANK = 256  # A table may have a few zero bytes in a row, and a wrong checksum, yet be sound.
NEVER_BLANK = "head", "hhea", "hmtx", "name", "OS/2", "post", "GSUB", "GPOS", "GDEF", "fvar", "gvar"
PADDING = 3  # A file may lack this many bytes that only pad its last table.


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


def check_undamaged(data: bytes) -> None:
    """Refuse OpenType data that is cut short, or has zeros for a table or part of one.

    A broken copy leaves such files. HarfBuzz draws them with defaults for what is lost, and a
    browser refuses them.
    """
    for entry in _tables(data):
        if entry.offset + entry.length > len(data) + PADDING:
            raise FontError("the file is damaged: it is cut short")
        table = data[entry.offset : entry.offset + entry.length]
        blank = entry.tag in NEVER_BLANK and table and not any(table)
        if blank or (bytes(LEAST_BLANK) in table and _checksum(table) != entry.checkSum):
            raise FontError(f"the file is damaged: zeros replace its {entry.tag.strip()!r} table")


def _tables(data: bytes) -> list[Any]:
    """List a file's tables. One that the faces of a collection share is listed once."""
    from fontTools.ttLib.sfnt import SFNTReader

    faces = range(open_font(data).face.count)
    try:
        readers = [SFNTReader(io.BytesIO(data), fontNumber=index) for index in faces]
    except Exception as error:  # fontTools passes on whatever a damaged header trips
        raise FontError("not a font file, or damaged") from error
    return list({(e.tag, e.offset): e for r in readers for e in r.tables.values()}.values())


def _checksum(table: bytes) -> int:
    """Add up a table as OpenType does. fontTools' own function is slow for a CJK font."""
    return int(np.frombuffer(table + bytes(-len(table) % 4), ">u4").sum(dtype=np.uint32))
