"""A check as one HTML file, for someone who has neither deepfont nor the pictures."""

from collections.abc import Iterable, Iterator
from datetime import date
from html import escape
from importlib.resources import files as package_files

from deepfont.check.audit import OUTCOMES, CheckedFile, CheckedPage, Finding
from deepfont.check.tally import FileSummary, Tally
from deepfont.check.thumbnails import Pictures
from deepfont.check.wording import COLORS, brand_name, font_name, listed
from deepfont.report.names import longest
from deepfont.report.outputs import HTML_START
from deepfont.report.text import counted, printable, shortened

MOST_PAGES = 20  # Further failing pages of a file get their tables, but no pictures.
LABELS = {
    "off-brand": "Off-brand",
    "unreadable": "Unreadable",
    "unjudged": "Not judged",
    "unsure": "Unsure",
    "on-brand": "On-brand",
}
HEAD = """<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
 content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>Font check</title>
"""
NOTE = """<footer>Made by deepfont on {today}. In a PDF, a font is judged by the name that the file
gives it. In a picture, it is judged by the shapes of its letters, so an exact copy of a brand's
font passes. Text that is marked Unsure is worth a look. Quoted text is read by machine,
and may have mistakes.</footer>
"""


def check_html(files: Iterable[CheckedFile], tally: Tally, pictures: Pictures) -> Iterator[str]:
    """Yield an overview, and then each failing file. `tally` must note the files as they come."""
    failing = [
        file._replace(pages=[page for page in file.pages if page.outcome == file.outcome])
        for file in files
        if file.outcome != "on-brand"
    ]
    failing.sort(key=lambda file: OUTCOMES.index(file.outcome))
    style = package_files(__package__).joinpath("page.css").read_text("utf-8")
    style += "".join(f".{name} {{ --color: {color}; }}\n" for name, color in COLORS.items())
    yield f"{HTML_START}{HEAD}<style>\n{style}</style>\n</head>\n<body>\n"
    summaries = tally.files
    headline = f"{len(failing):,} of {counted(len(summaries), 'file')} did not pass"
    yield f"<h1>Font check: {headline if failing else 'every file passed'}</h1>\n"
    yield f"<p>The brand's fonts: <strong>{_text(brand_name(pictures.brand))}</strong></p>\n"
    counts = [_label(kind, f": {n:,}") for kind in OUTCOMES if (n := tally.outcomes[kind])]
    yield f'<p class="counts">{" ".join(counts)}</p>\n'
    if failing:
        yield _overview(summaries[: len(failing)], linked=True)
    for number, (file, summary) in enumerate(zip(failing, summaries, strict=False), 1):
        yield f'<section id="file-{number}"><h2>{_label(file.outcome)} {_text(file.path)}</h2>\n'
        if summary.problem:
            yield f"<p>{_text(summary.problem[0].upper() + summary.problem[1:])}.</p>\n"
        for count, page in enumerate(page for page in file.pages if not page.result.error):
            yield _page(page, pictures.figure(file.path, page) if count < MOST_PAGES else "")
        yield "</section>\n"
    if passing := summaries[len(failing) :]:
        yield f"<section><h2>Files that passed</h2>\n{_overview(passing, linked=False)}</section>\n"
    yield NOTE.format(today=date.today()) + "</body>\n</html>\n"


def _overview(files: list[FileSummary], *, linked: bool) -> str:
    rows = []
    for number, file in enumerate(files, 1):
        name = f'<a href="#file-{number}">{_text(file.path)}</a>' if linked else _text(file.path)
        fonts = listed(list(file.examples["off-brand" if linked else "on-brand"]), 4)
        found = _text("; ".join(filter(None, [fonts, file.problem])))
        for font, where in () if linked else file.examples["unsure"].items():
            found += f"<small>{_label('unsure')} {_text(font)}, {_text(where)}</small>"
        rows.append([_label(file.outcome), name, found])
    return _table(["Result", "File", "What is wrong" if linked else "Fonts found"], rows)


def _page(page: CheckedPage, figure: str) -> str:
    rows = [
        [f'<b class="badge {finding.status}">{number}</b>', _label(finding.status), _font(finding)]
        for number, finding in enumerate(page.worst_first, 1)
    ]
    heading = f"<h3>Page {page.result.page}</h3>" if page.result.pages > 1 else ""
    table = _table(["", "Result", "Font"], rows) if rows else ""
    return f'{heading}<div class="page">{figure}{table}</div>\n'


def _font(finding: Finding) -> str:
    notes = [] if finding.status == "on-brand" else [finding.reason]
    if lines := finding.lines:
        text = shortened(longest(lines).text, 60)
        notes.append(counted(len(lines), "place") + (f": “{text}”" if text else ""))
    if finding.missing_name:
        notes.append("The PDF does not hold this font, so a viewer may show another.")
    small = "".join(f"<small>{_text(note)}</small>" for note in notes)
    return f"<strong>{_text(font_name(finding))}</strong>{small}"


def _table(heads: list[str], rows: list[list[str]]) -> str:
    head = "".join(f"<th>{head}</th>" for head in heads)
    body = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>\n" for row in rows)
    return f"<table><thead><tr>{head}</tr></thead>\n<tbody>{body}</tbody></table>\n"


def _label(kind: str, after: str = "") -> str:
    return f'<span class="label {kind}">{LABELS[kind]}{after}</span>'


def _text(text: str) -> str:
    return escape(printable(text))
