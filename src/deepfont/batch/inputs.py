"""Turning the paths that a user gives into tasks."""

import hashlib
import os
import stat
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from deepfont.batch.tasks import PageRanges, Task
from deepfont.errors import DataError
from deepfont.io.documents import find_documents

STDIN = "-"


def list_tasks(
    paths: Sequence[str],
    pages: PageRanges | None = None,
    *,
    stores: bool = False,
    leave_out: Callable[[Path], bool] = lambda path: False,
) -> list[Task]:
    """List the files, those in the folders, and what "-" reads from stdin.

    With `stores`, a path may be a URI. `leave_out` is asked about each file found in a folder.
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


def _folder_tasks(folder: Path, leave_out: Callable[[Path], bool]) -> list[Task]:
    unreadable: dict[Path, str] = {}
    files = [path for path in find_documents(folder, unreadable.__setitem__) if not leave_out(path)]
    return [
        Task(str(path), error=unreadable[path]) if path in unreadable else _file_task(str(path))
        for path in sorted([*files, *unreadable])
    ]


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
