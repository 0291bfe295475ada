"""A whole run: from folders of fonts to the detector's file."""

from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path
from random import Random

import cv2
import torch
from torch import Tensor, nn
from torch.export import Dim

from deepfont.engine.detection.detector import DETECTOR_FILE, STRIDE
from deepfont.errors import FontError
from deepfont.fonts.faces import Family
from deepfont.fonts.families import known_families
from deepfont.fonts.folders import scan_folder
from deepfont.fonts.opening import find_fonts, read_font
from deepfont.fonts.rendering.scripts import OtherScripts
from deepfont.fonts.rendering.shaping import Typeface
from deepfont.training import checkpoints
from deepfont.training.clock import train_until
from deepfont.training.detector.blocks import Typesetter
from deepfont.training.detector.network import Network, Objective
from deepfont.training.detector.scenes import batches
from deepfont.training.export import export_network
from deepfont.training.learner import Learner
from deepfont.training.samples.scenery import Scenery

FACES = 4000  # This many are drawn from the fonts, the well-known ones more often.


class _WithLevels(nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, pixels: Tensor) -> Tensor:
        return (self.network(pixels).sigmoid() * 255).to(torch.uint8)  # type: ignore[no-any-return]


def train_detector(
    fonts: Path,
    others: list[Path],
    pictures: Path,
    output: Path,
    minutes: float,
    start_from: Path | None = None,
) -> None:
    """Train for the time given, or for what is left of it, and write the detector into `output`.

    `fonts` is a folder of Latin fonts, and the `others` have other scripts and icons. `pictures`
    is a folder of pictures with no text.
    """
    typesetter = _typesetter(fonts, others, Scenery.open(pictures), output / "font-cache")
    scenes = partial(batches, typesetter)
    cv2.setNumThreads(0)
    torch.manual_seed(0)
    learner = Learner(Network(), Objective(), torch.device("cpu"))
    checkpoint, position = output / "detector-checkpoint.safetensors", checkpoints.Position("")
    if checkpoint.exists():
        position = checkpoints.resume(checkpoint, learner, position.faces)
    elif start_from:
        checkpoints.load_part(start_from, checkpoints.read_weights(start_from)[0], learner)
    train_until(minutes * 60, learner, scenes(position.steps), position, checkpoint)
    checkpoints.save_training(output / "detector.safetensors", learner, position, optimizers=False)
    samples = torch.cat([batch.pixels for batch in islice(scenes(0), 4)])
    export_detector(learner.network, samples, output / DETECTOR_FILE)


def export_detector(network: Network, samples: Tensor, path: Path) -> None:
    """Write the network for pictures of any size, given some typical ones."""
    free_axes = {0: Dim("pictures"), 1: STRIDE * Dim("rows"), 2: STRIDE * Dim("columns")}
    export_network(_WithLevels(network), samples, path, ["pixels", "heat"], free_axes, {}, zero=128)


def _typesetter(fonts: Path, others: list[Path], scenery: Scenery, cache: Path) -> Typesetter:
    files = scan_folder(fonts, cache).files
    odds = [known_families().get(file.face.family, Family()).renown ** 0.3 for file in files]
    chosen = Random(0).choices(files, odds, k=FACES)
    opened = {file: Typeface.open(file, cache) for file in {*chosen}}
    foreign = other_scripts(others, cache, list(opened.values()))
    return Typesetter([opened[file] for file in chosen], foreign, scenery)


def other_scripts(folders: list[Path], cache: Path, usual: list[Typeface]) -> OtherScripts:
    """Open the fonts for other scripts and icons. If there are none, the `usual` ones serve."""
    foreign = []
    for path in (path for folder in folders for path in find_fonts(folder)):
        with suppress(FontError):
            foreign.append(Typeface(read_font(path, cache)))
    return OtherScripts(foreign or usual)
