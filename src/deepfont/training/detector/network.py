"""The detector: a small U-Net that marks the middle of each line, and its loss."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from deepfont.training.layers import Residual, layer

# A lost line costs more than a false one, which the reader can still refuse. Small print that is
# overlooked costs far more than a needless look at a larger copy.
MISS_COSTS = 1.7, 6.0
MAP_WEIGHTS = 3.0, 0.4


class Batch(NamedTuple):
    """Composed pictures, with their labels at half their size."""

    pixels: Tensor
    """(pictures, height, width, 3)"""
    maps: Tensor
    """(pictures, 2, rows, columns) from 0 to 1: the middles of lines, and where print is small."""
    weights: Tensor
    """The same shape: 0 where either answer will do, and 1 elsewhere."""


def _halving(inputs: int, outputs: int, residuals: int) -> nn.Module:
    blocks = (Residual(outputs) for _ in range(residuals))
    return nn.Sequential(layer(inputs, outputs, (3, 3), (2, 2), (1, 1)), *blocks)


def _plain(inputs: int, outputs: int, side: int) -> nn.Module:
    return layer(inputs, outputs, (side, side), (1, 1), (side // 2, side // 2))


class Network(nn.Module):
    """Maps (pictures, height, width, 3) pixels in 0-255 to two half-size maps of logits."""

    size = "detector"

    def __init__(self) -> None:
        super().__init__()
        self.down = nn.ModuleList(
            [
                nn.Sequential(layer(3, 32, (4, 4), (4, 4), (0, 0)), _plain(32, 32, 3)),
                _halving(32, 48, 2),
                _halving(48, 64, 3),
                _halving(64, 64, 2),
            ]
        )
        self.up = nn.ModuleList([_plain(64, 48, 3), _plain(48, 32, 3), _plain(32, 16, 3)])
        self.head = nn.Conv2d(16, 2 * 4, 1)
        nn.init.constant_(self.head.get_parameter("bias"), -2)

    def forward(self, pixels: Tensor) -> Tensor:
        levels = [pixels.permute(0, 3, 1, 2).float() / 128 - 1]
        for stage in self.down:
            levels.append(stage(levels[-1]))
        features = levels.pop()
        for stage in self.up:
            features = stage(levels.pop() + functional.interpolate(features, scale_factor=2))
        return functional.pixel_shuffle(self.head(features).float(), 2)


class Objective(nn.Module):
    """Cross-entropy at each place, and each picture's overlap, so that a lone word counts too."""

    def forward(self, logits: Tensor, batch: Batch) -> dict[str, Tensor]:
        """Return each loss by name, and their sum as "total"."""
        costs, shares = (torch.tensor(pair)[:, None, None] for pair in (MISS_COSTS, MAP_WEIGHTS))
        entropy = 2 * functional.binary_cross_entropy_with_logits(
            logits, batch.maps, batch.weights * shares, pos_weight=costs
        )
        heat, bands, weights = logits[:, 0].sigmoid(), batch.maps[:, 0], batch.weights[:, 0]
        both, either = ((part * weights).sum((1, 2)) for part in (heat * bands, heat + bands))
        overlap = 1 - ((2 * both + 30) / (either + 30)).mean()
        return {"entropy": entropy, "overlap": overlap, "total": entropy + overlap}
