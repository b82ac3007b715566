"""Builds an encoder's int8 ONNX graph from the hub's weights and the project's adapter, without a training framework.

Weights have BERT's names, and a linear layer's are laid out as inputs by outputs. The adapter is a low-rank change to
each linear layer (`NAME.down` times `NAME.up`), and new values for the biases and layer norms.
"""

from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper
from onnx.numpy_helper import from_array

from classification.engine.arrays import Arrays, Floats

ATTENTION_HEADS = 12
WORDS, POSITIONS = "embeddings.word_embeddings.weight", "embeddings.position_embeddings.weight"
# What MPNet adds to the attention between each two positions. BERT has none.
ATTENTION_BIAS = "attention_bias"
ONNXRUNTIME_OPS = "com.microsoft"


def count_layers(weights: Arrays) -> int:
    return sum(name.endswith("intermediate.dense") for name in weights)


class GraphBuilder:
    """Turns token ids into token states. Each private method adds a step, and returns the name of its output.

    With a `block`, weights and activations get a scale for each run of that many values, which is slower but more
    exact. Without, there is one scale for each column of weights, and one for all the activations.
    """

    def __init__(self, weights: dict[str, Floats], adapter: Arrays, norm_epsilon: float, block: int | None) -> None:
        self._weights, self._norm_epsilon, self._block = weights, norm_epsilon, block
        self._adapter = {name: array.astype(np.float32) for name, array in adapter.items()}
        ids = helper.make_tensor_value_info("input_ids", TensorProto.INT64, [1, "length"])
        versions = [helper.make_opsetid("", 20), helper.make_opsetid(ONNXRUNTIME_OPS, 1)]
        self._model = helper.make_model(
            helper.make_graph([], "encoder", [ids], []), opset_imports=versions, ir_version=10
        )

    def build(self) -> onnx.ModelProto:
        """The graph. The large arrays are removed from `weights` as they are used, to free their memory."""
        length = self._node("Shape", "input_ids", start=1)
        words, scales = _quantised(self._weights.pop(WORDS), 127)
        states = self._node("Cast", self._node("Gather", words, "input_ids"), to=TensorProto.FLOAT)
        states = self._node("Mul", states, self._node("Gather", scales[:, None], "input_ids"))
        states = self._norm("embeddings", states, self._first(length, self._weights[POSITIONS], axis=0))
        bias = ""
        if ATTENTION_BIAS in self._weights:
            bias = self._first(length, self._first(length, self._weights[ATTENTION_BIAS][None], axis=2), axis=3)
        for layer in range(count_layers(self._weights)):
            states = self._layer(f"encoder.layer.{layer}", states, bias)
        shape: list[int | str] = [1, "length", words.shape[1]]
        self._model.graph.output.append(helper.make_tensor_value_info(states, TensorProto.FLOAT, shape))
        return self._model

    def _layer(self, name: str, states: str, bias: str) -> str:
        projected = [self._linear(f"{name}.attention.self.{part}", states) for part in ("query", "key", "value")]
        attended = self._node(
            "MultiHeadAttention", *projected, "", "", bias, domain=ONNXRUNTIME_OPS, num_heads=ATTENTION_HEADS
        )
        mixed = self._linear(f"{name}.attention.output.dense", attended)
        states = self._norm(f"{name}.attention.output", states, mixed)
        widened = self._node("Gelu", self._linear(f"{name}.intermediate.dense", states))
        return self._norm(f"{name}.output", states, self._linear(f"{name}.output.dense", widened))

    def _linear(self, name: str, states: str) -> str:
        matrix = self._weights.pop(name) + self._adapter[f"{name}.down"] @ self._adapter[f"{name}.up"]
        bias = self._adapter[f"{name}.bias"]
        if not self._block:
            # A full 8 bits overflow the multiply-add instruction of processors that lack VNNI.
            columns, scales = _quantised(matrix.T, 64)
            return self._node("DynamicQuantizeMatMul", states, columns.T, scales, "", bias, domain=ONNXRUNTIME_OPS)
        inputs, outputs = matrix.shape
        blocks, scales = _quantised(matrix.T.reshape(outputs, -1, self._block), 127)
        unsigned = (blocks.astype(np.int16) + 128).astype(np.uint8)
        # Accuracy level 4 multiplies in int8.
        layout = {"K": inputs, "N": outputs, "bits": 8, "block_size": self._block, "accuracy_level": 4}
        product = self._node("MatMulNBits", states, unsigned, scales, domain=ONNXRUNTIME_OPS, **layout)
        return self._node("Add", product, bias)

    def _norm(self, name: str, states: str, added: str) -> str:
        weight, bias = (self._adapter[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        total = self._node("Add", states, added)
        return self._node("LayerNormalization", total, weight, bias, epsilon=self._norm_epsilon)

    def _first(self, count: str, table: str | Floats, *, axis: int) -> str:
        return self._node("Slice", table, np.array([0], np.int64), count, np.array([axis], np.int64))

    def _node(self, operator: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        graph = self._model.graph
        output = f"{operator}_{len(graph.node)}"
        names = [given if isinstance(given, str) else self._constant(given) for given in inputs]
        graph.node.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def _constant(self, array: NDArray[Any]) -> str:
        name = f"constant_{len(self._model.graph.initializer)}"
        self._model.graph.initializer.append(from_array(array, name))
        return name


def _quantised(array: Floats, largest: int) -> tuple[NDArray[np.int8], Floats]:
    """Whole numbers from `-largest` to `largest`, and a scale for each run along the last axis."""
    scales = np.maximum(np.maximum(array.max(axis=-1), -array.min(axis=-1)), 1e-9) / largest
    scaled = array / scales[..., None]
    return scaled.round(out=scaled).astype(np.int8), scales
