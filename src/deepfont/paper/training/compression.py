"""`deepfont compress`: fc6 at a low rank, by the paper's lossy or lossless method."""

import shutil
from dataclasses import replace
from pathlib import Path
from typing import Any

import keras
import numpy as np

from deepfont.errors import DataError, ModelError
from deepfont.identifier import FontIdentifier
from deepfont.io.pixels import Floats
from deepfont.paper.classifier.classes import KERAS_FILE, Classes
from deepfont.paper.evaluation.metrics import evaluate
from deepfont.paper.training import networks
from deepfont.paper.training.data import Data
from deepfont.paper.training.export import check_unused, load_keras, write_model
from deepfont.paper.training.fitting import CHECKPOINTS, Stage, begin_run, compute_type
from deepfont.paper.training.low_rank import KeepRank, truncated_svd
from deepfont.paper.training.options import SIZES, Options
from deepfont.report.progress import progress_bars, say
from deepfont.results import Measure

RATE_SHARE = 0.1  # of the rate that training began with
MOST_TESTED = 2000  # held-out images for the accuracy before and after


def compress(
    model: str | Path,
    source: str | Path,
    output: str | Path,
    rank: int,
    *,
    lossless: bool = True,
    epochs: int = 2,
    by_family: bool = False,
) -> tuple[Measure, Measure]:
    """Write `model` with fc6 as factors of `rank`, and measure it before and after.

    `source` is the data that it was trained on. The lossy method truncates fc6 once; the lossless
    one trains for `epochs` more, and projects fc6 back to `rank` after each update.
    """
    model, output = Path(model), Path(output)
    check_unused(output)
    classes = Classes.load(model)
    options = Options.from_record(classes.training)
    size, fonts = SIZES[options.size], len(classes.faces)
    data = Data(Path(source), options)
    if data.dataset.digest != classes.training["data"]:
        raise DataError(f"{source}: this is not the data that {model} was trained on")

    original = load_keras(model)
    kernel = _fc6_kernel(original)
    inputs, outputs = kernel.shape
    present = (
        classes.training.get("rank") or size.rank or inputs * outputs // (inputs + outputs + 1)
    )
    if not 0 < rank < present:
        raise ModelError(f"only a rank under {present} would make {model} smaller")
    record = {**classes.training, "rank": rank}

    trained = original
    if lossless:
        trained = networks.classifier(size._replace(rank=None), fonts, compute_type())
        _fill(trained, original, {"fc6": kernel})
        if classes.training["unlabelled"]:
            networks.freeze_cu(trained)
        begin_run(output / CHECKPOINTS, {**record, "model": str(model.resolve())})
        with progress_bars() as progress:
            rate = RATE_SHARE * options.rate
            stage = Stage(f"rank {rank}", output / CHECKPOINTS, epochs, rate, options, progress)
            stage.fit(trained, data.epoch, data.checks(), [KeepRank("fc6", rank)])

    left, values, right = truncated_svd(_fc6_kernel(trained), rank)
    small = networks.classifier(size._replace(rank=rank), fonts)
    _fill(small, trained, {"fc6_u": left, "fc6_s": values, "fc6": right})
    write_model(output, small, replace(classes, training=record), data.examples())
    shutil.rmtree(output / CHECKPOINTS, ignore_errors=True)
    return _measure(model, original, data, by_family), _measure(output, small, data, by_family)


def _fc6_kernel(model: keras.Model) -> Floats:
    """Return fc6's whole (inputs, outputs) kernel, multiplied out if it is stored as factors."""
    kernels = {
        x.name: x.get_weights()[0] for x in model.layers if x.name.startswith("fc6") and x.weights
    }
    if "fc6_u" in kernels:
        return np.asarray((kernels["fc6_u"] * kernels["fc6_s"]) @ kernels["fc6"])
    return np.asarray(kernels["fc6"])


def _fill(target: keras.Model, source: keras.Model, kernels: dict[str, Any]) -> None:
    """Copy a model's weights, but for the given kernels of fc6."""
    networks.copy_layers(source, target, [x.name for x in target.layers if x.name not in kernels])
    for name, kernel in kernels.items():
        target.get_layer(name).kernel.assign(kernel)
    target.get_layer("fc6").bias.assign(source.get_layer("fc6").bias)


def _measure(folder: Path, model: keras.Model, data: Data, by_family: bool) -> Measure:
    say(f"Testing {folder}")
    numbers = data.some_held_out(MOST_TESTED).tolist()
    scores = evaluate(
        FontIdentifier(folder),
        data.dataset,
        numbers,
        by_family=by_family,
        augment=data.options.augment,
        warn=data.warn,
    )
    size = (folder / KERAS_FILE).stat().st_size
    return Measure(model.count_params(), size, scores.top1, scores.top5)
