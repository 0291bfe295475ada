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
from deepfont.io.pages import MissingText, Page, Span, View, words_that_differ
from deepfont.io.pdf.layers import flatten_annotations, switch_off_hidden_layers
from deepfont.io.pdf.spans import pixel_map, read_spans
from deepfont.io.pdf.text import (
    DEEPEST_FORM,
    has_picture_over_text,
    hide_missing_fonts,
    page_bounds,
    shown_text,
)
from deepfont.io.pixels import Pixels

DPI = 200  # 6-point text is then 17 pixels to the em
SCAN_DPI = 72, 400  # the range within which a scanned page keeps its own resolution
POSTER_PIXELS = 40_000_000  # a larger page is drawn at less than DPI, but at no less than 72
LARGEST_INCHES = 150
USER_UNIT = re.compile(rb"/Type\s*/Page\s*/UserUnit\s+(\d*\.?\d+)(\s+0 R)?")
LAYER = b"/OCG"  # This is the type of a layer's dictionary.
MEDIA_BOX = re.compile(rb"/MediaBox\s*\[" + rb"\s*(-?\d*\.?\d+)\b" * 4)
_ONE_AT_A_TIME = threading.Lock()  # PDFium is not safe for threads, even on different files


def count_pages(file: IO[bytes]) -> int:
    """Return the number of pages."""
    with _opened(file) as pdf:
        return len(pdf)


def draw_page(file: IO[bytes], number: int) -> Page:
    """Draw a page, counted from 1. The file is opened anew, or PDFium would keep every page."""
    with _opened(file) as pdf:
        pdf.init_forms()
        page, source = pdf[number - 1], _copy_of(pdf, number)
        inch, layered = POINTS_AN_INCH / _user_unit(source), LAYER in source
        width, height = (side / inch for side in page.get_size())
        if max(width, height) > LARGEST_INCHES:
            size = f"{width:.0f} x {height:.0f} inches"
            raise ImageError(f"a page of {size} is too large: the limit is {LARGEST_INCHES} a side")
        scan = _scan_resolution(page) * inch
        if layered:
            switch_off_hidden_layers(page)
        only_scan = scan and not any(shown_text(page))
        wanted = min(max(scan, SCAN_DPI[0]), SCAN_DPI[1]) if only_scan else DPI
        most = max((POSTER_PIXELS / (width * height)) ** 0.5, POINTS_AN_INCH)
        dpi = round(min(wanted, most))
        scale = dpi / inch * (1 - 1e-6)  # or the size would be rounded up a pixel
        whole, stored = _render(page, scale, annotations=True), _uncropped(page, scale, source)
        if flatten_annotations(page):
            page.close()
            page = pdf[number - 1]
            if layered:
                switch_off_hidden_layers(page)
        spans = read_spans(page, scale)
        embedded, missing = hide_missing_fonts(page, (whole.shape[1], whole.shape[0]))
        pixels = _without_missing_text(page, scale, missing) if missing else whole
        if scan and np.array_equal(pixels, whole):  # Some scanners put their OCR under the picture.
            missing = ()
        spans = _seen_spans(page, scale, spans, whole, pixels)
        substituted = whole if missing else None
        return Page(pixels, dpi, embedded, missing, substituted, tuple(spans), stored)


@contextmanager
def opened_page(file: IO[bytes], number: int) -> Iterator[pdfium.PdfPage]:
    """Open a page, counted from 1, without its hidden layers, for as long as the block lasts."""
    with _opened(file) as pdf:
        page = pdf[number - 1]
        if LAYER in _copy_of(pdf, number):
            _scan_resolution(page)  # It refuses a picture that is too large to draw.
            switch_off_hidden_layers(page)
        yield page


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


def _scan_resolution(page: pdfium.PdfPage) -> float:
    """Return the pixels to a unit of the finest picture that covers the page, or 0."""
    finest = 0.0
    for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE], DEEPEST_FORM):
        width, height = image.get_px_size()
        check_size(max(width, 1), max(height, 1))
        left, bottom, right, top = page_bounds(image)
        if (area := (right - left) * (top - bottom)) > 0.9 * page.get_width() * page.get_height():
            finest = max(finest, (width * height / area) ** 0.5)
    return finest


def _copy_of(pdf: pdfium.PdfDocument, number: int) -> bytes:
    """Return a file with only this page, in which to look up what PDFium has no call for.

    The copy is decrypted, and its dictionaries are uncompressed and have their keys in order.
    Its page holds the boxes that the original inherits.
    """
    with closing(pdfium.PdfDocument.new()) as copy:
        if not raw.FPDF_ImportPages(copy, pdf, str(number).encode(), 0):
            return b""
        copy.save(saved := io.BytesIO())
    return saved.getvalue()


def _uncropped(page: pdfium.PdfPage, scale: float, source: bytes) -> View | None:
    """Return the whole sheet, if the page is cropped. Some programs draw all of the sheet."""
    stated = MEDIA_BOX.search(source)
    sheet = [float(edge) for edge in stated.groups()] if stated else page.get_mediabox()
    if b"/CropBox" not in source or np.allclose(sheet, page.get_bbox(), atol=0.01):
        return None
    to_pixels = pixel_map(page, scale)
    one, other = to_pixels(*sheet[:2]), to_pixels(*sheet[2:])
    corner = complex(min(one.real, other.real), min(one.imag, other.imag))
    return View(abs((one - other).real), abs((one - other).imag), corner)


def _user_unit(source: bytes) -> float:
    """Return the size of a page's unit, in points."""
    stated = USER_UNIT.search(source)
    if stated and stated[2]:  # The value is in an object of its own.
        stated = re.search(rb"\n%b 0 obj\s+(\d*\.?\d+)" % re.escape(stated[1]), source)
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
