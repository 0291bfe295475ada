"""Drawing the pages of a PDF with PDFium."""

import io
import re
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import IO

import numpy as np
import pypdfium2 as pdfium
from pypdfium2 import raw

from deepfont.errors import ImageError
from deepfont.fonts.faces import POINTS_AN_INCH
from deepfont.io.loading import check_size
from deepfont.io.pages import MissingText, Page, Span
from deepfont.io.pdf.spans import read_spans, words_that_differ
from deepfont.io.pdf.text import (
    flatten_annotations,
    has_picture_over_text,
    hide_missing_fonts,
    shown_text,
)
from deepfont.io.pixels import Pixels

DPI = 200  # 6-point text is then 17 pixels to the em
SCAN_DPI = 72, 400  # the range within which a scanned page keeps its own resolution
POSTER_PIXELS = 40_000_000  # a larger page is drawn at less than DPI, but at no less than 72
LARGEST_INCHES = 150
USER_UNIT = re.compile(rb"/Type\s*/Page\s*/UserUnit\s+(\d*\.?\d+)(\s+0 R)?")
_ONE_AT_A_TIME = threading.Lock()  # PDFium is not safe for threads, even on different files


def count_pages(file: IO[bytes]) -> int:
    """Return the number of pages."""
    with _opened(file) as pdf:
        return len(pdf)


def draw_page(file: IO[bytes], number: int) -> Page:
    """Draw a page, counted from 1. The file is opened anew, or PDFium would keep every page."""
    with _opened(file) as pdf:
        pdf.init_forms()
        page, inch = pdf[number - 1], POINTS_AN_INCH / _user_unit(pdf, number)
        width, height = (side / inch for side in page.get_size())
        if max(width, height) > LARGEST_INCHES:
            size = f"{width:.0f} x {height:.0f} inches"
            raise ImageError(f"a page of {size} is too large: the limit is {LARGEST_INCHES} a side")
        scan = (_scan_pixels(page) / (width * height)) ** 0.5
        only_scan = scan and not any(shown_text(page))
        wanted = min(max(scan, SCAN_DPI[0]), SCAN_DPI[1]) if only_scan else DPI
        most = max((POSTER_PIXELS / (width * height)) ** 0.5, POINTS_AN_INCH)
        dpi = round(min(wanted, most))
        scale = dpi / inch * (1 - 1e-6)  # or the size would be rounded up a pixel
        whole = _render(page, scale, annotations=True)
        if flatten_annotations(page):
            page.close()
            page = pdf[number - 1]
        spans = read_spans(page, scale)
        embedded, missing = hide_missing_fonts(page, (whole.shape[1], whole.shape[0]))
        pixels = _without_missing_text(page, scale, missing) if missing else whole
        if scan and np.array_equal(pixels, whole):  # Some scanners put their OCR under the picture.
            missing = ()
        spans = _seen_spans(page, scale, spans, whole, pixels)
        return Page(pixels, dpi, embedded, missing, whole if missing else None, tuple(spans))


@contextmanager
def opened_page(file: IO[bytes], number: int) -> Iterator[pdfium.PdfPage]:
    """Open a page, counted from 1, for as long as the block lasts."""
    with _opened(file) as pdf:
        yield pdf[number - 1]


def _without_missing_text(
    page: pdfium.PdfPage, scale: float, missing: tuple[MissingText, ...]
) -> Pixels:
    pixels = _render(page, scale, annotations=False)
    for text in missing:
        if text.clips:  # PDFium clips by text that is switched off too, so we paint it over.
            left, top, right, bottom = np.maximum(np.add(text.box, (-2, -2, 2, 2)), 0)
            if (patch := pixels[top:bottom, left:right]).size:
                patch[:] = patch[0, 0]
    return pixels


def _seen_spans(
    page: pdfium.PdfPage, scale: float, spans: list[Span], whole: Pixels, pixels: Pixels
) -> list[Span]:
    """Leave out the words that make no difference to the page, such as those under a picture.

    `pixels` is the `whole` page without its text in missing fonts.
    """
    held = [span for span in spans if span.setting.embedded]
    if held and has_picture_over_text(page):
        for text in shown_text(page):
            raw.FPDFPageObj_SetIsActive(text, False)
        held = words_that_differ(held, pixels, _render(page, scale, annotations=False))
    return held + words_that_differ([s for s in spans if not s.setting.embedded], whole, pixels)


def _render(page: pdfium.PdfPage, scale: float, *, annotations: bool) -> Pixels:
    with closing(
        page.render(scale, rev_byteorder=True, draw_annots=annotations, may_draw_forms=annotations)
    ) as bitmap:
        pixels: Pixels = bitmap.to_numpy()[..., :3].copy()
        return pixels


def _scan_pixels(page: pdfium.PdfPage) -> int:
    """Return the number of pixels in the largest picture that covers the page, or 0."""
    largest, area = 0, page.get_width() * page.get_height()
    for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]):
        width, height = image.get_px_size()
        check_size(max(width, 1), max(height, 1))
        left, bottom, right, top = image.get_bounds()
        if (right - left) * (top - bottom) > 0.9 * area:
            largest = max(largest, width * height)
    return largest


def _user_unit(pdf: pdfium.PdfDocument, number: int) -> float:
    """Return the size of the page's unit, in points.

    PDFium has no call for it. But it saves a copy of the page decrypted, with its dictionary
    uncompressed and its keys in order, so we read the unit from such a copy.
    """
    with closing(pdfium.PdfDocument.new()) as copy:
        if not raw.FPDF_ImportPages(copy, pdf, str(number).encode(), 0):
            return 1
        copy.save(saved := io.BytesIO())
    stated = USER_UNIT.search(saved.getvalue())
    if stated and stated[2]:  # The value is in an object of its own.
        stated = re.search(rb"\n%b 0 obj\s+(\d*\.?\d+)" % re.escape(stated[1]), saved.getvalue())
    return (float(stated[1]) if stated else 0) or 1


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
