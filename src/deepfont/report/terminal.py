"""Results as tables for people."""

import re
from collections.abc import Iterable

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from deepfont.report.text import printable
from deepfont.results import Font, Match, Result

VERDICTS = {
    "confident": ("confident", "green"),
    "likely": ("likely", "yellow"),
    "closest": ("closest: probably not in the catalog, these are lookalikes", "red"),
}
MOST_NAMES = 3  # Noto Sans has 151 aliases


def print_tables(results: Iterable[Result]) -> None:
    """Print a table for each font. Errors are left to the caller, who puts them on stderr."""
    console = Console(highlight=False, markup=False, emoji=False)
    for number, result in enumerate(result for result in results if not result.error):
        if number:
            console.print()
        name = Text(printable(result.path or "image"), "bold")
        if not result.fonts:
            console.print(name + Text(": no text found"), soft_wrap=True)
        for font in result.fonts:
            console.print(Text.assemble(name, ": ", _summary(font)), soft_wrap=True)
            console.print(_table(font.matches))
            for label, value in _details(font.matches[0]):
                console.print(
                    Text.assemble((f"{label:<16}", "dim"), printable(value)), soft_wrap=True
                )


def _summary(font: Font) -> Text:
    best, line = font.matches[0], font.lines[0]
    verdict, color = VERDICTS[font.verdict]
    if line.script != "latin":
        verdict = "closest: these are not Latin letters, so the matches are guesses"
    return Text.assemble(
        (printable(f"{best.family} {best.style}"), "bold"),
        f", {line.size_px:.0f} px, {line.color} (",
        (verdict, color),
        ")",
    )


def _table(matches: tuple[Match, ...]) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    table.add_column("Family", overflow="fold")
    table.add_column("Style", overflow="fold")
    table.add_column("Probability", justify="right")
    table.add_column("Stands in for", overflow="fold")
    table.add_column("License", overflow="fold")
    for match in matches:
        cells = (
            match.family,
            f"{match.style} {match.weight}",
            f"{match.probability:.1%}",
            ", ".join(match.stands_in_for),
            re.sub(r" WITH \S+", " with exception", match.license or ""),
        )
        table.add_row(*(Text(printable(cell)) for cell in cells))
    return table


def _details(match: Match) -> list[tuple[str, str]]:
    names = ", ".join(match.same_design[:MOST_NAMES])
    if len(match.same_design) > MOST_NAMES:
        names += f" and {len(match.same_design) - MOST_NAMES} more"
    details = [("Same design as:", names), ("Get it from:", match.url or "")]
    return [(label, value) for label, value in details if value]
