"""Saving and restoring training, as safetensors: nothing here is a pickle."""

import hashlib
import json
from dataclasses import asdict, dataclass
from pathlib import Path

from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor, nn

from deepfont.errors import ModelError, check_format
from deepfont.fonts.faces import Face
from deepfont.io.files import write_bytes
from deepfont.training.learner import Learner

CHECKPOINT_FILE = "checkpoint.safetensors"
WEIGHTS_FILE = "weights.safetensors"
FORMAT_VERSION = 2


@dataclass(slots=True)
class Position:
    """How far a run has come, and on which faces."""

    faces: str
    steps: int = 0
    seconds: float = 0.0


def digest(faces: list[Face]) -> str:
    """Return a short name for this list of faces."""
    return hashlib.sha256(json.dumps(faces).encode()).hexdigest()[:16]


def save_training(path: Path, learner: Learner, position: Position, *, optimizers: bool) -> None:
    """Write the weights; with the `optimizers`' state, the run can go on where it stopped."""
    tensors = dict(learner.state_dict())
    if optimizers:
        for name, optimizer in learner.optimizers.items():
            for number, state in optimizer.state_dict()["state"].items():
                tensors |= {f"{name}/{number}/{key}": value for key, value in state.items()}
    header = json.dumps(
        {"format": FORMAT_VERSION, "size": learner.network.size, **asdict(position)}
    )
    packed = {name: tensor.cpu().contiguous() for name, tensor in tensors.items()}
    write_bytes(path, save(packed, {"deepfont": header}))


def resume(path: Path, learner: Learner, faces: str) -> Position:
    """Restore an interrupted run on the same faces."""
    tensors, position, _ = read_weights(path)
    if position.faces != faces:
        raise ModelError(
            f"{path}: this run was on other fonts; choose a new output folder, "
            "and pass this file as --start-from to keep what it learned"
        )
    load_part(path, tensors, learner)
    for name, optimizer in learner.optimizers.items():
        saved = optimizer.state_dict()
        for key, tensor in tensors.items():
            if key.startswith(f"{name}/"):
                _, number, part = key.split("/")
                saved["state"].setdefault(int(number), {})[part] = tensor
        optimizer.load_state_dict(saved)
    return position


def load_part(path: Path, tensors: dict[str, Tensor], part: nn.Module, prefix: str = "") -> None:
    """Give a module the tensors of a file whose names start with `prefix`."""
    try:
        part.load_state_dict({name: tensors[prefix + name] for name in part.state_dict()})
    except (KeyError, RuntimeError) as error:
        raise ModelError(f"{path}: these weights are for another network") from error


def read_weights(path: Path) -> tuple[dict[str, Tensor], Position, str]:
    """Return a file's tensors, how far its run had come, and the size of its network."""
    try:
        with safe_open(path, "pt") as file:
            header = json.loads(file.metadata()["deepfont"])
            check_format(path, header.pop("format"), FORMAT_VERSION)
            size = header.pop("size", "small")  # format 1 had no other
            names = file.keys()
            return {name: file.get_tensor(name).clone() for name in names}, Position(**header), size
    except (OSError, SafetensorError, LookupError, TypeError, ValueError) as error:
        raise ModelError(f"{path}: not deepfont training weights, or damaged") from error
