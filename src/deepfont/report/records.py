"""Results as JSON and CSV, in pieces that can be written as they arrive."""

import csv
import io
import json
import re
import textwrap
from collections.abc import Iterable, Iterator
from typing import Any

from deepfont.report.text import encodable, printable
from deepfont.results import NAMED_SCRIPTS

Record = dict[str, Any]
"""What `Result.to_dict` returns."""

PAGE_COLUMNS = "path", "page", "error"
MATCH_COLUMNS = "family", "style", "weight", "italic", "probability"
LINE_COLUMNS = "angle", "size_px", "size_pt", "color", "script", "text"
NAME_COLUMNS = "embedded_fonts", "missing_fonts"
CSV_HEADS = (
    *PAGE_COLUMNS,
    *("font", "verdict", *MATCH_COLUMNS),
    *("row", "left", "top", "right", "bottom", *LINE_COLUMNS),
    *NAME_COLUMNS,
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
    yield _csv_line(CSV_HEADS)
    for record in records:
        page = [record[name] for name in PAGE_COLUMNS]
        rows = [
            [
                *(*page, number, font["verdict"]),
                *(best_match(font).get(name) for name in MATCH_COLUMNS),
                *(line["row"], *line["box"]),
                *(line[name] for name in LINE_COLUMNS),
            ]
            for line, font, number in runs_in_order(record)
        ]
        blank = [*page, *[None] * (len(CSV_HEADS) - len(page) - len(NAME_COLUMNS))]
        names = ["|".join(record.get(column, ())) for column in NAME_COLUMNS]
        yield "".join(_csv_line([*row, *names]) for row in rows or [blank])


def runs_in_order(record: Record) -> list[tuple[Record, Record, int]]:
    """Return each run with its font and that font's number from 1, in the order of reading."""
    runs = [
        (line, font, number)
        for number, font in enumerate(record["fonts"], 1)
        for line in font["lines"]
    ]
    return sorted(runs, key=lambda run: (run[0]["row"], run[0]["place"]))


def best_match(font: Record) -> Record:
    """Return the font's first match, or an empty record if its script cannot be named."""
    return font["matches"][0] if font["lines"][0]["script"] in NAMED_SCRIPTS else {}


def _csv_line(row: Iterable[object]) -> str:
    """Write one row. Its first cell, the path, is kept exact so that the file can be opened."""
    path, *others = row
    shown = (printable(value) if isinstance(value, str) else value for value in others)
    # Older Pythons quote a carriage return only if rows end in one, so we change the end afterward.
    csv.writer(text := io.StringIO()).writerow(map(_cell, (path, *shown)))
    return text.getvalue().removesuffix("\r\n") + "\n"


def _cell(value: object) -> object:
    """Keep text from being a formula in a spreadsheet."""
    if not isinstance(value, str):
        return value
    text = encodable(value)
    return f"'{text}" if FORMULA.match(text) else text
