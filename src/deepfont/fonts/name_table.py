"""A user's table of faces, for font files whose own names are wrong."""

import csv
import io
import re
from pathlib import Path

from deepfont.errors import FontError
from deepfont.fonts.faces import Face
from deepfont.fonts.styles import style_name

COLUMNS = ("file", "family", "weight", "italic")
SLOPES = {"0": False, "false": False, "1": True, "true": True}
WEIGHT = re.compile(r"([1-9]\d{0,2}|1000)(\.0*)?")


def read_name_table(table: Path, fonts: set[Path]) -> dict[Path, Face]:
    """Read the faces of the files that a CSV lists. Each must be one of `fonts`."""
    try:
        text = table.read_text("utf-8-sig")
        delimiter = max(",;\t", key=text.lstrip().partition("\n")[0].count)
        lines = list(csv.reader(io.StringIO(text), delimiter=delimiter))
    except (OSError, UnicodeError, csv.Error) as error:
        raise FontError(f"{table}: cannot be read as UTF-8 CSV ({error})") from error
    rows = {
        n: [cell.strip() for cell in row] for n, row in enumerate(lines, 1) if "".join(row).strip()
    }
    header = [cell.lower() for cell in rows.pop(min(rows))] if rows else []
    if missing := [column for column in COLUMNS if column not in header]:
        raise FontError(f"{table}: the first row must name the columns; it lacks {missing[0]!r}")
    faces = {}
    for number, cells in rows.items():
        row = dict(zip(header, cells, strict=False))
        file, family, weight, slope = (row.get(column, "") for column in COLUMNS)
        path, italic = table.parent / file.replace("\\", "/"), SLOPES.get(slope.lower())
        if path not in fonts:
            raise FontError(f"{table}, row {number}: there is no font file {file!r}")
        if not family or not WEIGHT.fullmatch(weight) or italic is None:
            raise FontError(
                f"{table}, row {number}: needs a family, a weight from 1 to 1000 and italic as "
                f"0 or 1, not {family!r}, {weight!r} and {slope!r}"
            )
        value = int(float(weight))
        faces[path] = Face(" ".join(family.split()), style_name(value, italic), value, italic)
    return faces
