"""Truncated SVDs that are quick enough to take after every update."""

from typing import Any

import keras
import numpy as np
from keras import ops

from deepfont.io.pixels import Floats

OVERSAMPLING = 16  # spare directions and passes of the randomized SVD (Halko et al., 2011)
PASSES = 6


def truncated_svd(matrix: Floats, rank: int) -> tuple[Floats, Floats, Floats]:
    """Return U (m, rank), s (rank,) and V (rank, n), with U diag(s) V close to `matrix`."""
    shape = matrix.shape[1], min(rank + OVERSAMPLING, *matrix.shape)
    basis: Floats = np.random.default_rng(0).standard_normal(shape, np.float32)
    for _ in range(PASSES):
        basis = np.linalg.qr(matrix.T @ (matrix @ basis)).Q
    left, values, turn = np.linalg.svd(matrix @ basis, full_matrices=False)
    return left[:, :rank], values[:rank], turn[:rank] @ basis.T


class KeepRank(keras.callbacks.Callback):  # type: ignore[misc]
    """Projects a dense layer's kernel back to `rank` after each update.

    An update turns the kernel's row space only a little, so one pass of subspace iteration from
    the last step's basis follows it.
    """

    def __init__(self, layer: str, rank: int) -> None:
        super().__init__()
        self._layer, self._rank = layer, rank

    def on_train_begin(self, logs: Any = None) -> None:
        """Find the row space from nothing."""
        self._kernel = self.model.get_layer(self._layer).kernel
        _, _, right = truncated_svd(ops.convert_to_numpy(self._kernel), self._rank)
        self._basis = ops.convert_to_tensor(right.T)
        self._project()

    def on_train_batch_end(self, batch: int, logs: Any = None) -> None:
        """Undo what the update added beyond the rank."""
        if keras.backend.backend() == "jax":  # its trainer keeps the weights outside the model
            self.model.jax_state_sync()
        self._project()

    def _project(self) -> None:
        kernel = ops.stop_gradient(self._kernel.value)
        rows = ops.matmul(ops.transpose(ops.matmul(kernel, self._basis)), kernel)
        self._basis = ops.qr(ops.transpose(rows))[0]
        self._kernel.assign(ops.matmul(ops.matmul(kernel, self._basis), ops.transpose(self._basis)))
