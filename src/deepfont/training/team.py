"""The processes that train together under `torchrun`. Without it, there is one."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import torch

# The optimizers import this module. Imported after joining, it would keep the group and its
# threads alive, and one that is still busy when Python exits aborts the process.
import torch.distributed.nn
from torch import Tensor, distributed


def rank() -> int:
    """Return this process's number. Only process 0 writes and validates."""
    return distributed.get_rank() if distributed.is_initialized() else 0


def size() -> int:
    """Return the number of processes."""
    return distributed.get_world_size() if distributed.is_initialized() else 1


def cores() -> int:
    """Return this process's share of its machine's cores."""
    return max(1, (os.cpu_count() or 1) // int(os.environ.get("LOCAL_WORLD_SIZE", 1)))


@contextmanager
def joined(device: torch.device) -> Iterator[None]:
    """Join the other processes, if `torchrun` started any."""
    if int(os.environ.get("WORLD_SIZE", 1)) == 1:
        yield
        return
    if device.type == "cuda":
        torch.cuda.set_device(int(os.environ["LOCAL_RANK"]))
    distributed.init_process_group("nccl" if device.type == "cuda" else "gloo")
    try:
        yield
    finally:
        distributed.destroy_process_group()


def average(tensors: Iterable[Tensor]) -> None:
    """Replace each tensor by its mean over the processes, in one message."""
    if size() > 1:
        tensors = list(tensors)
        flat = torch.cat([tensor.flatten() for tensor in tensors])
        distributed.all_reduce(flat)
        for tensor, part in zip(
            tensors, flat.split_with_sizes([t.numel() for t in tensors]), strict=True
        ):
            tensor.copy_(part.view(tensor.shape) / size())


def agree(value: float, device: torch.device) -> float:
    """Return the processes' mean of a number, so that all decide alike."""
    average([shared := torch.tensor([value], device=device if size() > 1 else None)])
    return float(shared)
