"""Fonts on the words of an ALTO file."""

import hashlib
import re
from collections.abc import Iterator
from html import escape

from deepfont.annotate.ocr.markup import Edit, Element, Markup
from deepfont.annotate.styles import Style
from deepfont.report.text import printable

SECTIONS = "Description", "Styles", "Tags"  # The schema wants them first, and in this order.
# An OCR engine may know these, and we do not.
KEPT_STYLES = "subscript", "superscript", "smallcaps"
NOT_IN_XML = re.compile("[\ufffe\uffff]")
STRUCK = "deepfont_strikethrough"
# These versions of ALTO were the first to have tags, and a style for struck text.
WITH_TAGS, WITH_STRIKETHROUGH = (2, 1), (4, 2)


def alto_edits(markup: Markup, styles: dict[int, Style]) -> Iterator[Edit]:
    """Yield the edits that add a `TextStyle` for each style, and refer to it from its words."""
    version, added, struck = _version(markup.elements[0]), {}, False
    old = {style.attributes.get("ID"): style for style in markup.named("TextStyle")}
    for place, style in styles.items():
        word = markup.elements[place]
        references = word.attributes.get("STYLEREFS", "").split()
        earlier = [old[name].attributes.get("FONTSTYLE", "") for name in references if name in old]
        attributes = _text_style(style, " ".join(earlier).split(), version)
        # A style is named by its content, so that annotating a file again adds nothing.
        name = f"deepfont_{hashlib.sha256(attributes.encode()).hexdigest()[:10]}"
        if name not in old:
            added[name] = f'TextStyle ID="{name}"{attributes}'
        others = [other for other in references if other not in old]
        yield markup.with_attribute(word, "STYLEREFS", _ascii(escape(" ".join([name, *others]))))
        tags = word.attributes.get("TAGREFS", "").split()
        if style.strikethrough and WITH_TAGS <= version < WITH_STRIKETHROUGH and STRUCK not in tags:
            struck = True
            yield markup.with_attribute(word, "TAGREFS", _ascii(escape(" ".join([*tags, STRUCK]))))
    if added:
        yield _add(markup, "Styles", list(added.values()))
    if struck and all(tag.attributes.get("ID") != STRUCK for tag in markup.named("OtherTag")):
        yield _add(markup, "Tags", [f'OtherTag ID="{STRUCK}" LABEL="strikethrough"'])


def _version(root: Element) -> tuple[int, int]:
    """Return the version that the schema's address, SCHEMAVERSION or the namespace states."""
    stated = " ".join(root.attributes.values()) + f" alto-{root.attributes.get('SCHEMAVERSION')}"
    found = re.findall(r"(?:alto-v?|ns-v)(\d)(?:[-.](\d))?", stated)
    return max(((int(major), int(minor or 0)) for major, minor in found), default=(1, 0))


def _text_style(style: Style, earlier: list[str], version: tuple[int, int]) -> str:
    flags = {
        "bold": style.bold,
        "italics": style.italic,
        "underline": style.underline,
        "strikethrough": style.strikethrough and version >= WITH_STRIKETHROUGH,
    } | {name: name in earlier for name in KEPT_STYLES}
    values = {
        "FONTFAMILY": NOT_IN_XML.sub("", printable(style.family or "")),
        "FONTSIZE": f"{style.size_pt or 0:g}",  # Before version 4.2, a style must have a size.
        "FONTCOLOR": style.color[1:].upper(),
        "FONTSTYLE": " ".join(name for name in flags if flags[name]),
    }
    return "".join(f' {name}="{escape(value)}"' for name, value in values.items() if value)


def _add(markup: Markup, section: str, tags: list[str]) -> Edit:
    """Put empty elements at the start of a section, which is made if the file has none."""
    prefix, following = markup.elements[0].prefix, markup.elements[1]
    while following.name in SECTIONS[: SECTIONS.index(section)]:
        following = markup.elements[following.inner.stop]
    before = markup.data[: following.start]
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
