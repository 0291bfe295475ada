"""`deepfont identify`."""

import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from deepfont.cli.common import (
    NEW_FILE,
    POSITIVE,
    catalog_option,
    family_option,
    model_option,
    with_builtin_option,
)
from deepfont.cli.inputs import Errors, PageRanges, identified, input_options, make_tasks, plotter
from deepfont.errors import DataError
from deepfont.files import replacing
from deepfont.report.progress import say
from deepfont.report.records import Record, as_csv, as_json, as_jsonl
from deepfont.results import Result

if TYPE_CHECKING:
    pass

FORMATS = "json", "jsonl", "csv", "hocr"


@click.command()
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
    help="Write to a .json, .jsonl, .csv or .hocr file. An interrupted run resumes.",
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
    jobs: int,
    output: Path | None,
    plot: Path | None,
    **options: Any,
) -> None:
    """Name the fonts in images, PDFs and folders of them; "-" is stdin.

    Exits with 1 if an input could not be read; the others are still done.
    """
    writer = _writer([name for name in FORMATS if options.pop(name)], output)
    from deepfont.batch import Job

    job, tasks, errors = Job(**options), make_tasks(paths, pages), Errors()
    plotted = plotter(tasks, plot)
    if output and writer:
        from deepfont.batch import remaining
        from deepfont.report.journal import Journal

        if output.exists() and output.resolve() in {Path(task.name).resolve() for task in tasks}:
            raise DataError(f"{output}: the output would overwrite this input")
        job.identifier  # noqa: B018 (a wrong model or family must not leave a journal behind)
        journal = Journal(output, {"paths": paths, "pages": pages, **options}, fresh="-" in paths)
        if journal.done:
            say(f"Resuming after {journal.done.total():,} pages")
        with identified(job, remaining(tasks, journal.done), jobs, to_stdout=False) as results:
            journal.extend(result.to_dict() for result in errors.said(plotted(results)))
        with replacing(output) as draft, draft.open("w", encoding="utf-8", newline="") as file:
            file.writelines(writer(errors.noted(journal)))
        journal.path.unlink()
    else:
        with identified(job, tasks, jobs, to_stdout=True) as results:
            _print(errors.said(plotted(results)), writer)
    if errors.any:
        raise SystemExit(1)


Writer = Callable[[Iterable[Record]], Iterator[str]]


def _writer(flags: list[str], output: Path | None) -> Writer | None:
    if len(flags) > 1:
        raise click.UsageError("Choose one of --json, --jsonl, --csv and --hocr.")
    name = flags[0] if flags else output and output.suffix[1:].lower()
    if output and name not in FORMATS:
        raise click.UsageError("End the output's name in .json, .jsonl, .csv or .hocr.")
    if name == "hocr":
        from deepfont.report.hocr import as_hocr

        return as_hocr
    return {"json": as_json, "jsonl": as_jsonl, "csv": as_csv}.get(name or "")


def _print(results: Iterable[Result], writer: Writer | None) -> None:
    if not writer:
        from deepfont.report.terminal import print_tables

        print_tables(results)
        return
    for text in writer(result.to_dict() for result in results):
        sys.stdout.buffer.write(text.encode())
        sys.stdout.buffer.flush()
