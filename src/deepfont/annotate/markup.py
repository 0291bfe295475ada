"""XML with the place of each tag, so that a file can be edited and keep all its other bytes."""

import io
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, NoReturn
from xml.parsers import expat

from deepfont.errors import DataError

START_TAG = re.compile(rb"""<[^"'>]*(?:(?:"[^"]*"|'[^']*')[^"'>]*)*>""")
ATTRIBUTE = re.compile(rb"""\s([^\s=]+)\s*=\s*(?:"([^"]*)"|'([^']*)')""")
SIGNATURE = b"<!-- The fonts were added by deepfont. -->"
BLOCK_BYTES = 65_536
DEEPEST, MOST_ELEMENTS_A_PAGE = 200, 500_000


class Edit(NamedTuple):
    """Bytes to put in place of a stretch of a file, which may be empty."""

    start: int
    end: int
    new: bytes


@dataclass(slots=True, eq=False)
class Element:
    """An element, and the offsets in its file at which its tags start and end."""

    data: bytes = field(repr=False)
    """The whole file."""
    prefix: str
    """Its namespace's prefix with the colon, or nothing."""
    name: str
    attributes: dict[str, str]
    line: int
    depth: int
    start: int
    content_start: int
    content_end: int = 0
    end: int = 0
    """It is 0 until the end tag has been read."""
    content: "list[Element | str]" = field(default_factory=list)

    def inner(self) -> "Iterator[Element]":
        """Yield all the elements within this one."""
        for child in self.content:
            if isinstance(child, Element):
                yield child
                yield from child.inner()

    def text(self) -> str:
        """Return all the text within the element."""
        return "".join(child if isinstance(child, str) else child.text() for child in self.content)

    def attribute(self, name: str) -> Edit:
        """Return the place and the bytes of an attribute's value; it is empty if there is none."""
        if found := self._find(name):
            group = 3 if found[2] is None else 2
            return Edit(*found.span(group), found[group])
        end = self.content_start - (2 if self.end == self.content_start else 1)
        return Edit(end, end, b"")

    def with_attribute(self, name: str, value: bytes) -> Edit:
        """Return the edit that sets an attribute to an escaped value. An empty one removes it."""
        if (found := self._find(name)) and not value:
            return Edit(*found.span(), b"")
        if value and not found:
            value = b' %b="%b"' % (name.encode(), value)
        return self.attribute(name)._replace(new=value)

    def _find(self, name: str) -> re.Match[bytes] | None:
        attributes = ATTRIBUTE.finditer(self.data, self.start, self.content_start)
        return next((found for found in attributes if found[1] == name.encode()), None)


def read_parts(data: bytes, is_page: Callable[[Element], bool]) -> Iterator[list[Element]]:
    """Yield the elements before the first page, and then those from each page's start to the next.

    Only about one page is held at a time. No DTD is loaded, and entities may not be declared.
    """
    parts: list[list[Element]] = [[]]
    unclosed: list[Element] = []

    def start(tag: str, attributes: dict[str, str]) -> None:
        prefix, colon, name = tag.rpartition(":")
        whole = START_TAG.match(data, parser.CurrentByteIndex)
        assert whole
        line, depth = parser.CurrentLineNumber, len(unclosed)
        element = Element(data, prefix + colon, name, attributes, line, depth, *whole.span())
        if is_page(element):
            parts.append([])
            for outer in unclosed:
                outer.content.clear()
        elif unclosed:
            unclosed[-1].content.append(element)
        if depth > DEEPEST or len(parts[-1]) == MOST_ELEMENTS_A_PAGE:
            limits = f"{MOST_ELEMENTS_A_PAGE:,} elements on a page, and {DEEPEST} within each other"
            raise DataError(f"too large: the limits are {limits}")
        parts[-1].append(element)
        unclosed.append(element)

    def end(_tag: str) -> None:
        element = unclosed.pop()
        element.content_end = element.end = element.content_start
        if not data.endswith(b"/>", 0, element.content_start):
            element.content_end = parser.CurrentByteIndex
            element.end = data.index(b">", element.content_end) + 1

    parser = expat.ParserCreate()
    parser.UseForeignDTD(True)  # hOCR may use HTML's entities, and these are then passed over.
    parser.EntityDeclHandler = _refuse_entity
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = lambda text: unclosed[-1].content.append(text)
    parser.specified_attributes = parser.buffer_text = True
    for offset in range(0, len(data), BLOCK_BYTES):
        try:
            parser.Parse(data[offset : offset + BLOCK_BYTES], offset + BLOCK_BYTES >= len(data))
        except (expat.ExpatError, LookupError, ValueError) as error:
            raise DataError(f"the XML is damaged or cut short ({error})") from error
        while len(parts) > 1:
            yield parts.pop(0)
    yield parts.pop()


def edited(data: bytes, groups: Iterable[Iterable[Edit]]) -> bytes:
    """Return a file with edits that do not overlap. Each group must lie after the one before it.

    Edits at one place keep their order.
    """
    new, done = io.BytesIO(), 0
    for group in groups:
        for start, end, piece in sorted(group, key=lambda edit: edit[:2]):
            new.writelines([data[done:start], piece])
            done = end
    new.write(memoryview(data)[done:])
    return new.getvalue()


def signature(root: Element) -> list[Edit]:
    """Return the edit that marks a file as annotated, unless it is marked."""
    start = root.content_start
    return [] if SIGNATURE in root.data[: start + BLOCK_BYTES] else [Edit(start, start, SIGNATURE)]


def _refuse_entity(name: str, *_: object) -> NoReturn:
    raise DataError(f"the XML declares the entity {name!r}, and entities are not read")
