"""Running a batch for a command: where, with what progress, plots and messages."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from deepfont.report.progress import progress_bars, say
from deepfont.report.records import Record

if TYPE_CHECKING:
    from deepfont.batch import Job, Task
    from deepfont.report.plot import Mark
    from deepfont.results import Result


@contextmanager
def identified(
    job: "Job", tasks: list["Task"], jobs: int | None, *, to_stdout: bool, ray: str | None = None
) -> Iterator[Iterator["Result"]]:
    """Yield the results, with a progress bar unless they are being printed on the terminal."""
    results = _run(job, tasks, jobs, ray)
    if not sys.stderr.isatty() or (to_stdout and sys.stdout.isatty()):
        yield results
        return
    with progress_bars() as progress:
        bar, places = (
            progress.add_task("", total=len(tasks)),
            {t.name: n for n, t in enumerate(tasks)},
        )

        def counted() -> Iterator["Result"]:
            for done, result in enumerate(results, 1):
                progress.update(
                    bar, completed=places[result.path or "-"], description=f"{done:,} pages"
                )
                yield result

        yield counted()


def _run(job: "Job", tasks: list["Task"], jobs: int | None, ray: str | None) -> Iterator["Result"]:
    if ray:
        from deepfont.cluster import run_on_ray

        return run_on_ray(job, tasks, ray, jobs)
    if jobs and jobs > 1:
        from deepfont.parallel import run_on_cores

        return run_on_cores(job, tasks, jobs)
    from deepfont.batch import run_here

    return run_here(job, tasks)


def plotter(
    tasks: list["Task"],
    target: Path | None,
    marks: Callable[["Result"], list["Mark"]] | None = None,
) -> Callable[[Iterable["Result"]], Iterable["Result"]]:
    """Return a filter that passes results on, and draws each if there is a `target`."""
    if not target:
        return iter
    from deepfont.report.plot import Plots, font_marks

    plots, piped = Plots([task.name for task in tasks], target), {t.name: t.data for t in tasks}

    def plotted(results: Iterable["Result"]) -> Iterator["Result"]:
        for result in results:
            if result.path and not result.error:
                plots.write(
                    piped[result.path] or result.path, result, (marks or font_marks)(result)
                )
            yield result

    return plotted


class Errors:
    """Notes whether any input failed."""

    any = False

    def said(self, results: Iterable["Result"]) -> Iterator["Result"]:
        """Pass results on, with a line on stderr for each error."""
        for result in results:
            if result.error:
                self.any = True
                say(f"Error: {result.name}: {result.error}")
            yield result

    def noted(self, records: Iterable[Record]) -> Iterator[Record]:
        """Pass records on, silently."""
        for record in records:
            self.any |= bool(record["error"])
            yield record
