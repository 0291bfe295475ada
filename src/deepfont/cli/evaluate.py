"""`deepfont evaluate`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from deepfont.cli import common
from deepfont.paper.synth.recipe import Step
from deepfont.report.progress import progress_bars, say

if TYPE_CHECKING:
    from deepfont.identifier import FontIdentifier


@click.command()
@click.argument("data", type=common.EXISTING)
@common.model_option
@common.catalog_option
@common.with_builtin_option
@common.family_option
@common.by_family_option
@click.option(
    "--per-font", type=common.POSITIVE, default=25, help="Lines to draw, if DATA is fonts."
)
@common.augment_option("none")
@click.option("--plot", type=common.NEW_FILE, help="Draw the confusion matrix in this PNG file.")
@click.option("--misses", is_flag=True, help="List each wrong word, if DATA has a words.json.")
@common.json_option
def evaluate(
    data: Path,
    model: Path | None,
    catalog: Path | None,
    with_builtin: bool,
    families: tuple[str, ...],
    by_family: bool,
    per_font: int,
    augment: tuple[Step, ...],
    plot: Path | None,
    misses: bool,
    as_json: bool,
) -> None:
    """Measure a model on labelled images.

    DATA is a folder of fonts, a folder of images for each font, or an AdobeVFR .bcf file. If the
    model was trained on it, only the images that were held out are used.

    DATA may also be a folder of whole pictures with a words.json, or a folder of such folders.
    """
    from deepfont.identifier import FontIdentifier
    from deepfont.paper.evaluation.labels import LABELS_FILE, find_sets
    from deepfont.report.drawings import check_drawing

    sets = find_sets(data)
    if sets and (plot or augment):
        raise click.UsageError(f"--plot and --augment do not apply to a set with a {LABELS_FILE}")
    if misses and not sets:
        raise click.UsageError(f"--misses needs a set with a {LABELS_FILE}")
    if plot:
        check_drawing(plot)
    identifier = FontIdentifier(
        model, families=families, catalog=catalog, with_builtin=with_builtin
    )
    if sets:
        _evaluate_words(identifier, sets, misses=misses, as_json=as_json)
        return

    from deepfont.paper.evaluation import metrics, sources
    from deepfont.paper.evaluation.confusion import draw_confusions
    from deepfont.paper.evaluation.tables import print_evaluation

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


def _evaluate_words(
    identifier: "FontIdentifier", folders: list[Path], *, misses: bool, as_json: bool
) -> None:
    from deepfont.paper.evaluation.labels import read_set
    from deepfont.paper.evaluation.tables import print_word_scores
    from deepfont.paper.evaluation.word_scores import score_words

    sets = {folder.absolute().name: read_set(folder) for folder in folders}
    with progress_bars() as progress:
        scores = {
            name: score_words(identifier, progress.track(pictures, description="Testing"), say)
            for name, pictures in sets.items()
        }
    if as_json:
        print(json.dumps({name: asdict(record) for name, record in scores.items()}, indent=2))
    else:
        print_word_scores(scores, misses=misses)
