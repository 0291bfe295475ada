"""The layers that the encoders and the detector are made of."""

from torch import Tensor, nn

Pair = tuple[int, int]


def layer(
    inputs: int, outputs: int, kernel: Pair, stride: Pair, padding: Pair, spread: int = 1
) -> nn.Module:
    """Return a convolution with its normalization and activation."""
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, kernel, stride, padding, (1, spread), bias=False),
        nn.BatchNorm2d(outputs),
        nn.ReLU(inplace=True),
    )


class Residual(nn.Module):
    """A layer whose output is added to its input.

    Its kernel has `rows` rows, and three columns that are `spread` apart.
    """

    def __init__(self, channels: int, rows: int = 3, spread: int = 1) -> None:
        super().__init__()
        self.layer = layer(channels, channels, (rows, 3), (1, 1), (rows // 2, spread), spread)

    def forward(self, features: Tensor) -> Tensor:
        result: Tensor = features + self.layer(features)
        return result
