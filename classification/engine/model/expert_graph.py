"""Builds the expert's ONNX graph from the hub's all-mpnet-base-v2 weights and the project's adapter, without torch.

It runs once, as a program of its own, so that a worker does not keep the memory that it takes:

    python -m classification.engine.model.expert_graph WEIGHTS ADAPTER OUT
"""

import sys
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper
from onnx.numpy_helper import from_array
from safetensors import safe_open

from classification.engine.model import arrays
from classification.engine.model.arrays import Arrays, Floats
from classification.engine.model.encoder import MOST_TOKENS

LAYERS, ATTENTION_HEADS, WIDTH = 12, 12, 768
NORM_EPSILON = 1e-5
# Weights and activations get a scale for each run of this many values. MPNet has a few very large activations, which
# under one scale for a whole layer would round most of the others to zero.
QUANTISATION_BLOCK = 64
ONNXRUNTIME_OPS = "com.microsoft"

# MPNet's names for the parts of a layer, and BERT's, which the small encoder and the training code use.
_BERT_NAMES = {
    "attention.attn.q": "attention.self.query",
    "attention.attn.k": "attention.self.key",
    "attention.attn.v": "attention.self.value",
    "attention.attn.o": "attention.output.dense",
    "attention.LayerNorm": "attention.output.LayerNorm",
}


def weights_of(path: Path) -> dict[str, Floats]:
    """The hub's weights, named and laid out as `adapter.weights_of` gives the small encoder's."""
    with safe_open(path, "numpy") as stored:
        names = [name for name in stored.offset_keys() if name.startswith("encoder.layer.") or "LayerNorm" in name]
    weights = {}
    for name in names:
        array, renamed = _read(path, name), name
        for mpnet, bert in _BERT_NAMES.items():
            renamed = renamed.replace(mpnet, bert)
        weights[renamed.removesuffix(".weight") if array.ndim == 2 else renamed] = array.T
    return weights | {
        "embeddings.word_embeddings.weight": _read(path, "embeddings.word_embeddings.weight"),
        # MPNet counts positions from 2.
        "embeddings.position_embeddings.weight": _read(path, "embeddings.position_embeddings.weight")[2:],
        "attention_bias": _read(path, "encoder.relative_attention_bias.weight")[_distance_buckets()].transpose(2, 0, 1),
    }


def _read(path: Path, name: str) -> Floats:
    # Opened anew each time, since all that was read from an open file stays mapped in memory.
    with safe_open(path, "numpy") as stored:
        array: Floats = stored.get_tensor(name)
        return array


def _distance_buckets() -> NDArray[np.intp]:
    """For each pair of positions, one of 16 buckets in each direction: exact up to 8 apart, and logarithmic to 128."""
    ahead = np.arange(MOST_TOKENS) - np.arange(MOST_TOKENS)[:, None]
    distance = np.abs(ahead)
    far = 8 + (2 * np.log2(np.maximum(distance, 8) / 8)).astype(np.intp)
    buckets: NDArray[np.intp] = np.where(distance < 8, distance, np.minimum(far, 15)) + 16 * (ahead > 0)
    return buckets


class _Builder:
    """Collects a graph's nodes and constants. Each method adds a step and returns the name of its output."""

    def __init__(self, weights: dict[str, Floats], adapter: Arrays) -> None:
        self.model = helper.make_model(
            helper.make_graph(
                [], "expert", [helper.make_tensor_value_info("input_ids", TensorProto.INT64, [1, "n"])], []
            ),
            opset_imports=[helper.make_opsetid("", 20), helper.make_opsetid(ONNXRUNTIME_OPS, 1)],
            ir_version=10,
        )
        self._weights = weights
        self._adapter = {name: array.astype(np.float32) for name, array in adapter.items()}

    def build(self) -> onnx.ModelProto:
        length = self._node("Shape", "input_ids", start=1)
        vocabulary = self._weights.pop("embeddings.word_embeddings.weight").astype(np.float16)
        words = self._node("Cast", self._node("Gather", vocabulary, "input_ids"), to=TensorProto.FLOAT)
        positions = self._first(length, self._weights["embeddings.position_embeddings.weight"], axis=0)
        bias = self._first(length, self._first(length, self._weights["attention_bias"][None], axis=2), axis=3)
        states = self._norm("embeddings", words, positions)
        for layer in range(LAYERS):
            states = self._layer(f"encoder.layer.{layer}", states, bias)
        self.model.graph.output.append(helper.make_tensor_value_info(states, TensorProto.FLOAT, [1, "n", WIDTH]))
        return self.model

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
        inputs, outputs = matrix.shape
        blocks = matrix.T.reshape(outputs, -1, QUANTISATION_BLOCK)
        scales = np.abs(blocks).max(axis=2) / 127
        quantised = (np.round(blocks / scales[..., None]) + 128).astype(np.uint8)
        # Accuracy level 4 multiplies in int8.
        layout = {"K": inputs, "N": outputs, "bits": 8, "block_size": QUANTISATION_BLOCK, "accuracy_level": 4}
        product = self._node("MatMulNBits", states, quantised, scales, domain=ONNXRUNTIME_OPS, **layout)
        return self._node("Add", product, self._adapter[f"{name}.bias"])

    def _norm(self, name: str, states: str, added: str) -> str:
        weight, bias = (self._adapter[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return self._node("LayerNormalization", self._node("Add", states, added), weight, bias, epsilon=NORM_EPSILON)

    def _first(self, count: str, table: str | Floats, *, axis: int) -> str:
        return self._node("Slice", table, np.array([0], np.int64), count, np.array([axis], np.int64))

    def _node(self, operator: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        graph = self.model.graph
        output = f"{operator}_{len(graph.node)}"
        names = [given if isinstance(given, str) else self._constant(given) for given in inputs]
        graph.node.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def _constant(self, array: NDArray[Any]) -> str:
        name = f"constant_{len(self.model.graph.initializer)}"
        self.model.graph.initializer.append(from_array(array, name))
        return name


def main(weights: Path, adapter: Path, out: Path) -> None:
    onnx.save(_Builder(weights_of(weights), arrays.load(adapter)).build(), out, "protobuf")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
