"""The arguments and options of the commands that read pictures and documents."""

import re
import sys
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import click

from deepfont.cli.common import POSITIVE, Command
from deepfont.errors import DataError
from deepfont.report.progress import progress_bars, say
from deepfont.report.records import Record

if TYPE_CHECKING:
    from deepfont.batch import Job, Task
    from deepfont.report.plot import Mark
    from deepfont.results import Result

PLOT_NAME = re.compile(r"\.font\d*(\.p\d+)?\.png$")
PAGE_RANGE = re.compile(r"(\d{1,9})|(\d{0,9})[-\N{EN DASH}](\d{0,9})")


@dataclass(frozen=True, slots=True)
class PageRanges(Container[int]):
    """The pages that `--pages` names."""

    ranges: tuple[range, ...]

    def __contains__(self, number: object) -> bool:
        return any(number in pages for pages in self.ranges)


def input_options(command: Command) -> Command:
    """Add PATH..., --pages, --box and --jobs."""
    for add in (
        click.option(
            "-j", "--jobs", type=POSITIVE, metavar="N", help="Cores to use.  [default: 1]"
        ),
        click.option(
            "--box", metavar="L,T,R,B", callback=_box, help="Search only this region, in pixels."
        ),
        click.option(
            "--pages",
            metavar="RANGES",
            callback=_pages,
            help="Of PDFs and TIFFs, such as 1-3,7,10-.",
        ),
        click.argument("paths", nargs=-1, required=True, metavar="PATH..."),
    ):
        command = add(command)
    return command


def make_tasks(
    paths: Sequence[str], pages: PageRanges | None, plots: Path | None, *, stores: bool = False
) -> list["Task"]:
    """List the files, those in the folders, and what "-" reads from stdin."""
    from deepfont.batch import Task, expand_folder

    names = []
    for path in paths:
        if stores and "://" in path:
            from deepfont.cluster import list_store

            names += list_store(path)
        else:
            names += [n for n in expand_folder(path) if n == path or not _is_plot(n, plots)]
    # A pipe can be read only once, and only by this process.
    piped = {path: Path(path).read_bytes() for path in set(paths) if _is_pipe(path)}
    if "-" in names:
        piped["-"] = sys.stdin.buffer.read()
    return [Task(name, piped.get(name), pages) for name in names]


def _is_plot(name: str, plots: Path | None) -> bool:
    """Tell an earlier run's plot, in a folder that is being searched."""
    return bool(plots and PLOT_NAME.search(name) and Path(name).parent.resolve() == plots.resolve())


def _is_pipe(path: str) -> bool:
    with suppress(OSError):
        return Path(path).is_fifo()
    return False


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


def _pages(
    _context: click.Context, _option: click.Parameter, text: str | None
) -> PageRanges | None:
    if text is None:
        return None
    ranges = []
    for part in re.sub(r"\s*(\W)\s*", r"\1", text.strip()).replace(",", " ").split() or [""]:
        one, first, last = found.groups() if (found := PAGE_RANGE.fullmatch(part)) else ("0",) * 3
        pages = range(int(one or first or 1), int(one or last or sys.maxsize - 1) + 1)
        if not pages or not pages.start:
            raise click.BadParameter(f"{part!r} is not a page from 1 up, or a range such as 2-5")
        ranges.append(pages)
    return PageRanges(tuple(ranges))


def _box(
    _context: click.Context, _option: click.Parameter, text: str | None
) -> tuple[float, ...] | None:
    if text is None:
        return None
    from deepfont.imaging.frames import parse_box

    try:
        return parse_box(text)
    except DataError as error:
        raise click.BadParameter(str(error)) from error
