"""From a PyTorch network to the 8-bit ONNX file that identification runs."""

import copy
import logging
import tempfile
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnxruntime.quantization import CalibrationDataReader, QuantFormat, QuantType, quantize_static
from torch import Tensor, nn
from torch.nn.utils import fuse_conv_bn_eval

from deepfont.io.files import write_bytes


class _Samples(CalibrationDataReader):  # type: ignore[misc]
    def __init__(self, name: str, samples: Tensor) -> None:
        self._feeds = ({name: sample[None]} for sample in samples.numpy())

    def get_next(self) -> dict[str, Any] | None:
        return next(self._feeds, None)


def export_network(
    network: nn.Module,
    samples: Tensor,
    path: Path,
    names: list[str],
    free_axes: dict[int, Any],
    metadata: dict[str, str],
    zero: int = 64,
) -> None:
    """Write a network whose input and outputs have the `names`.

    The `samples` are a batch of inputs, which show the range of each layer's values. The network
    must first make (pixels - `zero`) / 128 of them.
    """
    model = _float_model(_fused(network), samples[:2], names, free_axes)
    for key, value in metadata.items():
        model.metadata_props.add(key=key, value=value)
    nodes = model.graph.node
    products = {
        node.output[0] for node in nodes if node.op_type == "MatMul"
    }  # The heads stay exact.
    pixels = next(node for node in nodes if node.op_type == "Conv").input[0]
    levels = {"scale": np.array(1 / 128, np.float32), "zero_point": np.array(zero, np.uint8)}
    with tempfile.TemporaryDirectory() as folder:
        logging.disable(logging.WARNING)  # It warns of steps that these networks do not need.
        try:
            quantize_static(
                model,
                draft := Path(folder, path.name),
                _Samples(names[0], samples),
                quant_format=QuantFormat.QOperator,  # This format loads faster.
                op_types_to_quantize=["Conv", "Add", "Relu", "Resize"],
                nodes_to_exclude=[n.name for n in nodes if products & {*n.input}],
                activation_type=QuantType.QUInt8,
                per_channel=True,
                reduce_range=True,  # Otherwise, sums overflow on processors without VNNI.
                extra_options={
                    "CalibMovingAverage": True,  # This takes the samples' mean range.
                    "TensorQuantOverrides": {pixels: [levels]},
                },
            )
        finally:
            logging.disable(logging.NOTSET)
        write_bytes(path, _taking_bytes(onnx.load(draft)).SerializeToString())


def _taking_bytes(model: onnx.ModelProto) -> onnx.ModelProto:
    """Give the pixels straight to the first layer, which needs the very bytes that they are."""
    nodes = model.graph.node
    source, made = model.graph.input[0].name, {name: n for n in nodes for name in n.output}
    quantized = next(node for node in nodes if node.op_type == "QLinearConv").input[0]
    step = made[quantized]
    while step.op_type != "Transpose" and step.input[0] != source:
        nodes.remove(step)
        step = made[step.input[0]]
    if step.op_type != "Transpose":
        nodes.remove(step)
    for layer in (node for node in nodes if node.input[0] == quantized):
        layer.input[0] = step.output[0] if step.op_type == "Transpose" else source
    return model


def _fused(network: nn.Module) -> nn.Module:
    network = copy.deepcopy(network).cpu().eval()
    for layer in network.modules():
        if isinstance(layer, nn.Sequential) and isinstance(layer[0], nn.Conv2d):
            layer[0], layer[1] = fuse_conv_bn_eval(layer[0], layer[1]), nn.Identity()  # type: ignore[arg-type]
    return network


def _float_model(
    network: nn.Module, example: Tensor, names: list[str], free_axes: dict[int, Any]
) -> onnx.ModelProto:
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            network,
            (example,),
            input_names=names[:1],
            output_names=names[1:],
            dynamic_shapes=(free_axes,),
            opset_version=18,
            verbose=False,
        )
    assert program is not None
    model = program.model_proto
    graph = model.graph
    for part in (graph, *graph.node, *graph.input, *graph.output, *graph.value_info):
        del part.metadata_props[:]  # These are stack traces, with the exporting machine's paths.
    return model
