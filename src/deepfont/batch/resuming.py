"""Starting or resuming the one run that may write an output file."""

import hashlib
import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import Any

from deepfont.batch.job import Job
from deepfont.batch.journal import Journal
from deepfont.batch.tasks import Task
from deepfont.errors import DataError
from deepfont.io.files import locked, write_bytes

MODEL_SUFFIXES = (".json", ".npy", ".npz", ".onnx")
NOT_OPTIONS = "serial", "loaded"


@contextmanager
def resumed(
    output: Path, job: Job, paths: Sequence[str], tasks: list[Task], say: Callable[[str], None]
) -> Iterator[Journal]:
    """Yield the journal for `output`, and delete it if the block succeeds.

    `tasks` are those that were listed from `paths`. Raises DataError if another run is writing
    `output`, or if an interrupted run with other inputs or options has left its journal there.
    """
    job.load()
    path = output.with_name(f"{output.name}.partial")
    options = {name: value for name, value in asdict(job).items() if name not in NOT_OPTIONS}
    header = {"deepfont": {"paths": paths, "pages": tasks[0].pages, **options}}
    line = f"{json.dumps(header | {'made_with': _made_with(job)}, default=str)}\n".encode()
    with locked(output):
        if not (path.exists() and _can_resume(path, json.loads(line), say)):
            write_bytes(path, line)
        journal = Journal(path, tasks)
        if journal.outdated:
            say(f"Dropped {journal.outdated:,} pages whose files have changed or gone")
        if journal.kept:
            say(f"Resuming after {journal.kept:,} pages")
        yield journal
        path.unlink()


def _can_resume(path: Path, header: dict[str, Any], say: Callable[[str], None]) -> bool:
    """Tell whether a journal's records can be used. Raises DataError if it is another run's."""
    with path.open("rb") as file:
        first, has_records = file.readline(), bool(file.read(1))
    try:
        earlier = json.loads(first)
        settings, earlier_paths = dict(earlier["deepfont"]), set(earlier["deepfont"]["paths"])
    except (ValueError, KeyError, TypeError) as error:
        raise DataError(f"{path}: deepfont did not write this file, and needs its name") from error
    if not has_records:
        return False
    # The paths need only overlap, because a pattern such as *.png gives others once files change.
    paths = header["deepfont"]["paths"]
    shared = settings.keys() & header["deepfont"].keys() - {"paths"}
    if earlier_paths.isdisjoint(paths) or any(settings[k] != header["deepfont"][k] for k in shared):
        raise DataError(
            f"{path} is from a run with other inputs or options; "
            "repeat that command to finish it, or delete the file"
        )
    for part, value in header["made_with"].items():
        if earlier.get("made_with", {}).get(part) != value:
            say(f"Starting again: the {part} has changed since the interrupted run")
            return False
    return True


def _made_with(job: Job) -> dict[str, object]:
    """Identify everything but the inputs and options that decides the records."""
    model = sorted(job.model.iterdir()) if job.model else []
    return {
        "version of deepfont": version("deepfont"),
        "model": [_digest(path) for path in model if path.suffix in MODEL_SUFFIXES],
        "catalog": job.catalog and _digest(job.catalog),
    }


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
