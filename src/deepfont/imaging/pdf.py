"""Drawing the pages of a PDF, and reading the names of their fonts, with PDFium."""

import re
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import IO

import pypdfium2 as pdfium
from pypdfium2 import raw

from deepfont.errors import ImageError
from deepfont.fonts.faces import POINTS_AN_INCH
from deepfont.imaging.loading import check_size
from deepfont.imaging.pixels import Page

DPI = 200  # 6-point text is then 17 pixels to the em
SCAN_DPI = 72, 400  # the range within which a scanned page keeps its own resolution
POSTER_PIXELS = 40_000_000  # a larger page is drawn at less than DPI, but at no less than 72
LARGEST_INCHES = 150
SUBSET_TAG = re.compile(r"^[A-Z]{6}\+")
_ONE_AT_A_TIME = threading.Lock()  # PDFium is not safe for threads, even on different files


def count_pages(file: IO[bytes]) -> int:
    """Return the number of pages."""
    with _opened(file) as pdf:
        return len(pdf)


def draw_page(file: IO[bytes], number: int) -> Page:
    """Draw a page, counted from 1. The file is opened anew, or PDFium would keep every page."""
    with _opened(file) as pdf:
        pdf.init_forms()
        page = pdf[number - 1]
        width, height = (side / POINTS_AN_INCH for side in page.get_size())
        if max(width, height) > LARGEST_INCHES:
            size = f"{width:.0f} x {height:.0f} inches"
            raise ImageError(f"a page of {size} is too large: the limit is {LARGEST_INCHES} a side")
        scan, fonts = _contents(page, width * height)
        most = max((POSTER_PIXELS / (width * height)) ** 0.5, POINTS_AN_INCH)
        dpi = round(min(scan or DPI, most))
        scale = dpi / POINTS_AN_INCH * (1 - 1e-6)  # or the size would be rounded up a pixel
        with closing(page.render(scale, rev_byteorder=True)) as bitmap:
            return Page(bitmap.to_numpy()[..., :3].copy(), dpi, fonts)


def _contents(page: pdfium.PdfPage, square_inches: float) -> tuple[float | None, tuple[str, ...]]:
    """Return the resolution of a page that is one picture, and the embedded fonts that show."""
    largest, names, drawn = 0, {}, False
    for item in page.get_objects():
        if isinstance(item, pdfium.PdfImage):
            width, height = item.get_px_size()
            check_size(max(width, 1), max(height, 1))
            left, bottom, right, top = item.get_bounds()
            if (right - left) * (top - bottom) > 0.9 * square_inches * POINTS_AN_INCH**2:
                largest = max(largest, width * height)
        elif isinstance(item, pdfium.PdfTextObj) and _shows(item):
            drawn, font = True, item.get_font()
            if raw.FPDFFont_GetIsEmbedded(font) == 1:
                names[SUBSET_TAG.sub("", font.get_base_name(errors="replace"))] = True
    own = min(max((largest / square_inches) ** 0.5, SCAN_DPI[0]), SCAN_DPI[1])
    return own if largest and not drawn else None, tuple(filter(None, names))


def _shows(text: pdfium.PdfTextObj) -> bool:
    """Scanners lay the words that their OCR read over the picture, invisibly."""
    return bool(raw.FPDFTextObj_GetTextRenderMode(text) != raw.FPDF_TEXTRENDERMODE_INVISIBLE)


@contextmanager
def _opened(file: IO[bytes]) -> Iterator[pdfium.PdfDocument]:
    try:
        with _ONE_AT_A_TIME, closing(pdfium.PdfDocument(file)) as pdf:
            if not raw.FPDF_DocumentHasValidCrossReferenceTable(pdf) and not _has_end(file):
                raise ImageError("the PDF is cut short")
            yield pdf
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise ImageError("the PDF is encrypted; save a copy without its password") from error
        raise ImageError("the PDF is damaged or cut short") from error


def _has_end(file: IO[bytes]) -> bool:
    file.seek(max(0, file.seek(0, 2) - 2048))
    return b"%%EOF" in file.read()
