"""The package's data folder, listing files, and writing them so that they are whole or absent."""

import errno
import logging
import os
import shutil
from collections import deque
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from deepfont.errors import DataError

PathLike = str | os.PathLike[str]
DATA = Path(__file__).parents[1] / "data"
OnUnreadable = Callable[[Path, str], object]
"""Is given a folder or link that cannot be read, and the reason."""
NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
NO_LOCKS = (errno.ENOLCK, errno.EOPNOTSUPP)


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
def writing(path: Path, *others: Path) -> Iterator[None]:
    """Make an OSError name `path` if the disk is full, or if it is about one of the `others`.

    Those are the temporary files behind `path`, whose names mean nothing to the user.
    """
    try:
        yield
    except OSError as error:
        is_full = error.filename is None and error.errno in NO_ROOM
        if is_full or str(error.filename) in map(str, others):
            raise OSError(error.errno, error.strerror, str(path)) from error
        raise


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary path that takes the place of `path` if the block succeeds.

    A symbolic link stays, and the file that it leads to is replaced. That file keeps its mode and,
    where the system allows it, its owner. A file that is marked read-only is not replaced.
    """
    target = Path(os.path.realpath(path))
    # The draft ends as the user's name does, since libraries choose a format by the suffix.
    draft = target.with_name(f".{os.urandom(4).hex()}.{path.name[-50:]}")
    with writing(path, draft, target, *target.parents):
        target.parent.mkdir(parents=True, exist_ok=True)
        if existed := os.path.lexists(target):
            if not (target.is_file() and os.access(target, os.W_OK)):
                raise PermissionError(errno.EACCES, "Not a file that may be written", str(path))
            draft.touch(0o600)  # What is private must not be readable while it is written.
        try:
            yield draft
            if existed:
                _copy_permissions(target, draft)
            draft.replace(target)
        finally:
            with suppress(OSError):
                draft.unlink()


def _copy_permissions(old: Path, new: Path) -> None:
    """Copy a file's group, owner and mode, as far as the system has them and allows it."""
    with suppress(OSError, AttributeError):
        os.chown(new, -1, old.stat().st_gid)
        os.chown(new, old.stat().st_uid, -1)
    with suppress(OSError):
        shutil.copymode(old, new)


@contextmanager
def locked(path: Path, on_wait: Callable[[str], object] | None = None) -> Iterator[None]:
    """Be the only run that writes `path`, by whichever link another run names it.

    If another run is writing it, tell `on_wait` so, and wait. Without `on_wait`, raise DataError.
    """
    from filelock import BaseFileLock, FileLock, SoftFileLock, Timeout  # It is slow to import.

    def acquire(lock: BaseFileLock, hint: str = "") -> BaseFileLock:
        try:
            lock.acquire(blocking=False)
        except Timeout as error:
            message = f"{path}: another deepfont run is writing this file{hint}"
            if on_wait is None:
                raise DataError(message) from error
            on_wait(message)
            lock.acquire()
        return lock

    target = Path(os.path.realpath(path))
    file, marker = (target.with_name(f".{target.name}.{kind}") for kind in ("lock", "busy"))
    with writing(path, file, marker, *target.parents):
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            held = acquire(FileLock(file))
        except OSError as error:
            if error.errno not in NO_LOCKS:
                raise
            # On a file system without locks, a file that names our process stands for one.
            held = acquire(SoftFileLock(marker), f" (if none is, delete {marker})")
    try:
        yield
    finally:
        # Deleting the file is safe only while we hold the lock. Windows refuses to delete an
        # open file, but there filelock deletes it on release.
        with suppress(OSError):
            file.unlink()
        held.release()


def write_bytes(path: Path, data: bytes) -> None:
    """Write `data` to `path` atomically."""
    with replacing(path) as draft:
        draft.write_bytes(data)
