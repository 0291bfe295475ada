"""The encoder: a convolutional network that describes each 4-pixel column of a strip."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from deepfont.fonts.alphabets import LATIN, SCRIPTS, Alphabet, class_numbers
from deepfont.training.layers import Residual, layer

HEIGHT = 40
GLYPH_DIMS = 48
STYLE_DIMS = 64
BASE_SHARPNESS = 16.0  # the scale of cosines between glyphs, before the network's own estimate


class Heads(NamedTuple):
    """The network's outputs, each (batch, columns, channels)."""

    characters: Tensor
    """Logits for the characters and the blank."""
    glyphs: Tensor
    """A descriptor of the glyph here. Its length says how far its direction can be trusted."""
    style: Tensor
    """A descriptor of the face that does not depend on the letter."""
    geometry: Tensor
    """log(em), log(ascent) and the baseline's y, in heights of the strip."""
    scripts: Tensor
    """Logits for the scripts."""
    flips: Tensor
    """Logits for being upside down, and for dark ink on a bright ground."""


BLOCKS = {"small": (1, 1, 2), "base": (2, 2, 3)}  # residual, at 10 rows, at 5 and at 1
CHANNELS = 32, 64, 128, 256


def trunk(inputs: int, channels: tuple[int, ...], blocks: tuple[int, ...]) -> nn.Sequential:
    """Return the layers from a strip to one row of columns."""
    (first, second, third, line), (tall, low, flat) = channels, blocks
    return nn.Sequential(
        layer(inputs, first, (4, 4), (2, 2), (1, 1)),
        layer(first, second, (3, 3), (2, 2), (1, 1)),
        *(Residual(second, rows=3) for _ in range(tall)),
        layer(second, third, (3, 3), (2, 1), (1, 1)),
        *(Residual(third, rows=3) for _ in range(low)),
        layer(third, line, (HEIGHT // 8, 1), (1, 1), (0, 0)),  # This removes the height.
        *(Residual(line, rows=1) for _ in range(flat)),
    )


def with_trust(glyphs: Tensor, trust: Tensor) -> Tensor:
    """Give each descriptor the length that says how far its direction can be trusted."""
    sharpness = BASE_SHARPNESS * torch.exp(1.5 * torch.tanh(trust / 8))
    return glyphs * (sharpness * (glyphs.square().sum(-1, keepdim=True) + 1e-12).rsqrt())


class Network(nn.Module):
    """Maps (batch, 1, HEIGHT, width) pixels in 0-255 to Heads of width / 4 columns."""

    def __init__(self, size: str, alphabets: tuple[Alphabet, ...] = (LATIN,)) -> None:
        super().__init__()
        self.size = size
        classes = class_numbers(alphabets)[alphabets[0].script][-1] + 1
        self.channels = [classes, GLYPH_DIMS, 1, STYLE_DIMS, 3, len(SCRIPTS), 2]
        self.trunk = trunk(1, CHANNELS, BLOCKS[size])
        self.head = nn.Linear(CHANNELS[-1], sum(self.channels))

    def freeze_strokes(self) -> None:
        """Keep training from changing the layers that come before the height is removed."""
        strokes = self.trunk[: -1 - BLOCKS[self.size][2]]
        strokes.requires_grad_(False).eval()

    def grow_from(self, other: "Network") -> None:
        """Take the layers of a network that is no deeper. The blocks it lacks start out faint."""
        layers = [*other.trunk, other.head]
        for part in (*self.trunk, self.head):
            if isinstance(part, Residual) and not isinstance(layers[0], Residual):
                nn.init.constant_(part.get_parameter("layer.1.weight"), 0.05)
            else:
                part.load_state_dict(layers.pop(0).state_dict())

    def forward(self, strips: Tensor) -> Heads:
        features = self.trunk(strips.float() / 128 - 0.5).squeeze(2).transpose(1, 2)
        characters, glyphs, trust, style, geometry, scripts, flips = (
            self.head(features).float().split(self.channels, dim=-1)
        )
        return Heads(characters, with_trust(glyphs, trust), style, geometry / 8, scripts, flips)
