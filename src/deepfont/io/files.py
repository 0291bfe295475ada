"""The package's data folder, listing files, and writing them so that they are whole or absent."""

import logging
import os
from collections import deque
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from deepfont.errors import DataError

PathLike = str | os.PathLike[str]
DATA = Path(__file__).parents[1] / "data"
OnUnreadable = Callable[[Path, str], object]
"""Is given a folder or link that cannot be read, and the reason."""


def visible_files(
    folder: Path, suffixes: Collection[str] | None = None, on_unreadable: OnUnreadable | None = None
) -> list[Path]:
    """List the files, or those with `suffixes`, at any depth, sorted, without hidden ones.

    Links are followed, but no folder is listed twice. What cannot be read is passed to
    `on_unreadable`, or else logged as a warning.
    """
    report = on_unreadable or _log_unreadable
    found: list[Path] = []
    seen: set[str] = set()
    waiting = deque([folder])
    while waiting:
        if (place := os.path.realpath(parent := waiting.popleft())) in seen:
            continue
        seen.add(place)
        for entry in _visible_entries(parent, report):
            path = parent / entry.name
            try:
                if entry.is_symlink():
                    entry.stat()
                is_folder = entry.is_dir()
            except OSError as error:
                report(path, f"cannot follow the link: {str(error.strerror).lower()}")
                continue
            if not is_folder:
                if suffixes is None or "." + entry.name.rpartition(".")[2].lower() in suffixes:
                    found.append(path)
            elif not entry.is_symlink():
                waiting.appendleft(path)  # Links wait, so that a folder is listed by its own name.
            elif not Path(place).is_relative_to(os.path.realpath(path)):  # It would be a loop.
                waiting.append(path)
    return sorted(found)


def _visible_entries(folder: Path, report: OnUnreadable) -> list[os.DirEntry[str]]:
    try:
        # The dot makes this fail for a folder that can be listed but not entered.
        with os.scandir(f"{folder}{os.sep}.") as entries:
            return sorted((e for e in entries if not e.name.startswith(".")), key=lambda e: e.name)
    except OSError as error:
        report(folder, f"cannot read the folder: {str(error.strerror).lower()}")
        return []


def _log_unreadable(path: Path, reason: str) -> None:
    logging.getLogger("deepfont").warning("Skipped %r: %s", str(path), reason)


def same_place(one: PathLike, other: PathLike) -> bool:
    """Tell whether two paths lead to the same place, which need not exist."""
    return os.path.realpath(one) == os.path.realpath(other)


def check_replaceable(path: Path, is_own: Callable[[Path], bool]) -> None:
    """Raise DataError unless `path` is free, an empty file, or a file that `is_own` accepts."""
    replaceable = path.is_file() and (not path.stat().st_size or is_own(path))
    if os.path.lexists(path) and not replaceable:
        raise DataError(
            f"{path}: deepfont did not write this file, and will not overwrite it; "
            "choose another name, or delete the file"
        )


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary path that takes the place of `path` if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{os.getpid()}.{path.name}")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_bytes(path: Path, data: bytes) -> None:
    """Write `data` to `path` atomically."""
    with replacing(path) as draft:
        draft.write_bytes(data)
