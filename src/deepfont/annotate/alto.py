"""Reading the words of an ALTO file, and adding their fonts."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from html import escape

from deepfont.annotate.markup import Edit, Element, edited, read_parts, signature
from deepfont.annotate.styles import Style
from deepfont.annotate.words import OcrPage, OcrWord, corner_and_size, numbers
from deepfont.errors import DataError
from deepfont.report.text import printable

NAME = "ALTO"
SUFFIXES: tuple[str, ...] = (".xml", ".alto")
UNITS_AN_INCH = {"mm10": 254, "inch1200": 1200, "pixel": None}
DEFAULT_UNIT = "mm10"
SIZE = "WIDTH", "HEIGHT"
BOX = "HPOS", "VPOS", *SIZE
SECTIONS = "Description", "Styles", "Tags"  # The schema wants them first, and in this order.
# An OCR engine may know these, and we do not.
KEPT_STYLES = "subscript", "superscript", "smallcaps"
NOT_IN_XML = re.compile("[\ufffe\uffff]")
STRUCK = "deepfont_strikethrough"
# These versions of ALTO were the first to have tags, and a style for struck text.
WITH_TAGS, WITH_STRIKETHROUGH = (2, 1), (4, 2)


def read_pages(data: bytes) -> list[OcrPage]:
    """Read each `Page`."""
    head = next(parts := read_parts(data, _is_page))
    unit = (
        "".join(e.text() for e in _named(head, "MeasurementUnit")).strip().lower() or DEFAULT_UNIT
    )
    if unit not in UNITS_AN_INCH:
        raise DataError(f"the MeasurementUnit must be pixel, mm10 or inch1200, not {unit[:40]!r}")
    has_layout = any(element.depth == 1 for element in _named(head, "Layout"))
    return [_page(part, UNITS_AN_INCH[unit]) for part in parts if has_layout]


def with_styles(data: bytes, styles: dict[int, Style]) -> bytes:
    """Return the file with a `TextStyle` for each style, to which the style's words refer."""
    head = _Head(next(parts := read_parts(data, _is_page)))
    words = (word for part in parts for word in part if word.start in styles)
    data = edited(data, (head.word_edits(word, styles[word.start]) for word in words))
    return edited(data, [head.edits()])  # The head has not moved, since the words come after it.


class _Head:
    """The elements before the first page, and what the words need to have added to them."""

    def __init__(self, elements: list[Element]) -> None:
        self._elements, self._version = elements, _version(elements[0])
        self._old = {
            style.attributes.get("ID"): style.attributes.get("FONTSTYLE", "")
            for style in _named(elements, "TextStyle")
        }
        self._added: dict[str, str] = {}
        self._struck = False

    def word_edits(self, word: Element, style: Style) -> Iterator[Edit]:
        references = word.attributes.get("STYLEREFS", "").split()
        earlier = [word.attributes.get("STYLE", ""), *(self._old.get(r, "") for r in references)]
        flags = _font_style(style, " ".join(earlier).split(), self._version)
        attributes = _text_style(style, flags)
        # A style is named by its content, so that annotating a file again adds nothing.
        name = f"deepfont_{hashlib.sha256(attributes.encode()).hexdigest()[:10]}"
        if name not in self._old:
            self._added[name] = f'TextStyle ID="{name}"{attributes}'
        others = [other for other in references if other not in self._old]
        yield word.with_attribute("STYLEREFS", _ascii(escape(" ".join([name, *others]))))
        if "STYLE" in word.attributes:
            yield word.with_attribute("STYLE", flags.encode())
        tags = word.attributes.get("TAGREFS", "").split()
        needs_tag = WITH_TAGS <= self._version < WITH_STRIKETHROUGH and STRUCK not in tags
        if style.strikethrough and needs_tag:
            self._struck = True
            yield word.with_attribute("TAGREFS", _ascii(escape(" ".join([*tags, STRUCK]))))

    def edits(self) -> Iterator[Edit]:
        yield from signature(self._elements[0])
        if self._added:
            yield _add(self._elements, "Styles", list(self._added.values()))
        if self._struck and all(e.attributes.get("ID") != STRUCK for e in self._elements):
            yield _add(self._elements, "Tags", [f'OtherTag ID="{STRUCK}" LABEL="strikethrough"'])


