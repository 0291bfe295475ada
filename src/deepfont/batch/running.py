"""Running a batch's tasks in this process, on several cores, or on Ray."""

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

from deepfont.batch.job import Job
from deepfont.batch.tasks import Task
from deepfont.cores import KILLED, map_on_cores, use_one_core
from deepfont.io.documents import open_document
from deepfont.results import Result

PAGES_A_TASK = 4
CHUNK_BYTES, CHUNK_TASKS = 150_000, 16  # Small files go to a worker together.


def run_tasks(
    job: Job, tasks: list[Task], workers: int | None = None, ray: str | None = None
) -> Iterator[Result]:
    """Yield the results in the order of the tasks. `ray` is a cluster's address, or "local"."""
    if ray:
        from deepfont.batch.cluster import run_on_ray

        job.load()
        yield from run_on_ray(job, tasks, ray, workers)
    elif workers and workers > 1:
        run, retry = partial(_run_chunk, job), partial(_page_by_page, job)
        for results in map_on_cores(run, _chunks(tasks), workers, retry):
            yield from results
    else:
        use_one_core()
        for task in tasks:
            yield from job.run(task)


def _chunks(tasks: Iterable[Task]) -> Iterator[list[Task]]:
    """Gather small files, and part long documents, so that the chunks take about equally long."""
    chunk: list[Task] = []
    weight = 0
    for task in tasks:
        path = Path(task.name)
        size = len(task.data or b"") or (path.stat().st_size if os.path.isfile(path) else 0)  # noqa: PTH113
        long = size > CHUNK_BYTES / 8 or path.suffix.lower() == ".pdf"
        numbers = _page_numbers(task)[0] if long else []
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


def _page_by_page(job: Job, chunk: Sequence[Task]) -> list[Result]:
    """Run a chunk that killed its worker, so that only the page which does so is lost."""

    def killed(page: Sequence[Task]) -> list[Result]:
        numbers, count = _page_numbers(page[0])
        return [Result(page[0].name, min(numbers, default=1), error=KILLED, pages=count)]

    pages = [
        [part]
        for task in chunk
        for part in [task._replace(pages=[n]) for n in _page_numbers(task)[0]] or [task]
    ]
    return [r for rs in map_on_cores(partial(_run_chunk, job), pages, 1, killed) for r in rs]


def _page_numbers(task: Task) -> tuple[list[int], int]:
    """Return the pages of a task, and how many its file has."""
    try:
        with open_document(task.name if task.data is None else task.data) as document:
            return document.numbers(task.pages), document.pages
    except Exception:  # Running the task reports the cause.
        return [], 1
