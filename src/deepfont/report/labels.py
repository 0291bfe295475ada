"""Drawing names on a picture, in whatever script they are written."""

import re
import unicodedata
from functools import cache
from itertools import groupby
from pathlib import Path

import uharfbuzz as hb
from PIL import ImageDraw, ImageFont

from deepfont.fonts.system import system_folders
from deepfont.io.files import visible_files
from deepfont.report.text import printable

SUFFIXES = ".ttf", ".otf", ".ttc"
PLAIN_FONTS = re.compile(r"sans|arial|helvetica|segoeui|gothic|hei|msyh|malgun", re.IGNORECASE)


class Label:
    """One line of text.

    Pillow's own font has little more than ASCII. Any other character is drawn in one of the
    system's fonts, or is spelled out by its code if none has it.
    """

    def __init__(self, text: str, size: float) -> None:
        text = "".join(
            character if _in_default(character) or _system_font(character) else _code(character)
            for character in unicodedata.normalize("NFC", printable(text))
        )
        self.pieces = [
            ("".join(characters), _font(path, size))
            for path, characters in groupby(
                text, lambda c: None if _in_default(c) else _system_font(c)
            )
        ]
        self.width = sum(font.getlength(piece) for piece, font in self.pieces)

    def draw(self, draw: ImageDraw.ImageDraw, x: float, baseline: float, color: str) -> None:
        """Draw the text to the right of `x`."""
        for piece, font in self.pieces:
            draw.text((x, baseline), piece, color, font, "ls")
            x += font.getlength(piece)


def _code(character: str) -> str:
    return ascii(character)[1:-1]


def _in_default(character: str) -> bool:
    return ord(character) in _characters(None)


@cache
def _system_font(character: str) -> Path | None:
    return next((path for path in _system_fonts() if ord(character) in _characters(path)), None)


@cache
def _system_fonts() -> list[Path]:
    """List the system's fonts with the plain ones first. A regular face has the shortest name."""
    paths = [
        p for folder in system_folders() for p in visible_files(folder, SUFFIXES, lambda *_: 0)
    ]
    return sorted(paths, key=lambda path: (not PLAIN_FONTS.search(path.stem), len(path.stem)))


@cache
def _characters(path: Path | None) -> hb.Set:
    """Return the code points of a font. One that Pillow cannot draw with has none."""
    try:
        font = _font(path, 17)  # A font of bitmaps, as for emoji, opens only at its own sizes.
        return hb.Face(hb.Blob.from_file_path(path) if path else font.font_bytes).unicodes
    except (OSError, hb.HarfBuzzError):
        return hb.Set()


def _font(path: Path | None, size: float) -> ImageFont.FreeTypeFont:
    font = ImageFont.FreeTypeFont(path, size) if path else ImageFont.load_default(size)
    assert isinstance(font, ImageFont.FreeTypeFont)
    return font
