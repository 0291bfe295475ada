"""Reading the words of an hOCR file, and adding their fonts."""

import re
from collections.abc import Iterator, Sequence
from html import escape
from itertools import islice

from deepfont.annotate.markup import Edit, Element, edited, read_parts, signature
from deepfont.annotate.styles import Style
from deepfont.annotate.words import OcrPage, OcrWord, numbers
from deepfont.errors import DataError
from deepfont.io.documents import UNSET_DPI
from deepfont.report.hocr import title_property

NAME = "hOCR"
SUFFIXES: tuple[str, ...] = (".hocr", ".html", ".htm", ".xhtml", ".xml")
WORDS_AND_LINES = {
    *("ocrx_word", "ocr_word", "ocr_line", "ocrx_line"),
    *("ocr_header", "ocr_caption", "ocr_textfloat"),
}
BLOCKS = {"ocr_page", "ocr_carea", "ocr_par", "ocrx_block"}
PROPERTY = re.compile(r'(\w+)((?:"[^"]*"|[^;])*)')  # A quoted file name may hold a semicolon.
# A quoted name may hold a semicolon, and so does each escaped character.
OLD_FACTS = re.compile(
    rb"""(^|;)\s*x_(font|fsize|verdict)\s("[^"]*"|&quot;.*?&quot;|&#?\w+;|[^;])*"""
)
OLD_COLOR = re.compile(rb"(^|;)\s*color\s*:[^;]*")
OLD_TAGS = "strong", "em", "b", "i", "u", "s"


def read_pages(data: bytes) -> list[OcrPage]:
    """Read each `ocr_page`. Its words may also follow it, as docTR's do."""
    return [_page(part) for part in islice(read_parts(data, _is_page), 1, None)]


def with_styles(data: bytes, styles: dict[int, Style]) -> bytes:
    """Return the file with the styles on its words, and with fonts among its capabilities."""
    return edited(data, (_edits(part, styles) for part in read_parts(data, _is_page)))


def _is_page(element: Element) -> bool:
    return "ocr_page" in _classes(element)


def _page(elements: list[Element]) -> OcrPage:
    first, stated = elements[0], _properties(elements[0])
    dpi = _numbers(first, "scan_res", 2)[0] if "scan_res" in stated else 0
    size = _numbers(first, "bbox", 4)[2:] if "bbox" in stated else None
    page = OcrPage(size, [], dpi if dpi > UNSET_DPI else None)
    for element in elements:
        is_word = element.end and _is_text(element) and not any(map(_is_text, element.inner()))
        if is_word and (text := element.text().strip()):
            page.add(OcrWord(_numbers(element, "bbox", 4), text, element.start))
    if not page.words and any(_classes(e) & BLOCKS and e.text().strip() for e in elements):
        raise DataError(f"line {first.line}: the page has text, but no ocrx_word or ocr_line")
    return page


def _is_text(element: Element) -> bool:
    return not _classes(element).isdisjoint(WORDS_AND_LINES)


def _classes(element: Element) -> set[str]:
    return set(element.attributes.get("class", "").split())


def _properties(element: Element) -> dict[str, str]:
    return dict(PROPERTY.findall(element.attributes.get("title", "")))


def _numbers(element: Element, name: str, count: int) -> Sequence[float]:
    stated = _properties(element).get(name, "").split()
    return numbers(stated, count, f"line {element.line}: {name}")


def _edits(elements: list[Element], styles: dict[int, Style]) -> Iterator[Edit]:
    for element in elements:
        if not element.depth:
            yield from signature(element)
        elif element.start in styles:
            yield from _word_edits(element, styles[element.start])
        elif element.attributes.get("name") == "ocr-capabilities":
            listed = element.attribute("content").new
            if b"ocrp_font" not in listed.split():
                yield element.with_attribute("content", listed + b" ocrp_font")


def _word_edits(word: Element, style: Style) -> Iterator[Edit]:
    facts = title_property("x_font", style.font)
    facts += f"; x_fsize {round(style.size_pt)}" if style.size_pt else ""
    facts += f"; x_verdict {style.verdict}" if style.verdict else ""
    title = word.attribute("title")
    # Tesseract's titles are in single quotes, where a name's double quotes need no escape.
    if word.data.startswith(b"'", title.end):
        facts = escape(facts, quote=False).replace("'", "&#x27;")
    else:
        facts = escape(facts)
    yield title._replace(new=_without(OLD_FACTS, title.new) + facts.encode())
    others = _without(OLD_COLOR, word.attribute("style").new)
    color = f"color: {style.color}".encode()
    yield word.with_attribute("style", b"; ".join(filter(None, [others, color])))

    for old in word.inner():
        if old.name in OLD_TAGS and not old.attributes:
            yield Edit(old.start, old.content_start, b"")
            yield Edit(old.content_end, old.end, b"")
    tags = {
        "strong": style.bold,
        "em": style.italic,
        "u": style.underline,
        "s": style.strikethrough,
    }
    names = [f"{word.prefix}{tag}".encode() for tag in tags if tags[tag]]
    yield Edit(word.content_start, word.content_start, b"".join(b"<%b>" % n for n in names))
    yield Edit(word.content_end, word.content_end, b"".join(b"</%b>" % n for n in names[::-1]))


def _without(old: re.Pattern[bytes], value: bytes) -> bytes:
    """Take parts out of a list with semicolons. One that ends an escaped character stays."""
    return re.sub(rb"(&#?\w+;)?[;\s]*$", rb"\1", old.sub(b"", value).lstrip(b"; "), count=1)
