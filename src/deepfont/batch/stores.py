"""Listing and reading the objects in a store such as S3, through PyArrow."""

from pathlib import PurePosixPath
from urllib.parse import quote, urlsplit

import pyarrow as pa
from pyarrow import fs

from deepfont.batch.inputs import looks_visual
from deepfont.batch.tasks import Task
from deepfont.errors import DataError, ImageError
from deepfont.io.documents import DOCUMENT_SUFFIXES


def list_store(uri: str) -> list[Task]:
    """List the documents and pictures under a URI, but not hidden ones, or the one it names."""
    try:
        store, root = fs.FileSystem.from_uri(uri)
        if (named := store.get_file_info(root)).type != fs.FileType.Directory:
            return [_task(uri, named)]
        found = store.get_file_info(fs.FileSelector(root, recursive=True))
    except (OSError, pa.ArrowException) as error:
        raise DataError(f"{uri}: {error}") from error
    files = {PurePosixPath(file.path).relative_to(root): file for file in found if file.is_file}
    base, mark, options = uri.partition("?")
    return [
        _task(f"{base.rstrip('/')}/{quote(str(path))}{mark}{options}", files[path], not is_read)
        for path in sorted(files)
        if ((is_read := path.suffix.lower() in DOCUMENT_SUFFIXES) or looks_visual(path))
        and not any(part.startswith(".") for part in path.parts)
    ]


def _task(uri: str, file: fs.FileInfo, unread: bool = False) -> Task:
    return Task(uri, stamp=f"{file.size} {file.mtime_ns}", store_path=file.path, unread=unread)


class Stores:
    """Reads objects, and keeps one connection for each bucket."""

    def __init__(self) -> None:
        self._open: dict[tuple[str, ...], fs.FileSystem] = {}

    def read(self, uri: str, path: str) -> bytes:
        """Read the object that was listed with this URI and path. Raises ImageError."""
        parts = urlsplit(uri)
        try:
            if (bucket := (parts.scheme, parts.netloc, parts.query)) not in self._open:
                self._open[bucket] = fs.FileSystem.from_uri(uri)[0]
            with self._open[bucket].open_input_stream(path, compression=None) as stream:
                return bytes(stream.read())
        except FileNotFoundError as error:
            raise ImageError("no such file") from error
        except (OSError, pa.ArrowException) as error:
            raise ImageError(str(error)) from error
