"""`deepfont train-encoder`."""

from typing import Any

import click

from deepfont.cli.common import FILE, FOLDER, NEW_FOLDER, extra
from deepfont.report.progress import say


@click.command("train-encoder")
@click.argument("fonts", type=FOLDER, metavar="FONT_DIR")
@click.option(
    "-o",
    "--output",
    type=NEW_FOLDER,
    default="runs/encoder",
    metavar="DIR",
    help="Where the model and its checkpoint go.",
)
@click.option(
    "--minutes",
    type=click.FloatRange(min=0),
    default=60,
    help="Training time for the whole run, including what is already done. With 0, the "
    "weights of --start-from are only indexed and calibrated.",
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
    "--cuts", type=FILE, help="A list of the families' other releases, widths and optical sizes."
)
@click.option("--scripts", type=FILE, help="A list of fonts to index for Cyrillic, Greek and CJK.")
@click.option(
    "--references", type=FOLDER, metavar="DIR", help="Sheets of words in further faces to index."
)
@click.option(
    "--start-from",
    type=FILE,
    help="Begin with an earlier run's weights.safetensors, not with random weights.",
)
@click.option(
    "--size",
    type=click.Choice(["small", "base"]),
    help="base does 1.6 times the work.  [default: that of --start-from, or small]",
)
@click.option(
    "--rate",
    type=click.FloatRange(min=0, max=10, min_open=True),
    default=1.0,
    help="Multiplies the learning rates. A lower one disturbs earlier weights less.",
)
@click.option("--device", type=click.Choice(["cpu", "cuda"]), help="[default: cuda if present]")
@click.option("--workers", type=click.IntRange(min=0), help="Processes that draw the samples.")
@click.option("--seed", type=int, default=0, help="For the first weights and the samples.")
def train_encoder(**options: Any) -> None:
    """Train a glyph encoder on a folder of fonts, and make a complete model of them.

    If it is interrupted, the same command goes on from where it stopped.
    """
    with extra("train"):
        from deepfont.training.encoder import run
    settings = run.Settings(**options)
    if run.train_encoder(settings):
        say(f"Use it with: deepfont identify --model {settings.output} IMAGE")
