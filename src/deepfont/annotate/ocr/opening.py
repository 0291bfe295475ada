"""Opening an OCR file by its content, whatever its name."""

import codecs
from typing import NamedTuple

from deepfont.annotate.ocr.alto import alto_pages
from deepfont.annotate.ocr.hocr import hocr_pages
from deepfont.annotate.ocr.markup import Markup
from deepfont.annotate.ocr.tsv import Table
from deepfont.annotate.ocr.words import NotOcrError, OcrPage
from deepfont.errors import DataError
from deepfont.io.files import PathLike
from deepfont.io.loading import open_file

OCR_SUFFIXES = frozenset({".hocr", ".html", ".htm", ".xhtml", ".xml", ".alto", ".tsv"})
MOST_BYTES = 200_000_000  # This is some 2,000 pages of hOCR.


class OcrFile(NamedTuple):
    """A file as it was parsed, and its pages."""

    content: Markup | Table
    pages: list[OcrPage]


def read_ocr(source: PathLike | bytes) -> OcrFile:
    """Read hOCR, ALTO or Tesseract's TSV. The errors do not name the file."""
    with open_file(source) as file:
        if file.seek(0, 2) > MOST_BYTES:
            raise DataError(f"too large: the limit is {MOST_BYTES:,} bytes")
        file.seek(0)
        data = file.read()
    start = data[:1024].removeprefix(codecs.BOM_UTF8).lstrip()
    if not start:
        raise DataError("the file is empty")
    if b"\0" in start[:4]:
        raise DataError("it is UTF-16, or no text at all; save it as UTF-8")
    if not start.startswith(b"<"):
        table = Table(data)
        return OcrFile(table, table.pages())
    markup = Markup(data)
    if not (pages := (alto_pages if is_alto(markup) else hocr_pages)(markup)):
        raise NotOcrError("this XML is not hOCR with an ocr_page, or ALTO with a Page")
    return OcrFile(markup, pages)


def is_alto(markup: Markup) -> bool:
    """Tell ALTO from hOCR."""
    return markup.elements[0].name == "alto"
