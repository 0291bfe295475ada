"""The pages and words of an ALTO file."""

from deepfont.annotate.ocr.markup import Element, Markup
from deepfont.annotate.ocr.words import OcrPage, OcrWord, corner_and_size, numbers

UNITS_AN_INCH = {"mm10": 254, "inch1200": 1200}  # The third unit is the pixel.
SIZE = "WIDTH", "HEIGHT"
BOX = "HPOS", "VPOS", *SIZE


def alto_pages(markup: Markup) -> list[OcrPage]:
    """Read each `Page`."""
    unit = "".join(map(markup.text, markup.named("MeasurementUnit")))
    return [
        OcrPage(_size(page), _words(markup, page), UNITS_AN_INCH.get(unit))
        for page in markup.named("Page")
    ]


def _size(page: Element) -> list[float] | None:
    stated = [page.attributes[name] for name in SIZE if name in page.attributes]
    return numbers(stated, 2, f"line {page.line}: WIDTH and HEIGHT") if stated else None


def _words(markup: Markup, page: Element) -> list[OcrWord]:
    words, line = [], None
    for place in page.inner:
        element = markup.elements[place]
        if element.name == "TextLine":
            line = element
        elif element.name == "String" and (text := element.attributes.get("CONTENT", "").strip()):
            # A String need not have a box. One that is all of its line has the line's.
            boxed = element if "HPOS" in element.attributes else line
            if boxed and (boxed is element or _strings(markup, boxed) == 1):
                edges = [boxed.attributes.get(name, "") for name in BOX]
                box = corner_and_size(edges, f"line {boxed.line}: {', '.join(BOX)}")
                words.append(OcrWord(box, text, place))
    return words


def _strings(markup: Markup, line: Element) -> int:
    return sum(markup.elements[place].name == "String" for place in line.inner)
