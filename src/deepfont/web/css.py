"""The CSS that selects a face."""

import csv
import re
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

import uharfbuzz as hb

from deepfont.fonts.faces import Face, name_key
from deepfont.fonts.families import BUILT_IN
from deepfont.fonts.names import read_name
from deepfont.fonts.styles import WIDTH_NAMES
from deepfont.io.files import DATA
from deepfont.retype.font_files import cut_of

WIDTH_WORDS = re.compile(r"(ultra|extra|semi)?(condensed|expanded)")
OTHER_WIDTH_WORDS = {
    "narrow": "condensed",
    "compressed": "extracondensed",
    "wide": "expanded",
    "extended": "expanded",
}
PERCENTS = {name.lower(): percent for percent, name in WIDTH_NAMES.items()}
CUTS_TABLE = DATA / "cuts.csv"  # tools/measure_cuts.py writes it.


class Proportions(NamedTuple):
    """Where a cut stands in its family."""

    width: float
    """In percent of the normal width."""
    optical_size: float | None
    """In points."""


@cache
def known_proportions() -> dict[tuple[str, str], Proportions]:
    """Return the package's table of cuts, by family and style."""
    with CUTS_TABLE.open(encoding="utf-8", newline="") as file:
        _, *rows = csv.reader(file)
    return {
        (family, style): Proportions(float(width), float(size) if size else None)
        for family, style, width, size in rows
    }


def css_from_font(face: Face, font: hb.Font) -> str:
    """Write the CSS for a face from its font's own data."""
    width = font.get_style_value(hb.StyleTag.WIDTH)
    places = zip(font.face.axis_infos, font.get_var_coords_design(), strict=False)
    # A browser sets the optical size from the text's size, unless it is told one.
    axes = {
        axis.tag: at
        for axis, at in places
        if axis.tag == "opsz" or (axis.tag not in ("wght", "ital") and at != axis.default_value)
    }
    # An installed cut such as "Caption" can be selected only by its name in old font menus.
    in_menus = cut_of(face) and not font.face.has_var_data
    own = [read_name(font, hb.OTNameIdPredefined.FONT_FAMILY)] if in_menus else []
    if "slnt" in axes:  # The browser would slant the slanted letters again.
        face = face._replace(italic=False)
    return _rules(face, [*own, face.family], width, axes)


def css_without_font(face: Face, fallbacks: Sequence[str] = (), width: float = 100) -> str:
    """Write the CSS for a face whose own file is not here. `width` is its family's usual one."""
    family, cut = face.family.removesuffix(BUILT_IN), cut_of(face)
    known = known_proportions().get((family, face.style or "")) if cut else None
    width, size = known or _named_proportions(cut, width)
    own = [f"{family} {cut}"] if cut else []
    return _rules(face, [*own, family, *fallbacks], width, {"opsz": size} if size else {})


def _named_proportions(cut: str, usual_width: float) -> Proportions:
    """Read what a cut's name says, which is all that is known of a commercial face."""
    words = name_key(cut)
    for word, usual in OTHER_WIDTH_WORDS.items():
        words = words.replace(word, usual)
    width, size = WIDTH_WORDS.search(words), re.search(r"\b(\d+(\.\d+)?)pt\b", cut)
    return Proportions(
        PERCENTS[width[0]] if width else usual_width, float(size[1]) if size else None
    )


def _rules(face: Face, families: Iterable[str], width: float, axes: dict[str, float]) -> str:
    settings = ", ".join(f"{_quoted(tag)} {at:g}" for tag, at in axes.items())
    rules = {
        "font-family": ", ".join(map(_quoted, dict.fromkeys(filter(None, families)))),
        "font-weight": face.weight or 400,
        "font-style": "italic" if face.italic else "normal",
        "font-stretch": width != 100 and f"{width:g}%",
        "font-variation-settings": settings,
    }
    return "\n".join(f"{name}: {value};" for name, value in rules.items() if value)


def _quoted(text: str) -> str:
    """Quote text so that it can end neither its string nor a <style> element."""
    return '"' + re.sub(r'["\\<\x00-\x1f\x7f]', lambda c: f"\\{ord(c[0]):x} ", text) + '"'
