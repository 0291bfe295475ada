"""What a batch does with each of its inputs."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

from deepfont.batch.tasks import Task
from deepfont.errors import page_error
from deepfont.identifier import FontIdentifier
from deepfont.io.pixels import Pixels
from deepfont.results import Result

Done = TypeVar("Done")
Finish = Callable[[Task, Result, Pixels | None], Done]
"""Does what needs a page's pixels, in the process that has them. A page that failed has none."""


@dataclass(frozen=True, slots=True)
class Job:
    """What to do with each input. Each worker makes its own identifier from this."""

    model: Path | None = None
    families: tuple[str, ...] = ()
    catalog: Path | None = None
    with_builtin: bool = False
    open_only: bool = False
    top: int = 5
    box: tuple[float, ...] | None = None
    serial: int = field(default_factory=time.monotonic_ns)  # Files change between two runs.
    loaded: FontIdentifier | None = None
    """An identifier to use instead, for a job that stays in this process."""

    @property
    def identifier(self) -> FontIdentifier:
        """The identifier, which is loaded once in each process."""
        return self.loaded or _identifier(self)

    def load(self) -> None:
        """Load the identifier now, so that a wrong model or family fails before anything starts."""
        _identifier(self)

    def run(self, task: Task, finish: Finish[Done]) -> Iterator[Done]:
        """Identify each page of a task, and yield what `finish` makes of it."""
        if task.error:
            yield finish(task, Result(task.name, error=task.error), None)
            return
        source, seen = task.name if task.data is None else task.data, list[Pixels]()
        for found in self.identifier.identify_many(
            [source],
            top=self.top,
            pages=task.pages,
            box=self.box,
            on_page=lambda _, pixels: seen.append(pixels),
        ):
            result = replace(found, path=task.name)
            try:
                done = finish(task, result, seen.pop() if seen else None)
            except OSError:  # A full disk is not the page's fault.
                raise
            except Exception as error:
                failed = Result(task.name, result.page, error=page_error(error), pages=result.pages)
                done = finish(task, failed, None)
            yield done


def result_only(_task: Task, result: Result, _pixels: Pixels | None) -> Result:
    """Finish a page without a look at its pixels."""
    return result


@lru_cache(maxsize=1)
def _identifier(job: Job) -> FontIdentifier:
    return FontIdentifier(
        job.model,
        families=job.families,
        catalog=job.catalog,
        with_builtin=job.with_builtin,
        open_only=job.open_only,
    )
