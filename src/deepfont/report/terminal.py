"""Results as tables for people."""

import re
from collections.abc import Iterable, Sequence

from rich.text import Text

from deepfont.report import summary
from deepfont.report.names import (
    alternative_faces,
    example_of,
    free_alternatives,
    longest,
    matched_name,
)
from deepfont.report.table import print_table, show
from deepfont.report.text import listed, printable
from deepfont.results import Font, Match, Result, Similar, percent

VERDICTS = {
    "confident": ("confident", "green"),
    "likely": ("likely", "yellow"),
    "closest": ("closest: no one font fits well; these are lookalikes", "red"),
}
UNNAMED = "no font in the catalog has these letters, so its font cannot be named", "red"
NOT_EMBEDDED = "the file asks for this font and does not embed it", "yellow"
HEADS = "Family", "Style", "Probability", "Stands in for", "License"
LEFT_COLUMNS = 0, 1, 3, 4
LEAST_SHOWN = 0.0005  # A smaller probability would be printed as 0.0%.
LEAST_RIVAL = 0.005  # On a page with several fonts, a match needs this much to be listed.
LOOKALIKE_SHARE = 0.05  # All lookalikes are improbable, so they need only this share of the first.
MOST_NAMES = 3  # Noto Sans has 151 aliases.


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
            show(*(("\n", f"{place}. ") if several else (name, ": ")), _headline(font))
            _print_font(font, several)
        for label, names in (
            ("Embedded in the PDF: ", result.embedded_fonts),
            ("Named in the file but not embedded, so not matched: ", result.missing_fonts),
        ):
            if names:
                show("\n", (label, "dim"), printable(", ".join(names)))


def print_summaries(results: Iterable[Result]) -> None:
    """Print a table for each document that was read, and one for all if there are several."""
    shown = 0
    for pooled in summary.summaries(results):
        if not pooled.pages or (not pooled.path and shown < 2):
            continue
        title = printable(pooled.path or f"All {shown:,} documents")
        show("\n" * bool(shown), (title, "bold"), f": {pooled.counts}")
        if pooled.fonts:
            print_table(summary.HEADS, map(summary.cells, pooled.fonts), left=(0, 1))
        shown += 1


def print_similar(designs: Sequence[Similar]) -> None:
    """Print a table of designs that look like another."""
    heads = [head.replace("Probability", "Similarity") for head in HEADS]
    print_table(heads, map(_cells, designs), left=LEFT_COLUMNS)
    _print_alternatives({design.family: design.free_alternatives for design in designs})


def _print_font(font: Font, is_one_of_several: bool) -> None:
    details = [("Used for:", example_of(font.lines))] if is_one_of_several else []
    free, (best, *others) = free_alternatives(font), font.matches
    if font.is_named:
        least = LEAST_RIVAL if is_one_of_several else LEAST_SHOWN
        if font.verdict == "closest":
            least = min(least, LOOKALIKE_SHARE * best.probability) or least
        matches = [best, *(match for match in others if match.probability >= least)]
        print_table(HEADS, map(_cells, matches), left=LEFT_COLUMNS)
        details += _details(best)
        free |= {m.family: m.free_alternatives for m in matches if m.probability >= LEAST_RIVAL}
    details += _decorations(font)
    if (faces := alternative_faces(font)) and font.verdict != "closest" and free.get(best.family):
        free[best.family] = faces
    elif faces:
        details, free = [*details, ("Free to use:", ", ".join(faces))], {}
    for label, value in details:
        show((f"{label:<16}", "dim"), printable(value))
    _print_alternatives(free)


def _print_alternatives(families: dict[str, tuple[str, ...]]) -> None:
    for family, names in families.items():
        if names:
            show(
                (printable(f"Free alternatives to {family}: "), "dim"), printable(", ".join(names))
            )


def _headline(font: Font) -> Text:
    line, matched, verdict = longest(font.lines), matched_name(font), VERDICTS[font.verdict]
    name = font.embedded_name or matched or f"{line.script} script"
    text = Text.assemble(
        (printable(name), "bold"), line.size and f", {line.size}", f", {line.color}"
    )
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
        "Small capitals:": [line for line in font.lines if line.small_caps],
        "Vertical:": [line for line in font.lines if line.vertical],
    }
    return [(label, example_of(lines)) for label, lines in runs.items() if lines]


def _cells(match: Match | Similar) -> list[str]:
    return [
        match.family,
        f"{match.style} {match.weight}" if match.style else "",
        percent(match.probability) if isinstance(match, Match) else f"{match.similarity:.3f}",
        ", ".join(match.stands_in_for),
        re.sub(r" WITH \S+", " with exception", match.license or ""),
    ]


def _details(match: Match) -> list[tuple[str, str]]:
    names = listed(match.same_design, MOST_NAMES)
    details = [("Same design as:", names), ("Get it from:", match.url or "")]
    return [(label, value) for label, value in details if value]
