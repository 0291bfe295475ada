"""`deepfont compress`."""

import json
from dataclasses import asdict
from pathlib import Path

import click

from deepfont.cli import common


@click.command()
@click.argument("model", type=common.FOLDER)
@click.argument("data", type=common.EXISTING)
@click.option("-o", "--output", type=common.NEW_FOLDER, required=True, help="The folder to write.")
@click.option("--rank", type=common.POSITIVE, default=50, help="Of fc6.")
@click.option(
    "--method",
    type=click.Choice(["lossless", "lossy"]),
    default="lossless",
    help="lossy truncates fc6 once; lossless goes on training, with fc6 held to the rank.",
)
@click.option("--epochs", type=common.POSITIVE, default=2, help="Of lossless training.")
@common.by_family_option
@common.json_option
def compress(
    model: Path,
    data: Path,
    output: Path,
    rank: int,
    method: str,
    epochs: int,
    by_family: bool,
    as_json: bool,
) -> None:
    """Make a trained classifier smaller. DATA is what MODEL was trained on."""
    with common.extra("train"):
        from deepfont.paper.training import compression
    from deepfont.paper.evaluation.tables import print_compression

    before, after = compression.compress(
        model, data, output, rank, lossless=method == "lossless", epochs=epochs, by_family=by_family
    )
    if as_json:
        print(json.dumps({"before": asdict(before), "after": asdict(after)}, indent=2))
    else:
        print_compression(before, after)
