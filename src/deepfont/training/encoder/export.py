"""From the PyTorch network to the ONNX file that identification runs."""

import copy
import logging
import tempfile
import warnings
from pathlib import Path
from typing import Any

import onnx
import torch
from onnxruntime.quantization import CalibrationDataReader, QuantFormat, QuantType, quantize_static
from torch import Tensor, nn
from torch.nn.utils import fuse_conv_bn_eval

from deepfont.files import write_bytes
from deepfont.imaging.strip import COLUMN_WIDTH
from deepfont.model.encoder import FORMAT_KEY, FORMAT_VERSION, OUTPUTS
from deepfont.training.encoder.network import HEIGHT, Network


class _WithProbabilities(nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = copy.deepcopy(network).cpu().eval()
        for layer in self.network.modules():
            if isinstance(layer, nn.Sequential) and isinstance(layer[0], nn.Conv2d):
                layer[0], layer[1] = fuse_conv_bn_eval(layer[0], layer[1]), nn.Identity()  # type: ignore[arg-type]

    def forward(self, strips: Tensor) -> tuple[Tensor, ...]:
        heads = self.network(strips)
        return tuple(heads._replace(characters=heads.characters.softmax(-1)))


class _Samples(CalibrationDataReader):  # type: ignore[misc]
    def __init__(self, strips: Tensor) -> None:
        self._feeds = ({"strips": strip[None]} for strip in strips.numpy())

    def get_next(self) -> dict[str, Any] | None:
        return next(self._feeds, None)


def export_encoder(network: Network, strips: Tensor, path: Path) -> None:
    """Write the network with 8-bit convolutions, for strips of any number and width.

    The (samples, 1, height, width) `strips` show the range of each layer's values.
    """
    with tempfile.TemporaryDirectory() as folder:
        logging.disable(logging.WARNING)  # of steps that this network does not need
        try:
            quantize_static(
                _float_model(network),
                draft := Path(folder, path.name),
                _Samples(strips),
                quant_format=QuantFormat.QOperator,  # which loads faster
                op_types_to_quantize=["Conv", "Add", "Relu"],
                activation_type=QuantType.QUInt8,
                per_channel=True,
                reduce_range=True,  # or sums overflow on processors without VNNI
                extra_options={"CalibMovingAverage": True},  # the strips' mean range
            )
        finally:
            logging.disable(logging.NOTSET)
        write_bytes(path, draft.read_bytes())


def _float_model(network: Network) -> onnx.ModelProto:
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
    return model
