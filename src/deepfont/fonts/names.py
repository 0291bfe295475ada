"""What a font file says about its own faces, and what it means by it."""

import re
from collections import Counter
from functools import lru_cache

import uharfbuzz as hb

from deepfont.fonts.faces import Axes, Face, Family
from deepfont.fonts.families import known_families
from deepfont.fonts.styles import WEIGHT_NAMES, WEIGHT_WORDS, axis_name, style_name

Name = hb.OTNameIdPredefined
WEIGHT_ENDING = re.compile(rf"(.+?)[ -]({'|'.join(WEIGHT_WORDS)})", re.IGNORECASE)
SLOPE_WORD = re.compile(r"italic|oblique|slanted|kursiv", re.IGNORECASE)
OLD_WEIGHTS = {250: 100, 275: 200}  # old Windows emboldened anything under 250
MENU_STYLES = ("Regular", "Italic")  # what an old font menu calls a face of any weight
WEIGHT_OR_SIZE = "|".join([*WEIGHT_NAMES, r"[\d.]+pt"])
WIDTH = "(Ultra|Extra|Semi)?(Condensed|Expanded)"
LICENSES = {
    r"open font license|scripts\.sil\.org/ofl|openfontlicense\.org": "OFL-1.1",
    r"apache license|apache\.org/licenses/license-2": "Apache-2.0",
}
WINDOWS = 3  # a platform ID; on the other platforms, language 0 is English or unstated
WINDOWS_ENGLISH = 9  # the low ten bits of a Windows language ID, in any country
MOST_INSTANCES = 400


def read_face(font: hb.Font, unnamed: str, style: str | None = None) -> Face:
    """Read a face's names, weight and slope.

    `unnamed` is the family if the file gives none. `style` is a variable font's instance's name.
    """
    family = read_name(font, Name.TYPOGRAPHIC_FAMILY, Name.FONT_FAMILY)
    style = style or read_name(font, Name.TYPOGRAPHIC_SUBFAMILY, Name.FONT_SUBFAMILY)
    stated, named = round(font.get_style_value(hb.StyleTag.WEIGHT)) or 400, _named_weight(style)
    weight = stated * 100 if stated < 10 else stated
    if weight in OLD_WEIGHTS:
        ending = WEIGHT_ENDING.fullmatch(family)
        weight = named or (ending and _named_weight(ending[2])) or OLD_WEIGHTS[weight]
    elif named and (abs(named - weight) > 150 or weight == 400) and not font.face.has_var_data:
        weight = weight if style.startswith("Bold") and weight > 400 else named
    slanted = abs(font.get_style_value(hb.StyleTag.SLANT_ANGLE)) > 4 and style != "Regular"
    italic = bool(font.get_style_value(hb.StyleTag.ITALIC) or slanted or SLOPE_WORD.search(style))
    if (plain := _without_default_instance(font, family)) != family:
        family, style = plain, "" if style in MENU_STYLES else style
    return Face(family or unnamed, style or style_name(weight, italic), weight, italic)


def _without_default_instance(font: hb.Font, family: str) -> str:
    """Remove the words that Google Fonts' web service adds to the name of a variable family.

    Every file that it serves, and so Fontsource's too, is named after the default instance, as in
    "Montserrat Thin" Bold. Such a file has a STAT table and no license text. A desktop family such
    as "Inter 18pt" has its license text, and means what it says.
    """
    axes = font.face.reference_table("STAT").data
    if not axes or read_name(font, Name.LICENSE) or family in known_families():
        return family
    normal = font.face.has_var_data or font.get_style_value(hb.StyleTag.WIDTH) == 100
    words = f"{WEIGHT_OR_SIZE}|{WIDTH}" if b"wdth" in axes and normal else WEIGHT_OR_SIZE
    return re.sub(rf"( ({words}))+$", "", family)


