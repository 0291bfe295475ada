"""Writing records to a file in any format, and recognizing the files that were written so."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from deepfont.errors import DataError
from deepfont.io.files import check_replaceable, replacing, same_place
from deepfont.report.hocr import as_hocr
from deepfont.report.records import (
    CHECK_HEADS,
    CSV_HEADS,
    PAGE_COLUMNS,
    Record,
    as_csv,
    as_json,
    as_jsonl,
)

TEXT_FORMATS = {"json": as_json, "jsonl": as_jsonl, "csv": as_csv, "hocr": as_hocr}
HEAD_BYTES = 32_768  # This holds the longest path, even if each of its bytes is escaped.
JSON_START = re.compile(r'\[?\s*\{\s*"path": "(\\.|[^"\\])*",\s*"page": \d+,.*"fonts": \[', re.S)
HOCR_SIGNATURE = '<meta name="ocr-system" content="deepfont'
HTML_START = (
    '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta name="generator" content="deepfont">\n'
)


def check_output(path: Path, kind: str, inputs: Iterable[str] = ()) -> None:
    """Raise DataError if `path` is an input, or holds anything but deepfont's records."""
    if any(same_place(path, name) for name in inputs if Path(name).name == path.name):
        raise DataError(f"{path}: the output would overwrite this input")
    check_replaceable(path, _is_parquet_output if kind == "parquet" else _is_text_output)


def write_output(records: Iterable[Record], kind: str, path: Path) -> None:
    """Write the records atomically, as Parquet or in one of the text formats."""
    if kind != "parquet":
        write_text(TEXT_FORMATS[kind](records), path)
        return
    from deepfont.report.parquet import write_parquet

    with _replacing_output(path, kind) as draft:
        write_parquet(records, draft)


def write_text(pieces: Iterable[str], path: Path) -> None:
    """Write a report in any of the text formats atomically."""
    with (
        _replacing_output(path, "text") as draft,
        draft.open("w", encoding="utf-8", newline="") as file,
    ):
        file.writelines(pieces)


@contextmanager
def _replacing_output(path: Path, kind: str) -> Iterator[Path]:
    with replacing(path) as draft:
        yield draft
        check_output(path, kind)  # A file may have appeared there during a long run.


def _is_text_output(path: Path) -> bool:
    with path.open("rb") as file:
        head = file.read(HEAD_BYTES).decode("utf-8-sig", "replace")
    columns = set(head.partition("\n")[0].rstrip().split(","))
    # A table to which someone has added a column is theirs.
    is_table = {*PAGE_COLUMNS, "verdict", "family"} <= columns <= set(CSV_HEADS)
    is_hocr = head.startswith("<?xml") and HOCR_SIGNATURE in head
    is_check = columns == set(CHECK_HEADS) or head.startswith(HTML_START)
    return is_table or is_hocr or is_check or bool(JSON_START.match(head))


def _is_parquet_output(path: Path) -> bool:
    from deepfont.report.parquet import holds_results

    return holds_results(path)
