"""Comparing a text with every example without reading every example's vector.

Reading them all is bound by memory, and takes as long as the encoder. A sketch keeps only the directions in which the
examples differ most. What it leaves out is made good twice: exactly for the closest examples, where the kernel is
steep, and by one linear term for all the others, where it is nearly straight.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from classification.engine.learned.encoder import Floats
from classification.engine.policy.schema import ModelSettings

Arrays = Mapping[str, NDArray[Any]]

DIRECTIONS = 160
READ_EXACTLY = 64


def joined(vectors: Floats, settings: ModelSettings) -> Floats:
    """A text's two vectors as one, scaled so that a dot product weighs them as the settings say."""
    shares = np.array([[1 - settings.opening_weight], [settings.opening_weight]], np.float32)
    return (vectors * np.sqrt(shares)).reshape(*vectors.shape[:-2], -1)


def closeness(similarities: Floats, settings: ModelSettings) -> Floats:
    kernel: Floats = np.exp(settings.sharpness * (similarities - 1))
    return kernel


def make(vectors: Floats, weights: Floats, settings: ModelSettings) -> Arrays:
    examples = joined(vectors, settings)
    axes = np.ascontiguousarray(np.linalg.eigh(examples.T @ examples)[1][:, -DIRECTIONS:])
    sketch = examples @ axes
    slopes = settings.sharpness * closeness(examples @ examples.mean(axis=0), settings)
    return {
        "vectors": vectors,
        "example_weights": weights,
        "axes": axes,
        "sketch": sketch,
        "slopes": slopes,
        "remainder_weights": (examples - sketch @ axes.T).T @ (slopes[:, None] * weights),
    }


def compare(arrays: Arrays, vectors: Floats, settings: ModelSettings) -> tuple[Floats, NDArray[np.intp]]:
    """The examples' votes for each label, and the positions of the closest."""
    own = joined(vectors, settings)
    rough = arrays["sketch"] @ (own @ arrays["axes"])
    closest = np.argpartition(-rough, min(READ_EXACTLY, len(rough) - 1))[:READ_EXACTLY]
    exact = joined(arrays["vectors"][closest], settings) @ own
    kernel = closeness(rough, settings)
    # The linear term covers every example, so for those read exactly it is taken out again.
    kernel[closest] = closeness(exact, settings) - arrays["slopes"][closest] * (exact - rough[closest])
    return kernel @ arrays["example_weights"] + own @ arrays["remainder_weights"], closest
