"""`deepfont identify`."""

from collections.abc import Iterator
from pathlib import Path

import click

from deepfont.cli.common import family_option, model_option
from deepfont.report.progress import say
from deepfont.report.records import print_json, print_jsonl
from deepfont.results import Result


@click.command()
@click.argument("paths", nargs=-1, required=True, metavar="PATH...")
@click.option("--top", type=click.IntRange(min=1), default=5, metavar="N", help="Matches to give.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON array.")
@click.option("--jsonl", "as_jsonl", is_flag=True, help="Print one JSON object for each image.")
@family_option
@model_option
@click.option(
    "--plot",
    type=Path,
    metavar="FILE_OR_DIR",
    help="Draw each image with its font's name on it.",
)
def identify(
    paths: tuple[str, ...],
    top: int,
    as_json: bool,
    as_jsonl: bool,
    families: tuple[str, ...],
    model: Path | None,
    plot: Path | None,
) -> None:
    """Name the font in images that each hold one line of text.

    Exits with 1 if an image could not be read; the others are still done.
    """
    if as_json and as_jsonl:
        raise click.UsageError("Choose one of --json and --jsonl.")
    from deepfont.identifier import FontIdentifier

    identifier = FontIdentifier(model, families=families)
    outcomes = identifier.identify_many(paths, top=top)
    if plot:
        from deepfont.report.plot import plot_paths, with_plots

        outcomes = with_plots(outcomes, plot_paths(paths, plot))
    failed = False

    def results() -> Iterator[Result]:
        nonlocal failed
        for result in outcomes:
            if result.error:
                failed = True
                say(f"Error: {result.path}: {result.error}")
            yield result

    if as_json or as_jsonl:
        (print_json if as_json else print_jsonl)(results())
    else:
        from deepfont.report.terminal import print_tables

        print_tables(results())
    if failed:
        raise SystemExit(1)
