"""Where operating systems keep their fonts."""

import os
import sys
from pathlib import Path


def user_folder() -> Path:
    """Return the folder for fonts that the user installs. It may not exist yet."""
    home, setting = Path.home(), os.environ.get
    if sys.platform == "win32":
        return Path(setting("LOCALAPPDATA") or home / "AppData/Local", "Microsoft/Windows/Fonts")
    if sys.platform == "darwin":
        return home / "Library/Fonts"
    return Path(setting("XDG_DATA_HOME") or home / ".local/share", "fonts")


def system_folders() -> list[Path]:
    """Return those of the system's and the user's font folders that exist."""
    setting = os.environ.get
    if sys.platform == "win32":
        folders = [Path(setting("WINDIR") or "C:/Windows", "Fonts"), user_folder()]
    elif sys.platform == "darwin":
        folders = [Path("/System/Library/Fonts"), Path("/Library/Fonts"), user_folder()]
        folders += sorted(Path("/System/Library/AssetsV2").glob("com_apple_MobileAsset_Font*"))
    else:
        shared = (setting("XDG_DATA_DIRS") or "").split(":")
        roots = ["/usr/local/share", "/usr/share", *filter(None, shared)]
        folders = [user_folder(), *(Path(root, "fonts") for root in roots), Path.home() / ".fonts"]
    return [folder for folder in dict.fromkeys(folders) if folder.is_dir()]
