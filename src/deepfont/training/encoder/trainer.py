"""The Latin encoder with its losses, and starting it from earlier weights."""

from pathlib import Path

import torch

from deepfont.errors import ModelError
from deepfont.fonts.faces import Face
from deepfont.training.checkpoints import load_part, read_weights
from deepfont.training.encoder.losses import Objective
from deepfont.training.encoder.network import BLOCKS, Network
from deepfont.training.learner import Learner


class Trainer(Learner):
    """Trains an encoder of some `size` to tell some faces apart."""

    def __init__(self, faces: list[Face], size: str, device: torch.device, rate: float = 1) -> None:
        super().__init__(Network(size), Objective(faces), device, rate)

    def start_from(self, path: Path, faces: str) -> None:
        """Take the network of an earlier run, and its style vectors if it had the same faces."""
        earlier = stored_network(path)
        if BLOCKS[earlier.size] > BLOCKS[self.network.size]:
            raise ModelError(f"{path}: a {earlier.size} network cannot become {self.network.size}")
        self.network.grow_from(earlier)
        tensors, position, _ = read_weights(path)
        if position.faces == faces:
            load_part(path, tensors, self.objective, "objective.")


def stored_network(path: Path) -> Network:
    """Return the Latin encoder in a weights file or a checkpoint."""
    tensors, _, size = read_weights(path)
    if size not in BLOCKS:
        raise ModelError(f"{path}: these weights are for another network")
    load_part(path, tensors, network := Network(size), "network.")
    return network
