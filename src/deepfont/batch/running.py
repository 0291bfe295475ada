"""Running a batch's tasks in this process, on several cores, or on Ray."""

from collections.abc import Iterator

import cv2

from deepfont.batch.job import Job
from deepfont.batch.tasks import Task
from deepfont.results import Result


def run_tasks(
    job: Job, tasks: list[Task], workers: int | None = None, ray: str | None = None
) -> Iterator[Result]:
    """Yield the results in the order of the tasks. `ray` is a cluster's address, or "local"."""
    if ray:
        from deepfont.batch.cluster import run_on_ray

        job.load()
        yield from run_on_ray(job, tasks, ray, workers)
    elif workers and workers > 1:
        from deepfont.batch.processes import run_on_cores

        yield from run_on_cores(job, tasks, workers)
    else:
        cv2.setNumThreads(0)
        for task in tasks:
            yield from job.run(task)
