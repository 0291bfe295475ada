"""XML with the place of each tag, so that a file can be edited and keep all its other bytes."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple, NoReturn
from xml.parsers import expat

from deepfont.errors import DataError

START_TAG = re.compile(rb"""<[^"'>]*(?:(?:"[^"]*"|'[^']*')[^"'>]*)*>""")
ATTRIBUTE = re.compile(rb"""\s([^\s=]+)\s*=\s*(?:"([^"]*)"|'([^']*)')""")


class Edit(NamedTuple):
    """Bytes to put in place of a stretch of a file, which may be empty."""

    start: int
    end: int
    new: bytes


@dataclass(slots=True)
class Element:
    """An element, and the offsets in its file at which its tags start and end."""

    prefix: str
    """Its namespace's prefix with the colon, or nothing."""
    name: str
    attributes: dict[str, str]
    line: int
    start: int
    content_start: int
    content_end: int = 0
    end: int = 0
    inner: range = range(0)
    """The numbers of all the elements within it."""
    texts: range = range(0)


class Markup:
    """A parsed XML file. No DTD is loaded, and a file that declares an entity is refused."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        self.elements: list[Element] = []
        self._texts: list[str] = []
        self._open: list[Element] = []
        self._parser = parser = expat.ParserCreate()
        parser.UseForeignDTD(True)  # hOCR may use HTML's entities, and these are then passed over.
        parser.EntityDeclHandler = _refuse_entity
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler, parser.specified_attributes = self._texts.append, True
        try:
            parser.Parse(data, True)
        except (expat.ExpatError, LookupError, ValueError) as error:
            raise DataError(f"the XML is damaged or cut short ({error})") from error

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        prefix, colon, name = tag.rpartition(":")
        start, line = self._parser.CurrentByteIndex, self._parser.CurrentLineNumber
        whole = START_TAG.match(self.data, start)
        assert whole
        element = Element(prefix + colon, name, attributes, line, start, whole.end())
        self.elements.append(element)
        self._open.append(element)
        element.inner, element.texts = range(len(self.elements), 0), range(len(self._texts), 0)

    def _end(self, _tag: str) -> None:
        element = self._open.pop()
        element.content_end = element.end = element.content_start
        if not self.data.endswith(b"/>", 0, element.content_start):
            element.content_end = self._parser.CurrentByteIndex
            element.end = self.data.index(b">", element.content_end) + 1
        element.inner = range(element.inner.start, len(self.elements))
        element.texts = range(element.texts.start, len(self._texts))

    def named(self, name: str) -> list[Element]:
        """Return the elements that have a name, in any namespace."""
        return [element for element in self.elements if element.name == name]

    def text(self, element: Element) -> str:
        """Return all the text within an element, without white space at its ends."""
        return "".join(self._texts[element.texts.start : element.texts.stop]).strip()

    def attribute(self, element: Element, name: str) -> Edit:
        """Return the place and the bytes of an attribute's value; it is empty if there is none."""
        for found in ATTRIBUTE.finditer(self.data, element.start, element.content_start):
            if found[1] == name.encode():
                group = 3 if found[2] is None else 2
                return Edit(*found.span(group), found[group])
        end = element.content_start - (2 if element.end == element.content_start else 1)
        return Edit(end, end, b"")

    def with_attribute(self, element: Element, name: str, value: bytes) -> Edit:
        """Return the edit that sets an attribute. The value must be escaped."""
        if name not in element.attributes:
            value = b' %b="%b"' % (name.encode(), value)
        return self.attribute(element, name)._replace(new=value)

    def edited(self, edits: Iterable[Edit]) -> bytes:
        """Return the file with edits that do not overlap. Those at one place keep their order."""
        pieces, done = [], 0
        for start, end, new in sorted(edits, key=lambda edit: edit[:2]):
            pieces += [self.data[done:start], new]
            done = end
        return b"".join([*pieces, self.data[done:]])


def _refuse_entity(name: str, *_: object) -> NoReturn:
    raise DataError(f"the XML declares the entity {name!r}, and entities are not read")
