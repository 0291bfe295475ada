"""`deepfont check`."""

import sys
from collections.abc import Iterable
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import deepfont
from deepfont.cli.common import FILE, NEW_FILE, model_option
from deepfont.cli.inputs import input_options
from deepfont.cli.running import choose_format, print_text
from deepfont.cores import use_one_core
from deepfont.io.files import locked
from deepfont.report.outputs import check_output, write_text
from deepfont.report.progress import say

if TYPE_CHECKING:
    from deepfont.check.findings import CheckedFile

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
@click.option(
    "--allow",
    type=FILE,
    multiple=True,
    metavar="PICTURE",
    help="Accept this logo's lettering wherever it appears. Repeatable.",
)
@click.option("--strict", is_flag=True, help="Allow only the brand's own weights and styles.")
@click.option("--json", is_flag=True, help="Write one JSON array.")
@click.option("--jsonl", is_flag=True, help="Write one JSON object for each page.")
@click.option("--csv", is_flag=True, help="Write one row for each run of text.")
@click.option("-o", "--output", type=NEW_FILE, help="Write a .html, .csv, .json or .jsonl report.")
@click.option("--plot", type=Path, metavar="FILE_OR_DIR", help="Draw each page, annotated.")
@model_option
def check(paths: tuple[str, ...], output: Path | None, **options: Any) -> None:
    """Check that all the text in images and PDFs is set in a brand's fonts.

    Exits with 3 if any is off-brand, or else with 1 if an input could not be read, or else with 4
    if a file has no text that could be judged.
    """
    flags = {name: options.pop(name) for name in ("json", "jsonl", "csv")}
    kind = choose_format(flags, output, "html")
    if not (options["families"] or options["catalog"]):
        raise click.UsageError("Give the brand's fonts, with --family NAME or --catalog FILE.")
    from deepfont.check.records import check_text
    from deepfont.check.terminal import file_counts, print_check, text_counts

    prints_records = kind != "table" and not output

    def write(files: Iterable["CheckedFile"]) -> None:
        if output:
            write_text(check_text(files, kind), output)
        elif prints_records:
            print_text(check_text(files, kind))

    use_one_core()
    if output:
        check_output(output, kind, paths)
    with locked(output) if output else nullcontext():
        report = deepfont.check(
            paths,
            **options,
            pictures=kind == "html",
            progress=not (prints_records and sys.stdout.isatty()),
            stream=None if kind == "html" else write,
        )
        if output and kind == "html":
            report.save(output)
    if prints_records:
        say(file_counts(report))
    else:
        print_check(report)
    for line in text_counts(report):
        say(line)
    raise SystemExit(EXIT_STATUSES[report.outcome])
