"""Identifying many inputs on several cores, in order and in constant memory."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path

import cv2

from deepfont.batch.job import Job
from deepfont.batch.tasks import Task
from deepfont.cores import process_pool
from deepfont.errors import DeepFontError, ImageError
from deepfont.io.documents import open_document
from deepfont.results import Result

PAGES_A_TASK = 4
CHUNK_BYTES, CHUNK_TASKS = 150_000, 16  # small files go to a worker together
CHUNKS_AHEAD = 4  # for each worker, so that none waits behind one slow page


def run_on_cores(job: Job, tasks: Iterable[Task], workers: int) -> Iterator[Result]:
    """Yield the results in the order of the tasks."""
    pool = process_pool(workers, _start_worker)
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
        # A second Ctrl-C, while the workers finish what they hold, would leave them waiting.
        handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
        pool.shutdown(cancel_futures=True)
        signal.signal(signal.SIGINT, handler)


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


def _page_numbers(task: Task) -> list[int]:
    """Return the pages of a task; none if it cannot be opened, which running it will report."""
    try:
        with open_document(task.name if task.data is None else task.data) as document:
            return document.numbers(task.pages)
    except ImageError:
        return []
