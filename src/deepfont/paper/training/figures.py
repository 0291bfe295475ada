"""Figures of how training went."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from deepfont.io.files import replacing
from deepfont.io.pixels import Floats
from deepfont.paper.training.fitting import History

SHOWN = 5  # patches of each kind


def draw_curves(histories: dict[str, History], path: Path) -> None:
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


def draw_reconstructions(patches: Floats, outputs: Floats, path: Path) -> None:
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
