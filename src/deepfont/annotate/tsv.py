"""Reading the words of Tesseract's TSV, and adding their fonts.

Tesseract quotes nothing, so no value spans a tab or a line end.
"""

import re
from collections.abc import Iterator

from deepfont.annotate.markup import Edit, edited
from deepfont.annotate.styles import Style
from deepfont.annotate.words import NotOcrError, OcrPage, OcrWord, corner_and_size, numbers
from deepfont.errors import DataError
from deepfont.report.records import spreadsheet_cell
from deepfont.report.text import printable

NAME = "TSV"
SUFFIXES: tuple[str, ...] = (".tsv", ".tab", ".txt")
HEADS = "\t".join(Style._fields).encode()
BOX = "left", "top", "width", "height"
PAGE_LEVEL, WORD_LEVEL = 1, 5
QUOTED = re.compile(r'^"(.*)"$')
ROW = re.compile(rb"([^\r\n]*)(?:\r\n?|\n|\Z)")


def read_pages(data: bytes) -> list[OcrPage]:
    """Read the pages. A table that was cut down to its words states no sizes."""
    heads = _heads(next(rows := ROW.finditer(data))[1])
    if not {"level", "page_num", *BOX, "text"} <= set(heads):
        raise NotOcrError("not hOCR, ALTO, or Tesseract's TSV with its header and its tabs")
    pages: dict[float, OcrPage] = {}
    for line, found in enumerate(rows, 2):
        if not any(cells := _cells(found[1])):
            continue
        # Editors drop the tab before an empty `text`.
        if not heads.index("text") <= len(cells) <= len(heads):
            raise DataError(
                f"line {line} has {len(cells)} columns, and the header has "
                f"{len(heads)}: the file is damaged or cut short"
            )
        row = dict.fromkeys(heads, "") | dict(zip(heads, cells, strict=False))
        box = corner_and_size([row[n] for n in BOX], f"line {line}: {', '.join(BOX)}")
        level, number = numbers([row["level"], row["page_num"]], 2, f"line {line}: level, page_num")
        page = pages.setdefault(number, OcrPage(box[2:] if level == PAGE_LEVEL else None, []))
        if level == WORD_LEVEL and row["text"]:
            page.add(OcrWord(box, row["text"], found.start()))
    return list(pages.values())


def with_styles(data: bytes, styles: dict[int, Style]) -> bytes:
    """Return the table with a column for each field of a style, in place of any that it had."""
    return edited(data, ([edit] for edit in _edits(data, styles)))


def _edits(data: bytes, styles: dict[int, Style]) -> Iterator[Edit]:
    count, heads = len(Style._fields), _heads(next(ROW.finditer(data))[1])
    starts = (n for n in range(len(heads)) if tuple(heads[n : n + count]) == Style._fields)
    start = next(starts, len(heads))
    for row in ROW.finditer(data):
        if row[1].strip():
            cells = row[1].split(b"\t")
            cells += [b""] * (start - len(cells))
            values = styles.get(row.start(), [None] * count) if row.start() else Style._fields
            cells[start : start + count] = map(_encoded, values)
            yield Edit(*row.span(1), b"\t".join(cells))


def _heads(row: bytes) -> list[str]:
    return [head.lower() for head in _cells(row)]


def _cells(row: bytes) -> list[str]:
    """Return a row's values, without the quotes that a spreadsheet may have put around them."""
    return [QUOTED.sub(r"\1", c.strip()) for c in row.decode("utf-8-sig", "replace").split("\t")]


def _encoded(value: object) -> bytes:
    text = "" if value is None else str(int(value) if isinstance(value, bool) else value)
    return str(spreadsheet_cell(printable(text))).encode()
