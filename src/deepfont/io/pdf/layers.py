"""What a viewer shows of a page's layers and annotations.

PDFium does not say whether a layer is hidden, but it does not draw one that is. So we draw to see.
"""

import ctypes
from collections import defaultdict
from contextlib import closing

import pypdfium2 as pdfium
from pypdfium2 import raw

from deepfont.io.frames import bounds
from deepfont.io.pdf.text import DEEPEST_FORM, address, bitmap_box

TRIAL_SIDE = 1500  # For these trials, a page's longer side has this many pixels.


def switch_off_hidden_layers(page: pdfium.PdfPage) -> None:
    """Switch off the objects of each layer that has text, and that draws nothing."""
    layers = defaultdict(list)
    for item in page.get_objects(max_depth=DEEPEST_FORM):
        if item.type != raw.FPDF_PAGEOBJ_FORM:
            raw.FPDFPageObj_SetIsActive(item, False)
            # A whole form can be in a layer, and so can a marked stretch of any content.
            count = raw.FPDFPageObj_CountMarks(item)
            marks = (raw.FPDFPageObj_GetMark(item, number) for number in range(count))
            form = address(item.container and item.container.raw)
            layers[form, *map(address, filter(_is_layer, marks))].append(item)
    shown = layers.pop((0,), [])
    for items in layers.values():
        if all(item.type != raw.FPDF_PAGEOBJ_TEXT for item in items) or _draws(page, items):
            shown += items
    for item in shown:
        raw.FPDFPageObj_SetIsActive(item, True)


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
    box = page.get_bbox()  # Flattening overlooks the boxes that a page inherits.
    page.set_mediabox(*box)
    page.set_cropbox(*box)
    return bool(raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY) == raw.FLATTEN_SUCCESS)


def _is_layer(mark: raw.FPDF_PAGEOBJECTMARK) -> bool:
    """The mark of a layer is named OC, for "optional content"."""
    name = (ctypes.c_ushort * 3)()
    raw.FPDFPageObjMark_GetName(mark, name, ctypes.sizeof(name), ctypes.c_ulong())
    return bytes(name).decode("utf-16-le", "replace") == "OC\0"


def _draws(page: pdfium.PdfPage, items: list[pdfium.PdfObject]) -> bool:
    """Say whether some objects leave any ink. All of the page's objects must be switched off."""
    scale = TRIAL_SIDE / max(page.get_size())
    width, height = (max(1, round(side * scale)) for side in page.get_size())
    box = bitmap_box(page, items, (width, height))
    left, top, right, bottom = bounds([box[:2], box[2:]], (height, width))
    size = right - left + 2, bottom - top + 2
    with closing(pdfium.PdfBitmap.new_native(*size, raw.FPDFBitmap_BGRA)) as bitmap:
        for item in items:
            raw.FPDFPageObj_SetIsActive(item, True)
        raw.FPDF_RenderPageBitmap(bitmap, page, 1 - left, 1 - top, width, height, 0, 0)
        for item in items:
            raw.FPDFPageObj_SetIsActive(item, False)
        return bool(bitmap.to_numpy()[..., 3].any())
