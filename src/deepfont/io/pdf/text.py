"""The text on a PDF's page: which of its fonts the file holds, and where the others are used."""

import ctypes
from collections.abc import Iterator
from contextlib import closing

import pypdfium2 as pdfium
from pypdfium2 import raw

from deepfont.fonts.pdf_names import SUBSET_TAG
from deepfont.io.pages import MissingText

DEEPEST_FORM = 64  # PDFium draws no form XObject that is nested more deeply.
UNNAMED = "(unnamed)"


def shown_text(page: pdfium.PdfPage) -> Iterator[pdfium.PdfTextObj]:
    """Yield the text objects, except the invisible ones that scanners lay over a picture."""
    for text in page.get_objects([raw.FPDF_PAGEOBJ_TEXT], DEEPEST_FORM):
        if raw.FPDFTextObj_GetTextRenderMode(text) != raw.FPDF_TEXTRENDERMODE_INVISIBLE:
            yield text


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
            pictures.append(_page_bounds(item))
        elif pictures:
            left, bottom, right, top = _page_bounds(item)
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
        to_bitmap = pdfium.PdfPosConv(page, (0, 0, *size, 0)).to_bitmap
        with closing(page.get_textpage()) as characters:
            for name, text in hidden:
                if not _is_blank(text, characters):
                    left, bottom, right, top = _page_bounds(text)
                    xs, ys = zip(to_bitmap(left, bottom), to_bitmap(right, top), strict=True)
                    mode = raw.FPDFTextObj_GetTextRenderMode(text)
                    box = min(xs), min(ys), max(xs), max(ys)
                    missing.append(
                        MissingText(name, box, mode >= raw.FPDF_TEXTRENDERMODE_FILL_CLIP)
                    )
                raw.FPDFPageObj_SetIsActive(text, False)
    return tuple(filter(None, embedded)), tuple(missing)


def flatten_annotations(page: pdfium.PdfPage) -> bool:
    """Move annotations and form fields into the page's content, where their text can be hidden.

    Return whether any of them draws something. If so, the page must be loaded again.
    """
    found = False
    for number in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, number)
        if raw.FPDFAnnot_GetFlags(annotation) & raw.FPDF_ANNOT_FLAG_NOVIEW:
            raw.FPDFAnnot_SetFlags(annotation, raw.FPDF_ANNOT_FLAG_HIDDEN)
        elif raw.FPDFAnnot_GetObjectCount(annotation):
            found = True
        raw.FPDFPage_CloseAnnot(annotation)
    if not found:
        return False
    bounds = page.get_bbox()  # Flattening overlooks the boxes that a page inherits.
    page.set_mediabox(*bounds)
    page.set_cropbox(*bounds)
    return bool(raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY) == raw.FLATTEN_SUCCESS)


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


def _page_bounds(item: pdfium.PdfObject) -> tuple[float, float, float, float]:
    bounds: tuple[float, float, float, float] = item.get_bounds()
    while item := item.container:
        bounds = item.get_matrix().on_rect(*bounds)
    return bounds
