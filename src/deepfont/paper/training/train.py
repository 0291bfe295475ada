"""`deepfont train`: the SCAE if there are real images, then the classifier, then its folder."""

import json
import shutil
from dataclasses import asdict
from pathlib import Path

import keras
import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from rich.progress import Progress

from deepfont.errors import DataError
from deepfont.io.files import replacing, visible_files, write_bytes
from deepfont.io.loading import IMAGE_SUFFIXES
from deepfont.io.pixels import Floats
from deepfont.paper.classifier.classes import Classes
from deepfont.paper.training import networks
from deepfont.paper.training.batches import Data, Reconstructions
from deepfont.paper.training.export import check_unused, write_model
from deepfont.paper.training.fitting import (
    CHECKPOINTS,
    History,
    Stage,
    begin_run,
    compute_type,
)
from deepfont.paper.training.options import SIZES, Options
from deepfont.report.progress import progress_bars, say

SCAE_RATE = 0.01
SHOWN = 5  # patches of each kind


def train(
    source: str | Path,
    output: str | Path,
    options: Options | None = None,
    unlabelled: str | Path | None = None,
) -> dict[str, History]:
    """Train a classifier on fonts, class folders or a BCF file, and write its folder.

    With a folder of `unlabelled` real images, Cu comes from the SCAE and is frozen. An
    interrupted run goes on when it is called again. Returns each stage's epochs.
    """
    output, options = Path(output), options or Options()
    size = SIZES[options.size]
    check_unused(output)
    real = visible_files(Path(unlabelled), IMAGE_SUFFIXES) if unlabelled else []
    if unlabelled and not real:
        raise DataError(f"{unlabelled}: there are no images in it")
    data = Data(Path(source), options)
    faces = data.dataset.faces
    record = {**asdict(options), "data": data.dataset.digest, "unlabelled": len(real)}
    begin_run(output / CHECKPOINTS, record)
    say(f"{len(faces):,} fonts: {len(data.training):,} images, and {len(data.held_out):,} held out")

    keras.utils.set_random_seed(options.seed)
    model, histories = networks.classifier(size, len(faces), compute_type()), {}
    with progress_bars() as progress:
        if real:
            histories["scae"] = _adapt(model, data, real, output, progress)
        stage = Stage(
            "classifier", output / CHECKPOINTS, options.epochs, options.rate, options, progress
        )
        histories["classifier"] = stage.fit(model, data.epoch, data.checks())

    final = networks.classifier(size, len(faces))
    networks.copy_layers(model, final, [layer.name for layer in final.layers])
    _draw_curves(histories, output / "curves.png")
    write_bytes(output / "history.json", json.dumps(histories, indent=1).encode())
    write_model(output, final, Classes(faces, data.dataset.families, record), data.examples())
    shutil.rmtree(output / CHECKPOINTS)
    return histories


def _adapt(
    model: keras.Model, data: Data, real: list[Path], output: Path, progress: Progress
) -> History:
    """Train the SCAE, and give its encoder to the classifier as a frozen Cu."""
    options = data.options
    every = max(2, round(1 / options.held_out))
    held_out = real[::every]
    training = [path for place, path in enumerate(real) if place % every] or held_out
    checks = Reconstructions(data.checks(), held_out, "checks", data.warn)
    scae = networks.autoencoder(SIZES[options.size], compute_type())
    stage = Stage("scae", output / CHECKPOINTS, options.scae_epochs, SCAE_RATE, options, progress)
    history = stage.fit(
        scae,
        lambda n: Reconstructions(data.epoch(n), training, f"{options.seed} {n}", data.warn),
        checks,
    )
    patches, wanted = checks[0]
    _draw_reconstructions(wanted, scae.predict_on_batch(patches), output / "scae.png")
    networks.copy_layers(scae, model, networks.CU_LAYERS)
    networks.freeze_cu(model)
    return history


def _draw_curves(histories: dict[str, History], path: Path) -> None:
    """Plot each stage's loss, and accuracy if it has one, by epoch."""
    panels = [
        (stage, metric)
        for stage, history in histories.items()
        for metric in ("loss", "accuracy")
        if metric in history[0]
    ]
    figure = Figure((4 * len(panels), 3.4), layout="constrained")
    for number, (stage, metric) in enumerate(panels, 1):
        axes, history = figure.add_subplot(1, len(panels), number), histories[stage]
        for key, label in ((metric, "training"), (f"val_{metric}", "held out")):
            axes.plot(range(1, len(history) + 1), [e[key] for e in history], ".-", label=label)
        axes.set(title=f"{stage}: {metric} on single patches", xlabel="epoch")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        axes.legend()
    with replacing(path) as draft:
        figure.savefig(draft, dpi=120)


def _draw_reconstructions(patches: Floats, outputs: Floats, path: Path) -> None:
    """Show (n, 105, 105, 1) patches, real and synthetic in turn, above the SCAE's outputs."""
    figure = Figure((12, 2.9), layout="constrained")
    for start, title in enumerate(("real", "synthetic")):
        axes = figure.add_subplot(1, 2, start + 1)
        if len(patches) > start:
            rows = [np.hstack(list(p[start::2][:SHOWN, ..., 0])) for p in (patches, outputs)]
            axes.imshow(np.vstack(rows).astype(np.float32), "gray_r", vmin=0, vmax=1)
        axes.set(
            title=f"held-out {title} patches, above their reconstructions", xticks=[], yticks=[]
        )
    with replacing(path) as draft:
        figure.savefig(draft, dpi=120)
