"""Builds the expert's graph from the hub's safetensors of all-mpnet-base-v2 and the project's adapter.

It runs once, as a program of its own, so that a worker does not keep the memory that it takes:

    python -m classification.engine.model.expert_graph WEIGHTS ADAPTER OUT
"""

import sys
from pathlib import Path

import numpy as np
import onnx
from numpy.typing import NDArray
from safetensors import safe_open

from classification.engine import arrays
from classification.engine.arrays import Floats
from classification.engine.model.encoder import MOST_TOKENS
from classification.engine.model.graph import ATTENTION_BIAS, POSITIONS, WORDS, GraphBuilder

NORM_EPSILON = 1e-5
# MPNet has a few very large activations. Under one scale for a whole layer, most of the others would round to zero.
QUANTISATION_BLOCK = 64

# MPNet's names for the parts of a layer, and BERT's.
_BERT_NAMES = {
    "attention.attn.q": "attention.self.query",
    "attention.attn.k": "attention.self.key",
    "attention.attn.v": "attention.self.value",
    "attention.attn.o": "attention.output.dense",
    "attention.LayerNorm": "attention.output.LayerNorm",
}


def weights_of(path: Path) -> dict[str, Floats]:
    """The hub's weights, named and laid out as `GraphBuilder` takes them."""
    with safe_open(path, "numpy") as stored:
        names = [name for name in stored.offset_keys() if name.startswith("encoder.layer.") or "LayerNorm" in name]
    weights = {}
    for name in names:
        array, renamed = _read(path, name), name
        for mpnet, bert in _BERT_NAMES.items():
            renamed = renamed.replace(mpnet, bert)
        weights[renamed.removesuffix(".weight") if array.ndim == 2 else renamed] = array.T
    return weights | {
        WORDS: _read(path, WORDS),
        # MPNet counts positions from 2.
        POSITIONS: _read(path, POSITIONS)[2:],
        ATTENTION_BIAS: _read(path, "encoder.relative_attention_bias.weight")[_distance_buckets()].transpose(2, 0, 1),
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


def main(weights: Path, adapter: Path, out: Path) -> None:
    builder = GraphBuilder(weights_of(weights), arrays.load(adapter), NORM_EPSILON, QUANTISATION_BLOCK)
    onnx.save(builder.build(), out, "protobuf")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
