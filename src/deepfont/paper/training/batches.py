"""Batches of patches for Keras, made one at a time from a data set's images."""

import math
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from random import Random
from typing import Any

import cv2
import keras
import numpy as np
from numpy.typing import NDArray

from deepfont.engine.model.strips import ground_level, to_strip
from deepfont.errors import DataError, ImageError
from deepfont.io.loading import load_named
from deepfont.io.pixels import Gray
from deepfont.paper.classifier.patches import PATCH, cut_patch, find_line, tight_line
from deepfont.paper.evaluation.datasets import Dataset, Numbers
from deepfont.paper.evaluation.sources import open_dataset
from deepfont.paper.synth.augmentations import degrade, draw_tracking, some_steps
from deepfont.paper.training.options import Options
from deepfont.report.progress import say

MOST_MARGIN = 0.1  # of a line's height; blur, noise and tilt all keep its crop from being tight

Batch = tuple[NDArray[Any], NDArray[Any]]
MOST_CHECKED = 2048  # held-out patches after each epoch; the final test uses whole images
EXAMPLES = 32  # patches of each font for its mean fc7 vector


class Patches(keras.utils.PyDataset):  # type: ignore[misc]
    """One labelled patch from each of some images. Held-out ones are the same in every epoch."""

    def __init__(
        self,
        dataset: Dataset,
        numbers: Numbers,
        options: Options,
        warn: Callable[[str], None],
        epoch: int | None = None,
    ) -> None:
        super().__init__()
        self._dataset, self._options, self._warn, self._epoch = dataset, options, warn, epoch
        self._numbers = np.random.default_rng([options.seed, epoch or 0]).permutation(numbers)

    def __len__(self) -> int:
        return math.ceil(len(self._numbers) / self._options.batch)

    def __getitem__(self, index: int) -> Batch:
        rng, size = Random(f"{self._options.seed} {self._epoch} {index}"), self._options.batch
        patches: list[Gray] = []
        labels = []
        # Past its end, a batch takes other images only while none of its own could be read.
        for place in range(index * size, index * size + len(self._numbers)):
            if patches and place >= min((index + 1) * size, len(self._numbers)):
                break
            number = int(self._numbers[place % len(self._numbers)])
            try:
                patches.append(self._patch(number, rng))
                labels.append(int(self._dataset.labels[number]))
            except ImageError as error:
                self._warn(f"Skipped {error}")
        if not patches:
            raise DataError("none of the images can be read")
        return np.stack(patches)[..., None], np.array(labels)

    def _patch(self, number: int, rng: Random) -> Gray:
        steps = some_steps(self._options.augment, rng)
        held_out, tracking = self._epoch is None, draw_tracking(steps, rng)
        line = self._dataset.excerpt(number, rng, tracking, held_out=held_out)
        if line is None:
            raise ImageError(f"a blank image of {self._dataset.face_of(number).name}")
        if steps:  # as at test time, when a degraded line is cropped and its contrast stretched
            line = degrade(_loosened(line, rng), steps, rng)
            line = to_strip(line, len(line))
        patch = cut_patch(line, rng)
        return patch if held_out else _jitter(patch, self._options, rng)


class Reconstructions(keras.utils.PyDataset):  # type: ignore[misc]
    """Patches as their own targets. With real images, half of each batch is cut from them."""

    def __init__(
        self, synthetic: Patches, real: list[Path], seed: str, warn: Callable[[str], None]
    ) -> None:
        super().__init__()
        self._synthetic, self._real, self._seed, self._warn = synthetic, real, seed, warn

    def __len__(self) -> int:
        return len(self._synthetic)

    def __getitem__(self, index: int) -> Batch:
        rng, (patches, _) = Random(f"{self._seed} {index}"), self._synthetic[index]
        for place in range(0, len(patches) if self._real else 0, 2):
            try:
                found = find_line(load_named(rng.choice(self._real)))
            except ImageError as error:
                self._warn(f"Skipped {error}")
                continue
            if found:
                patches[place, ..., 0] = cut_patch(tight_line(*found), rng)
        return patches, patches / np.float32(255)


class Data:
    """The training and held-out images of a path."""

    def __init__(self, path: Path, options: Options) -> None:
        self.options = options
        self.warn = lru_cache(10_000)(say)  # a bad file comes round in every epoch
        self.dataset = open_dataset(path, options.per_font, self.warn)
        self.training, self.held_out = self.dataset.split(options.held_out, options.seed)
        if len(self.dataset.faces) < 2 or not len(self.held_out):
            raise DataError(f"{path}: training needs two fonts or more, with two images or more")

    def epoch(self, number: int) -> Patches:
        """Return the training patches for one epoch."""
        return Patches(self.dataset, self.training, self.options, self.warn, number)

    def checks(self) -> Patches:
        """Return the held-out patches that steer the schedule."""
        return Patches(self.dataset, self.some_held_out(MOST_CHECKED), self.options, self.warn)

    def some_held_out(self, most: int) -> Numbers:
        """Return evenly spread held-out images."""
        return self.held_out[:: -(-len(self.held_out) // most)]

    def examples(self) -> Patches:
        """Return some training patches of every font."""
        labels = self.dataset.labels[self.training]
        order = np.argsort(labels, kind="stable")
        places = np.arange(len(order)) - np.searchsorted(labels[order], labels[order])
        chosen: Numbers = self.training[order[places < EXAMPLES]]
        return Patches(self.dataset, chosen, self.options, self.warn, 0)


def _loosened(line: Gray, rng: Random) -> Gray:
    above, below = (round(MOST_MARGIN * len(line) * rng.random() ** 2) for _ in range(2))
    ground = (ground_level(line),)
    return cv2.copyMakeBorder(line, above, below, 0, 0, cv2.BORDER_CONSTANT, None, ground)


def _jitter(patch: Gray, options: Options, rng: Random) -> Gray:
    """Apply the walkthrough's extra rotation, shift, shear and zoom. Text is never mirrored."""
    limits = options.rotation, options.shear, options.zoom, options.shift, options.shift
    if not any(limits):
        return patch
    rotation, shear, zoom, right, down = (rng.uniform(-limit, limit) for limit in limits)
    matrix = np.array(cv2.getRotationMatrix2D((PATCH / 2, PATCH / 2), rotation, 1 + zoom))
    matrix[0] += math.tan(math.radians(shear)) * (matrix[1] - [0, 0, PATCH / 2])
    matrix[:, 2] += np.array([right, down]) * PATCH
    return cv2.warpAffine(patch, matrix, (PATCH, PATCH), borderValue=(ground_level(patch),))
