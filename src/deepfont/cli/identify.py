"""`deepfont identify`."""

from collections.abc import Iterator
from pathlib import Path

import click

from deepfont.report.progress import say
from deepfont.report.records import print_json, print_jsonl
from deepfont.results import Result


@click.command()
@click.argument("paths", nargs=-1, required=True, metavar="PATH...")
@click.option("--top", type=click.IntRange(min=1), default=5, metavar="N", help="Matches to give.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON array.")
@click.option("--jsonl", "as_jsonl", is_flag=True, help="Print one JSON object for each image.")
@click.option(
    "--model",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="DIR",
    help="Use a model that you trained, in place of the built-in one.",
)
def identify(
    paths: tuple[str, ...], top: int, as_json: bool, as_jsonl: bool, model: Path | None
) -> None:
    """Name the font in images that each hold one line of text.

    Exits with 1 if an image could not be read; the others are still done.
    """
    if as_json and as_jsonl:
        raise click.UsageError("Choose one of --json and --jsonl.")
    from deepfont.identifier import FontIdentifier

    identifier = FontIdentifier(model)
    failed = False

    def results() -> Iterator[Result]:
        nonlocal failed
        for result in identifier.identify_many(paths, top=top):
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
