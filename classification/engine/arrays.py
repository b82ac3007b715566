"""Array types, loading a model's arrays from disk, and the functions that turn its outputs into probabilities."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Indices = NDArray[np.intp]
Arrays = Mapping[str, NDArray[Any]]


def load(path: Path) -> Arrays:
    with np.load(path, allow_pickle=False) as stored:
        return dict(stored)


def softmax(logits: NDArray[Any]) -> Floats:
    raised = np.exp(logits - logits.max(axis=-1, keepdims=True))
    shares: Floats = raised / raised.sum(axis=-1, keepdims=True)
    return shares


def sigmoid(logits: NDArray[Any]) -> Floats:
    chances: Floats = (1 + np.tanh(logits / 2)) / 2
    return chances
