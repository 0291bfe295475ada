"""ResNet-18 with random weights, as an ONNX model: the network of the fastest other tools."""

import numpy as np
from onnx import TensorProto, helper, numpy_helper


def resnet18() -> bytes:
    """Return the model for (1, 3, 224, 224) input "image", with its batch norms folded in."""
    rng, nodes, weights = np.random.default_rng(0), [], []

    def node(kind: str, *inputs: str, **attributes: object) -> str:
        nodes.append(helper.make_node(kind, inputs, [f"n{len(nodes)}"], **attributes))
        return nodes[-1].output[0]

    def weight(*shape: int) -> str:
        values = rng.standard_normal(shape, np.float32) / np.float32(np.prod(shape[1:]) ** 0.5)
        weights.append(numpy_helper.from_array(values, f"w{len(weights)}"))
        return weights[-1].name

    def conv(x: str, inputs: int, outputs: int, size: int, stride: int) -> str:
        kernel, bias = weight(outputs, inputs, size, size), weight(outputs)
        return node("Conv", x, kernel, bias, strides=[stride] * 2, pads=[size // 2] * 4)

    x = node("Relu", conv("image", 3, 64, 7, 2))
    x = node("MaxPool", x, kernel_shape=[3, 3], strides=[2, 2], pads=[1] * 4)
    inputs = 64
    for outputs in (64, 64, 128, 128, 256, 256, 512, 512):
        stride = outputs // inputs
        y = conv(node("Relu", conv(x, inputs, outputs, 3, stride)), outputs, outputs, 3, 1)
        x = node("Relu", node("Add", y, conv(x, inputs, outputs, 1, 2) if stride > 1 else x))
        inputs = outputs
    x = node("Gemm", node("Flatten", node("GlobalAveragePool", x)), weight(1000, 512), transB=1)
    graph = helper.make_graph(
        nodes,
        "resnet18",
        [helper.make_tensor_value_info("image", TensorProto.FLOAT, [1, 3, 224, 224])],
        [helper.make_tensor_value_info(x, TensorProto.FLOAT, [1, 1000])],
        weights,
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 18)], ir_version=9)
    return model.SerializeToString()
