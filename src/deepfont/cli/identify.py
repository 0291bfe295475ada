"""`deepfont identify`."""

import re
import sys
from collections.abc import Iterable
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path
from typing import Any

import click

from deepfont.cli.common import (
    NEW_FILE,
    POSITIVE,
    catalog_option,
    extra,
    family_option,
    model_option,
    with_builtin_option,
)
from deepfont.cli.inputs import PageRanges, input_options, make_tasks
from deepfont.cli.running import Errors, identified, plotter
from deepfont.errors import DataError
from deepfont.files import replacing
from deepfont.report.hocr import as_hocr
from deepfont.report.journal import Journal
from deepfont.report.progress import say
from deepfont.report.records import Record, as_csv, as_json, as_jsonl
from deepfont.report.text import printable
from deepfont.results import Result

TEXT_FORMATS = {"json": as_json, "jsonl": as_jsonl, "csv": as_csv, "hocr": as_hocr}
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
@click.option("--top", type=POSITIVE, default=5, metavar="N", help="Matches to give.")
@click.option("--json", is_flag=True, help="Write one JSON array.")
@click.option("--jsonl", is_flag=True, help="Write one JSON object for each image or page.")
@click.option("--csv", is_flag=True, help="Write one row for each run of text.")
@click.option("--hocr", is_flag=True, help="Write hOCR, with each word's font and size.")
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
@family_option
@model_option
@click.option(
    "--plot", type=Path, metavar="FILE_OR_DIR", help="Draw each font's lines, outlined and named."
)
def identify(
    paths: tuple[str, ...],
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
    kind = _format([name for name in TEXT_FORMATS if options.pop(name)], output)
    if ray and plot:
        raise click.UsageError("--plot does not work with --ray.")
    with extra("ray"):
        for package in ["ray"] * bool(ray) + ["pyarrow"] * bool(ray or kind == "parquet"):
            if not find_spec(package):
                raise ModuleNotFoundError(name=package)
    from deepfont.batch import Job, remaining

    job, tasks, errors = Job(**options), make_tasks(paths, pages, plot, stores=bool(ray)), Errors()
    if ray or output:
        job.identifier  # noqa: B018 (a wrong model or family must fail before anything starts)
    plotted = plotter(tasks, plot)
    if not output:
        with identified(job, tasks, jobs, to_stdout=True, ray=ray) as results:
            _print(errors.said(plotted(results)), kind)
        raise SystemExit(int(errors.any))

    if output.exists() and output.resolve() in {Path(task.name).resolve() for task in tasks}:
        raise DataError(f"{output}: the output would overwrite this input")
    journal = Journal(output, {"paths": paths, "pages": pages, **options}, fresh="-" in paths)
    if journal.done:
        say(f"Resuming after {journal.done.total():,} pages")
    tasks = remaining(tasks, journal.done, journal.pages)
    with identified(job, tasks, jobs, to_stdout=False, ray=ray) as results:
        journal.extend(result.to_dict() for result in errors.said(plotted(results)))
    with replacing(output) as draft:
        _write(errors.noted(journal), kind, draft)
    journal.path.unlink()
    raise SystemExit(int(errors.any))


def _format(flags: list[str], output: Path | None) -> str:
    if len(flags) > 1:
        raise click.UsageError("Choose one of --json, --jsonl, --csv and --hocr.")
    if flags or not output:
        return flags[0] if flags else "table"
    if (kind := output.suffix[1:].lower()) not in (*TEXT_FORMATS, "parquet"):
        raise click.UsageError("End the output's name in .json, .jsonl, .csv, .hocr or .parquet.")
    return kind


def _write(records: Iterable[Record], kind: str, path: Path) -> None:
    if kind == "parquet":
        from deepfont.report.parquet import write_parquet

        write_parquet(records, path)
        return
    with path.open("w", encoding="utf-8", newline="") as file:
        file.writelines(TEXT_FORMATS[kind](records))


def _print(results: Iterable[Result], kind: str) -> None:
    if kind == "table":
        from deepfont.report.terminal import print_tables

        print_tables(results)
        return
    for text in TEXT_FORMATS[kind](result.to_dict() for result in results):
        if sys.stdout.isatty():  # CSV keeps a path's control characters.
            text = "\n".join(map(printable, text.split("\n")))
        sys.stdout.buffer.write(text.encode())
        sys.stdout.buffer.flush()
