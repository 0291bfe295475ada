"""A batch: its inputs, and what to do with each."""

import os
import time
from collections import Counter
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import cv2

from deepfont.errors import DataError
from deepfont.identifier import FontIdentifier
from deepfont.imaging.documents import find_documents
from deepfont.results import Result


class Task(NamedTuple):
    """An input, or some of its pages."""

    name: str
    data: bytes | None = None
    """The content, if `name` is not a file."""
    pages: Container[int] | None = None


@dataclass(frozen=True, slots=True)
class Job:
    """What to do with each input. Each worker makes its own identifier from this."""

    model: Path | None = None
    families: tuple[str, ...] = ()
    catalog: Path | None = None
    with_builtin: bool = False
    top: int = 5
    box: tuple[float, ...] | None = None
    serial: int = field(default_factory=time.monotonic_ns)  # files change between two runs

    @property
    def identifier(self) -> FontIdentifier:
        """The identifier, which is loaded once in each process."""
        return _identifier(self)

    def run(self, task: Task) -> Iterator[Result]:
        """Yield a result for each page of a task."""
        source = task.name if task.data is None else task.data
        for result in self.identifier.identify_many(
            [source], top=self.top, pages=task.pages, box=self.box
        ):
            yield result if result.path else replace(result, path=task.name)


@lru_cache(maxsize=1)
def _identifier(job: Job) -> FontIdentifier:
    return FontIdentifier(
        job.model, families=job.families, catalog=job.catalog, with_builtin=job.with_builtin
    )


def expand_folder(path: str) -> list[str]:
    """Return the images and PDFs in a folder; any other path, as it is."""
    if path == "-" or not os.path.isdir(path):  # noqa: PTH112 (Path("") is a folder)
        return [path]
    if not (found := find_documents(Path(path))):
        raise DataError(f"{path}: the folder has no images or PDFs")
    return list(map(str, found))


def remaining(
    tasks: list[Task], done: Counter[tuple[str, int]], pages: dict[str, int]
) -> list[Task]:
    """Leave out what an interrupted run has `done`, given how many `pages` its files have."""
    done, left = done.copy(), []
    for task in tasks:
        if count := pages.get(task.name):
            numbers = [
                n
                for n in range(1, count + 1)
                if count == 1 or task.pages is None or n in task.pages
            ]
            task = task._replace(pages=[n for n in numbers if done[task.name, n] <= 0])
            done.subtract((task.name, number) for number in numbers)
        if task.pages != []:
            left.append(task)
    return left


def run_here(job: Job, tasks: Iterable[Task]) -> Iterator[Result]:
    """Yield the results in the order of the tasks, on one core."""
    cv2.setNumThreads(0)
    for task in tasks:
        yield from job.run(task)
