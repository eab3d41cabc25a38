"""The int8 transformer graph.

Tokens of all texts lie packed in one matrix, and are padded only for attention. Activations have a scale for each
token, where stock dynamic quantisation has one for the batch, so a text's vector does not depend on its neighbours.

Until the last layers, texts may share one row for their first token. In many sentence encoders that token only soaks up
spare attention, and has the same state in every text; in a short answer it is a fifth of the work.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from ideastack_models.arrays import Floats

OWN_LAYERS = 2  # With the default encoder, a mean cosine to float32 of 0.997; with one, 0.995; without sharing, 0.998.
_CONTRIB = "com.microsoft"
_OPSETS = [helper.make_opsetid("", 21), helper.make_opsetid(_CONTRIB, 1)]


class _Builder:
    def __init__(self, tensor: Callable[[str], Floats], config: dict[str, Any]) -> None:
        self.tensor = tensor
        self.config = config
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []
        self.one = self.constant(np.array(1, np.float32))
        self.middle = self.constant(np.array(128, np.uint8))
        self.step = self.constant(np.array(1 / 127, np.float32))
        self.last_axis = self.constant(np.array([-1]))

    def constant(self, value: NDArray[Any]) -> str:
        self.constants.append(numpy_helper.from_array(value, f"c{len(self.constants)}"))
        return str(self.constants[-1].name)

    def node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        output = f"n{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [output], name=output, **attributes))
        return output

    def norm(self, x: str, name: str) -> str:
        scale, bias = (self.constant(self.tensor(f"{name}.LayerNorm.{part}")) for part in ("weight", "bias"))
        return self.node("LayerNormalization", x, scale, bias, epsilon=self.config["layer_norm_eps"])

    def bias(self, *names: str) -> str:
        return self.constant(np.concatenate([self.tensor(f"{name}.bias") for name in names]))

    def multiply(self, x: str, *names: str) -> str:
        """x times the named layers' weights, side by side, without their bias."""
        weights = np.concatenate([self.tensor(f"{name}.weight") for name in names]).T
        column_scales = _column_scales(weights)
        quantised = self.constant(np.round(weights / column_scales).astype(np.int8))
        largest = self.node("ReduceMax", self.node("Abs", x), self.last_axis, keepdims=0)
        token_scales = self.node("Mul", largest, self.step)
        tokens = self.node("QuantizeLinear", x, token_scales, self.middles(token_scales), axis=0)
        product = self.node(
            "MatMulIntegerToFloat",
            *(tokens, quantised, self.one, self.constant(column_scales), self.middle),
            domain=_CONTRIB,
        )
        return self.node("Mul", product, self.node("Unsqueeze", token_scales, self.last_axis))

    def middles(self, scales: str) -> str:
        return self.node("Expand", self.middle, self.node("Shape", scales))

    def dense(self, x: str, *names: str) -> str:
        return self.node("Add", self.multiply(x, *names), self.bias(*names))

    def layer(self, x: str, name: str, layout: str) -> str:
        width = self.config["hidden_size"]
        joined = self.dense(x, *(f"{name}.attention.self.{part}" for part in ("query", "key", "value")))
        parts = [f"{joined}_{part}" for part in "qkv"]
        self.nodes.append(helper.make_node("Split", [joined], parts, axis=1, num_outputs=3))
        padded = [self.node("Gather", part, f"{layout}_padded") for part in parts]
        heads = self.config["num_attention_heads"]
        attended = self.node("MultiHeadAttention", *padded, "", "mask", num_heads=heads, domain=_CONTRIB)
        packed = self.node(
            "Gather", self.node("Reshape", attended, self.constant(np.array([-1, width]))), f"{layout}_packed"
        )
        output = f"{name}.attention.output"
        x = self.norm(self.node("Add", self.dense(packed, f"{output}.dense"), x), output)
        inner = f"{name}.intermediate.dense"
        wide = self.node("BiasGelu", self.multiply(x, inner), self.bias(inner), domain=_CONTRIB)
        return self.norm(self.node("Add", self.dense(wide, f"{name}.output.dense"), x), f"{name}.output")


def write_graph(tensor: Callable[[str], Floats], config: dict[str, Any], target: Path) -> None:
    build = _Builder(tensor, config)
    x = build.norm("embedded", "embeddings")
    early = max(0, config["num_hidden_layers"] - OWN_LAYERS)
    for number in range(early):
        x = build.layer(x, f"encoder.layer.{number}", "early")
    x = build.node("Gather", x, "spread")
    for number in range(early, config["num_hidden_layers"]):
        x = build.layer(x, f"encoder.layer.{number}", "late")
    shapes = {"early_packed": ["rows"], "spread": ["tokens"], "late_packed": ["tokens"]}
    shapes |= {"early_padded": ["texts", "longest"], "late_padded": ["texts", "longest"]}
    inputs = [
        helper.make_tensor_value_info("embedded", TensorProto.FLOAT, ["rows", config["hidden_size"]]),
        helper.make_tensor_value_info("mask", TensorProto.INT32, ["texts", "longest"]),
        *(helper.make_tensor_value_info(name, TensorProto.INT64, shape) for name, shape in shapes.items()),
    ]
    outputs = [helper.make_tensor_value_info(x, TensorProto.FLOAT, ["tokens", config["hidden_size"]])]
    graph = helper.make_graph(build.nodes, "encoder", inputs, outputs, build.constants)
    model = helper.make_model(graph, opset_imports=_OPSETS, ir_version=10)
    onnx.save(model, target / "graph.onnx", save_as_external_data=True, location="weights.bin")


def _column_scales(weights: Floats) -> Floats:
    """The finest scales at which the fast, signed product is exact on every processor.

    Without VNNI, x86 adds the products of each two neighbouring rows in 16 bits, which hold 255 x 128. So it is such a
    pair, and not each weight, that has to stay within 128. That leaves a weight nearly eight bits, rather than seven.
    """
    pairs = np.arange(0, len(weights), 2)
    reaches = [np.add.reduceat(np.maximum(side, 0), pairs).max(axis=0) for side in (weights, -weights)]
    scales: Floats = np.maximum(np.maximum(*reaches), np.float32(1e-12)) / np.float32(127)  # One less, for rounding.
    return scales
