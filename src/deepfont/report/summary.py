"""The summaries of documents as tables, JSON and CSV."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path

from deepfont.fonts.pdf_names import names_family
from deepfont.io.files import check_replaceable, write_bytes
from deepfont.report.outputs import HEAD_BYTES
from deepfont.report.pooling import summaries
from deepfont.report.records import Record, as_json, as_jsonl, csv_table
from deepfont.report.text import counted, printable
from deepfont.results import Result

CSV_HEADS = (
    *(
        "path",
        "embedded_name",
        "missing_name",
        "family",
        "style",
        "weight",
        "italic",
        "probability",
    ),
    *("unnamed_script", "words", "share", "sizes_pt", "sizes_px", "documents", "pages"),
    *("page_numbers", "errors"),
)
JSON_START = re.compile(r'\[?\s*\{\s*"path": "(\\.|[^"\\])*",\s*"pages": \d+,\s*"errors": \d+,')
MOST_SIZES = 4  # A table shows only the most used ones.


def _as_csv(records: Iterable[Record]) -> Iterator[str]:
    rows = (record | font for record in records for font in record["fonts"] or [{}])
    flat = (
        {name: "|".join(map(str, v)) if isinstance(v, list) else v for name, v in row.items()}
        for row in rows
    )
    return csv_table(CSV_HEADS, flat)


SUMMARY_FORMATS = {"json": as_json, "jsonl": as_jsonl, "csv": _as_csv}


def summary_text(results: Iterable[Result], kind: str) -> Iterator[str]:
    """Yield the summaries in one of the formats, each as its document ends."""
    return SUMMARY_FORMATS[kind](summaries(results))


def check_summary_output(path: Path) -> None:
    """Raise DataError if `path` holds anything but an earlier summary."""
    check_replaceable(path, _is_summary)


def write_summary(records: Iterable[Record], kind: str, path: Path) -> None:
    """Write the summaries of the records of pages, atomically."""
    check_summary_output(path)
    write_bytes(path, "".join(summary_text(map(Result.from_dict, records), kind)).encode())


def _is_summary(path: Path) -> bool:
    with path.open("rb") as file:
        head = file.read(HEAD_BYTES).decode("utf-8-sig", "replace")
    return head.partition("\n")[0].rstrip() == ",".join(CSV_HEADS) or bool(JSON_START.match(head))


def print_summaries(results: Iterable[Result]) -> None:
    """Print a table for each document that was read, and one for all if there are several."""
    from deepfont.report.table import print_table, show

    shown = 0
    for summary in summaries(results):
        if not summary["pages"] or (not summary["path"] and shown < 2):
            continue
        title = printable(summary["path"] or f"All {shown:,} documents")
        counts = [counted(summary["pages"], "page"), counted(summary["words"], "word")]
        counts += [counted(summary["errors"], "error")] * bool(summary["errors"])
        show("\n" * bool(shown), (title, "bold"), f": {', '.join(counts)}")
        if summary["fonts"]:
            heads = "Font", "Sizes", "Words", "Pages", "Probability"
            print_table(heads, map(_cells, summary["fonts"]), left=(0, 1))
        shown += 1


def _cells(font: Record) -> list[str]:
    matched = " ".join(filter(None, (font["family"], font["style"])))
    if name := font["embedded_name"]:
        agrees = not matched or names_family(name, font["family"])
        matched = name if agrees else f"{name} (matched as {matched})"
    elif font["missing_name"]:
        matched = f"{font['missing_name']} (not embedded)"
    sizes = [
        ", ".join([*map(str, sorted(sizes[:MOST_SIZES])), *["..."] * (len(sizes) > MOST_SIZES)])
        + f" {unit}"
        for unit in ("pt", "px")
        if (sizes := font[f"sizes_{unit}"])
    ]
    return [
        matched or f"{font['unnamed_script']} script",
        "; ".join(sizes),
        f"{font['share']:.1%}",
        _ranges(font["page_numbers"]) or f"{font['pages']:,} in all",
        "" if font["probability"] is None else f"{font['probability']:.1%}",
    ]


def _ranges(numbers: list[int]) -> str:
    """Write rising numbers as `--pages` takes them."""
    stretches = groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])
    runs = [[number for _, number in stretch] for _, stretch in stretches]
    return ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)
