"""`deepfont check`."""

from collections import deque
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from deepfont.batch.tasks import PageRanges
from deepfont.cli.common import FILE, NEW_FILE, model_option
from deepfont.cli.inputs import input_options, make_tasks
from deepfont.cli.running import Errors, choose_format, identified, plotting, print_text
from deepfont.report.outputs import check_output, write_text
from deepfont.report.progress import say

EXIT_STATUSES = {"off-brand": 3, "unreadable": 1, "unjudged": 4, "on-brand": 0}


@click.command()
@input_options
@click.option(
    "--family",
    "families",
    multiple=True,
    metavar="NAME",
    help="One of the brand's families, open or commercial. Repeatable.",
)
@click.option("--catalog", type=FILE, help="The brand's fonts, from `deepfont index`.")
@click.option("--strict", is_flag=True, help="Allow only the brand's own weights and styles.")
@click.option("--json", is_flag=True, help="Write one JSON array.")
@click.option("--jsonl", is_flag=True, help="Write one JSON object for each page.")
@click.option("--csv", is_flag=True, help="Write one row for each run of text.")
@click.option("-o", "--output", type=NEW_FILE, help="Write a .html, .csv, .json or .jsonl report.")
@click.option("--plot", type=Path, metavar="FILE_OR_DIR", help="Draw each page, annotated.")
@model_option
def check(
    paths: tuple[str, ...],
    pages: PageRanges | None,
    box: tuple[float, ...] | None,
    jobs: int | None,
    families: tuple[str, ...],
    catalog: Path | None,
    strict: bool,
    output: Path | None,
    plot: Path | None,
    model: Path | None,
    **flags: bool,
) -> None:
    """Check that all the text in images and PDFs is set in a brand's fonts.

    Exits with 3 if any is off-brand, or else with 1 if an input could not be read, or else with 4
    if a file has no text that could be judged.
    """
    kind = choose_format(flags, output, "html")
    if not (families or catalog):
        raise click.UsageError("Give the brand's fonts, with --family NAME or --catalog FILE.")
    from deepfont.batch.job import Job
    from deepfont.check.audit import check_files
    from deepfont.check.brand import choose_brand
    from deepfont.check.html import check_html
    from deepfont.check.records import check_marks, check_text
    from deepfont.check.tally import Tally
    from deepfont.check.terminal import file_counts, print_check, text_counts
    from deepfont.check.thumbnails import Pictures

    job, tally = Job(model, catalog=catalog, with_builtin=True, box=box), Tally()
    brand = choose_brand(job.identifier.engine.designs, families, strict=strict)
    tasks = plotting(make_tasks(paths, pages, plot), plot, partial(check_marks, brand=brand))
    if output:
        check_output(output, kind, (task.name for task in tasks))
    prints_records = kind != "table" and not output
    with TemporaryDirectory(prefix="deepfont-") as folder:
        pictures = Pictures(Path(folder), brand)
        tasks = list(map(pictures.kept_by, tasks)) if kind == "html" else tasks
        with identified(job, tasks, jobs, to_stdout=prints_records) as results:
            files = tally.noted(check_files(Errors().said(results), brand))
            if output and kind == "html":
                write_text(check_html(files, tally, pictures), output)
            elif output:
                write_text(check_text(files, kind), output)
            elif prints_records:
                print_text(check_text(files, kind))
            else:
                deque(files, maxlen=0)
    if prints_records:
        say(file_counts(tally))
    else:
        print_check(tally, brand)
    for line in text_counts(tally):
        say(line)
    raise SystemExit(EXIT_STATUSES[tally.files[0].outcome])
