"""Making a face's web fonts into one TTF or OTF file that a computer can install."""

import io
import re

from fontTools.ttLib import TTFont

from deepfont.errors import DownloadError
from deepfont.fonts.faces import Face
from deepfont.get.joining import font_bytes, join_subsets, without_repeats

WINDOWS_ENGLISH = 3, 1, 0x409  # A name record's platform, encoding and language.
FACE_NAME_IDS = 1, 2, 3, 4, 6, 16, 17, 18, 20, 21, 22, 25
ITALIC, BOLD, REGULAR = 1, 1 << 5, 1 << 6  # Bits of the OS/2 table's fsSelection.


def desktop_font(
    face: Face, subsets: dict[str, bytes], slices: dict[str, bytes]
) -> tuple[str, bytes]:
    """Return the name and content of a face's file, from its web fonts by their names."""
    fonts = [open_web_font(name, data) for name, data in subsets.items()]
    extras = [open_web_font(name, data) for name, data in slices.items()]
    try:
        font = join_subsets([*fonts, *without_repeats(extras, fonts)])
        name = _rename(font, face)
        return f"{name}.{'ttf' if 'glyf' in font else 'otf'}", font_bytes(font)
    except Exception as error:  # fontTools passes on whatever a damaged table trips.
        raise DownloadError(
            f"the package's fonts for {face.name} are damaged, or cannot be joined ({error!r})"
        ) from error


def open_web_font(name: str, data: bytes) -> TTFont:
    """Open a file of a package, or raise DownloadError if it is not a font with characters."""
    try:
        font = TTFont(io.BytesIO(data))
        font.getBestCmap().keys()
    except Exception as error:
        raise DownloadError(f"the package has a damaged font, {name}") from error
    return font


def _rename(font: TTFont, face: Face) -> str:
    """Give a font its face's names and style flags, and return its PostScript name.

    A web font that was cut from a variable font has the default's name, such as "Montserrat Thin".
    Old font menus allow a family only a regular and a bold weight, so each other weight is a family
    there. Newer programs read the typographic names, 16 and 17.
    """
    style, bold = face.style or "Regular", face.weight == 700
    menu_style = " ".join(["Bold"] * bold + ["Italic"] * bool(face.italic)) or "Regular"
    weight = "" if face.weight in (400, 700) else style.replace(" Italic", "")
    postscript = "-".join(re.sub(r"[^A-Za-z0-9]", "", part) for part in (face.family, style))
    names = {
        1: f"{face.family} {weight}".strip(),
        2: menu_style,
        3: f"{font['head'].fontRevision:.3f};{postscript}",
        4: face.name,
        6: postscript,
        16: face.family,
        17: style,
    }
    for name_id in FACE_NAME_IDS:
        font["name"].removeNames(nameID=name_id)
    for name_id, text in names.items():
        font["name"].setName(text, name_id, *WINDOWS_ENGLISH)
    flags = BOLD * bold | ITALIC * bool(face.italic) or REGULAR
    font["OS/2"].fsSelection = font["OS/2"].fsSelection & ~(ITALIC | BOLD | REGULAR) | flags
    font["OS/2"].usWeightClass = face.weight
    font["head"].macStyle = font["head"].macStyle & ~3 | bold | bool(face.italic) << 1
    if "STAT" in font:
        del font["STAT"]
    if "CFF " in font:
        outlines = font["CFF "].cff
        outlines[0].FamilyName, outlines[0].FullName = face.family, face.name
        outlines.fontNames = [postscript]
    return postscript
