"""Writing records to a file in any format, and recognizing the files that were written so."""

import os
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
    SUMMARY_HEADS,
    Record,
    as_csv,
    as_json,
    as_jsonl,
    summaries_as_csv,
)

TEXT_FORMATS = {"json": as_json, "jsonl": as_jsonl, "csv": as_csv, "hocr": as_hocr}
SUMMARY_FORMATS = {"json": as_json, "jsonl": as_jsonl, "csv": summaries_as_csv}
HEAD_BYTES = 32_768  # This holds the longest path, even if each of its bytes is escaped.
JSON_PATH = r'\[?\s*\{\s*"path": "(\\.|[^"\\])*",\s*'
RECORDS_START = re.compile(JSON_PATH + r'"page": \d+,.*"fonts": \[', re.S)
SUMMARY_START = re.compile(JSON_PATH + r'"pages": \d+,\s*"errors": \d+,')
PLOT_NAME = re.compile(r"\.font\d*(\.p\d+)?\.png$")
HOCR_SIGNATURE = '<meta name="ocr-system" content="deepfont'
HTML_START = (
    '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta name="generator" content="deepfont">\n'
)


def check_output(path: Path, kind: str, inputs: Iterable[str] = ()) -> None:
    """Raise DataError if `path` is an input, or holds anything but deepfont's earlier output.

    Summaries are a `kind` of their own, so that one never replaces the full records.
    """
    if any(same_place(path, name) for name in inputs if Path(name).name == path.name):
        raise DataError(f"{path}: the output would overwrite this input")
    check_replaceable(path, {"parquet": _is_parquet, "summary": _is_summary}.get(kind, _is_report))


def is_own_file(path: Path, plots: Path | None) -> bool:
    """Tell whether a file among the inputs is a report of ours, or a plot in the folder `plots`."""
    if path.suffix.lower() in (".html", ".hocr"):
        return path.is_file() and os.access(path, os.R_OK) and _is_report(path)
    if plots and PLOT_NAME.search(path.name):
        return any(same_place(parent, plots) for parent in path.parents)
    return False


def write_output(records: Iterable[Record], kind: str, path: Path) -> None:
    """Write the records atomically, as Parquet or in one of the text formats."""
    if kind != "parquet":
        write_text(TEXT_FORMATS[kind](records), path)
        return
    from deepfont.report.parquet import write_parquet

    with _replacing_output(path, kind) as draft:
        write_parquet(records, draft)


def write_text(pieces: Iterable[str], path: Path, kind: str = "text") -> None:
    """Write a report in any of the text formats atomically."""
    with (
        _replacing_output(path, kind) as draft,
        draft.open("w", encoding="utf-8", newline="") as file,
    ):
        file.writelines(pieces)


@contextmanager
def _replacing_output(path: Path, kind: str) -> Iterator[Path]:
    with replacing(path) as draft:
        yield draft
        check_output(path, kind)  # A file may have appeared there during a long run.


def _head(path: Path) -> str:
    with path.open("rb") as file:
        return file.read(HEAD_BYTES).decode("utf-8-sig", "replace")


def _is_summary(path: Path) -> bool:
    head = _head(path)
    is_table = head.partition("\n")[0].rstrip() == ",".join(SUMMARY_HEADS)
    return is_table or bool(SUMMARY_START.match(head))


def _is_report(path: Path) -> bool:
    head = _head(path)
    columns = set(head.partition("\n")[0].rstrip().split(","))
    # A table to which someone has added a column is theirs.
    is_table = {*PAGE_COLUMNS, "verdict", "family"} <= columns <= set(CSV_HEADS)
    is_hocr = head.startswith("<?xml") and HOCR_SIGNATURE in head
    is_check = columns == set(CHECK_HEADS) or head.startswith(HTML_START)
    return is_table or is_hocr or is_check or bool(RECORDS_START.match(head))


def _is_parquet(path: Path) -> bool:
    from deepfont.report.parquet import holds_results

    return holds_results(path)
