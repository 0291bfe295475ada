"""Results as JSON and CSV, in pieces that can be written as they arrive."""

import csv
import io
import json
import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from deepfont.report.names import alternative_faces, best_match
from deepfont.report.text import encodable, printable
from deepfont.results import Font, Line, Result

Record = dict[str, Any]
"""What `Result.to_dict` returns."""

PAGE_COLUMNS = "path", "page", "error"
MATCH_COLUMNS = "family", "style", "weight", "italic", "probability"
LINE_COLUMNS = "angle", "size_px", "size_pt", "color", "script", "text"
BOX_COLUMNS = "left", "top", "right", "bottom"
NAME_COLUMNS = "embedded_fonts", "missing_fonts"
CSV_HEADS = (
    *PAGE_COLUMNS,
    *("font", "verdict", *MATCH_COLUMNS),
    *("row", *BOX_COLUMNS, *LINE_COLUMNS),
    *NAME_COLUMNS,
    *("embedded_name", "license", "free_alternatives", "underline", "strikethrough"),
    *("missing_name", "small_caps", "vertical", "alternatives"),
)
CHECK_HEADS = *PAGE_COLUMNS, "file_status", "status", "font", "reason", "text", *BOX_COLUMNS
SUMMARY_HEADS = (
    *("path", "embedded_name", "missing_name", *MATCH_COLUMNS, "unnamed_script", "words", "share"),
    *("sizes_pt", "sizes_px", "documents", "pages", "page_numbers", "errors"),
)
# Apostrophes before a formula count too, so that the one that we add can always be taken off again.
FORMULA = re.compile(r"['\s]*[=+@-]")


def as_jsonl(records: Iterable[Record]) -> Iterator[str]:
    """Yield one object a line."""
    return (json.dumps(record) + "\n" for record in records)


def as_json(records: Iterable[Record]) -> Iterator[str]:
    """Yield one indented array."""
    yield "["
    for number, record in enumerate(records):
        yield (",\n" if number else "\n") + textwrap.indent(json.dumps(record, indent=2), "  ")
    yield "\n]\n"


def as_csv(records: Iterable[Record]) -> Iterator[str]:
    """Yield a row for each run of text with its best match, or one for a page that has none."""
    return csv_table(CSV_HEADS, (row for r in records for row in _rows(Result.from_dict(r))))


def summaries_as_csv(summaries: Iterable[Record]) -> Iterator[str]:
    """Yield a row for each font of each summary, or one for a summary that has none."""
    rows = (summary | font for summary in summaries for font in summary["fonts"] or [{}])
    return csv_table(SUMMARY_HEADS, rows)


def csv_table(heads: Sequence[str], rows: Iterable[Record]) -> Iterator[str]:
    """Yield the lines of a table whose first column is a path. A row may lack some columns."""
    yield _csv_line(heads)
    for row in rows:
        yield _csv_line(map(row.get, heads))


def runs_in_order(result: Result) -> list[tuple[Line, Font, int]]:
    """Return each run with its font and that font's number from 1, in the order of reading."""
    runs = [(line, font, n) for n, font in enumerate(result.fonts, 1) for line in font.lines]
    return sorted(runs, key=lambda run: (run[0].row, run[0].place))


def _rows(result: Result) -> list[Record]:
    page = _fields(result, *PAGE_COLUMNS, *NAME_COLUMNS)
    return [
        page
        | {"font": number, "alternatives": alternative_faces(font)}
        | _fields(font, "verdict", "embedded_name", "missing_name")
        | _fields(best_match(font), *MATCH_COLUMNS, "license", "free_alternatives")
        | _fields(
            line, "row", *LINE_COLUMNS, "underline", "strikethrough", "small_caps", "vertical"
        )
        | dict(zip(BOX_COLUMNS, line.box, strict=True))
        for line, font, number in runs_in_order(result)
    ] or [page]


def _fields(source: object, *names: str) -> Record:
    return {name: getattr(source, name) for name in names} if source else {}


def _csv_line(row: Iterable[object]) -> str:
    """Write one row. Its first cell, the path, is kept exact so that the file can be opened."""
    path, *others = ("|".join(map(str, v)) if isinstance(v, tuple) else v for v in row)
    shown = (printable(value) if isinstance(value, str) else value for value in others)
    # Older Pythons quote a carriage return only if rows end in one, so we change the end afterward.
    csv.writer(text := io.StringIO()).writerow(map(spreadsheet_cell, (path, *shown)))
    return text.getvalue().removesuffix("\r\n") + "\n"


def spreadsheet_cell(value: object) -> object:
    """Keep text from being a formula in a spreadsheet."""
    if not isinstance(value, str):
        return value
    text = encodable(value)
    return f"'{text}" if FORMULA.match(text) else text
