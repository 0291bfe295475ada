"""What a command shows while its batch runs: records, progress, plots and errors."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from deepfont.batch.tasks import Task
from deepfont.report.progress import progress_bars, say
from deepfont.report.text import printable
from deepfont.results import Result

if TYPE_CHECKING:
    from deepfont.batch.job import Job
    from deepfont.report.plot_files import Marks


def choose_format(flags: dict[str, bool], output: Path | None, files_only: str) -> str:
    """Return the format that a flag or the output's name asks for, or else "table".

    `files_only` is one more format, which has no flag.
    """
    names = sorted(flags)
    if sum(flags.values()) > 1:
        raise click.UsageError(f"Choose one of --{', --'.join(names[:-1])} and --{names[-1]}.")
    if any(flags.values()) or not output:
        return next(filter(flags.get, flags), "table")
    if (kind := output.suffix[1:].lower()) not in (*names, files_only):
        raise click.UsageError(f"End the output's name in .{', .'.join(names)} or .{files_only}.")
    return kind


def print_text(pieces: Iterable[str]) -> None:
    """Print each piece of a report in UTF-8, as soon as it comes."""
    for text in pieces:
        if sys.stdout.isatty():  # CSV keeps a path's control characters.
            text = "\n".join(map(printable, text.split("\n")))
        sys.stdout.buffer.write(text.encode())
        sys.stdout.buffer.flush()


@contextmanager
def identified(
    job: "Job", tasks: list[Task], jobs: int | None, *, to_stdout: bool, ray: str | None = None
) -> Iterator[Iterator[Result]]:
    """Yield the results, with a progress bar unless they are being printed on the terminal."""
    from deepfont.batch.running import run_tasks

    results = run_tasks(job, tasks, jobs, ray)
    if not sys.stderr.isatty() or (to_stdout and sys.stdout.isatty()):
        yield results
        return
    with progress_bars() as progress:
        bar = progress.add_task("", total=len(tasks))
        places = {task.name: place for place, task in enumerate(tasks)}

        def counted() -> Iterator[Result]:
            for done, result in enumerate(results, 1):
                progress.update(
                    bar, completed=places[result.path or "-"], description=f"{done:,} pages"
                )
                yield result

        yield counted()


def plotting(tasks: list[Task], target: Path | None, marks: "Marks | None" = None) -> list[Task]:
    """Make the tasks draw their pages, if there is a `target`."""
    if not target:
        return tasks
    from deepfont.report.plot import font_marks
    from deepfont.report.plot_files import with_plots

    return with_plots(tasks, target, marks or font_marks)


class Errors:
    """Notes whether any input failed."""

    any = False

    def said(self, results: Iterable[Result]) -> Iterator[Result]:
        """Pass results on, with a line on stderr for each error."""
        for result in results:
            if result.error:
                self.any = True
                say(f"Error: {result.name}: {result.error}")
            yield result