def _is_page(element: Element) -> bool:
    return element.name == "Page"


def _named(elements: Iterable[Element], name: str) -> list[Element]:
    return [element for element in elements if element.name == name]


def _page(elements: list[Element], dpi: int | None) -> OcrPage:
    first = elements[0]
    stated = [first.attributes[name] for name in SIZE if name in first.attributes]
    size = numbers(stated, 2, f"line {first.line}: WIDTH and HEIGHT") if stated else None
    page, alone = OcrPage(size, [], dpi, physical=bool(dpi)), {}
    for element in elements:
        if element.name == "TextLine" and len(strings := _named(element.inner(), "String")) == 1:
            alone[strings[0]] = element
        elif element.name == "String" and (text := element.attributes.get("CONTENT", "").strip()):
            # A String need not have a box. One that is all of its line has the line's.
            boxed = element if "HPOS" in element.attributes else alone.get(element)
            if boxed:
                edges = [boxed.attributes.get(name, "") for name in BOX]
                box = corner_and_size(edges, f"line {boxed.line}: {', '.join(BOX)}")
                page.add(OcrWord(box, text, element.start))
    return page


def _version(root: Element) -> tuple[int, int]:
    """Return the version that the schema's address, SCHEMAVERSION or the namespace states."""
    stated = " ".join(root.attributes.values()) + f" alto-{root.attributes.get('SCHEMAVERSION')}"
    found = re.findall(r"(?:alto-v?|ns-v)(\d)(?:[-.](\d))?", stated)
    return max(((int(major), int(minor or 0)) for major, minor in found), default=(1, 0))


def _font_style(style: Style, earlier: list[str], version: tuple[int, int]) -> str:
    flags = {
        "bold": style.bold,
        "italics": style.italic,
        "underline": style.underline,
        "strikethrough": style.strikethrough and version >= WITH_STRIKETHROUGH,
    } | {name: name in earlier for name in KEPT_STYLES}
    return " ".join(name for name in flags if flags[name])


def _text_style(style: Style, font_style: str) -> str:
    values = {
        "FONTFAMILY": NOT_IN_XML.sub("", printable(style.family or "")),
        "FONTSIZE": f"{style.size_pt or 0:g}",  # Before version 4.2, a style must have a size.
        "FONTCOLOR": style.color[1:].upper(),
        "FONTSTYLE": font_style,
    }
    return "".join(f' {name}="{escape(value)}"' for name, value in values.items() if value)


def _add(head: list[Element], section: str, tags: list[str]) -> Edit:
    """Put empty elements at the start of a section, which is made if the file has none."""
    earlier = SECTIONS[: SECTIONS.index(section)]
    following = next(e for e in head if e.depth == 1 and e.name not in earlier)
    prefix, before = head[0].prefix, following.data[: following.start]
    space = before[len(before.rstrip()) :].decode()
    inner = "".join(f"{space}{space.rpartition(chr(10))[2]}<{prefix}{tag}/>" for tag in tags)
    whole = f"<{prefix}{section}>{inner}{space}</{prefix}{section}>"
    if following.name != section:
        return Edit(following.start, following.start, _ascii(whole + space))
    if following.end == following.content_start:
        return Edit(following.start, following.end, _ascii(whole))
    return Edit(following.content_start, following.content_start, _ascii(inner))


def _ascii(text: str) -> bytes:
    """Encode markup so that it suits a file in any encoding."""
    return text.encode("ascii", "xmlcharrefreplace")
