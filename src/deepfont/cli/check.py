"""`deepfont check`."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import click

from deepfont.batch.tasks import PageRanges
from deepfont.cli.common import FILE, model_option
from deepfont.cli.inputs import input_options, make_tasks
from deepfont.cli.running import Errors, identified, plotting
from deepfont.report.progress import say
from deepfont.report.records import as_json, as_jsonl
from deepfont.results import Result


@click.command()
@input_options
@click.option(
    "--catalog", type=FILE, required=True, help="The brand's fonts, from `deepfont index`."
)
@click.option("--json", "array", is_flag=True, help="Print one JSON array.")
@click.option("--jsonl", "lines", is_flag=True, help="Print one JSON object for each page.")
@click.option("--plot", type=Path, metavar="FILE_OR_DIR", help="Draw each page, annotated.")
@model_option
def check(
    paths: tuple[str, ...],
    pages: PageRanges | None,
    box: tuple[float, ...] | None,
    jobs: int | None,
    catalog: Path,
    array: bool,
    lines: bool,
    plot: Path | None,
    model: Path | None,
) -> None:
    """Check that all the text in images and PDFs is set in a catalog's families.

    Exits with 3 if any is off-brand, or else with 1 if an input could not be read.
    """
    if array and lines:
        raise click.UsageError("Choose one of --json and --jsonl.")
    from deepfont.batch.job import Job
    from deepfont.brand import judge, judge_name
    from deepfont.report.checks import COLORS, check_marks, check_record, print_check

    job = Job(model, catalog=catalog, with_builtin=True, box=box)
    brand, tasks, errors = job.identifier.own_families, make_tasks(paths, pages, plot), Errors()
    tasks = plotting(tasks, plot, partial(check_marks, brand=brand))
    runs: Counter[str] = Counter()
    missing: dict[str, str] = {}
    with identified(job, tasks, jobs, to_stdout=True) as results:

        def counted() -> Iterator[Result]:
            for result in errors.said(results):
                for font in result.fonts:
                    runs[judge(font, brand)] += len(font.lines)
                missing.update((name, judge_name(name, brand)) for name in result.missing_fonts)
                yield result

        if array or lines:
            for text in (as_json if array else as_jsonl)(check_record(r, brand) for r in counted()):
                print(text, end="", flush=True)
        else:
            for result in counted():
                if not result.error:
                    print_check(result, brand)
    say("Runs of text: " + ", ".join(f"{runs[status]} {status}" for status in COLORS))
    names = Counter(missing.values())
    if names:
        say("Fonts not embedded: " + ", ".join(f"{names[status]} {status}" for status in COLORS))
    raise SystemExit(3 if runs["off-brand"] or names["off-brand"] else int(errors.any))
