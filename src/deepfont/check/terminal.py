"""A check in about one screen."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TypeVar

from deepfont.check.audit import Report
from deepfont.check.findings import COLORS, OUTCOMES, STATUSES, CheckedFile
from deepfont.check.judging import Status
from deepfont.report.table import show
from deepfont.report.text import counted, listed, printable

Kind = TypeVar("Kind", bound=str)

SCREEN = 20  # Details and passing files are listed only if they fit in this many lines.
MOST_FILES = 50


def print_check(report: Report) -> None:
    """Print a line for each file, the worst first, with as much detail as fits."""
    files = report.worst_first
    failing = [file for file in files if file.outcome != "on-brand"]
    shown = files if len(files) <= SCREEN else failing[:MOST_FILES]
    in_detail = sum(1 + len(list(_details(file))) for file in shown) <= SCREEN
    show(("Brand: ", "dim"), printable(report.brand.name))
    for file in shown:
        summary = [file.problem] if in_detail else [file.problem, _fonts(file)]
        after = "; ".join(filter(None, summary))
        label = f"{file.outcome:<12}", COLORS[file.outcome]
        show(label, (printable(file.path), "bold"), printable(after and f": {after}"))
        for status, text in _details(file) if in_detail else ():
            show((f"  {status:<10}", COLORS[status]), "  ", printable(text))
    if (hidden := len(failing) - len(shown)) > 0:
        show(f"... and {counted(hidden, 'more file')}, which -o report.html lists")
    show((file_counts(report), "bold"))


def file_counts(report: Report) -> str:
    """Return a line that counts the files."""
    return _counts("Files", report.outcomes, OUTCOMES)


def text_counts(report: Report) -> Iterator[str]:
    """Yield a line that counts the runs, and one for any fonts that are not embedded."""
    fonts, runs = [font for file in report.files for font in file.fonts], Counter[Status]()
    for font in fonts:
        runs[font.status] += font.runs
    yield _counts("Runs of text", runs, STATUSES)
    if missing := {font.name: font.status for font in fonts if not font.embedded}:
        yield _counts("Fonts not embedded", Counter(missing.values()), STATUSES)


def _counts(label: str, counts: Counter[Kind], kinds: Sequence[Kind]) -> str:
    return f"{label}: " + ", ".join(f"{counts[kind]} {kind}" for kind in kinds)


def _details(file: CheckedFile) -> Iterator[tuple[str, str]]:
    return ((f.status, f"{f.name}, {f.example}") for f in file.fonts if f.status != "on-brand")


def _fonts(file: CheckedFile) -> str:
    if names := file.names("off-brand"):
        return listed(names, 2)
    unsure = sum(font.status == "unsure" for font in file.fonts)
    return f"unsure of {counted(unsure, 'font')}" if unsure and not file.problem else ""
