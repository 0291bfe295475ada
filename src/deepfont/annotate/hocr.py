"""Fonts on the words of an hOCR file."""

import re
from collections.abc import Iterator
from html import escape

from deepfont.annotate.ocr.markup import Edit, Element, Markup
from deepfont.annotate.styles import Style
from deepfont.report.hocr import title_property

# A quoted name may hold a semicolon, and so does each escaped character.
OLD_FACTS = re.compile(
    rb"""(^|;)\s*x_(font|fsize|verdict)\s("[^"]*"|&quot;.*?&quot;|&#?\w+;|[^;])*"""
)
OLD_COLOR = re.compile(rb"(^|;)\s*color\s*:[^;]*")
OLD_TAGS = "strong", "em", "b", "i", "u", "s"


def hocr_edits(markup: Markup, styles: dict[int, Style]) -> Iterator[Edit]:
    """Yield the edits that style the words, and that declare fonts among the capabilities."""
    for meta in markup.named("meta"):
        if meta.attributes.get("name") == "ocr-capabilities":
            listed = markup.attribute(meta, "content").new
            if b"ocrp_font" not in listed.split():
                yield markup.with_attribute(meta, "content", listed + b" ocrp_font")
    for place, style in styles.items():
        yield from _word_edits(markup, markup.elements[place], style)


def _word_edits(markup: Markup, word: Element, style: Style) -> Iterator[Edit]:
    facts = title_property("x_font", style.font)
    facts += f"; x_fsize {round(style.size_pt)}" if style.size_pt else ""
    facts += f"; x_verdict {style.verdict}" if style.verdict else ""
    title = markup.attribute(word, "title")
    # Tesseract's titles are in single quotes, where a name's double quotes need no escape.
    if markup.data.startswith(b"'", title.end):
        facts = escape(facts, quote=False).replace("'", "&#x27;")
    else:
        facts = escape(facts)
    yield title._replace(new=_without(OLD_FACTS, title.new) + facts.encode())
    others = _without(OLD_COLOR, markup.attribute(word, "style").new)
    color = f"color: {style.color}".encode()
    yield markup.with_attribute(word, "style", b"; ".join(filter(None, [others, color])))

    for old in (markup.elements[place] for place in word.inner):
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
