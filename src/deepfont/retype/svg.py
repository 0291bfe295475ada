"""An SVG of the erased ground, with each run as live text in its embedded font."""

import base64
import re
import string
from collections.abc import Sequence
from pathlib import Path
from xml.etree.ElementTree import Comment, Element, SubElement, indent, tostring

from deepfont.fonts.families import BUILT_IN
from deepfont.fonts.rendering.shaping import Typeface
from deepfont.retype.font_files import FontFile, cut_of
from deepfont.retype.lettering import Effect, Lettering

SIGNATURE = " The text was set again by deepfont. "
# These are the bits of the OS/2 table's fsType, which says how a font may be embedded.
USAGE, RESTRICTED, NO_SUBSETTING, BITMAPS_ONLY = 0xE, 0x2, 0x100, 0x200
NOT_XML = re.compile(r"[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


def write_svg(ground: bytes, size: tuple[int, int], letterings: Sequence[Lettering]) -> bytes:
    """Return the file. `ground` is a PNG with this width and height."""
    sides = {"width": str(size[0]), "height": str(size[1])}
    spaces = {"xmlns": "http://www.w3.org/2000/svg", "xmlns:xlink": "http://www.w3.org/1999/xlink"}
    svg = Element("svg", spaces | sides, viewBox=f"0 0 {size[0]} {size[1]}")
    svg.append(Comment(SIGNATURE))
    definitions = SubElement(svg, "defs")
    texts: dict[FontFile, str] = {}
    for lettering in letterings:
        texts[lettering.font] = texts.get(lettering.font, "") + lettering.text
    rules = (_font_face(font, text) for font, text in texts.items())
    SubElement(definitions, "style").text = "\n".join(filter(None, rules))
    SubElement(svg, "image", sides | {"id": "ground", "xlink:href": _data("image/png", ground)})
    for number, lettering in enumerate(letterings):
        fill = lettering.color
        if lettering.gradient:
            definitions.append(_gradient(lettering, f"fill{number}"))
            fill = f"url(#fill{number})"
        paints = {"fill": fill}
        if (effect := lettering.effect) and not effect.width:
            definitions.append(_shadow(effect, lettering.size, f"shadow{number}"))
            paints["filter"] = f"url(#shadow{number})"
        elif effect or lettering.embolden:
            color, width = (
                (effect.color, 2 * effect.width) if effect else (fill, lettering.embolden)
            )
            paints |= {"stroke": color, "stroke-width": _number(width * lettering.size)}
            paints |= {"stroke-linejoin": "round" if effect else "miter", "paint-order": "stroke"}
        svg.extend(_elements(lettering, paints))
    indent(svg)
    return bytes(tostring(svg, "utf-8", xml_declaration=True)) + b"\n"


def is_retyped(path: Path) -> bool:
    """Tell whether a file is an SVG as `write_svg` made it. Editors put their own lines first."""
    with path.open("rb") as file:
        return SIGNATURE.encode() in b"".join(file.read(1000).splitlines()[2:3])


def may_embed(typeface: Typeface) -> bool:
    """Tell whether a font's license bits allow its outlines in a document."""
    bits = _license_bits(typeface)
    return bits & USAGE != RESTRICTED and not bits & BITMAPS_ONLY


def _license_bits(typeface: Typeface) -> int:
    return int.from_bytes(typeface.font.face.reference_table("OS/2").data[8:10])


def _font_face(font: FontFile, text: str) -> str:
    if not may_embed(typeface := font.open(text)):
        return ""
    is_whole = _license_bits(typeface) & NO_SUBSETTING
    codes = typeface.font.face.unicodes if is_whole else map(ord, text + string.printable)
    face = _selection(font) | {"font-family": _families(font)[0]}
    face["src"] = f"url({_data('font/sfnt', typeface.static(codes))})"
    return "@font-face { " + " ".join(f"{name}: {value};" for name, value in face.items()) + " }"


def _families(font: FontFile) -> list[str]:
    """Return the quoted names of a face's family. A cut such as Condensed has one of its own."""
    family = font.face.family.removesuffix(BUILT_IN)
    names = dict.fromkeys([f"{family} {cut_of(font.face)}".strip(), family])
    return ["'" + re.sub(r"['\\]", r"\\\g<0>", NOT_XML.sub("", name)) + "'" for name in names]


def _selection(font: FontFile) -> dict[str, str]:
    return {
        "font-family": ", ".join(_families(font)),
        "font-weight": str(font.face.weight or 400),
        "font-style": "italic" if font.face.italic else "normal",
    }


def _elements(lettering: Lettering, paints: dict[str, str]) -> list[Element]:
    """Return the text and its rules. Only text that is turned or distorted has a transform."""
    own, em, origin = lettering, lettering.size, _start(lettering)
    place = {}
    if _is_transformed(own):
        across, down = ((own.point(*step) - own.origin) / em for step in ((1, 0), (0, 1)))
        parts = (f"{part:.5f}" for c in (across, down, own.origin) for part in (c.real, c.imag))
        place["transform"] = f"matrix({' '.join(parts)})"
    xs = [origin.real]
    if own.kerns:  # Each character has a place. A space's is that of the letter after it.
        starts = dict(zip(own.layout.clusters, own.layout.glyphs, strict=True))
        glyphs = (starts.get(n) or starts.get(n + 1) or (0, 0, 0) for n in range(len(own.text)))
        xs = [origin.real + x * em for _, x, _ in glyphs]
    ties = int(own.ligatures and not own.kerns)
    attributes = place | {"x": " ".join(map(_number, xs)), "y": _number(origin.imag)}
    attributes |= _selection(own.font) | {"font-size": _number(em)} | paints
    for name, ems in (("letter-spacing", own.letter_spacing), ("word-spacing", own.word_spacing)):
        if round(ems * em, 3):
            attributes[name] = _number(ems * em)
    # Without these, a browser would round each letter's width, and choose ligatures by the spacing.
    attributes["text-rendering"] = "geometricPrecision"
    attributes["style"] = f"font-feature-settings: 'liga' {ties}, 'clig' {ties}, 'calt' 1"
    text = Element("text", attributes)
    text.text = NOT_XML.sub("", own.text)
    left, _, right, _ = own.layout.ink
    rules, plain = [], {"fill": paints["fill"]}
    for top, bottom in own.rules:
        box = (
            origin.real + left * em,
            origin.imag + top * em,
            (right - left) * em,
            (bottom - top) * em,
        )
        sides = dict(zip(("x", "y", "width", "height"), map(_number, box), strict=True))
        rules.append(Element("rect", place | sides | (paints if own.effect else plain)))
    return [text, *rules]


def _gradient(lettering: Lettering, name: str) -> Element:
    axis, start = "xy"[lettering.gradient_down], _start(lettering)
    gradient = Element("linearGradient", id=name, gradientUnits="userSpaceOnUse", x2="0")
    for end, ems in enumerate(lettering.layout.ink[lettering.gradient_down :: 2], 1):
        offset = start.imag if lettering.gradient_down else start.real
        gradient.set(f"{axis}{end}", _number(offset + ems * lettering.size))
    for number, color in enumerate(lettering.gradient):
        offset = number / (len(lettering.gradient) - 1)
        SubElement(gradient, "stop", {"offset": _number(offset), "stop-color": color})
    return gradient


def _shadow(effect: Effect, em: float, name: str) -> Element:
    """Spell a drop shadow out in the filters that every editor has."""
    shadow = Element("filter", id=name, x="-50%", y="-50%", width="200%", height="200%")
    shadow.set("color-interpolation-filters", "sRGB")
    dx, dy = _number(effect.offset.real * em), _number(effect.offset.imag * em)
    SubElement(
        shadow, "feFlood", {"flood-color": effect.color, "flood-opacity": f"{effect.opacity:g}"}
    )
    SubElement(shadow, "feComposite", in2="SourceAlpha", operator="in")
    SubElement(shadow, "feGaussianBlur", stdDeviation=_number(effect.blur * em))
    SubElement(shadow, "feOffset", dx=dx, dy=dy, result="shadow")
    SubElement(shadow, "feComposite", {"in": "SourceGraphic"}, in2="shadow")
    return shadow


def _is_transformed(lettering: Lettering) -> bool:
    return bool(lettering.angle or lettering.slant or lettering.stretch != 1)


def _start(lettering: Lettering) -> complex:
    """Return the start of the baseline in the coordinates of the text's element."""
    return 0j if _is_transformed(lettering) else lettering.origin


def _number(value: float) -> str:
    return f"{round(value, 3) + 0:.9g}"


def _data(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"
