"""A data set as one run uses it: split, and cut into patches."""

from functools import lru_cache
from pathlib import Path

import numpy as np

from deepfont.errors import DataError
from deepfont.paper.evaluation.datasets import Numbers
from deepfont.paper.evaluation.sources import open_dataset
from deepfont.paper.training.batches import Patches
from deepfont.paper.training.options import Options
from deepfont.report.progress import say

MOST_CHECKED = 2048  # held-out patches after each epoch; the final test uses whole images
EXAMPLES = 32  # patches of each font for its mean fc7 vector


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
