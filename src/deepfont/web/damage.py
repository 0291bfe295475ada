"""Finding the damage that a font's letters do not show."""

import io

from deepfont.errors import FontError
from deepfont.fonts.files import check_whole, open_font, unpack_font

LEAST_BLANK = 256  # A table may have a few zero bytes in a row, and a wrong checksum, yet be sound.
NEVER_BLANK = "head", "hhea", "hmtx", "name", "OS/2", "post", "GSUB", "GPOS", "GDEF", "fvar", "gvar"


def check_not_zeroed(file: bytes) -> None:
    """Refuse a font in which zeros replace a table or part of one, as after a broken copy.

    HarfBuzz draws such a font with defaults for what is lost, and a browser refuses it.
    """
    from fontTools.ttLib.sfnt import SFNTReader, calcChecksum

    data = unpack_font(file)
    for index in range(open_font(data).face.count):
        check_whole(data, index)
        for tag, entry in SFNTReader(io.BytesIO(data), fontNumber=index).tables.items():
            table = data[entry.offset : entry.offset + entry.length]
            blank = tag in NEVER_BLANK and table and not any(table)
            if blank or (bytes(LEAST_BLANK) in table and calcChecksum(table) != entry.checkSum):
                raise FontError(f"the file is damaged: zeros replace its {tag.strip()!r} table")
