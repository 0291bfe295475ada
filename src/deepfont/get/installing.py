"""Installing fonts for the present user."""

import ctypes
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import uharfbuzz as hb

from deepfont.fonts.faces import FONT_SUFFIXES, Face, name_key
from deepfont.fonts.names import join_families, list_instances, read_face
from deepfont.fonts.system import system_folders, user_folder
from deepfont.get.downloads import writing_in
from deepfont.get.offers import PLAIN_STYLE
from deepfont.io.files import visible_files, write_bytes

WINDOWS_FONTS_KEY = r"Software\Microsoft\Windows NT\CurrentVersion\Fonts"
HWND_BROADCAST, WM_FONTCHANGE = 0xFFFF, 0x1D


def install_fonts(fonts: dict[Face, Path]) -> dict[Face, Path]:
    """Copy fonts to the user's font folder, and return the file in the way of each that is not.

    A face is left out if any font folder has it, under whatever file name. No file is replaced.
    """
    present = _installed_faces()
    kept = {}
    with writing_in(folder := user_folder()):
        for face, path in fonts.items():
            target = folder / path.name
            if os.path.lexists(target) or _key(face) in present:
                kept[face] = present.get(_key(face), target)
            else:
                write_bytes(target, path.read_bytes())
                _register(face, target)
    return kept


def _installed_faces() -> dict[tuple[object, ...], Path]:
    """Return the file of each installed face of a usual width, by the names that the file holds."""
    present = {}
    for folder in system_folders():
        for path in visible_files(folder, FONT_SUFFIXES, lambda path, reason: None):
            with suppress(hb.HarfBuzzError, UnicodeError):  # Such a file cannot be opened.
                for face in join_families(list(_faces_in(path))):
                    if PLAIN_STYLE.fullmatch(name_key(face.style or "")):
                        present[_key(face)] = path
    return present


def _faces_in(path: Path) -> Iterator[Face]:
    """Yield each face of a collection or a variable font. Only its names are read from the disk."""
    blob = hb.Blob.from_file_path(path)
    for index in range(hb.Face(blob).count):
        font = hb.Font(hb.Face(blob, index))
        for style, axes in (font.face.has_var_data and list_instances(font)) or [("", ())]:
            font.set_variations(dict(axes))
            yield read_face(font, path.stem, style)


def _key(face: Face) -> tuple[object, ...]:
    return name_key(face.family), face.weight, face.italic


def _register(face: Face, path: Path) -> None:
    """Tell Windows of a new font. The other systems find it in the folder."""
    if sys.platform == "win32":
        import winreg

        entry = f"{face.name} ({'OpenType' if path.suffix == '.otf' else 'TrueType'})"
        with winreg.CreateKey(winreg.HKEY_CURRENT_USER, WINDOWS_FONTS_KEY) as key:
            with suppress(FileNotFoundError):
                winreg.QueryValueEx(key, entry)
                entry = path.name  # Another file has that entry, and keeps it.
            winreg.SetValueEx(key, entry, 0, winreg.REG_SZ, str(path))
        ctypes.windll.gdi32.AddFontResourceW(str(path))
        ctypes.windll.user32.SendNotifyMessageW(HWND_BROADCAST, WM_FONTCHANGE, 0, 0)
