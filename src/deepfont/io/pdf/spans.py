"""A PDF page's text as the file states it: each character's place, font, size and color."""

import ctypes
import math
from collections.abc import Callable, Iterator
from contextlib import closing

import pypdfium2 as pdfium
from pypdfium2 import raw

from deepfont.io.pages import Character, Setting, Span, gather_spans
from deepfont.io.pdf.text import DEEPEST_FORM, address, font_of, is_shown

LARGEST_DISTORTION = 0.03  # Text that is skewed or stretched by more is a faked style.
ITALIC_SLOPES = 0.1, 0.6  # Programs fake an italic with a skew of 6 to 30 degrees.
FILLED = raw.FPDF_TEXTRENDERMODE_FILL, raw.FPDF_TEXTRENDERMODE_FILL_CLIP
ONLY_STROKED = raw.FPDF_TEXTRENDERMODE_STROKE, raw.FPDF_TEXTRENDERMODE_STROKE_CLIP
FILLED_AND_STROKED = raw.FPDF_TEXTRENDERMODE_FILL_STROKE, raw.FPDF_TEXTRENDERMODE_FILL_STROKE_CLIP
ToPixels = Callable[[float, float], complex]


def read_spans(page: pdfium.PdfPage, scale: float) -> list[Span]:
    """Return a page's text, but for invisible text, as it lies in a bitmap drawn at `scale`."""
    return gather_spans(_characters(page, scale))


def _characters(page: pdfium.PdfPage, scale: float) -> Iterator[tuple[Setting, Character, bool]]:
    """Yield each character that is not a space, with its setting and whether it follows one."""
    items = {
        address(item.raw): (number, item)
        for number, item in enumerate(page.get_objects(max_depth=DEEPEST_FORM))
        if item.type == raw.FPDF_PAGEOBJ_TEXT
    }
    settings: dict[int, Setting | None] = {}
    to_pixels, after_space = pixel_map(page, scale), False
    with closing(page.get_textpage()) as text:
        for index in range(text.count_chars()):
            if (letter := _letter(text.raw, index)).isspace():
                after_space = True
            elif found := items.get(address(raw.FPDFText_GetTextObject(text.raw, index))):
                number, item = found
                if number not in settings:
                    settings[number] = _setting(text.raw, index, item, to_pixels)
                if setting := settings[number]:
                    place = _place(text.raw, index, setting.direction, to_pixels)
                    if math.isfinite(place[1] + sum(place[2])):
                        yield setting, Character(letter, *place, number), after_space
                after_space = False


def _letter(text: raw.FPDF_TEXTPAGE, index: int) -> str:
    """PDFium gives a control code for a hyphen at a line's end, and any number for a bad map."""
    code = raw.FPDFText_GetUnicode(text, index)
    if code < 0x110000 and (chr(code).isprintable() or chr(code).isspace()):
        return chr(code)
    return "-" if raw.FPDFText_IsHyphen(text, index) == 1 else "\N{REPLACEMENT CHARACTER}"


def _place(
    text: raw.FPDF_TEXTPAGE, index: int, direction: complex, to_pixels: ToPixels
) -> tuple[complex, float, tuple[float, float, float, float]]:
    """Return a character's origin, its advance and the bounds of its ink."""
    x, y, right, top = ctypes.c_double(), ctypes.c_double(), ctypes.c_double(), ctypes.c_double()
    raw.FPDFText_GetCharOrigin(text, index, x, y)
    origin = to_pixels(x.value, y.value)
    raw.FPDFText_GetCharBox(text, index, x, right, y, top)
    a, b = to_pixels(x.value, y.value), to_pixels(right.value, top.value)
    ink = min(a.real, b.real), min(a.imag, b.imag), max(a.real, b.real), max(a.imag, b.imag)
    # The loose box is upright on the page, but its middle is the character's at any angle.
    raw.FPDFText_GetLooseCharBox(text, index, loose := raw.FS_RECTF())
    middle = to_pixels((loose.left + loose.right) / 2, (loose.top + loose.bottom) / 2)
    return origin, 2 * ((middle - origin) / direction).real, ink


def _setting(
    text: raw.FPDF_TEXTPAGE, index: int, item: pdfium.PdfTextObj, to_pixels: ToPixels
) -> Setting | None:
    """Return the setting of a character's text object; None if it draws nothing."""
    mode, size = raw.FPDFTextObj_GetTextRenderMode(item), raw.FPDFText_GetFontSize(text, index)
    raw.FPDFText_GetMatrix(text, index, matrix := raw.FS_MATRIX())
    along = size * (to_pixels(matrix.a, matrix.b) - to_pixels(0, 0))
    up = size * (to_pixels(matrix.c, matrix.d) - to_pixels(0, 0))
    if not is_shown(item) or not 0 < abs(along) * abs(up) < math.inf:
        return None
    direction = along / abs(along)
    if not (em := round(abs((up / direction).imag), 2)):
        return None
    fill = _color(item, raw.FPDFPageObj_GetFillColor)
    stroke = _color(item, raw.FPDFPageObj_GetStrokeColor)
    raw.FPDFPageObj_GetStrokeWidth(item, width := ctypes.c_float())
    # A stroke in another color is an outline, and adds no weight.
    bold = mode in FILLED_AND_STROKED and stroke == fill and width.value > 0
    slope = (up / direction).real / em
    return Setting(
        *font_of(item),
        em,
        complex(round(direction.real, 4), round(direction.imag, 4)),
        stroke if mode in ONLY_STROKED else fill,
        plain=mode in FILLED and abs(up / along + 1j) < LARGEST_DISTORTION,
        weight=700 if bold else None,
        italic=ITALIC_SLOPES[0] < slope < ITALIC_SLOPES[1],
    )


def _color(item: pdfium.PdfTextObj, get: Callable[..., object]) -> str:
    get(item, *(color := [ctypes.c_uint() for _ in "rgba"]))
    return "#" + bytes(channel.value for channel in color[:3]).hex()


def pixel_map(page: pdfium.PdfPage, scale: float) -> ToPixels:
    """Map the page's points to a bitmap's, without the rounding that PDFium's own call does."""
    to_page = pdfium.PdfPosConv(page, (0, 0, 1, 1, 0)).to_page
    left, right = (complex(*to_page(x, 0)).conjugate() for x in (0, 1))
    factor: complex = scale * page.get_width() / (right - left)
    return lambda x, y: (complex(x, -y) - left) * factor
