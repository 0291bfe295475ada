"""A list of faces that are stored anywhere, as docs/formats.md describes it."""

import json
from collections.abc import Iterable
from pathlib import Path

from deepfont.errors import DataError
from deepfont.fonts.faces import Face, FaceFile
from deepfont.io.files import write_bytes


def read_face_list(path: Path) -> list[FaceFile]:
    """Read a list. The files' paths may be relative to it."""
    try:
        return [
            FaceFile(
                Face(entry["family"], entry["style"], int(entry["weight"]), bool(entry["italic"])),
                path.parent / entry["file"],
                int(entry.get("index", 0)),
                tuple((tag, float(at)) for tag, at in entry.get("axes", {}).items()),
            )
            for entry in json.loads(path.read_bytes())
        ]
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise DataError(f"{path}: not a list of faces, or damaged ({error})") from error


def write_face_list(path: Path, files: Iterable[FaceFile]) -> None:
    """Write a list."""
    entries = [
        {**f.face._asdict(), "file": str(f.path), "index": f.index, "axes": dict(f.axes)}
        for f in files
    ]
    write_bytes(path, json.dumps(entries, indent=1).encode())
