"""The Muon optimizer, for the kernels of hidden layers.

PyTorch's own computes in bfloat16, which takes seconds a step on processors that emulate it.
"""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

from deepfont.hardware import has_bfloat16

MOMENTUM = 0.9
# Five rounds of this odd polynomial take every singular value of a matrix to about 1.
POLYNOMIAL, ROUNDS = (3.4445, -4.775, 2.0315), 5


class Muon(torch.optim.Optimizer):
    """Steps along the orthogonal matrix that is nearest to each kernel's momentum."""

    def __init__(self, groups: Iterable[dict[str, Any]], rate: float, decay: float) -> None:
        super().__init__(groups, {"lr": rate, "weight_decay": decay})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        """Change the kernels, which are (outputs, inputs, height, width), by their gradients."""
        for group in self.param_groups:
            for kernel in (kernel for kernel in group["params"] if kernel.grad is not None):
                rows = kernel.permute(0, 2, 3, 1)
                gradient = kernel.grad.permute(0, 2, 3, 1).flatten(1)
                momentum = self.state[kernel].setdefault("momentum_buffer", 0 * gradient)
                momentum.lerp_(gradient, 1 - MOMENTUM)
                update = _orthogonal(gradient.lerp(momentum, MOMENTUM))
                rate = group["lr"] * max(1, len(update) / update.shape[1]) ** 0.5
                rows.mul_(1 - group["lr"] * group["weight_decay"])
                rows.sub_(update.reshape(rows.shape), alpha=rate)


def _orthogonal(matrix: Tensor) -> Tensor:
    if len(matrix) > matrix.shape[1]:
        return _orthogonal(matrix.T).T
    matrix = matrix / matrix.norm().clamp(min=1e-7)
    matrix = matrix.bfloat16() if has_bfloat16(matrix.device) else matrix
    first, third, fifth = POLYNOMIAL
    for _ in range(ROUNDS):
        square = matrix @ matrix.T
        matrix = first * matrix + (third * square + fifth * square @ square) @ matrix
    return matrix
