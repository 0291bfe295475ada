"""The CSS, lengths and transforms of an SVG, as far as they decide how its text is set."""

import math
import re
from contextlib import suppress
from xml.etree.ElementTree import Element

import cssselect2
import tinycss2
from fontTools.misc.transform import Transform

CSS_DPI = 96
MEDIUM = 16  # This is CSS's default size of type, in pixels.
NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
FARTHEST = 1e12  # A larger number, or one as much smaller, is no size of a drawing.
UNITS = {"": 1, "px": 1, "pt": 96 / 72, "pc": 16, "mm": 96 / 25.4, "cm": 96 / 2.54, "in": 96}
SIZE_WORDS = {"xx-small": 9, "x-small": 10, "small": 13, "large": 18, "x-large": 24, "xx-large": 32}
# Properties become attributes in a copy of the file, so their names must be plain, and must not be
# those of the attributes that resvg does not take from CSS.
PROPERTY = re.compile(r"(?!xml|href|width|height|d?[xy]$)[a-z][a-z-]*|--[\w-]+")
# The shorthand `font` has the slope and the weight, then the size, and then the families.
SHORTHAND = re.compile(
    r"((?:\S+ ){0,4}?)([\d.]+[a-z%]+|[a-z-]*(?:small|medium|large))(?: ?/ ?\S+)? (.+)"
)


class Cascade:
    """The rules of an SVG's own style sheets. Those that it imports are not fetched."""

    def __init__(self, root: Element) -> None:
        self._matcher = cssselect2.Matcher()
        for sheet in root.iter("style"):
            for rule in tinycss2.parse_stylesheet(sheet.text or "", True, True):
                if rule.type == "qualified-rule":
                    with suppress(cssselect2.SelectorError):
                        for selector in cssselect2.compile_selector_list(rule.prelude):
                            self._matcher.add_selector(selector, _declarations(rule.content))

    def properties(self, element: cssselect2.ElementWrapper) -> dict[str, str]:
        """Return what the rules and an element's own `style` declare for it."""
        matches = self._matcher.match(element)
        declared = [each for *_, pseudo, block in matches if not pseudo for each in block]
        if style := element.etree_element.get("style"):
            declared += _declarations(style)
        return {name: value for _, name, value in sorted(declared, key=lambda each: each[0])}


def length(text: str | None, whole: float = 0, em: float = MEDIUM) -> float:
    """Return a length in pixels, where 100% is `whole`. One that cannot be read gives 0."""
    found = re.fullmatch(rf"({NUMBER})([a-z%]*)", (text or "").strip().lower())
    units = UNITS | {"%": whole / 100, "em": em, "ex": em / 2, "rem": MEDIUM}
    pixels = float(found[1]) * units.get(found[2], 0) if found else 0
    return pixels if 1 / FARTHEST < pixels < FARTHEST else 0


def font_size(text: str, inherited: float) -> float:
    """Return the pixels of a `font-size`."""
    words = SIZE_WORDS | {"medium": MEDIUM, "larger": inherited * 1.2, "smaller": inherited / 1.2}
    return words.get(text) or length(text, inherited, inherited) or inherited


def view_box(element: Element) -> tuple[float, float] | None:
    """Return the width and the height of an element's `viewBox`, if it has a valid one."""
    sides = [length(number) for number in re.findall(NUMBER, element.get("viewBox", ""))[2:]]
    return (sides[0], sides[1]) if len(sides) == 2 and all(sides) else None


def transformed(matrix: Transform, text: str) -> Transform:
    """Apply the scales, turns and skews of a `transform`. Its shifts make no difference to type."""
    for name, inner in re.findall(r"(\w+)\s*\(([^()]*)\)", text):
        values = [float(number) for number in re.findall(NUMBER, inner)]
        if not values or not math.isfinite(sum(values)):
            continue
        angle = math.radians(values[0])
        if name == "matrix" and len(values) == 6:
            matrix = matrix.transform(values)
        elif name == "scale":
            matrix = matrix.scale(values[0], values[-1])
        elif name == "rotate":
            matrix = matrix.rotate(angle)
        elif name in ("skewX", "skewY"):
            matrix = matrix.skew(angle, 0) if name == "skewX" else matrix.skew(0, angle)
    return matrix


def _declarations(block: object) -> list[tuple[bool, str, str]]:
    """Return whether each declaration is important, and its name and its value."""
    found = []
    for each in tinycss2.parse_blocks_contents(block, True, True):
        if each.type == "declaration" and PROPERTY.fullmatch(each.lower_name):
            values = {each.lower_name: " ".join(tinycss2.serialize(each.value).split())}
            if parts := SHORTHAND.fullmatch(values.pop("font", "")):
                weight = re.search(r"bold|[1-9]\d\d", parts[1])
                values = {
                    "font-style": "italic" if re.search("italic|oblique", parts[1]) else "normal",
                    "font-weight": weight[0] if weight else "normal",
                    "font-size": parts[2],
                    "font-family": parts[3],
                }
            found += [(each.important, name, value) for name, value in values.items()]
    return found
