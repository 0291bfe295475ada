"""Other tools' networks as ONNX models with random weights, on which speed does not depend."""

import numpy as np
from onnx import TensorProto, helper, numpy_helper


class Graph:
    """Layers with their batch norms folded in."""

    def __init__(self) -> None:
        self.rng, self.nodes, self.weights = np.random.default_rng(0), [], []

    def node(self, kind: str, *inputs: str, **attributes: object) -> str:
        self.nodes.append(helper.make_node(kind, inputs, [f"n{len(self.nodes)}"], **attributes))
        return self.nodes[-1].output[0]

    def weight(self, *shape: int) -> str:
        values = self.rng.standard_normal(shape, np.float32) / np.float32(np.prod(shape[1:]) ** 0.5)
        self.weights.append(numpy_helper.from_array(values, f"w{len(self.weights)}"))
        return self.weights[-1].name

    def conv(self, x: str, inputs: int, outputs: int, size: int, stride: int = 1, pad=True) -> str:
        kernel, bias = self.weight(outputs, inputs, size, size), self.weight(outputs)
        return self.node("Conv", x, kernel, bias, strides=[stride] * 2, pads=[size // 2 * pad] * 4)

    def dense(self, x: str, inputs: int, outputs: int) -> str:
        return self.node("Gemm", x, self.weight(outputs, inputs), transB=1)

    def model(self, shape: tuple[int, ...], output: str) -> bytes:
        image = helper.make_tensor_value_info("image", TensorProto.FLOAT, shape)
        scores = helper.make_tensor_value_info(output, TensorProto.FLOAT, None)
        graph = helper.make_graph(self.nodes, "baseline", [image], [scores], self.weights)
        opsets = [helper.make_opsetid("", 18)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=9).SerializeToString()


def resnet18() -> bytes:
    """Return the network of the fastest other tools, for one image of 224 x 224."""
    g = Graph()
    x = g.node("Relu", g.conv("image", 3, 64, 7, 2))
    x = g.node("MaxPool", x, kernel_shape=[3, 3], strides=[2, 2], pads=[1] * 4)
    inputs = 64
    for outputs in (64, 64, 128, 128, 256, 256, 512, 512):
        stride = outputs // inputs
        y = g.conv(g.node("Relu", g.conv(x, inputs, outputs, 3, stride)), outputs, outputs, 3)
        x = g.node("Relu", g.node("Add", y, g.conv(x, inputs, outputs, 1, 2) if stride > 1 else x))
        inputs = outputs
    x = g.node("Flatten", g.node("GlobalAveragePool", x))
    return g.model((1, 3, 224, 224), g.dense(x, 512, 1000))


def deepfont_paper() -> bytes:
    """Return the DeepFont paper's network, for the 15 patches of its test."""
    g, halve = Graph(), {"kernel_shape": [2, 2], "strides": [2, 2]}
    x = g.node("MaxPool", g.node("Relu", g.conv("image", 1, 64, 11, 2, pad=False)), **halve)
    x = g.node("MaxPool", g.node("Relu", g.conv(x, 64, 128, 5)), **halve)
    for inputs in (128, 256, 256):
        x = g.node("Relu", g.conv(x, inputs, 256, 3))
    x = g.node("Flatten", x)
    for inputs in (12 * 12 * 256, 4096):
        x = g.node("Relu", g.dense(x, inputs, 4096))
    return g.model((15, 1, 105, 105), g.dense(x, 4096, 2383))
