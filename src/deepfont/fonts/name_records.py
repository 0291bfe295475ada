"""The texts in a font's name table, in whatever language and encoding it has them."""

from functools import lru_cache

import uharfbuzz as hb

WINDOWS = 3  # a platform ID; on the other platforms, language 0 is English or unstated
WINDOWS_ENGLISH = 9  # the low ten bits of a Windows language ID, in any country


def read_name(font: hb.Font, *name_ids: int) -> str:
    """Return the first of these names that the font has in English, or else in any language."""
    records = _records(font.face.reference_table("name").data)
    found = [records[name_id] for name_id in name_ids if name_id in records]
    return min(found, key=lambda record: record[0])[1] if found else ""


@lru_cache(8)
def _records(data: bytes) -> dict[int, tuple[bool, str]]:
    """Return, for each name ID, whether its best record is not in English, and its text.

    HarfBuzz is not used for this, since it reads Mac Roman as ASCII.
    """
    from fontTools.ttLib import newTable

    table = newTable("name")
    try:
        table.decompile(data, None)
    except Exception:  # fontTools passes on whatever a damaged table trips
        return {}
    found: dict[int, tuple[bool, str]] = {}
    for record in sorted(table.names, key=lambda record: record.platformID != WINDOWS):
        language = record.langID
        foreign = language % 1024 != WINDOWS_ENGLISH if record.platformID == WINDOWS else language
        text = " ".join(record.toUnicode("replace").replace("\0", "").split())
        if text and (record.nameID not in found or (found[record.nameID][0] and not foreign)):
            found[record.nameID] = bool(foreign), text
    return found
