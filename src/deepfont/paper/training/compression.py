"""`deepfont compress`: fc6 at a low rank, by the paper's lossy or lossless method."""

import shutil
from dataclasses import replace
from pathlib import Path
from typing import Any

import keras
import numpy as np
from keras import ops

from deepfont.errors import DataError, ModelError
from deepfont.identifier import FontIdentifier
from deepfont.io.pixels import Floats
from deepfont.paper.classifier.classes import KERAS_FILE, Classes
from deepfont.paper.evaluation.metrics import evaluate
from deepfont.paper.training import networks
from deepfont.paper.training.batches import Data
from deepfont.paper.training.export import check_unused, load_keras, write_model
from deepfont.paper.training.fitting import CHECKPOINTS, Stage, begin_run, compute_type
from deepfont.paper.training.options import SIZES, Options
from deepfont.report.progress import progress_bars, say
from deepfont.results import Measure

RATE_SHARE = 0.1  # of the rate that training began with
MOST_TESTED = 2000  # held-out images for the accuracy before and after
OVERSAMPLING = 16  # spare directions and passes of the randomized SVD (Halko et al., 2011)
PASSES = 6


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


def truncated_svd(matrix: Floats, rank: int) -> tuple[Floats, Floats, Floats]:
    """Return U (m, rank), s (rank,) and V (rank, n), with U diag(s) V close to `matrix`."""
    shape = matrix.shape[1], min(rank + OVERSAMPLING, *matrix.shape)
    basis: Floats = np.random.default_rng(0).standard_normal(shape, np.float32)
    for _ in range(PASSES):
        basis = np.linalg.qr(matrix.T @ (matrix @ basis)).Q
    left, values, turn = np.linalg.svd(matrix @ basis, full_matrices=False)
    return left[:, :rank], values[:rank], turn[:rank] @ basis.T


class KeepRank(keras.callbacks.Callback):  # type: ignore[misc]
    """Projects a dense layer's kernel back to `rank` after each update.

    An update turns the kernel's row space only a little, so one pass of subspace iteration from
    the last step's basis follows it.
    """

    def __init__(self, layer: str, rank: int) -> None:
        super().__init__()
        self._layer, self._rank = layer, rank

    def on_train_begin(self, logs: Any = None) -> None:
        """Find the row space from nothing."""
        self._kernel = self.model.get_layer(self._layer).kernel
        _, _, right = truncated_svd(ops.convert_to_numpy(self._kernel), self._rank)
        self._basis = ops.convert_to_tensor(right.T)
        self._project()

    def on_train_batch_end(self, batch: int, logs: Any = None) -> None:
        """Undo what the update added beyond the rank."""
        if keras.backend.backend() == "jax":  # its trainer keeps the weights outside the model
            self.model.jax_state_sync()
        self._project()

    def _project(self) -> None:
        kernel = ops.stop_gradient(self._kernel.value)
        rows = ops.matmul(ops.transpose(ops.matmul(kernel, self._basis)), kernel)
        self._basis = ops.qr(ops.transpose(rows))[0]
        self._kernel.assign(ops.matmul(ops.matmul(kernel, self._basis), ops.transpose(self._basis)))
