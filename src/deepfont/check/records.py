"""A check as JSON records and as CSV."""

from collections.abc import Iterable, Iterator

from deepfont.check.findings import CheckedFile, CheckedPage
from deepfont.report.records import (
    BOX_COLUMNS,
    CHECK_HEADS,
    PAGE_COLUMNS,
    Record,
    as_json,
    as_jsonl,
    csv_table,
)


def check_text(files: Iterable[CheckedFile], kind: str) -> Iterator[str]:
    """Yield the pieces of a "json", "jsonl" or "csv" report."""
    pages = ((page, file.outcome) for file in files for page in file.pages)
    if kind == "csv":
        return csv_table(CHECK_HEADS, (row for page in pages for row in _rows(*page)))
    return (as_json if kind == "json" else as_jsonl)(_record(*page) for page in pages)


def _record(page: CheckedPage, outcome: str) -> Record:
    record = page.result.to_dict()
    for entry, finding in zip(record["fonts"], page.findings, strict=False):
        entry |= {"status": finding.status, "reason": finding.reason, "logo": finding.logo}
    missing = {f.missing_name: f.status for f in page.worst_first[::-1] if f.missing_name}
    return record | {"missing_font_statuses": missing, "file_status": outcome}


def _rows(page: CheckedPage, outcome: str) -> Iterator[Record]:
    """Yield a row for each run, and one for a font or a page that has no runs."""
    start = {name: getattr(page.result, name) for name in PAGE_COLUMNS} | {"file_status": outcome}
    if not page.findings:
        yield start
    for finding in page.worst_first:
        row = start | {"status": finding.status, "font": finding.name, "reason": finding.reason}
        if not finding.lines:
            yield row
        for line in finding.lines:
            yield row | {"text": line.text} | dict(zip(BOX_COLUMNS, line.box, strict=True))