def join_families(faces: list[Face]) -> list[Face]:
    """Bring together families that old font menus split by weight, such as "Acme Light"."""
    endings = [
        None if face.family in known_families() else WEIGHT_ENDING.fullmatch(face.family)
        for face in faces
    ]
    bases = {f.family: e[1] if e else f.family for f, e in zip(faces, endings, strict=True)}
    siblings = Counter(bases.values())
    weights = Counter(family for family, _ in {(face.family, face.weight) for face in faces})
    joined = []
    for face, ending in zip(faces, endings, strict=True):
        if ending and weights[face.family] > 2:  # cut from a variable font, with its default's name
            face = face._replace(family=ending[1])
        # "Cooper Black" at a weight of 400, with no other Cooper beside it, is a name.
        elif ending and (siblings[ending[1]] > 1 or face.weight not in (400, 700)):
            weight, italic = face.weight or 400, bool(face.italic)
            if _named_weight(face.style or ""):  # the menu's "Bold" of "Acme Light"
                style = style_name(weight, italic)
            else:
                weight = (_named_weight(ending[2]) or weight) if weight == 400 else weight
                style = f"{ending[2]} Italic" if italic else ending[2]
            face = Face(ending[1], style, weight, italic)
        joined.append(face)
    return joined


def read_family(font: hb.Font) -> Family:
    """Read the license, if it is a common open one, and the maker's address."""
    terms = read_name(font, Name.LICENSE, Name.LICENSE_URL).lower()
    license_ = next((short for words, short in LICENSES.items() if re.search(words, terms)), None)
    return Family(license_, read_name(font, Name.VENDOR_URL, Name.DESIGNER_URL) or None)


def list_instances(font: hb.Font) -> list[tuple[str, Axes]]:
    """Return the name and place of each named instance.

    Many fonts name only their weights. Those are repeated at both ends of a width or optical size
    that no instance explores.
    """
    axes = {axis.tag: axis for axis in font.face.axis_infos}
    instances = [
        (name, dict(zip(axes, instance.design_coords, strict=True)))
        for instance in font.face.named_instances
        if (name := read_name(font, instance.subfamily_name_id))
    ]
    if not instances and (axis := axes.get("wght")):  # web fonts are often stripped of them
        weights = [w for w in range(100, 1000, 100) if axis.min_value <= w <= axis.max_value]
        italic = bool(font.get_style_value(hb.StyleTag.ITALIC))
        instances = [(style_name(weight, italic), {"wght": float(weight)}) for weight in weights]
    for tag in ("wdth", "opsz"):
        if (axis := axes.get(tag)) and len(used := {at.get(tag) for _, at in instances}) == 1:
            usual = used.pop() or axis.default_value
            instances += [
                (f"{axis_name(tag, end)} {name}".removesuffix(" Regular"), at | {tag: end})
                for end in (axis.min_value, axis.max_value)
                if abs(end - usual) > 0.08 * usual
                for name, at in instances
            ]
    return [(name, tuple(at.items())) for name, at in instances[:MOST_INSTANCES]]


def read_name(font: hb.Font, *name_ids: int) -> str:
    """Return the first of these names that the font has in English, or else in any language."""
    records = _records(font.face.reference_table("name").data)
    found = [records[name_id] for name_id in name_ids if name_id in records]
    return min(found, key=lambda record: record[0])[1] if found else ""


@lru_cache(8)
def _records(data: bytes) -> dict[int, tuple[bool, str]]:
    """Return, for each name ID, whether its best record is not in English, and its text.

    HarfBuzz is not used for this, since it reads Mac Roman as ASCII.
    """
    from fontTools.ttLib import newTable

    table = newTable("name")
    try:
        table.decompile(data, None)
    except Exception:  # fontTools passes on whatever a damaged table trips
        return {}
    found: dict[int, tuple[bool, str]] = {}
    for record in sorted(table.names, key=lambda record: record.platformID != WINDOWS):
        language = record.langID
        foreign = language % 1024 != WINDOWS_ENGLISH if record.platformID == WINDOWS else language
        text = " ".join(record.toUnicode("replace").replace("\0", "").split())
        if text and (record.nameID not in found or (found[record.nameID][0] and not foreign)):
            found[record.nameID] = bool(foreign), text
    return found


def _named_weight(style: str) -> int | None:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", style)
    found = (
        w for pattern, w in WEIGHT_WORDS.items() if re.search(rf"\b({pattern})\b", words, re.I)
    )
    return next(found, None)
