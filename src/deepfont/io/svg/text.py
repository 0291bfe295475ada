"""An SVG's live text: its fonts as the file states them, and its places as resvg lays it out.

resvg returns only pixels. So it is given a copy that has nothing but the text, with each word in a
color of its own, and the words are then found by their colors.
"""

import math
import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import NamedTuple, cast
from xml.etree.ElementTree import Element, SubElement

import numpy as np
from cssselect2 import ElementWrapper
from fontTools.misc.transform import Identity, Transform
from PIL import ImageFont
from tinycss2.color3 import RGBA, parse_color

from deepfont.errors import ImageError
from deepfont.io.pages import UNNAMED, Character, Setting, Span, gather_spans
from deepfont.io.pixels import Pixels
from deepfont.io.svg.styles import MEDIUM, Cascade, font_size, length, transformed, view_box

MOST_ELEMENTS = 500_000
# Pillow comes with this font, so text can be laid out even on a computer that has no fonts.
SUBSTITUTE = cast(ImageFont.FreeTypeFont, ImageFont.load_default(100))
TEXT = {"text", "tspan", "textPath"}
CONTAINERS = {"svg", "g", "a", "switch", "use"}
# Text in these shows without a place of its own, or is HTML, which resvg does not draw.
INDIRECT = {"clipPath", "mask", "pattern", "marker", "foreignObject", "flowRoot"}
UNSEEN = {"style", "script", "title", "desc", "metadata"}
INHERITED = re.compile(r"font-(family|style|weight)|fill|stroke|color|dominant-baseline|--.*")
# The copy leaves out what would change the labels' colors, and CSS's variables.
LEFT_OUT = re.compile(r"style|class|opacity|filter|mask|clip-path|mix-blend-mode|--.*")
LABEL = "fill:#{:06x};fill-opacity:1;stroke:none;text-rendering:optimizeSpeed"
COLOR_STEP = 0x9E3779  # This odd step spreads the labels, so that an emoji's colors miss them.


class _Context(NamedTuple):
    """What an element inherits."""

    style: dict[str, str]
    em: float
    matrix: Transform
    viewport: tuple[float, float]
    in_text: bool = False
    placed: bool = True


class LiveText:
    """The words of an SVG that is drawn at a size. `labels` is the copy that shows their places.

    resvg reads less of CSS than we do. So each element of `root` gets its declarations as its own
    `style`, and its text is then laid out just as in the copy.
    """

    def __init__(self, root: Element, size: tuple[int, int]) -> None:
        self.unplaced: list[str] = []
        """The fonts of the text that `labels` cannot show."""
        self._words: dict[int, tuple[Setting, str, bool]] = {}
        self._declared: dict[Element, dict[str, str]] = {}
        self._after_space, self._count, holder = True, 0, Element("svg")
        if any(element.tag in ("text", "foreignObject", "flowRoot") for element in root.iter()):
            self._cascade, top = Cascade(root), ElementWrapper.from_xml_root(root)
            self._by_id = {each.id: each for each in top.iter_subtree() if each.id}
            self._copy(top, holder, _Context({}, MEDIUM, Identity, size))
        for element, declared in self._declared.items():
            plain = (f"{name}:{value}" for name, value in declared.items() if name[0] != "-")
            element.set("style", ";".join(plain))
        self.labels = holder[0] if len(holder) else holder
        followed = {each.get("href") for each in root.iter("textPath")}
        paths = [each for each in root.iter() if f"#{each.get('id')}" in followed]
        SubElement(self.labels, "defs").extend(paths)

    @property
    def fonts(self) -> list[str]:
        """The fonts of all the text, even of any that is covered."""
        return [*{setting.font: 0 for setting, _, _ in self._words.values()}, *self.unplaced]

    def spans(self, labels: Pixels, whole: Pixels) -> list[Span]:
        """Return the text, given the RGBA pixels of `labels` and of the whole drawing."""
        return gather_spans(self._characters(labels, whole))

    def _characters(
        self, labels: Pixels, whole: Pixels
    ) -> Iterator[tuple[Setting, Character, bool]]:
        measured: dict[Setting, str] = {}
        ys, xs = (labels[..., 3] == 255).nonzero()
        colors = labels[ys, xs, :3].astype(np.int32) @ np.array([1 << 16, 1 << 8, 1], np.int32)
        order = colors.argsort()
        colors, points = colors[order], (xs + 1j * ys)[order]
        for color, (setting, text, after_space) in self._words.items():
            ink = points[slice(*colors.searchsorted(np.array([color, color + 1], np.int32)))]
            if len(ink):
                if not setting.color:  # A gradient or a pattern gets its first word's usual color.
                    seen = np.median(whole[ink.imag.astype(int), ink.real.astype(int), :3], axis=0)
                    setting = setting._replace(color=measured.setdefault(setting, _hex(seen / 255)))
                level = ink / setting.direction
                descent = SUBSTITUTE.getbbox(text[:100], anchor="ls")[3] / SUBSTITUTE.size
                origin = complex(level.real.min(), level.imag.max() + 1 - descent * setting.em)
                box = ink.real.min(), ink.imag.min(), ink.real.max() + 1, ink.imag.max() + 1
                place = origin * setting.direction, float(np.ptp(level.real)) + 1, box
                yield setting, Character(text, *place, 0), after_space

    def _copy(self, wrapper: ElementWrapper, parent: Element, outer: _Context) -> None:
        """Note an element's words, and add its copy to `parent` if it can place any."""
        self._count_one()
        source = wrapper.etree_element
        tag = "svg" if source.tag == "symbol" and parent.get("href") else source.tag
        if tag in UNSEEN or not (len(source) or source.text or tag in ("use", "svg")):
            return
        self._declared[source] = declared = self._cascade.properties(wrapper)
        own = source.attrib | declared
        if own.get("display") == "none" or re.fullmatch(r"[0.]+", own.get("opacity", "")):
            return
        if tag == "svg" and parent.get("href"):  # A `use` gives its size to what it shows.
            own |= {side: parent.attrib[side] for side in ("width", "height") if parent.get(side)}
        context = _inner_context(tag, own, view_box(source), outer)
        copy = Element("g" if tag == "use" else tag)
        copy.attrib = {name: own[name] for name in own if not LEFT_OUT.fullmatch(name)}
        children = list(wrapper.iter_children())
        if tag == "use":
            x, y = (re.sub("px$", "", own.get(axis, "0")) for axis in "xy")
            copy.set("transform", f"{own.get('transform', '')} translate({x} {y})")
            children = list(filter(None, [self._by_id.get(own.get("href", "")[1:])]))
        if tag in TEXT or tag in CONTAINERS:
            parent.append(copy)
        self._after_space |= tag == "text"
        self._label(source.text, copy, context)
        for child in children:
            self._copy(child, copy, context)
            self._label(child.etree_element.tail, copy, context)

    def _label(self, text: str | None, copy: Element, context: _Context) -> None:
        """Add some text to a copy, with each word in an element and a color of its own."""
        if not (text and context.in_text and (setting := _setting(context))):
            return
        if not context.placed:
            if text.strip() and setting.font not in self.unplaced:
                self.unplaced.append(setting.font)
            return
        for piece in re.findall(r"\s+|\S+", unicodedata.normalize("NFC", text)):
            if piece.isspace() and len(copy):
                copy[-1].tail = (copy[-1].tail or "") + piece
            elif piece.isspace():
                copy.text = (copy.text or "") + piece
            else:
                self._count_one()
                color = (len(self._words) + 1) * COLOR_STEP % (1 << 24)
                self._words[color] = setting, piece, self._after_space
                baseline = {"dominant-baseline": context.style.get("dominant-baseline", "auto")}
                SubElement(copy, "tspan", baseline, style=LABEL.format(color)).text = piece
            self._after_space = piece.isspace()

    def _count_one(self) -> None:
        self._count += 1
        if self._count > MOST_ELEMENTS:
            raise ImageError(f"too large: the limit is {MOST_ELEMENTS:,} elements and words")


