"""From the PyTorch network to the ONNX file that identification runs."""

import copy
import logging
import warnings
from pathlib import Path

import torch
from torch import Tensor, nn

from deepfont.encoder.runtime import FORMAT_KEY, FORMAT_VERSION, OUTPUTS
from deepfont.encoder.strip import COLUMN_WIDTH
from deepfont.files import write_bytes
from deepfont.training.encoder.network import HEIGHT, Network


class _WithProbabilities(nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = copy.deepcopy(network).cpu()

    def forward(self, strips: Tensor) -> tuple[Tensor, ...]:
        heads = self.network(strips)
        return tuple(heads._replace(characters=heads.characters.softmax(-1)))


def export_encoder(network: Network, path: Path) -> None:
    """Write the network for uint8 strips of any number and width."""
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    columns = torch.export.Dim("columns", min=2)
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            _WithProbabilities(network).eval(),
            (torch.zeros(2, 1, HEIGHT, 16 * COLUMN_WIDTH, dtype=torch.uint8),),
            input_names=["strips"],
            output_names=OUTPUTS,
            dynamic_shapes=({0: torch.export.Dim("strips"), 3: COLUMN_WIDTH * columns},),
            opset_version=18,
            verbose=False,
        )
    assert program is not None
    model = program.model_proto
    graph = model.graph
    for part in (graph, *graph.node, *graph.input, *graph.output, *graph.value_info):
        del part.metadata_props[:]  # stack traces, with the paths of the exporting machine
    model.metadata_props.add(key=FORMAT_KEY, value=str(FORMAT_VERSION))
    write_bytes(path, model.SerializeToString())
