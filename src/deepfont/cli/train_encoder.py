"""`deepfont train-encoder`."""

from pathlib import Path
from typing import Any

import click

from deepfont.report.progress import say

FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


@click.command("train-encoder")
@click.argument("fonts", type=FOLDER, metavar="FONT_DIR")
@click.option(
    "-o",
    "--output",
    type=click.Path(file_okay=False, path_type=Path),
    default="runs/encoder",
    metavar="DIR",
    help="Where the model and its checkpoint go.",
)
@click.option(
    "--minutes",
    type=click.FloatRange(min=0, min_open=True),
    default=60,
    help="Training time for the whole run, including what is already done.",
)
@click.option(
    "--other-scripts",
    type=FOLDER,
    multiple=True,
    metavar="DIR",
    help="Fonts from which to learn what is not Latin: Cyrillic, Greek, CJK, Arabic, icons. "
    "Repeatable. Without it, FONT_DIR's own are used.",
)
@click.option(
    "--start-from",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Begin with an earlier run's weights.safetensors, not with random weights.",
)
@click.option("--device", type=click.Choice(["cpu", "cuda"]), help="[default: cuda if present]")
@click.option("--workers", type=click.IntRange(min=0), help="Processes that draw the samples.")
@click.option("--seed", type=int, default=0, help="For the first weights and the samples.")
def train_encoder(**options: Any) -> None:
    """Train a glyph encoder on a folder of fonts, and make their catalog.

    If it is interrupted, the same command goes on from where it stopped.
    """
    try:
        from deepfont.training.encoder import run
    except ModuleNotFoundError as error:
        raise click.ClickException(
            f"training needs {error.name}: in a clone of deepfont, run pip install '.[train]'"
        ) from error
    settings = run.Settings(**options)
    run.train_encoder(settings)
    say(f"Use it with: deepfont identify --model {settings.output} IMAGE")
