"""Builds the small encoder's graph from the hub's ONNX file of all-MiniLM-L6-v2 and the project's adapter."""

import numpy as np
import onnx
from onnx.numpy_helper import to_array

from classification.engine.arrays import Arrays, Floats
from classification.engine.model.graph import POSITIONS, WORDS, GraphBuilder

NORM_EPSILON = 1e-12
_TOKEN_TYPES = "embeddings.token_type_embeddings.weight"


def weights_of(encoder: bytes) -> dict[str, Floats]:
    """The weights in the hub's quantised file, in floating point and named as `GraphBuilder` takes them."""
    graph = onnx.load_from_string(encoder).graph
    stored = {tensor.name: to_array(tensor) for tensor in graph.initializer}
    stems = _linear_layers(graph) | {name: name for name in (WORDS, POSITIONS, _TOKEN_TYPES)}
    weights = {
        name: (stored[f"{stem}_quantized"].astype(np.float32) - stored[f"{stem}_zero_point"]) * stored[f"{stem}_scale"]
        for name, stem in stems.items()
    }
    # Every token has the first type, so that embedding is added once here.
    weights[POSITIONS] += weights.pop(_TOKEN_TYPES)[0]
    return weights | {name: array for name, array in stored.items() if name.endswith((".bias", "LayerNorm.weight"))}


def build(encoder: bytes, adapter: Arrays) -> bytes:
    serialised: bytes = GraphBuilder(weights_of(encoder), adapter, NORM_EPSILON, block=None).build().SerializeToString()
    return serialised


def _linear_layers(graph: onnx.GraphProto) -> dict[str, str]:
    """Each layer's name, and the stem of its tensors' names, which the exporter only numbered."""
    return {
        ".".join(node.name.split("/")[1:-1]): node.input[1].removesuffix("_quantized")
        for node in graph.node
        if node.op_type == "MatMulInteger"
    }
