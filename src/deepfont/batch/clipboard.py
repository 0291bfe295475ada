"""Turning what the user has copied into tasks."""

import io

from PIL import Image, ImageGrab

from deepfont.batch.inputs import list_tasks, piped_task
from deepfont.batch.tasks import PageRanges, Task
from deepfont.errors import ImageError

CLIPBOARD = "clipboard"  # The copied picture has this for its path.


def clipboard_tasks(pages: PageRanges | None = None) -> list[Task]:
    """List the copied picture, or on Windows the copied files."""
    try:
        copied = ImageGrab.grabclipboard()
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
