"""`deepfont similar`."""

import json
from dataclasses import asdict
from pathlib import Path

import click

from deepfont.cli import common


@click.command()
@click.argument("words", nargs=-1, required=True, metavar="FAMILY_OR_FONT_FILE")
@click.option("--top", type=common.POSITIVE, default=5, metavar="N", help="Fonts to give.")
@common.catalog_option
@common.with_builtin_option
@common.model_option
@common.json_option
def similar(
    words: tuple[str, ...],
    top: int,
    catalog: Path | None,
    with_builtin: bool,
    model: Path | None,
    as_json: bool,
) -> None:
    """List the designs nearest to a font; for a commercial one, its free alternatives."""
    from deepfont.identifier import FontIdentifier
    from deepfont.paper.classifier.classes import RECORD_FILE
    from deepfont.report.terminal import print_similar

    font = " ".join(words)
    if model and not catalog and (model / RECORD_FILE).exists():
        _by_classifier(font, model, top, as_json)
        return
    nearest = FontIdentifier(model, catalog=catalog, with_builtin=with_builtin).similar(
        font, top=top
    )
    if as_json:
        print(json.dumps({"font": font, "similar": list(map(asdict, nearest))}, indent=2))
    else:
        print_similar(nearest)


def _by_classifier(font: str, model: Path, top: int, as_json: bool) -> None:
    from deepfont.paper.classifier.network import similar_fonts
    from deepfont.report.table import print_table

    face, nearest = similar_fonts(model, font, top)
    if as_json:
        rows = [{**other._asdict(), "distance": distance} for other, distance in nearest]
        print(json.dumps({"font": face._asdict(), "similar": rows}, indent=2))
    else:
        heads = [f"Nearest to {face.name}", "Distance"]
        print_table(heads, [[other.name, f"{distance:.2f}"] for other, distance in nearest])
