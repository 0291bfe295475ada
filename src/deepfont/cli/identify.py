"""`deepfont identify`."""

import re
import sys
from collections.abc import Iterable, Iterator
from functools import partial
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from deepfont.batch.tasks import PageRanges, Task
from deepfont.cli.common import (
    NEW_FILE,
    POSITIVE,
    catalog_option,
    extra,
    family_option,
    model_option,
    with_builtin_option,
)
from deepfont.cli.inputs import input_options
from deepfont.cli.running import choose_format, print_text
from deepfont.cores import use_one_core
from deepfont.errors import DataError
from deepfont.report.outputs import (
    SUMMARY_FORMATS,
    TEXT_FORMATS,
    check_output,
    is_own_file,
    write_output,
    write_text,
)
from deepfont.report.progress import page_progress, say
from deepfont.report.text import counted, listed
from deepfont.results import Result

if TYPE_CHECKING:
    from deepfont.batch.job import Job

RAY_ADDRESS = re.compile(r"auto|local|ray://.+|[\w.:\[\]-]+:\d+")


class _Identify(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Keep a bare --ray from taking the first path for its address."""
        words = [
            "--ray=local" if word == "--ray" and not RAY_ADDRESS.fullmatch(following) else word
            for word, following in pairwise([*args, ""])
        ]
        return super().parse_args(ctx, words)


@click.command(cls=_Identify)
@input_options
@click.option("--clipboard", is_flag=True, is_eager=True, help="Read the picture that you copied.")
@click.option("--top", type=POSITIVE, default=5, metavar="N", help="Matches to give.")
@click.option("--json", is_flag=True, help="Write one JSON array.")
@click.option("--jsonl", is_flag=True, help="Write one JSON object for each image or page.")
@click.option("--csv", is_flag=True, help="Write one row for each run of text.")
@click.option("--hocr", is_flag=True, help="Write hOCR, with each word's font and size.")
@click.option("--summary", is_flag=True, help="Sum up the fonts of each document, and of all.")
@click.option(
    "-o",
    "--output",
    type=NEW_FILE,
    help="Write to a .json, .jsonl, .csv, .hocr or .parquet file. An interrupted run resumes.",
)
@click.option(
    "--ray", metavar="[ADDRESS]", help="Run on a Ray cluster, or on a new local instance."
)
@catalog_option
@with_builtin_option
@click.option("--open-only", is_flag=True, help="Name only fonts with an open license.")
@family_option
@model_option
@click.option(
    "--plot", type=Path, metavar="FILE_OR_DIR", help="Draw each font's lines, outlined and named."
)
def identify(
    paths: tuple[str, ...],
    clipboard: bool,
    summary: bool,
    pages: PageRanges | None,
    jobs: int | None,
    ray: str | None,
    output: Path | None,
    plot: Path | None,
    **options: Any,
) -> None:
    """Name the fonts in images, PDFs and folders of them; "-" is stdin.

    Exits with 1 if an input could not be read; the others are still done.
    """
    kind = choose_format({name: options.pop(name) for name in TEXT_FORMATS}, output, "parquet")
    if summary and kind not in ("table", *SUMMARY_FORMATS):
        raise click.UsageError("--summary writes tables, JSON, JSON lines or CSV.")
    if ray and plot:
        raise click.UsageError("--plot does not work with --ray.")
    with extra("ray"):
        for package in ["ray"] * bool(ray) + ["pyarrow"] * bool(ray or kind == "parquet"):
            if not find_spec(package):
                raise ModuleNotFoundError(name=package)
    from deepfont.batch.job import Job

    job, tasks = Job(**options), _list(paths, clipboard, pages, plot, stores=bool(ray))
    if not output:
        errors: set[str | None] = set()
        with page_progress([task.name for task in tasks], not sys.stdout.isatty()) as announced:

            def noted(result: Result) -> Result:
                errors.add(result.error)
                return announced(result)

            _print(map(noted, _run(job, tasks, jobs, ray)), kind, summary)
        raise SystemExit(int(any(errors)))

    from deepfont.batch.resuming import resumed

    check_output(output, "summary" if summary else kind, (task.name for task in tasks))
    with resumed(output, job, (*paths, *["clipboard"] * clipboard), tasks, say) as journal:
        tasks = journal.remaining()
        with page_progress([task.name for task in tasks]) as announced:
            journal.extend(map(announced, _run(job, tasks, jobs, ray)))
        if summary:
            text = _summary_text(map(Result.from_dict, journal.records()), kind)
            write_text(text, output, "summary")
        else:
            write_output(journal.records(), kind, output)
    raise SystemExit(int(journal.has_errors))


def _list(
    paths: tuple[str, ...],
    clipboard: bool,
    pages: PageRanges | None,
    plot: Path | None,
    *,
    stores: bool,
) -> list[Task]:
    """List the inputs, and say which of a folder's documents are passed over."""
    from deepfont.batch.inputs import list_tasks

    tasks = list_tasks(paths, pages, stores=stores, leave_out=partial(is_own_file, plots=plot))
    if clipboard:
        from deepfont.batch.clipboard import clipboard_tasks

        tasks += clipboard_tasks(pages)
    if unread := [task.name for task in tasks if task.unread]:
        count = counted(len(unread), "file")
        say(f"Passed over {count} that deepfont does not read: {listed(unread, 3)}")
    if not (tasks := [task for task in tasks if not task.unread]):
        raise DataError("there are no images or PDFs to read; export some from these files")
    if plot:
        from deepfont.report.plot_files import with_plots

        tasks = with_plots(tasks, plot)
    return tasks


def _run(job: "Job", tasks: list[Task], jobs: int | None, ray: str | None) -> Iterator[Result]:
    from deepfont.batch.job import result_only
    from deepfont.batch.running import run_tasks

    use_one_core()
    if ray:
        from deepfont.batch.cluster import run_on_ray

        return run_on_ray(job, tasks, ray, jobs)
    if any(task.plot for task in tasks):
        from deepfont.report.plot_files import save_plot

        return run_tasks(job, tasks, jobs, save_plot)
    return run_tasks(job, tasks, jobs, result_only)


def _print(results: Iterable[Result], kind: str, summary: bool) -> None:
    if kind == "table":
        from deepfont.report.terminal import print_summaries, print_tables

        (print_summaries if summary else print_tables)(results)
    elif summary:
        print_text(_summary_text(results, kind))
    else:
        print_text(TEXT_FORMATS[kind](result.to_dict() for result in results))


def _summary_text(results: Iterable[Result], kind: str) -> Iterator[str]:
    from deepfont.report.summary import summaries

    return SUMMARY_FORMATS[kind](summary.to_dict() for summary in summaries(results))
