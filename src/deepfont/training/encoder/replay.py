"""Using samples more than once, since a GPU learns faster than its machine's cores can draw."""

from collections import deque
from collections.abc import Iterable, Iterator
from random import Random

import torch

from deepfont.training.encoder.batches import Batch

KEPT = 400  # batches; 2 GB of a GPU's memory


def with_replays(batches: Iterable[Batch], replays: int, device: torch.device) -> Iterator[Batch]:
    """Move each batch to `device`, and join it with `replays` of the recent ones."""
    rng, kept = Random(0), deque[Batch](maxlen=KEPT if replays else 1)
    for batch in batches:
        kept.append(Batch(*(tensor.to(device, non_blocking=True) for tensor in batch)))
        yield _joined([kept[-1], *rng.choices(kept, k=replays)])


def _joined(batches: list[Batch]) -> Batch:
    """Put batches end to end in new tensors, and number their samples through."""
    joined = Batch(*map(torch.cat, zip(*batches, strict=True)))
    start = 0
    for batch in batches:
        start += len(batch.characters)
        joined.characters[start:, 0] += len(batch.strips)
    return joined
