"""Identifying on a Ray cluster: actors that each load the model once."""

import json
import logging
import os
from collections.abc import Container, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import pyarrow as pa

from deepfont.batch.job import Job, result_only
from deepfont.batch.stores import Stores
from deepfont.batch.tasks import Task
from deepfont.cores import use_one_core
from deepfont.errors import DeepFontError, ImageError
from deepfont.results import Result

LOCAL = "local"
NO_PORT = 65_536  # This is one past the last port.
TASKS_A_BLOCK, MOST_BLOCKS = 16, 20_000  # a block is done again whole if its worker dies
MOST_RETRIES = 10  # of one block; Ray's default has no end, even for a file that kills every worker


def run_on_ray(job: Job, tasks: list[Task], address: str, actors: int | None) -> Iterator[Result]:
    """Yield the results in the order of the tasks, each once, even if workers die."""
    if not tasks:
        return
    job.load()
    pages = next((task.pages for task in tasks if not isinstance(task.pages, list)), None)
    rows = [
        {
            "name": t.name,
            "data": t.data,
            "store_path": t.store_path or "",
            "error": t.error or "",
            "rest": json.dumps(t.pages) if isinstance(t.pages, list) else "",
        }
        for t in tasks
    ]
    with _connected(address, actors) as ray:
        context = ray.data.DataContext.get_current()
        context.execution_options.preserve_order = True
        context.enable_progress_bars = context.print_on_execution_start = False
        blocks = min(-(-len(rows) // TASKS_A_BLOCK), MOST_BLOCKS)
        size = min(actors or max(1, int(ray.cluster_resources().get("CPU", 1))), blocks)
        records = ray.data.from_items(rows, override_num_blocks=blocks).map_batches(
            _Actor,
            fn_constructor_args=(job, pages, Path.cwd()),
            compute=ray.data.ActorPoolStrategy(size=size),
            batch_size=None,
            batch_format="pyarrow",
            num_cpus=1,
            max_task_retries=MOST_RETRIES,
        )
        try:
            for batch in records.iter_batches(batch_size=None, batch_format="pyarrow"):
                yield from (
                    Result.from_dict(json.loads(text)) for text in batch["record"].to_pylist()
                )
        except ray.exceptions.RayError as error:
            raise DeepFontError(f"Ray failed: {str(error).strip().splitlines()[-1]}") from error


class _Actor:
    def __init__(self, job: Job, pages: Container[int] | None, folder: Path) -> None:
        use_one_core()
        model, catalog = (path and folder / path for path in (job.model, job.catalog))
        self._job, self._pages, self._folder = (
            replace(job, model=model, catalog=catalog),
            pages,
            folder,
        )
        self._stores = Stores()

    def __call__(self, batch: pa.Table) -> pa.Table:
        results = (result for row in batch.to_pylist() for result in self._run(**row))
        return pa.table({"record": [json.dumps(result.to_dict()) for result in results]})

    def _run(
        self, name: str, data: bytes | None, store_path: str, error: str, rest: str
    ) -> Iterator[Result]:
        try:
            data = self._stores.read(name, store_path) if store_path else data
        except ImageError as failure:
            error = str(failure)
        pages = json.loads(rest) if rest else self._pages
        task = Task(str(self._folder / name), data, pages, error=error)
        yield from (replace(result, path=name) for result in self._job.run(task, result_only))


@contextmanager
def _connected(address: str, cores: int | None) -> Iterator[Any]:
    """Join a cluster, or start an instance that only this computer can reach."""
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    if address == LOCAL:
        os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"  # on any system: listen on 127.0.0.1
    import ray.data

    logging.getLogger("ray.data").setLevel(logging.CRITICAL)
    quiet: dict[str, Any] = {"logging_level": logging.CRITICAL, "log_to_driver": False}
    try:
        if address == LOCAL:
            # Even with the dashboard and usage reports off, the dashboard's process would start,
            # and ask cloud providers' metadata addresses where it is running. Ray has no option
            # against that, but it goes on without the process if that cannot have its port.
            ray.init(
                LOCAL, num_cpus=cores, include_dashboard=False, dashboard_port=NO_PORT, **quiet
            )
        else:
            ray.init(address, **quiet)
    except (OSError, ValueError) as error:
        raise DeepFontError(f"cannot reach Ray at {address}: {error}") from error
    try:
        yield ray
    finally:
        ray.shutdown()
