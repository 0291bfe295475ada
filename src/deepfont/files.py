"""The package's data folder, listing files, and writing them so that they are whole or absent."""

import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

PathLike = str | os.PathLike[str]
DATA = Path(__file__).parent / "data"


def visible_files(folder: Path, suffixes: Collection[str] | None = None) -> list[Path]:
    """List the files, or those with `suffixes`, at any depth, sorted, without hidden ones."""
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        found += [
            Path(parent, name)
            for name in names
            if not name.startswith(".")
            and (suffixes is None or "." + name.rpartition(".")[2].lower() in suffixes)
        ]
    return sorted(found)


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
