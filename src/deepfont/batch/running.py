"""Running a batch's tasks in this process, or on several cores."""

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path

from deepfont.batch.job import Done, Finish, Job
from deepfont.batch.tasks import Task
from deepfont.cores import KILLED, map_on_cores
from deepfont.io.documents import open_document
from deepfont.results import Result

PAGES_A_TASK = 4
CHUNK_BYTES, CHUNK_TASKS = 150_000, 16  # Small files go to a worker together.


def run_tasks(
    job: Job, tasks: list[Task], workers: int | None, finish: Finish[Done]
) -> Iterator[Done]:
    """Yield what `finish` makes of each page, in the order of the tasks."""
    if workers and workers > 1:
        run, retry = partial(_run_chunk, job, finish), partial(_page_by_page, job, finish)
        yield from chain.from_iterable(map_on_cores(run, _chunks(tasks), workers, retry))
    else:
        for task in tasks:
            yield from job.run(task, finish)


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


def _run_chunk(job: Job, finish: Finish[Done], chunk: Sequence[Task]) -> list[Done]:
    return [done for task in chunk for done in job.run(task, finish)]


def _page_by_page(job: Job, finish: Finish[Done], chunk: Sequence[Task]) -> list[Done]:
    """Run a chunk that killed its worker, so that only the page which does so is lost."""

    def killed(page: Sequence[Task]) -> list[Done]:
        (task,) = page
        numbers, count = _page_numbers(task)
        result = Result(task.name, min(numbers, default=1), error=KILLED, pages=count)
        return [finish(task, result, None)]

    pages = [
        [part]
        for task in chunk
        for part in [task._replace(pages=[n]) for n in _page_numbers(task)[0]] or [task]
    ]
    run = partial(_run_chunk, job, finish)
    return list(chain.from_iterable(map_on_cores(run, pages, 1, killed)))


def _page_numbers(task: Task) -> tuple[list[int], int]:
    """Return the pages of a task, and how many its file has."""
    try:
        with open_document(task.name if task.data is None else task.data) as document:
            return document.numbers(task.pages), document.pages
    except Exception:  # Running the task reports the cause.
        return [], 1
