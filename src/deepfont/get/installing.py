"""Installing fonts for the present user."""

import ctypes
import sys
from contextlib import suppress
from pathlib import Path

from deepfont.fonts.faces import FONT_SUFFIXES, Face, name_key
from deepfont.fonts.system import system_folders, user_folder
from deepfont.get.downloads import writing_in
from deepfont.io.files import visible_files, write_bytes

WINDOWS_FONTS_KEY = r"Software\Microsoft\Windows NT\CurrentVersion\Fonts"
HWND_BROADCAST, WM_FONTCHANGE = 0xFFFF, 0x1D


def install_fonts(fonts: dict[Face, Path]) -> dict[Face, Path]:
    """Copy fonts to the user's font folder, and return the file in the way of each that is not.

    A face is left out if any font folder has a file of its name, so that none is hidden either.
    """
    present = {
        name_key(path.stem): path
        for folder in system_folders()
        for path in visible_files(folder, FONT_SUFFIXES, lambda path, reason: None)
    }
    kept = {}
    with writing_in(folder := user_folder()):
        for face, path in fonts.items():
            target = folder / path.name
            if target.is_symlink() or target.exists() or name_key(path.stem) in present:
                kept[face] = present.get(name_key(path.stem), target)
            else:
                write_bytes(target, path.read_bytes())
                _register(face, target)
    return kept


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
