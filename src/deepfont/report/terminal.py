"""Results as tables for people."""

import re
from collections.abc import Iterable, Sequence

from rich.text import Text

from deepfont.report.names import example_of, free_alternatives, longest, matched_name
from deepfont.report.table import print_table, show
from deepfont.report.text import printable
from deepfont.results import Font, Match, Result, Similar

VERDICTS = {
    "confident": ("confident", "green"),
    "likely": ("likely", "yellow"),
    "closest": ("closest: no font in the catalog fits well; these are lookalikes", "red"),
}
UNNAMED = "no font in the catalog has these letters, so its font cannot be named", "red"
NOT_EMBEDDED = "the PDF asks for this font and does not embed it", "yellow"
HEADS = "Family", "Style", "Probability", "Stands in for", "License"
LEFT_COLUMNS = 0, 1, 3, 4
SMALLEST_LISTED = 0.005  # probability, where a page has several fonts to show
MOST_NAMES = 3  # Noto Sans has 151 aliases


def print_tables(results: Iterable[Result]) -> None:
    """Print a table for each font. Errors are left to the caller, who puts them on stderr."""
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
            details = [("Used for:", example_of(font.lines))] if several else []
            free = free_alternatives(font)
            if font.is_named:
                likely = [m for m in font.matches if m.probability >= SMALLEST_LISTED]
                matches = (likely or font.matches[:1]) if several else font.matches
                print_table(HEADS, map(_cells, matches), left=LEFT_COLUMNS)
                details += _details(font.matches[0])
                free |= {match.family: match.free_alternatives for match in likely}
            for label, value in details + _decorations(font):
                show((f"{label:<16}", "dim"), printable(value))
            _print_alternatives(free)
        for label, names in (
            ("Embedded in the PDF: ", result.embedded_fonts),
            ("Named in the PDF but not embedded, so not matched: ", result.missing_fonts),
        ):
            if names:
                show("\n", (label, "dim"), printable(", ".join(names)))


def print_similar(designs: Sequence[Similar]) -> None:
    """Print a table of designs that look like another."""
    heads = [head.replace("Probability", "Similarity") for head in HEADS]
    print_table(heads, map(_cells, designs), left=LEFT_COLUMNS)
    _print_alternatives({design.family: design.free_alternatives for design in designs})


def _print_alternatives(families: dict[str, tuple[str, ...]]) -> None:
    for family, names in families.items():
        if names:
            show(
                (printable(f"Free alternatives to {family}: "), "dim"), printable(", ".join(names))
            )


def _summary(font: Font) -> Text:
    line, matched, verdict = longest(font.lines), matched_name(font), VERDICTS[font.verdict]
    size = f", {line.size_pt:.0f} pt" if line.size_pt else f", {line.size_px or 0:.0f} px"
    name = font.embedded_name or matched or f"{line.script} script"
    text = Text.assemble((printable(name), "bold"), size if line.size_px else "", f", {line.color}")
    if font.missing_name:
        return text + Text.assemble(" (", NOT_EMBEDDED, ")")
    if font.embedded_name:
        text += Text.assemble(" (", ("the PDF's own name", "green"), ")")
        if matched:
            text += Text.assemble(f"\nIts letters look like {printable(matched)} (", verdict, ")")
        return text
    return text + Text.assemble(" (", verdict if matched else UNNAMED, ")")


def _decorations(font: Font) -> list[tuple[str, str]]:
    runs = {
        "Underlined:": [line for line in font.lines if line.underline],
        "Struck through:": [line for line in font.lines if line.strikethrough],
    }
    return [(label, example_of(lines)) for label, lines in runs.items() if lines]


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
