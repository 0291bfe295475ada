"""What a font file says about its own faces."""

import uharfbuzz as hb

from deepfont.fonts.faces import Face, Family

Name = hb.OTNameIdPredefined
WEIGHT_NAMES = [
    "Thin",
    "ExtraLight",
    "Light",
    "Regular",
    "Medium",
    "SemiBold",
    "Bold",
    "ExtraBold",
    "Black",
]
LICENSES = {"open font license": "OFL-1.1", "apache license": "Apache-2.0"}


def style_name(weight: int, italic: bool) -> str:
    """Return the usual name of a weight and slope, such as "Bold Italic"."""
    name = WEIGHT_NAMES[min(max(round(weight / 100), 1), 9) - 1]
    return f"{name} Italic".removeprefix("Regular ") if italic else name


def read_face(font: hb.Font, unnamed: str) -> Face:
    """Read a face's names, weight and slope. `unnamed` is the family if the file gives none."""
    name = font.face.get_name
    weight = round(font.get_style_value(hb.StyleTag.WEIGHT)) or 400
    italic = any(map(font.get_style_value, (hb.StyleTag.ITALIC, hb.StyleTag.SLANT_ANGLE)))
    family = name(Name.TYPOGRAPHIC_FAMILY) or name(Name.FONT_FAMILY) or unnamed
    style = name(Name.TYPOGRAPHIC_SUBFAMILY) or name(Name.FONT_SUBFAMILY)
    return Face(family, style or style_name(weight, italic), weight, italic)


def read_family(font: hb.Font) -> Family:
    """Read the license, if it is a common open one, and the maker's address."""
    name = font.face.get_name
    terms = (name(Name.LICENSE) or "").lower()
    license_ = next((short for words, short in LICENSES.items() if words in terms), None)
    return Family(license_, name(Name.VENDOR_URL) or name(Name.DESIGNER_URL))
