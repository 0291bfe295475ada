"""Drawing some of a PDF's words alone, as bright ink, whatever their color and their ground."""

from contextlib import closing

import pypdfium2 as pdfium
from pypdfium2 import raw

from deepfont.io.pages import Character, Setting
from deepfont.io.pdf.text import DEEPEST_FORM
from deepfont.io.pixels import Gray

EM = 80  # At this many pixels, PDFium draws a glyph's true outline, with no hinting.
ABOVE, BELOW, BESIDE = 1.3, 0.6, 0.2  # How far a drawing reaches from its characters, in ems.
LONGEST = 100  # ems


class LineDrawer:
    """Switches off all of a page's objects, and then draws a few of them at a time."""

    def __init__(self, page: pdfium.PdfPage) -> None:
        self._page, self._items = page, list(page.get_objects(max_depth=DEEPEST_FORM))
        for item in self._items:
            raw.FPDFPageObj_SetIsActive(item, item.type == raw.FPDF_PAGEOBJ_FORM)

    def draw(self, setting: Setting, characters: list[Character]) -> tuple[Gray, list[float]]:
        """Return the ink of some characters, level and EM pixels to the em, and their middles' x.

        The characters are those of spans that were read at a scale of 1.
        """
        scale = EM / setting.em
        turn, origin = scale / setting.direction, characters[0].origin
        shift = complex(BESIDE, ABOVE) * EM - origin * turn
        ends = [(c.origin * turn + shift).real + c.advance * scale for c in characters]
        width = round(min(max(*ends, 1) + BESIDE * EM, LONGEST * EM))
        height = round((ABOVE + BELOW) * EM)
        matrix = raw.FS_MATRIX(turn.real, turn.imag, -turn.imag, turn.real, shift.real, shift.imag)
        items = [self._items[number] for number in {character.item for character in characters}]
        with closing(pdfium.PdfBitmap.new_native(width, height, raw.FPDFBitmap_BGRA)) as bitmap:
            for item in items:
                raw.FPDFPageObj_SetIsActive(item, True)
            clip = raw.FS_RECTF(0, 0, width, height)
            raw.FPDF_RenderPageBitmapWithMatrix(bitmap, self._page, matrix, clip, 0)
            for item in items:
                raw.FPDFPageObj_SetIsActive(item, False)
            ink: Gray = bitmap.to_numpy()[..., 3].copy()
        middles = ((complex(*c.box[:2]) + complex(*c.box[2:])) / 2 for c in characters)
        return ink, [(middle * turn + shift).real for middle in middles]
