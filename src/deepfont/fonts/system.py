"""Where operating systems keep their fonts."""

import os
import sys
from pathlib import Path


def system_folders() -> list[Path]:
    """Return those of the system's and the user's font folders that exist."""
    home, setting = Path.home(), os.environ.get
    if sys.platform == "win32":
        local = Path(setting("LOCALAPPDATA") or home / "AppData/Local")
        folders = [
            Path(setting("WINDIR") or "C:/Windows", "Fonts"),
            local / "Microsoft/Windows/Fonts",
        ]
    elif sys.platform == "darwin":
        folders = [Path(root, "Library/Fonts") for root in ("/System", "/", home)]
        folders += sorted(Path("/System/Library/AssetsV2").glob("com_apple_MobileAsset_Font*"))
    else:
        shared = (setting("XDG_DATA_DIRS") or "").split(":")
        own = setting("XDG_DATA_HOME") or home / ".local/share"
        roots = [own, "/usr/local/share", "/usr/share", *filter(None, shared)]
        folders = [*(Path(root, "fonts") for root in roots), home / ".fonts"]
    return [folder for folder in dict.fromkeys(folders) if folder.is_dir()]
