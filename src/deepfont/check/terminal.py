"""A check in about one screen."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TypeVar

from deepfont.check.audit import OUTCOMES, STATUSES
from deepfont.check.brand import Brand
from deepfont.check.tally import FileSummary, Tally
from deepfont.check.wording import COLORS, brand_name, listed
from deepfont.report.table import show
from deepfont.report.text import counted, printable

Kind = TypeVar("Kind", bound=str)

SCREEN = 20  # Details and passing files are listed only if they fit in this many lines.
MOST_FILES = 50


def print_check(tally: Tally, brand: Brand) -> None:
    """Print a line for each file, the worst first, with as much detail as fits."""
    files = tally.files
    failing = [file for file in files if file.outcome != "on-brand"]
    shown = files if len(files) <= SCREEN else failing[:MOST_FILES]
    in_detail = sum(1 + len(list(_details(file))) for file in shown) <= SCREEN
    show(("Brand: ", "dim"), printable(brand_name(brand)))
    for file in shown:
        summary = [file.problem] if in_detail else [file.problem, _fonts(file)]
        after = "; ".join(filter(None, summary))
        label = f"{file.outcome:<12}", COLORS[file.outcome]
        show(label, (printable(file.path), "bold"), printable(after and f": {after}"))
        for status, text in _details(file) if in_detail else ():
            show((f"  {status:<10}", COLORS[status]), "  ", printable(text))
    if (hidden := len(failing) - len(shown)) > 0:
        show(f"... and {counted(hidden, 'more file')}, which -o report.html lists")
    show((file_counts(tally), "bold"))


def file_counts(tally: Tally) -> str:
    """Return a line that counts the files."""
    return _counts("Files", tally.outcomes, OUTCOMES)


def text_counts(tally: Tally) -> Iterator[str]:
    """Yield a line that counts the runs, and one for any fonts that are not embedded."""
    yield _counts("Runs of text", tally.runs, STATUSES)
    if tally.missing:
        yield _counts("Fonts not embedded", Counter(tally.missing.values()), STATUSES)


def _counts(label: str, counts: Counter[Kind], kinds: Sequence[Kind]) -> str:
    return f"{label}: " + ", ".join(f"{counts[kind]} {kind}" for kind in kinds)


def _details(file: FileSummary) -> Iterator[tuple[str, str]]:
    for status in ("off-brand", "unsure"):
        yield from ((status, f"{name}, {where}") for name, where in file.examples[status].items())


def _fonts(file: FileSummary) -> str:
    if names := list(file.examples["off-brand"]):
        return listed(names, 2)
    unsure = len(file.examples["unsure"])
    return f"unsure of {counted(unsure, 'font')}" if unsure and not file.problem else ""
