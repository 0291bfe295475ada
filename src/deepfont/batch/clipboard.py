"""Turning what the user has copied into tasks."""

import io
import json
import subprocess
import sys

from PIL import Image, ImageGrab

from deepfont.batch.inputs import list_tasks, piped_task
from deepfont.batch.tasks import PageRanges, Task
from deepfont.errors import ImageError

CLIPBOARD = "clipboard"  # The copied picture has this for its path.
FINDER_FILES = """
ObjC.import("AppKit");
const paths = $.NSPasteboard.generalPasteboard.propertyListForType("NSFilenamesPboardType");
JSON.stringify(ObjC.deepUnwrap(paths) || []);
"""


def clipboard_tasks(pages: PageRanges | None = None) -> list[Task]:
    """List the copied picture, or on Windows and macOS the copied files."""
    try:
        copied = _finder_files() or ImageGrab.grabclipboard()
        if isinstance(copied, Image.Image):
            facts = {key: copied.info[key] for key in ("dpi", "exif") if key in copied.info}
            copied.save(png := io.BytesIO(), "PNG", compress_level=1, **facts)
            return [piped_task(CLIPBOARD, png.getvalue())._replace(pages=pages)]
    except NotImplementedError as error:
        raise ImageError(
            "to read the clipboard, install wl-clipboard on Wayland, or xclip on X11"
        ) from error
    except (OSError, Image.DecompressionBombError) as error:
        raise ImageError(f"cannot read the clipboard: {error}") from error
    if not copied:
        raise ImageError("the clipboard holds no picture; copy a screenshot first")
    return list_tasks(copied, pages)


def _finder_files() -> list[str]:
    """List the files that were copied on macOS. Pillow would give the icon of the first."""
    if sys.platform != "darwin":
        return []
    command = "osascript", "-l", "JavaScript", "-e", FINDER_FILES
    answer = subprocess.run(command, capture_output=True, check=False)
    return [] if answer.returncode else list(json.loads(answer.stdout))
