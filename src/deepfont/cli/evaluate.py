"""`deepfont evaluate`."""

import json
from dataclasses import asdict
from pathlib import Path

import click

from deepfont.cli import common
from deepfont.paper.synth.recipe import Step
from deepfont.report.progress import progress_bars, say


@click.command()
@click.argument("data", type=common.EXISTING)
@common.model_option
@common.family_option
@common.by_family_option
@click.option(
    "--per-font", type=common.POSITIVE, default=25, help="Lines to draw, if DATA is fonts."
)
@common.augment_option("none")
@click.option("--plot", type=common.NEW_FILE, help="Draw the confusion matrix in this PNG file.")
@common.json_option
def evaluate(
    data: Path,
    model: Path | None,
    families: tuple[str, ...],
    by_family: bool,
    per_font: int,
    augment: tuple[Step, ...],
    plot: Path | None,
    as_json: bool,
) -> None:
    """Measure a model on labelled images.

    DATA is a folder of fonts, a folder of images for each font, or an AdobeVFR .bcf file. If the
    model was trained on it, only the images that were held out are used.
    """
    from deepfont.identifier import FontIdentifier
    from deepfont.paper.evaluation import metrics, sources
    from deepfont.paper.evaluation.confusion import draw_confusions
    from deepfont.paper.evaluation.tables import print_evaluation
    from deepfont.report.drawings import check_drawing

    if plot:
        check_drawing(plot)
    identifier = FontIdentifier(model, families=families)
    dataset = sources.open_dataset(data, per_font, say)
    numbers = sources.unseen_images(dataset, model, say)
    with progress_bars() as progress:
        images = progress.track(numbers, description="Testing")
        scores = metrics.evaluate(
            identifier, dataset, images, by_family=by_family, augment=augment, warn=say
        )
    if as_json:
        print(json.dumps(asdict(scores), indent=2))
    else:
        print_evaluation(scores)
    if plot:
        draw_confusions(scores, plot)
