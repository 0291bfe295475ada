"""Turning the paths that a user gives into tasks."""

import hashlib
import os
import stat
import sys
from collections.abc import Callable, Container, Sequence
from contextlib import suppress
from pathlib import Path, PurePath

from deepfont.batch.tasks import Task
from deepfont.errors import DataError
from deepfont.io.documents import find_documents
from deepfont.io.files import visible_files
from deepfont.io.unread import HEAD_BYTES, why_unread

STDIN = "-"
# People look at the text in these files, so a folder that holds one has not been read whole.
VISUAL_SUFFIXES = frozenset(
    """doc docx docm dotx ppt pptx pptm pps ppsx potx xls xlsx xlsm pub vsdx xps oxps rtf
    odt odp ods odg key pages numbers gdoc gslides epub djvu htm html mhtml eml msg
    svg svgz ai eps ps psd psb xcf indd idml qxp cdr fig sketch xd afdesign afphoto afpub wmf emf
    jxl jxr tga pcx exr hdr dds icns dng raw cr2 cr3 nef arw orf raf rw2
    mp4 m4v mov webm avi mkv wmv mpg mpeg""".split()  # noqa: SIM905
)
DATA_SUFFIXES = "catalog", "npz", "db"  # A catalog is zipped, and Thumbs.db looks like a DOC file.


def list_tasks(
    paths: Sequence[str],
    pages: Container[int] | None = None,
    *,
    stores: bool = False,
    leave_out: Callable[[Path], bool] = lambda path: False,
) -> list[Task]:
    """List the files, those in the folders, and what "-" reads from stdin.

    With `stores`, a path may be a URI. `leave_out` is asked about each file found in a folder.
    A folder's documents and pictures of kinds that are not read are listed too, as `unread`.
    """
    listed: dict[str, list[Task]] = {}
    for path in dict.fromkeys(paths):  # A pipe can be read only once.
        if path == STDIN:
            listed[path] = [piped_task(path, sys.stdin.buffer.read())]
        elif stores and "://" in path:
            from deepfont.batch.stores import list_store

            listed[path] = list_store(path)
        elif os.path.isdir(path):  # noqa: PTH112 (Path("") is a folder)
            listed[path] = _folder_tasks(Path(path), leave_out)
        else:
            listed[path] = [_file_task(path)]
        if not listed[path]:
            raise DataError(f"{path}: the folder has no images or PDFs")
    return [task._replace(pages=pages) for path in paths for task in listed[path]]


def looks_visual(path: PurePath, head: bytes = b"") -> bool:
    """Tell by its name or its first bytes whether a file is a document, a picture or a video."""
    suffix = path.suffix[1:].lower()
    if suffix in DATA_SUFFIXES or path.name.startswith("~$"):  # Office marks its open files so.
        return False
    return suffix in VISUAL_SUFFIXES or bool(why_unread(head))


def _folder_tasks(folder: Path, leave_out: Callable[[Path], bool]) -> list[Task]:
    unreadable: dict[Path, str] = {}
    tasks = {p: _file_task(str(p)) for p in find_documents(folder, unreadable.__setitem__)}
    for path in visible_files(folder, None, unreadable.__setitem__):
        if path not in tasks and looks_visual(path, _head(path)):
            tasks[path] = Task(str(path), unread=True)
    tasks |= {path: Task(str(path), error=reason) for path, reason in unreadable.items()}
    return [tasks[path] for path in sorted(tasks) if not leave_out(path)]


def _head(path: Path) -> bytes:
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return file.read(HEAD_BYTES)
    return b""


def _file_task(name: str) -> Task:
    try:
        status = Path(name).stat()
    except OSError:
        return Task(name)  # Running the task reports the cause.
    if stat.S_ISFIFO(status.st_mode):  # Only this process can read the pipe.
        return piped_task(name, Path(name).read_bytes())
    return Task(name, stamp=f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}")


def piped_task(name: str, data: bytes) -> Task:
    """Return the task for content that has no file to be read from again."""
    return Task(name, data, stamp=hashlib.sha256(data).hexdigest())
