"""Saving and restoring training, as safetensors: nothing here is a pickle."""

import hashlib
import json
from dataclasses import asdict, dataclass
from pathlib import Path

from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor, nn

from deepfont.errors import ModelError, check_format
from deepfont.files import write_bytes
from deepfont.fonts.faces import Face
from deepfont.training.encoder.network import BLOCKS, Network
from deepfont.training.encoder.trainer import Trainer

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


def save_training(path: Path, trainer: Trainer, position: Position, *, optimizers: bool) -> None:
    """Write the weights; with the `optimizers`' state, the run can go on where it stopped."""
    tensors = dict(trainer.state_dict())
    if optimizers:
        for name, optimizer in trainer.optimizers.items():
            for number, state in optimizer.state_dict()["state"].items():
                tensors |= {f"{name}/{number}/{key}": value for key, value in state.items()}
    header = json.dumps(
        {"format": FORMAT_VERSION, "size": trainer.network.size, **asdict(position)}
    )
    packed = {name: tensor.cpu().contiguous() for name, tensor in tensors.items()}
    write_bytes(path, save(packed, {"deepfont": header}))


def stored_size(path: Path) -> str:
    """Return the size of the network in a weights file or checkpoint."""
    return _read(path)[2]


def resume(path: Path, trainer: Trainer, faces: str) -> Position:
    """Restore an interrupted run on the same faces."""
    tensors, position, _ = _read(path)
    if position.faces != faces:
        raise ModelError(
            f"{path}: this run was on other fonts; choose a new output folder, "
            "and pass this file as --start-from to keep what it learned"
        )
    _load(path, tensors, trainer)
    for name, optimizer in trainer.optimizers.items():
        saved = optimizer.state_dict()
        for key, tensor in tensors.items():
            if key.startswith(f"{name}/"):
                _, number, part = key.split("/")
                saved["state"].setdefault(int(number), {})[part] = tensor
        optimizer.load_state_dict(saved)
    return position


def start_from(path: Path, trainer: Trainer, faces: str) -> None:
    """Take the network of an earlier run, and its style vectors if it had the same faces."""
    tensors, position, size = _read(path)
    if BLOCKS[size] > BLOCKS[trainer.network.size]:
        raise ModelError(f"{path}: a {size} network cannot become {trainer.network.size}")
    _load(path, tensors, earlier := Network(size), "network.")
    trainer.network.grow_from(earlier)
    if position.faces == faces:
        _load(path, tensors, trainer.objective, "objective.")


def _load(path: Path, tensors: dict[str, Tensor], part: nn.Module, prefix: str = "") -> None:
    try:
        part.load_state_dict({name: tensors[prefix + name] for name in part.state_dict()})
    except (KeyError, RuntimeError) as error:
        raise ModelError(f"{path}: these weights are for another network") from error


def _read(path: Path) -> tuple[dict[str, Tensor], Position, str]:
    try:
        with safe_open(path, "pt") as file:
            header = json.loads(file.metadata()["deepfont"])
            check_format(path, header.pop("format"), FORMAT_VERSION)
            size = header.pop("size", "small")  # format 1 had no other
            if size not in BLOCKS:
                raise ValueError(f"no network has the size {size!r}")
            names = file.keys()
            return {name: file.get_tensor(name).clone() for name in names}, Position(**header), size
    except (OSError, SafetensorError, LookupError, TypeError, ValueError) as error:
        raise ModelError(f"{path}: not deepfont training weights, or damaged") from error
