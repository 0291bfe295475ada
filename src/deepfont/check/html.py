"""A check as one HTML file, for someone who has neither deepfont nor the pictures."""

import base64
import io
from collections.abc import Iterable, Iterator
from dataclasses import replace
from html import escape
from importlib.resources import files as package_files
from typing import TYPE_CHECKING

from PIL import Image

from deepfont.check.findings import (
    COLORS,
    OUTCOMES,
    UNIDENTIFIED,
    CheckedFile,
    CheckedPage,
    Finding,
    FoundFont,
)
from deepfont.fonts.faces import FREEWARE, PROPRIETARY
from deepfont.io.pixels import Pixels
from deepfont.report.names import longest
from deepfont.report.outputs import HTML_START
from deepfont.report.plot import outline
from deepfont.report.text import counted, listed, printable, shortened

if TYPE_CHECKING:
    from deepfont.check.audit import Report

MOST_PAGES = 20  # Further failing pages of a file get their tables, but no pictures.
MOST_PIXELS = 1_500_000
CROP_SIZE = 560, 72  # A crop is reduced to fit this width and height.
MOST_BADGES = 3  # So many of a font's runs carry its number.
MOST_FILES = 3  # A font's further files are folded away.
LABELS = {
    "off-brand": "Off-brand",
    "unreadable": "Unreadable",
    "unjudged": "Not judged",
    "unsure": "Unsure",
    "on-brand": "On-brand",
}
LICENSES = {PROPRIETARY: "Commercial", FREEWARE: "Freeware (check its terms)"}
HEAD = """<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
 content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>Font check</title>
"""
NOTE = """<footer>Made by deepfont. In a PDF, a font is judged by the name that the file gives it.
In a picture, it is judged by the shapes of its letters, so an exact copy of a brand's font passes,
and a license is that of the family, not proof of which file was used. Text that is marked Unsure
is worth a look. Quoted text is read by machine, and may have mistakes.</footer>
"""


def with_pictures(page: CheckedPage, pixels: Pixels) -> CheckedPage:
    """Add a crop of each font that the page holds, and the whole page unless it passed."""
    findings = [
        replace(f, crop=_crop(f, pixels)) if f.lines and not f.missing_name else f
        for f in page.findings
    ]
    scale = min(1, (MOST_PIXELS / (len(pixels) * pixels.shape[1])) ** 0.5)
    size = max(1, round(scale * pixels.shape[1])), max(1, round(scale * len(pixels)))
    picture = b"" if page.outcome == "on-brand" else _jpeg(pixels, size)
    return CheckedPage(page.result, tuple(findings), picture)


def without_surplus_pictures(pages: Iterable[CheckedPage]) -> Iterator[CheckedPage]:
    """Let go of the pictures of a file's pages that the report has no room for."""
    counts = dict.fromkeys(OUTCOMES, 0)
    for page in pages:
        counts[page.outcome] += 1
        yield page if counts[page.outcome] <= MOST_PAGES else replace(page, picture=b"")


def check_html(report: "Report") -> Iterator[str]:
    """Yield the totals and the fonts found, then an overview of the files, and each failing one."""
    failing = [file for file in report.worst_first if file.outcome != "on-brand"]
    links = {file.path: f"#file-{number}" for number, file in enumerate(failing, 1)}
    style = package_files(__package__).joinpath("page.css").read_text("utf-8")
    style += "".join(f".{name} {{ --color: {color}; }}\n" for name, color in COLORS.items())
    yield f"{HTML_START}{HEAD}<style>\n{style}</style>\n</head>\n<body>\n"
    yield f"<h1>Font check: {report.headline}</h1>\n"
    day = f'<time datetime="{report.day}">{report.day.day} {report.day:%B %Y}</time>'
    logos = f", and the lettering of {_text(', '.join(report.logos))}" if report.logos else ""
    yield f"<p>Checked on {day} against <strong>{_text(report.brand.name)}</strong>{logos}.</p>\n"
    counts = [_label(k, f": {counted(n, 'file')}") for k in OUTCOMES if (n := report.outcomes[k])]
    yield f'<p class="counts">{" ".join(counts)}</p>\n'
    if rows := [_font_row(font, links) for font in report.fonts]:
        heads = ["Result", "Font", "License", "Places", "Files"]
        yield f'<section id="fonts"><h2>Fonts found</h2>\n{_table(heads, rows)}</section>\n'
    if failing:
        yield f"<section><h2>Files that did not pass</h2>\n{_overview(failing, links)}</section>\n"
    for number, file in enumerate(failing, 1):
        yield f'<section id="file-{number}"><h2>{_label(file.outcome)} {_text(file.path)}</h2>\n'
        if file.problem:
            yield f"<p>{_text(file.problem[0].upper() + file.problem[1:])}.</p>\n"
        yield from (_page(p) for p in file.pages if p.outcome == file.outcome != "unreadable")
        yield "</section>\n"
    if passing := report.worst_first[len(failing) :]:
        yield f"<section><h2>Files that passed</h2>\n{_overview(passing, {})}</section>\n"
    yield f"{NOTE}</body>\n</html>\n"


