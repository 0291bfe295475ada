"""`deepfont identify`."""

import re
from collections.abc import Iterable
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path
from typing import Any

import click

from deepfont.batch.tasks import PageRanges
from deepfont.cli.common import (
    NEW_FILE,
    POSITIVE,
    catalog_option,
    extra,
    family_option,
    model_option,
    with_builtin_option,
)
from deepfont.cli.inputs import input_options, make_tasks
from deepfont.cli.running import Errors, choose_format, identified, plotting, print_text
from deepfont.report.outputs import TEXT_FORMATS, check_output, write_output
from deepfont.report.progress import say
from deepfont.report.summary import (
    SUMMARY_FORMATS,
    check_summary_output,
    print_summaries,
    summary_text,
    write_summary,
)
from deepfont.results import Result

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

    job, tasks, errors = Job(**options), make_tasks(paths, pages, plot, stores=bool(ray)), Errors()
    if clipboard:
        from deepfont.batch.clipboard import CLIPBOARD, clipboard_tasks

        paths, tasks = (*paths, CLIPBOARD), tasks + clipboard_tasks(pages)
    tasks = plotting(tasks, plot)
    if not output:
        with identified(job, tasks, jobs, to_stdout=True, ray=ray) as results:
            _print(errors.said(results), kind, summary)
        raise SystemExit(int(errors.any))

    from deepfont.batch.resuming import resumed

    if summary:
        check_summary_output(output)
    else:
        check_output(output, kind, (task.name for task in tasks))
    with resumed(output, job, paths, tasks, say) as journal:
        with identified(job, journal.remaining(), jobs, to_stdout=False, ray=ray) as results:
            journal.extend(errors.said(results))
        (write_summary if summary else write_output)(journal.records(), kind, output)
    raise SystemExit(int(journal.has_errors))


def _print(results: Iterable[Result], kind: str, summary: bool) -> None:
    if kind == "table":
        from deepfont.report.terminal import print_tables

        (print_summaries if summary else print_tables)(results)
    elif summary:
        print_text(summary_text(results, kind))
    else:
        print_text(TEXT_FORMATS[kind](result.to_dict() for result in results))
