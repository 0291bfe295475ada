"""`deepfont similar`."""

import json
from pathlib import Path

import click

from deepfont.cli import common


@click.command()
@click.argument("font")
@click.option(
    "--model", type=common.FOLDER, required=True, metavar="DIR", help="From `deepfont train`."
)
@click.option("--top", type=common.POSITIVE, default=5, metavar="N", help="Fonts to give.")
@common.json_option
def similar(font: str, model: Path, top: int, as_json: bool) -> None:
    """List the classifier's fonts that are nearest to FONT, by their mean fc7 vectors."""
    from deepfont.matching.classifier import similar_fonts
    from deepfont.report.table import print_table

    face, nearest = similar_fonts(model, font, top)
    if as_json:
        rows = [{**other._asdict(), "distance": distance} for other, distance in nearest]
        print(json.dumps({"font": face._asdict(), "similar": rows}, indent=2))
    else:
        heads = [f"Nearest to {face.name}", "Distance"]
        print_table(heads, [[other.name, f"{distance:.2f}"] for other, distance in nearest])
