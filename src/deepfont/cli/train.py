"""`deepfont train`."""

from pathlib import Path
from typing import Any

import click

from deepfont.cli.common import EXISTING, FOLDER, NEW_FOLDER, POSITIVE, augment_option, extra
from deepfont.paper.training.options import SIZES, Options
from deepfont.report.progress import say

DEFAULT = Options()
SHARE = click.FloatRange(0, 1, max_open=True)
DEGREES = click.FloatRange(0, 45)


@click.command()
@click.argument("data", type=EXISTING)
@click.option("-o", "--output", type=NEW_FOLDER, required=True, help="The model folder to write.")
@click.option(
    "--unlabelled",
    "--unlabeled",
    type=FOLDER,
    help="Real images of text without labels. The SCAE learns Cu from them, and Cu is frozen.",
)
@click.option(
    "--size",
    type=click.Choice(list(SIZES)),
    default=DEFAULT.size,
    help="small suits a CPU; mini and full are the paper's.",
)
@click.option(
    "--epochs", type=POSITIVE, help="Passes over the images.  [default: 15 for small, else 50]"
)
@click.option(
    "--batch", type=POSITIVE, help="Patches in a step.  [default: 64 for small, else 128]"
)
@click.option(
    "--rate",
    type=click.FloatRange(0, min_open=True),
    help="The first learning rate.  [default: 0.02 for small, else 0.01]",
)
@click.option(
    "--patience",
    type=POSITIVE,
    default=DEFAULT.patience,
    help="Stop after this many epochs without a gain.",
)
@click.option("--nesterov", is_flag=True, help="Use Nesterov's momentum.")
@click.option(
    "--scae-epochs", type=POSITIVE, default=DEFAULT.scae_epochs, help="With --unlabelled."
)
@click.option(
    "--per-font", type=POSITIVE, default=DEFAULT.per_font, help="Lines to draw, if DATA is fonts."
)
@click.option(
    "--held-out",
    type=click.FloatRange(0, 1, min_open=True, max_open=True),
    default=DEFAULT.held_out,
    help="The share of each font's images that is not trained on.",
)
@augment_option("all")
@click.option("--rotation", type=DEGREES, default=0, help="Extra rotation, in degrees.")
@click.option("--shift", type=SHARE, default=0, help="Extra shift, as a share of the patch.")
@click.option("--shear", type=DEGREES, default=0, help="Extra shear, in degrees.")
@click.option("--zoom", type=SHARE, default=0, help="Extra zoom, as a share.")
@click.option("--seed", type=click.IntRange(0, 2**31), default=DEFAULT.seed)
def train(data: Path, output: Path, unlabelled: Path | None, **options: Any) -> None:
    """Train the DeepFont paper's classifier.

    DATA is a folder of fonts, a folder of images for each font, or an AdobeVFR .bcf file. If the
    run is interrupted, the same command goes on from its last epoch.
    """
    with extra("train"):
        from deepfont.paper.training import train as run
    run.train(data, output, Options(**options), unlabelled)
    say(f"Test it with: deepfont evaluate {data} --model {output}")
