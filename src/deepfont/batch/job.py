"""What a batch does with each of its inputs."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path

from deepfont.batch.tasks import Task
from deepfont.identifier import FontIdentifier
from deepfont.io.pixels import Pixels
from deepfont.results import Result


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
    serial: int = field(default_factory=time.monotonic_ns)  # files change between two runs

    @property
    def identifier(self) -> FontIdentifier:
        """The identifier, which is loaded once in each process."""
        return _identifier(self)

    def load(self) -> None:
        """Load the identifier now, so that a wrong model or family fails before anything starts."""
        _identifier(self)

    def run(self, task: Task) -> Iterator[Result]:
        """Yield a result for each page of a task."""
        if task.error:
            yield Result(task.name, error=task.error)
            return
        source = task.name if task.data is None else task.data

        def draw(result: Result, pixels: Pixels) -> None:
            for drawer in task.drawers:
                drawer(result, pixels)

        for result in self.identifier.identify_many(
            [source], top=self.top, pages=task.pages, box=self.box, on_page=draw
        ):
            yield result if result.path else replace(result, path=task.name)


@lru_cache(maxsize=1)
def _identifier(job: Job) -> FontIdentifier:
    return FontIdentifier(
        job.model,
        families=job.families,
        catalog=job.catalog,
        with_builtin=job.with_builtin,
        open_only=job.open_only,
    )
