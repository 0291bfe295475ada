"""The pages and words of an hOCR file."""

import re

from deepfont.annotate.ocr.markup import Element, Markup
from deepfont.annotate.ocr.words import OcrPage, OcrWord, numbers
from deepfont.io.documents import UNSET_DPI

WORDS = {"ocrx_word", "ocr_word"}
LINES = {"ocr_line", "ocrx_line"}
PROPERTY = re.compile(r'(\w+)((?:"[^"]*"|[^;])*)')  # A quoted file name may hold a semicolon.


def hocr_pages(markup: Markup) -> list[OcrPage]:
    """Read each `ocr_page`."""
    return [_page(markup, page) for page in markup.elements if "ocr_page" in _classes(page)]


def _page(markup: Markup, page: Element) -> OcrPage:
    words = []
    for place in page.inner:
        element = markup.elements[place]
        if _classes(element) & (WORDS | LINES):
            has_words = any(_classes(markup.elements[inner]) & WORDS for inner in element.inner)
            if not has_words and (text := markup.text(element)):
                words.append(OcrWord(_numbers(element, "bbox", 4), text, place))
    stated = _properties(page)
    dpi = _numbers(page, "scan_res", 2)[0] if "scan_res" in stated else 0
    size = _numbers(page, "bbox", 4)[2:] if "bbox" in stated else None
    return OcrPage(size, words, dpi if dpi > UNSET_DPI else None)


def _classes(element: Element) -> set[str]:
    return set(element.attributes.get("class", "").split())


def _properties(element: Element) -> dict[str, str]:
    return dict(PROPERTY.findall(element.attributes.get("title", "")))


def _numbers(element: Element, name: str, count: int) -> list[float]:
    return numbers(
        _properties(element).get(name, "").split(), count, f"line {element.line}: {name}"
    )
