"""Results as tables for people."""

import re
import textwrap
from collections.abc import Iterable

from rich.console import Console
from rich.text import Text

from deepfont.fonts.faces import Face
from deepfont.report.table import print_table
from deepfont.report.text import printable
from deepfont.results import NAMED_SCRIPTS, Font, Line, Match, Result, Similar

VERDICTS = {
    "confident": ("confident", "green"),
    "likely": ("likely", "yellow"),
    "closest": ("closest: no font in the catalog fits well; these are lookalikes", "red"),
}
HEADS = "Family", "Style", "Probability", "Stands in for", "License"
LEFT_COLUMNS = 0, 1, 3, 4
SMALLEST_LISTED = 0.005  # probability, where a page has several fonts to show
MOST_NAMES = 3  # Noto Sans has 151 aliases


def print_tables(results: Iterable[Result]) -> None:
    """Print a table for each font. Errors are left to the caller, who puts them on stderr."""
    console = Console(highlight=False, markup=False, emoji=False)

    def show(*parts: Text | str | tuple[str, str]) -> None:
        console.print(Text.assemble(*parts), soft_wrap=True)

    for number, result in enumerate(result for result in results if not result.error):
        if number:
            show()
        name, several = Text(printable(result.name), "bold"), len(result.fonts) > 1
        if several:
            show(name, f": {len(result.fonts)} fonts")
        elif not result.fonts:
            show(name, ": no letters to match" if result.missing_fonts else ": no text found")
        for place, font in enumerate(result.fonts, 1):
            show(*(("\n", f"{place}. ") if several else (name, ": ")), _summary(font))
            details = _places(font) if several else []
            if font.lines[0].script in NAMED_SCRIPTS:
                likely = [m for m in font.matches if m.probability >= SMALLEST_LISTED]
                matches = (likely or font.matches[:1]) if several else font.matches
                print_table(HEADS, map(_cells, matches), left=LEFT_COLUMNS)
                details += _details(font.matches[0])
            for label, value in details:
                show((f"{label:<16}", "dim"), printable(value))
        for label, names in (
            ("Embedded in the PDF: ", result.embedded_fonts),
            ("Named in the PDF but not embedded, so not matched: ", result.missing_fonts),
        ):
            if names:
                show("\n", (label, "dim"), printable(", ".join(names)))


def print_similar(designs: Iterable[Similar]) -> None:
    """Print a table of designs that look like another."""
    heads = [head.replace("Probability", "Similarity") for head in HEADS]
    print_table(heads, map(_cells, designs), left=LEFT_COLUMNS)


def _summary(font: Font) -> Text:
    best, line = font.matches[0], _longest(font)
    name, (verdict, color) = Face(best.family, best.style).name, VERDICTS[font.verdict]
    if line.script not in NAMED_SCRIPTS:
        name, verdict = f"{line.script} script", "not Latin letters, so its font cannot be named"
    size = f", {line.size_pt:.0f} pt" if line.size_pt else f", {line.size_px or 0:.0f} px"
    return Text.assemble(
        (printable(name), "bold"),
        size if line.size_px else "",
        f", {line.color} (",
        (verdict, color),
        ")",
    )


def _longest(font: Font) -> Line:
    return max(font.lines, key=lambda line: len(line.text))


def _places(font: Font) -> list[tuple[str, str]]:
    line, others = _longest(font), len(font.lines) - 1
    text = f'"{textwrap.shorten(line.text, 40, placeholder="...")}" ' if line.text else ""
    more = f", and {others} more" if others else ""
    return [("Used for:", f"{text}at {','.join(map(str, line.box))}{more}")]


def _cells(match: Match | Similar) -> list[str]:
    return [
        match.family,
        f"{match.style} {match.weight}" if match.style else "",
        f"{match.probability:.1%}" if isinstance(match, Match) else f"{match.similarity:.3f}",
        ", ".join(match.stands_in_for),
        re.sub(r" WITH \S+", " with exception", match.license or ""),
    ]


def _details(match: Match) -> list[tuple[str, str]]:
    names = ", ".join(match.same_design[:MOST_NAMES])
    if len(match.same_design) > MOST_NAMES:
        names += f" and {len(match.same_design) - MOST_NAMES} more"
    details = [("Same design as:", names), ("Get it from:", match.url or "")]
    return [(label, value) for label, value in details if value]
