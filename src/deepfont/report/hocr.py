"""Results as hOCR 1.2, with each word's font and size."""

import os
import string
import sys
from collections.abc import Iterable, Iterator
from html import escape
from itertools import groupby
from urllib.parse import quote

from deepfont.fonts.faces import POINTS_AN_INCH
from deepfont.report.names import best_alternatives, bold_and_italic, matched_name, single_name
from deepfont.report.records import Record, runs_in_order
from deepfont.results import Font, Line, Result, Word

HEAD = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE html>
<html xmlns="http://www.w3.org/1999/xhtml">
<head>
<title>Fonts</title>
<meta http-equiv="Content-Type" content="text/html; charset=utf-8"/>
<meta name="ocr-system" content="deepfont"/>
<meta name="ocr-capabilities" content="ocr_page ocr_line ocrx_word ocrp_font"/>
</head>
<body>
"""
CSS_DPI = 96  # for the points of an image that states no resolution
UNQUOTED = "".join(c for c in " " + string.punctuation if c not in '";%')


def as_hocr(records: Iterable[Record]) -> Iterator[str]:
    """Yield one document, with a page for each record that has no error."""
    yield HEAD
    ppageno = -1
    for number, record in enumerate((r for r in records if not r["error"]), 1):
        dpi, box = record["dpi"] or CSS_DPI, (0, 0, record["width"], record["height"])
        # It must be unique, so the pages of a second file count on from those of the first.
        ppageno = max(ppageno + 1, record["page"] - 1)
        title = (
            f"image {_quoted(record['path'].replace(os.sep, '/'))}; {_bbox([box])}; "
            f"ppageno {ppageno}; scan_res {dpi:.0f} {dpi:.0f}"
        )
        if record["pages"] > 1:
            title += f"; x_page {record['page']}"
        title += title_property("x_missingfonts", *record.get("missing_fonts", ()))
        rows = groupby(runs_in_order(Result.from_dict(record)), key=lambda run: run[0].row)
        lines = (_line([run[:2] for run in runs], dpi) for _, runs in rows)
        opening = f'<div class="ocr_page" id="page_{number}" title="{escape(title)}">'
        yield "\n".join([opening, *lines, "</div>\n"])
    yield "</body>\n</html>\n"


def _line(runs: list[tuple[Line, Font]], dpi: float) -> str:
    words = " ".join(word for line, font in runs for word in _words(line, font, dpi))
    title, angle = _bbox(line.box for line, _ in runs), round(runs[0][0].angle)
    title += f"; textangle {angle % 360}" if abs(angle) > 1 else ""
    style = ' style="writing-mode: vertical-rl"' * runs[0][0].vertical
    return f'<span class="ocr_line" title="{title}"{style}>{words}</span>'


def _words(line: Line, font: Font, dpi: float) -> Iterator[str]:
    """Yield a span for each word of a run, or one for the whole run if it has no words."""
    facts = title_property("x_font", single_name(font))
    if line.size_px:
        facts += f"; x_fsize {round(line.size_px * POINTS_AN_INCH / dpi)}"
    facts += f"; x_verdict {font.verdict}"
    facts += title_property("x_matchedfont", font.embedded_name and matched_name(font))
    facts += title_property("x_freealternatives", *best_alternatives(font))
    bold, italic = bold_and_italic(font)
    tags = {"s": line.strikethrough, "u": line.underline, "em": italic, "strong": bold}
    style = ' style="font-variant: small-caps"' * line.small_caps
    for word in line.words or [Word(line.box, line.text)]:
        text = escape(word.text)
        for tag in filter(tags.get, tags):
            text = f"<{tag}>{text}</{tag}>"
        title = escape(_bbox([word.box]) + facts)
        yield f'<span class="ocrx_word" title="{title}"{style}>{text}</span>'


def title_property(key: str, *names: str | None) -> str:
    """Return a property to add to a title, or nothing if there is no name to give.

    hOCR's grammar allows only letters and digits after the "x_" of a `key`.
    """
    quoted = [_quoted(name) for name in names if name]
    return f"; {key} {' '.join(quoted)}" if quoted else ""


def _bbox(boxes: Iterable[Iterable[int]]) -> str:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return f"bbox {min(lefts)} {min(tops)} {max(rights)} {max(bottoms)}"


def _quoted(name: str) -> str:
    """Quote a name. hOCR's strings are ASCII and have no escapes, so we use those of a URL."""
    return f'"{quote(name, UNQUOTED, errors=sys.getfilesystemencodeerrors())}"'
