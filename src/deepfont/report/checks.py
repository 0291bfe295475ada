"""A brand check as a record, a table and marks on a plot."""

from collections.abc import Collection

from deepfont.brand import Status, judge, judge_name
from deepfont.fonts.faces import Face
from deepfont.report.names import missing_without_runs
from deepfont.report.plot import Mark
from deepfont.report.records import Record
from deepfont.report.table import print_table
from deepfont.report.text import printable
from deepfont.results import Font, Result

COLORS: dict[Status, str] = {"off-brand": "#d1242f", "unsure": "#9a6700", "on-brand": "#1a7f37"}


def check_record(result: Result, brand: Collection[str]) -> Record:
    """Return the result's record, with a status for each font and each missing font."""
    record = result.to_dict()
    for font, entry in zip(result.fonts, record["fonts"], strict=True):
        entry["status"] = judge(font, brand)
    record["missing_font_statuses"] = {n: judge_name(n, brand) for n in result.missing_fonts}
    return record


def check_marks(result: Result, brand: Collection[str]) -> list[Mark]:
    """Color each font's lines by its status."""
    return [
        Mark(f"{status}: {_name(font, status)}", COLORS[status], font.lines)
        for status, font in _worst_first(result, brand)
    ] + [
        Mark(f"{status}: {name}, not embedded", COLORS[status])
        for status, name in _missing(result, brand)
    ]


def print_check(result: Result, brand: Collection[str]) -> None:
    """Print a row for each run that is not on-brand, and one for each font that is."""
    rows = []
    for status, font in _worst_first(result, brand):
        more = len(font.lines) - 1 if status == "on-brand" else 0
        for line in font.lines[: len(font.lines) - more]:
            text = line.text[:40] + (f" (and {more} more)" if more else "")
            rows.append([status, _name(font, status), ",".join(map(str, line.box)), text])
    for status, name in _missing(result, brand):
        rows.append([status, name, "", "(not embedded, so judged by its name)"])
    rows.sort(key=lambda row: [*map(str, COLORS)].index(row[0]))
    print(printable(result.name) + ("" if rows else ": no text found"))
    if rows:
        print_table(["Status", "Font", "Box", "Text"], rows, left=range(4))
        print()


def _worst_first(result: Result, brand: Collection[str]) -> list[tuple[Status, Font]]:
    judged = [(judge(font, brand), font) for font in result.fonts]
    return sorted(judged, key=lambda pair: list(COLORS).index(pair[0]))


def _missing(result: Result, brand: Collection[str]) -> list[tuple[Status, str]]:
    return [(judge_name(name, brand), name) for name in missing_without_runs(result)]


def _name(font: Font, status: Status) -> str:
    if font.missing_name:
        return f"{font.missing_name} (not embedded)"
    if not font.is_named:
        return "not Latin letters"
    name = Face(font.matches[0].family, font.matches[0].style).name
    return name if status == "on-brand" or font.verdict == "confident" else f"nearest: {name}"
