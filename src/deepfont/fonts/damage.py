"""Finding the damage that a font's letters do not show."""

import io
from typing import Any

import numpy as np

from deepfont.errors import FontError
from deepfont.fonts.opening import open_font

LEAST_BLANK = 256  # A table may have a few zero bytes in a row, and a wrong checksum, yet be sound.
NEVER_BLANK = "head", "hhea", "hmtx", "name", "OS/2", "post", "GSUB", "GPOS", "GDEF", "fvar", "gvar"
PADDING = 3  # A file may lack this many bytes that only pad its last table.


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
