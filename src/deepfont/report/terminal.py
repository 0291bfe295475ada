"""Results as tables for people."""

import re
from collections.abc import Iterable

from rich.console import Console
from rich.text import Text

from deepfont.fonts.faces import Face
from deepfont.report.table import print_table
from deepfont.report.text import printable
from deepfont.results import Font, Match, Result

VERDICTS = {
    "confident": ("confident", "green"),
    "likely": ("likely", "yellow"),
    "closest": ("closest: probably not in the catalog, these are lookalikes", "red"),
}
HEADS = "Family", "Style", "Probability", "Stands in for", "License"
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
            print_table(HEADS, map(_cells, font.matches), left=(0, 1, 3, 4))
            for label, value in _details(font.matches[0]):
                console.print(
                    Text.assemble((f"{label:<16}", "dim"), printable(value)), soft_wrap=True
                )


def _summary(font: Font) -> Text:
    best, line = font.matches[0], font.lines[0]
    verdict, color = VERDICTS[font.verdict]
    if line.script not in ("latin", None):
        verdict = "closest: these are not Latin letters, so the matches are guesses"
    return Text.assemble(
        (printable(Face(best.family, best.style).name), "bold"),
        f", {line.size_px:.0f} px" if line.size_px else "",
        f", {line.color} (",
        (verdict, color),
        ")",
    )


def _cells(match: Match) -> list[str]:
    return [
        match.family,
        f"{match.style} {match.weight}" if match.style else "",
        f"{match.probability:.1%}",
        ", ".join(match.stands_in_for),
        re.sub(r" WITH \S+", " with exception", match.license or ""),
    ]


def _details(match: Match) -> list[tuple[str, str]]:
    names = ", ".join(match.same_design[:MOST_NAMES])
    if len(match.same_design) > MOST_NAMES:
        names += f" and {len(match.same_design) - MOST_NAMES} more"
    details = [("Same design as:", names), ("Get it from:", match.url or "")]
    return [(label, value) for label, value in details if value]
