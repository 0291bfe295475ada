"""The records of a run that is under way, kept so that an interrupted run can go on."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from deepfont.errors import DataError
from deepfont.files import write_bytes
from deepfont.report.records import Record, as_jsonl


class Journal:
    """A file of JSON lines beside the output: the run's `settings`, then its records."""

    def __init__(self, output: Path, settings: object, *, fresh: bool = False) -> None:
        self.path = output.with_name(f"{output.name}.partial")
        self.done: Counter[tuple[str, int]] = Counter()
        """How often each path and page is in the journal."""
        self.pages: dict[str, int] = {}
        """How many pages each of those files has."""
        header = f"{json.dumps({'deepfont': settings}, default=str)}\n".encode()
        if fresh or not self.path.exists():
            write_bytes(self.path, header)
        with self.path.open("r+b") as file:
            if file.readline() != header:
                raise DataError(
                    f"{self.path} is from a run with other inputs or options; "
                    "repeat that command to finish it, or delete the file"
                )
            whole = file.tell()
            for line in file:
                if not (record := _whole_record(line)):
                    break
                self.done[record["path"], record["page"]] += 1
                self.pages[record["path"]] = record["pages"]
                whole += len(line)
            file.truncate(whole)

    def extend(self, records: Iterable[Record]) -> None:
        """Add each record as it arrives."""
        with self.path.open("a", encoding="utf-8", newline="", buffering=1) as file:
            for line in as_jsonl(records):
                file.write(line)

    def __iter__(self) -> Iterator[Record]:
        with self.path.open("rb") as file:
            file.readline()
            yield from map(json.loads, file)


def _whole_record(line: bytes) -> Record | None:
    try:
        return dict(json.loads(line)) if line.endswith(b"\n") else None
    except ValueError:
        return None