def _inner_context(
    tag: str, own: dict[str, str], box: tuple[float, float] | None, outer: _Context
) -> _Context:
    stated = {name: own[name] for name in filter(INHERITED.fullmatch, own)}
    style = outer.style | {name: value for name, value in stated.items() if value != "inherit"}
    matrix, viewport = transformed(outer.matrix, own.get("transform", "")), outer.viewport
    if tag == "svg":
        width = length(own.get("width"), viewport[0]) or viewport[0]
        height = length(own.get("height"), viewport[1]) or viewport[1]
        viewport, fit = box or (width, height), own.get("preserveAspectRatio", "")
        scales = width / viewport[0], height / viewport[1]
        matrix = matrix.scale(
            *scales if fit == "none" else [(max if "slice" in fit else min)(scales)]
        )
    em, indirect = font_size(own.get("font-size", ""), outer.em), tag in INDIRECT
    in_text = outer.in_text or tag in ("text", "foreignObject", "flowRoot")
    return _Context(style, em, matrix, viewport, in_text, outer.placed and not indirect)


def _setting(context: _Context) -> Setting | None:
    """Return the setting of an element's text; None if that has no size."""

    def value(name: str, default: str = "") -> str:
        """Return a property, or the CSS variable that it names."""
        stated = context.style.get(name, default).strip()
        variable = re.match(r"var\((--[\w-]+),?(.*)\)", stated)
        return context.style.get(variable[1].lower(), variable[2]) if variable else stated

    along, down = complex(*context.matrix[:2]), complex(*context.matrix[2:4])
    size = abs((down * along.conjugate()).imag) * context.em
    if not (0 < size < math.inf and (em := round(size / abs(along), 2))):
        return None
    direction = along / abs(along)
    # The first family is the one that the author chose. The others are only its fallbacks.
    family = re.match(r"""\s*(?:"([^"]*)"|'([^']*)'|([^,]*))""", value("font-family"))
    name = " ".join("".join(family.groups("")).split()).strip("'\"") if family else ""
    stated = re.fullmatch(r"(bold(?:er)?)|([1-9]\d\d)", value("font-weight"))
    paint = value("stroke") if value("fill") == "none" else value("fill", "black")
    color = parse_color(value("color") if paint.lower() == "currentcolor" else paint)
    return Setting(
        name or UNNAMED,
        False,
        em,
        complex(round(direction.real, 4), round(direction.imag, 4)),
        _hex(color[:3]) if isinstance(color, RGBA) else "",
        plain=True,
        weight=int(stated[2] or 700) if stated and stated[2] != "400" else None,
        italic=value("font-style").startswith(("italic", "oblique")),
    )


def _hex(channels: Iterable[float]) -> str:
    return "#" + bytes(round(255 * min(max(channel, 0), 1)) for channel in channels).hex()
