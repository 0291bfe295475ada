"""Identifying many inputs on several cores, in order and in constant memory."""

import multiprocessing
import os
import signal
import threading
import time
from collections import Counter, deque
from collections.abc import Container, Iterable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import cv2

from deepfont.errors import DataError, DeepFontError, ImageError
from deepfont.identifier import FontIdentifier
from deepfont.imaging.documents import find_documents, open_document
from deepfont.results import Result

PAGES_A_TASK = 4
CHUNK_BYTES, CHUNK_TASKS = 150_000, 16  # small files go to a worker together
CHUNKS_AHEAD = 4  # for each worker, so that none waits behind one slow page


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


def expand_folders(paths: Iterable[str]) -> list[str]:
    """Put the images and PDFs in each folder in its place."""
    names = []
    for path in paths:
        if path == "-" or not os.path.isdir(path):  # noqa: PTH112 (Path("") is a folder)
            names.append(path)
        elif found := find_documents(Path(path)):
            names += map(str, found)
        else:
            raise DataError(f"{path}: the folder has no images or PDFs")
    return names


def _page_numbers(task: Task) -> list[int]:
    """Return the pages of a task; none if it cannot be opened, which running it will report."""
    try:
        with open_document(task.name if task.data is None else task.data) as document:
            return document.numbers(task.pages)
    except ImageError:
        return []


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


def run_tasks(job: Job, tasks: Iterable[Task], workers: int) -> Iterator[Result]:
    """Yield the results in the order of the tasks."""
    cv2.setNumThreads(0)
    if workers == 1:
        for task in tasks:
            yield from job.run(task)
        return
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _start_worker)
    waiting: deque[tuple[list[Task], Future[list[Result]]]] = deque()
    chunks = _chunks(tasks)
    try:
        while True:
            while len(waiting) < CHUNKS_AHEAD * workers and (chunk := next(chunks, None)):
                waiting.append((chunk, pool.submit(_run_chunk, job, chunk)))
            if not waiting:
                return
            yield from waiting[0][1].result()
            waiting.popleft()
    except BrokenProcessPool as error:
        near = f" at or after {waiting[0][0][0].name}" if waiting else ""
        raise DeepFontError(f"a worker was killed{near}; it may have run out of memory") from error
    finally:
        pool.shutdown(cancel_futures=True)


def _chunks(tasks: Iterable[Task]) -> Iterator[list[Task]]:
    """Gather small files, and part long documents, so that the chunks take about equally long."""
    chunk: list[Task] = []
    weight = 0
    for task in tasks:
        path = Path(task.name)
        size = len(task.data or b"") or (path.stat().st_size if os.path.isfile(path) else 0)  # noqa: PTH113
        long = size > CHUNK_BYTES / 8 or path.suffix.lower() == ".pdf"
        numbers = _page_numbers(task) if long else []
        starts = range(0, len(numbers), PAGES_A_TASK)
        for part in [task._replace(pages=numbers[n : n + PAGES_A_TASK]) for n in starts] or [task]:
            chunk.append(part)
            weight += CHUNK_BYTES if len(numbers) > 1 else size
            if weight >= CHUNK_BYTES or len(chunk) == CHUNK_TASKS:
                yield chunk
                chunk, weight = [], 0
    if chunk:
        yield chunk


def _run_chunk(job: Job, chunk: Sequence[Task]) -> list[Result]:
    return [result for task in chunk for result in job.run(task)]


def _start_worker() -> None:
    cv2.setNumThreads(0)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the main process ends the run
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
