"""Writing an encoder's ONNX file."""

from pathlib import Path

from torch import Tensor, nn
from torch.export import Dim

from deepfont.engine.model.encoder import FORMAT_KEY, FORMAT_VERSION, OUTPUTS
from deepfont.engine.model.strips import COLUMN_WIDTH
from deepfont.training.encoder.network import Network
from deepfont.training.export import export_network


class _WithProbabilities(nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, strips: Tensor) -> tuple[Tensor, ...]:
        heads = self.network(strips)
        return tuple(heads._replace(characters=heads.characters.softmax(-1)))


def export_encoder(network: Network, strips: Tensor, path: Path) -> None:
    """Write the network for strips of any number and width, given some typical `strips`."""
    free_axes = {0: Dim("strips"), 3: COLUMN_WIDTH * Dim("columns", min=2)}
    names, metadata = ["strips", *OUTPUTS], {FORMAT_KEY: str(FORMAT_VERSION)}
    export_network(_WithProbabilities(network), strips, path, names, free_axes, metadata)