def _font_row(font: FoundFont, links: dict[str, str]) -> list[str]:
    name = f"<strong>{_text(font.name)}</strong>"
    if font.crop:
        name += _image(font.crop, f"Text in this font: {font.example}", "crop")
    paths = [f"<small>{_link(path, links)}</small>" for path in font.files]
    files = counted(len(paths), "file") + "".join(paths[:MOST_FILES])
    if more := paths[MOST_FILES:]:
        files += f"<details><summary>{len(more):,} more</summary>{''.join(more)}</details>"
    license = LICENSES.get(font.license, font.license) if font.license else "Not known"
    return [_label(font.status), name, _text(license), f"{font.runs:,}", files]


def _overview(files: list[CheckedFile], links: dict[str, str]) -> str:
    rows = []
    for file in files:
        names = file.names("off-brand" if links else "on-brand")
        found = _text("; ".join(filter(None, [listed(names, 4), file.problem])))
        for font in (font for font in file.fonts if font.status == "unsure" and not links):
            found += f"<small>{_label('unsure')} {_text(f'{font.name}, {font.example}')}</small>"
        rows.append([_label(file.outcome), _link(file.path, links), found])
    return _table(["Result", "File", "What is wrong" if links else "Fonts found"], rows)


def _page(page: CheckedPage) -> str:
    rows = [
        [f'<b class="badge {finding.status}">{number}</b>', _label(finding.status), _font(finding)]
        for number, finding in enumerate(page.worst_first, 1)
    ]
    heading = f"<h3>Page {page.result.page}</h3>" if page.result.pages > 1 else ""
    table = _table(["", "Result", "Font"], rows) if rows else ""
    return f'{heading}<div class="page">{_figure(page) if page.picture else ""}{table}</div>\n'


def _font(finding: Finding) -> str:
    notes = [] if finding.status == "on-brand" else [finding.reason]
    if lines := finding.lines:
        text = shortened(longest(lines).text, 60)
        notes.append(counted(len(lines), "place") + (f": “{text}”" if text else ""))
    if finding.missing_name:
        notes.append("The file does not hold this font, so a viewer may show another.")
    small = "".join(f"<small>{_text(note)}</small>" for note in notes)
    is_unknown = finding.name == UNIDENTIFIED and finding.crop
    crop = _image(finding.crop, "Text in this font", "crop") if is_unknown else ""
    return f"<strong>{_text(finding.name)}</strong>{crop}{small}"


def _figure(page: CheckedPage) -> str:
    """Show a page with its runs outlined, and numbered in `worst_first` order."""
    width, height = page.result.width or 1, page.result.height or 1
    shapes, badges = [], []
    for number, finding in enumerate(page.worst_first, 1):
        outlines = [outline(line, max(2, width / 400)) for line in finding.lines]
        for points in outlines:
            corners = " ".join(f"{x:.0f},{y:.0f}" for x, y in points)
            shapes.append(f'<polygon class="{finding.status}" points="{corners}"/>')
        for points in outlines[: 1 if finding.status == "on-brand" else MOST_BADGES]:
            x, y = (points[0] / (width, height)).clip(0, 1)
            place = f"left:{x:.1%};top:{y:.1%}"
            badges.append(f'<b class="badge {finding.status}" style="{place}">{number}</b>')
    return (
        f'<figure style="max-width:{width}px">{_image(page.picture, page.result.name, "whole")}'
        f'<svg viewBox="0 0 {width} {height}" preserveAspectRatio="none">'
        f"{''.join(reversed(shapes))}</svg>{''.join(reversed(badges))}</figure>"
    )


def _crop(finding: Finding, pixels: Pixels) -> bytes:
    """Cut out the start of a font's longest run, with a margin."""
    left, top, right, bottom = longest(finding.lines).box
    height, margin = bottom - top, 2 + min(right - left, bottom - top) // 6
    right = min(right, left + 10 * height)
    crop = pixels[max(0, top - margin) : bottom + margin, max(0, left - margin) : right + margin]
    return _jpeg(crop, CROP_SIZE) if crop.size else b""


def _jpeg(pixels: Pixels, largest: tuple[int, int]) -> bytes:
    (image := Image.fromarray(pixels)).thumbnail(largest)
    image.save(file := io.BytesIO(), "JPEG", quality=80)
    return file.getvalue()


def _image(jpeg: bytes, alt: str, kind: str) -> str:
    data = base64.b64encode(jpeg).decode()
    return f'<img class="{kind}" alt="{_text(alt)}" src="data:image/jpeg;base64,{data}">'


def _table(heads: list[str], rows: list[list[str]]) -> str:
    head = "".join(f"<th>{head}</th>" for head in heads)
    body = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>\n" for row in rows)
    return f"<table><thead><tr>{head}</tr></thead>\n<tbody>{body}</tbody></table>\n"


def _link(path: str, links: dict[str, str]) -> str:
    return f'<a href="{links[path]}">{_text(path)}</a>' if path in links else _text(path)


def _label(kind: str, after: str = "") -> str:
    return f'<span class="label {kind}">{LABELS[kind]}{after}</span>'


def _text(text: str) -> str:
    return escape(printable(text))
