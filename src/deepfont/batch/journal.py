"""The records of a run that is under way, kept so that an interrupted run can go on.

A journal is a file of JSON lines. The first is a header that describes the run. Each of the others
holds a record, and the stamp that its input had when it was listed.
"""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from deepfont.batch.tasks import Task
from deepfont.results import Result


@dataclass(slots=True)
class _Progress:
    """How far one input has come. Its pages are always done in order."""

    pages: int
    last_page: int = 0
    spans: list[range] = field(default_factory=list)
    """Where its lines are in the journal, in bytes."""


class Journal:
    """The records in a journal that still hold for `tasks`."""

    def __init__(self, path: Path, tasks: list[Task]) -> None:
        self._path, self._tasks = path, tasks
        self._stamps = {task.name: task.stamp for task in tasks}
        self._progress: dict[str, _Progress] = {}
        self.kept = 0
        """How many records of earlier runs are used."""
        self.outdated = 0
        """How many are not, because their inputs have changed or gone."""
        self.has_errors = False
        with path.open("r+b") as file:
            end = len(file.readline())
            for line in file:
                if not (entry := _whole_entry(line)):
                    break
                record, span = entry["record"], range(end, end := end + len(line))
                if self._stamps.get(record["path"]) != entry["stamp"]:
                    self.outdated += 1
                # A file that could not be opened is tried again, since the cause may have passed.
                elif not record["error"] or record["pages"] > 1:
                    self._note(record, span)
                    self.kept += 1
            file.truncate(end)

    def remaining(self) -> list[Task]:
        """Return what is left to do. An input that was given twice is done once."""
        left = []
        for task in {task.name: task for task in self._tasks}.values():
            if not (done := self._progress.get(task.name)):
                left.append(task)
                continue
            later = range(done.last_page + 1, done.pages + 1)
            if numbers := [n for n in later if task.pages is None or n in task.pages]:
                left.append(task._replace(pages=numbers))
        return left

    def extend(self, results: Iterable[Result]) -> None:
        """Add each result as it arrives."""
        with self._path.open("ab") as file:
            for result in results:
                record, start = result.to_dict(), file.tell()
                entry = {"stamp": self._stamps[record["path"]], "record": record}
                file.write(f"{json.dumps(entry)}\n".encode())
                file.flush()
                self._note(record, range(start, file.tell()))

    def records(self) -> Iterator[dict[str, Any]]:
        """Yield the records in the order of the tasks, whichever run made them."""
        with self._path.open("rb") as file:
            for task in self._tasks:
                for span in self._progress[task.name].spans:
                    file.seek(span.start)
                    while file.tell() < span.stop:
                        yield json.loads(file.readline())["record"]

    def _note(self, record: dict[str, Any], span: range) -> None:
        done = self._progress.setdefault(record["path"], _Progress(record["pages"]))
        done.last_page = record["page"]
        if done.spans and done.spans[-1].stop == span.start:
            span = range(done.spans.pop().start, span.stop)
        done.spans.append(span)
        self.has_errors |= bool(record["error"])


def _whole_entry(line: bytes) -> dict[str, Any] | None:
    """Parse a line, unless the end of a run cut it short."""
    try:
        return dict(json.loads(line)) if line.endswith(b"\n") else None
    except ValueError:
        return None
