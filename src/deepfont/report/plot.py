"""An image with each font's lines outlined, and the fonts named."""

from itertools import cycle
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont

from deepfont.fonts.faces import Face
from deepfont.imaging.frames import Box
from deepfont.imaging.pixels import resize
from deepfont.io.documents import open_document
from deepfont.io.loading import ImageSource
from deepfont.report.text import printable
from deepfont.results import NAMED_SCRIPTS, Result

COLORS = "#d6246e", "#1f6fd6", "#0b8a5b", "#c25e00", "#7b3fd1", "#00808f", "#8a6d00", "#555a66"
PAPER, INK = "#f3f3f5", "#1b1b1f"
NARROWEST, LARGEST = 640, 2400  # pixels; images are scaled into this range


class Mark(NamedTuple):
    """Boxes that are outlined in one color, and their entry in the legend."""

    caption: str
    color: str
    boxes: list[Box]


def font_marks(result: Result) -> list[Mark]:
    """Give each font a color, and name its best match."""
    marks = []
    for font, color in zip(result.fonts, cycle(COLORS)):
        best, script = font.matches[0], font.lines[0].script
        caption = f"{Face(best.family, best.style).name}: {best.probability:.0%}, {font.verdict}"
        if script not in NAMED_SCRIPTS:
            caption = f"Not Latin letters ({script})"
        marks.append(Mark(caption, color, [line.box for line in font.lines]))
    return marks + [Mark(f"{name}: not embedded", INK, []) for name in result.missing_fonts]


def draw_plot(source: ImageSource, page: int, marks: list[Mark]) -> Image.Image:
    """Draw one page of an input with its marks."""
    with open_document(source) as document:
        pixels = document.page(page).whole
    scale = min(max(1, NARROWEST / pixels.shape[1]), LARGEST / max(pixels.shape))
    image = Image.fromarray(resize(pixels, max(1, round(len(pixels) * scale))))
    return _annotate(image, marks, scale)


def _annotate(image: Image.Image, marks: list[Mark], scale: float) -> Image.Image:
    """Put a numbered legend above the image, and each number on the first of its boxes."""
    size = max(16, image.width // 55)
    font, small, step = ImageFont.load_default(size), ImageFont.load_default(0.7 * size), 1.5 * size
    captions = [printable(mark.caption) for mark in marks] or ["No text found"]
    width = max(image.width, round(max(map(font.getlength, captions)) + 3 * size))
    head = round((len(captions) + 0.6) * step)
    sheet = Image.new("RGB", (width, image.height + head), PAPER)
    sheet.paste(image, (0, head))
    draw = ImageDraw.Draw(sheet)

    def badge(number: int, x: float, y: float) -> None:
        draw.circle((x, y), 0.55 * size, marks[number].color)
        draw.text((x, y), str(number + 1), "white", small, "mm")

    for number, caption in enumerate(captions):
        draw.text((2.2 * size if marks else size, (number + 0.8) * step), caption, INK, font, "lm")
    for number, mark in enumerate(marks):
        boxes = [[edge * scale + head * (n % 2) for n, edge in enumerate(b)] for b in mark.boxes]
        for left, top, right, bottom in boxes:
            outline = left - 2, top - 1, right + 2, bottom + 1
            draw.rectangle(outline, outline=mark.color, width=max(2, size // 12))
        badge(number, 1.2 * size, (number + 0.8) * step)
        if boxes:
            badge(number, max(boxes[0][0] - 0.4 * size, 0.55 * size), boxes[0][1] - 0.3 * size)
    return sheet
