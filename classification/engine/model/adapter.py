"""Adding the project's trained adapter into the hub's encoder, without a training framework.

The hub's file holds each linear layer in 7 bits with a scale for each column. The adapter is a low-rank change to each
of them (`NAME.down` times `NAME.up`), and new values for the biases and layer norms.
"""

import numpy as np
import onnx
from onnx.numpy_helper import from_array, to_array

from classification.engine.model.arrays import Arrays

# A full 8 bits overflow the multiply-add instruction of processors that lack VNNI.
LARGEST_WEIGHT = 64
NORM_EPSILON = 1e-12


def weights_of(encoder: bytes) -> Arrays:
    """The encoder's weights in floating point, by layer name."""
    graph = onnx.load_from_string(encoder).graph
    stored = {tensor.name: to_array(tensor) for tensor in graph.initializer}
    embeddings = {name: name for name in (f"embeddings.{kind}_embeddings.weight" for kind in _EMBEDDINGS)}
    restored = {
        name: (stored[f"{stem}_quantized"].astype(np.float32) - stored[f"{stem}_zero_point"]) * stored[f"{stem}_scale"]
        for name, stem in (_linear_layers(graph) | embeddings).items()
    }
    return restored | {name: array for name, array in stored.items() if name.endswith((".bias", "LayerNorm.weight"))}


def merged(encoder: bytes, adapter: Arrays) -> bytes:
    model, weights = onnx.load_from_string(encoder), weights_of(encoder)
    changed = {name: array.astype(np.float32) for name, array in adapter.items()}
    for name, stem in _linear_layers(model.graph).items():
        matrix = weights[name] + changed.pop(f"{name}.down") @ changed.pop(f"{name}.up")
        scale = np.abs(matrix).max(axis=0) / LARGEST_WEIGHT
        changed[f"{stem}_quantized"] = np.round(matrix / scale).astype(np.int8)
        changed[f"{stem}_scale"] = scale
        changed[f"{stem}_zero_point"] = np.zeros(len(scale), np.int8)
    for tensor in model.graph.initializer:
        if tensor.name in changed:
            tensor.CopyFrom(from_array(changed[tensor.name], tensor.name))
    serialised: bytes = model.SerializeToString()
    return serialised


_EMBEDDINGS = ("word", "position", "token_type")


def _linear_layers(graph: onnx.GraphProto) -> dict[str, str]:
    """Each layer's name, and the stem of its tensors' names, which the exporter only numbered."""
    return {
        ".".join(node.name.split("/")[1:-1]): node.input[1].removesuffix("_quantized")
        for node in graph.node
        if node.op_type == "MatMulInteger"
    }
