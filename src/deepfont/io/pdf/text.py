"""The text on a PDF's page: which of its fonts the file holds, and where the others are used."""

import ctypes
from collections.abc import Iterable, Iterator
from contextlib import closing
from typing import Any

import pypdfium2 as pdfium
from pypdfium2 import raw

from deepfont.fonts.pdf_names import SUBSET_TAG
from deepfont.io.frames import Box
from deepfont.io.pages import UNNAMED, MissingText

DEEPEST_FORM = 64  # PDFium draws no form XObject that is nested more deeply.
FIRST_CLIPPING_MODE = raw.FPDF_TEXTRENDERMODE_FILL_CLIP


def shown_text(page: pdfium.PdfPage) -> Iterator[pdfium.PdfTextObj]:
    """Yield the text objects that are shown."""
    return filter(is_shown, page.get_objects([raw.FPDF_PAGEOBJ_TEXT], DEEPEST_FORM))


def is_shown(text: pdfium.PdfTextObj) -> bool:
    """Say whether text is switched on, and is not the invisible kind that scanners add."""
    raw.FPDFPageObj_GetIsActive(text, active := ctypes.c_int())
    mode = raw.FPDFTextObj_GetTextRenderMode(text)
    return bool(active.value and mode != raw.FPDF_TEXTRENDERMODE_INVISIBLE)


def font_of(text: pdfium.PdfTextObj) -> tuple[str, bool]:
    """Return the name of a text object's font, and whether the file holds that font."""
    font = text.get_font()
    name, embedded = SUBSET_TAG.sub("", font.get_base_name(errors="replace")), _is_embedded(font)
    return name if name or embedded else UNNAMED, embedded


def has_picture_over_text(page: pdfium.PdfPage) -> bool:
    """Say whether a picture is painted over some text. It may or may not hide that text."""
    pictures = []
    kinds = [raw.FPDF_PAGEOBJ_TEXT, raw.FPDF_PAGEOBJ_IMAGE]
    for item in reversed(list(page.get_objects(kinds, DEEPEST_FORM))):
        if item.type == raw.FPDF_PAGEOBJ_IMAGE:
            pictures.append(page_bounds(item))
        elif pictures:
            left, bottom, right, top = page_bounds(item)
            if any(left < p[2] and bottom < p[3] and right > p[0] and top > p[1] for p in pictures):
                return True
    return False


def hide_missing_fonts(
    page: pdfium.PdfPage, size: tuple[int, int]
) -> tuple[tuple[str, ...], tuple[MissingText, ...]]:
    """Switch off the text that PDFium would draw in a substitute for its font.

    Return the names of the embedded fonts, and the hidden text's places in a bitmap of `size`.
    """
    embedded, hidden = {}, []
    for text in shown_text(page):
        name, is_embedded = font_of(text)
        if is_embedded:
            embedded[name] = True
        else:
            hidden.append((name, text))
    missing = []
    if hidden:
        with closing(page.get_textpage()) as characters:
            for name, text in hidden:
                if not _is_blank(text, characters):
                    clips = raw.FPDFTextObj_GetTextRenderMode(text) >= FIRST_CLIPPING_MODE
                    missing.append(MissingText(name, bitmap_box(page, [text], size), clips))
                raw.FPDFPageObj_SetIsActive(text, False)
    return tuple(filter(None, embedded)), tuple(missing)


def page_bounds(item: pdfium.PdfObject) -> tuple[float, float, float, float]:
    """Return an object's bounds on its page, even if it lies within forms."""
    bounds: tuple[float, float, float, float] = item.get_bounds()
    while item := item.container:
        bounds = item.get_matrix().on_rect(*bounds)
    return bounds


def bitmap_box(
    page: pdfium.PdfPage, items: Iterable[pdfium.PdfObject], size: tuple[int, int]
) -> Box:
    """Return the box of some objects in a bitmap of the page that has a width and a height."""
    to_bitmap = pdfium.PdfPosConv(page, (0, 0, *size, 0)).to_bitmap
    corners = (to_bitmap(*box[n : n + 2]) for box in map(page_bounds, items) for n in (0, 2))
    xs, ys = zip(*corners, strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def address(handle: Any) -> int:
    """Return a number that is the same for all handles of one of PDFium's objects."""
    return ctypes.addressof(handle.contents) if handle else 0


def _is_embedded(font: pdfium.PdfFont) -> bool:
    """A Type 3 font is drawings within the PDF, so it has neither a font file nor a substitute."""
    if raw.FPDFFont_GetIsEmbedded(font) == 1:
        return True
    raw.FPDFFont_GetFontData(font, None, 0, size := ctypes.c_size_t())
    return size.value == 0


def _is_blank(text: pdfium.PdfTextObj, characters: pdfium.PdfTextPage) -> bool:
    """Word sets the spaces after bullets in a font that is otherwise unused."""
    left, bottom, right, top = text.get_bounds()
    if min(right - left, top - bottom) > 0.1:
        return False
    text.textpage = characters
    return not text.extract().strip()
