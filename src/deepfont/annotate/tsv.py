"""Fonts on the words of Tesseract's TSV."""

from deepfont.annotate.ocr.tsv import Table
from deepfont.annotate.styles import Style
from deepfont.report.records import spreadsheet_cell
from deepfont.report.text import printable

HEADS = "\t".join(Style._fields).encode()


def with_columns(table: Table, styles: dict[int, Style]) -> bytes:
    """Return the table with a column for each field of a style, in place of any that it had."""
    count, heads, lines = len(Style._fields), table.heads, []
    starts = (n for n in range(len(heads)) if tuple(heads[n : n + count]) == Style._fields)
    start = next(starts, len(heads))
    for place, line in enumerate(table.lines):
        row = text = line.rstrip(b"\r\n")
        if text.strip():
            cells = text.split(b"\t")
            cells += [b""] * (start - len(cells))
            values = styles.get(place, [None] * count) if place else Style._fields
            cells[start : start + count] = map(_encoded, values)
            row = b"\t".join(cells)
        lines.append(row + line[len(text) :])
    return b"".join(lines)


def _encoded(value: object) -> bytes:
    text = "" if value is None else str(int(value) if isinstance(value, bool) else value)
    return str(spreadsheet_cell(printable(text))).encode()
