"""A fitted classifier: kernel ridge regression over n-grams alone, and over n-grams with sentence vectors."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from classification.engine.learned.encoder import Floats
from classification.engine.learned.ngrams import Ngrams, Sample
from classification.engine.policy.schema import ModelSettings

Arrays = Mapping[str, NDArray[Any]]

NEAREST_TEMPERATURE = 0.04


class Model:
    def __init__(self, arrays: Arrays, settings: ModelSettings, version: str) -> None:
        self.arrays = arrays
        self.version = version
        self.settings = settings
        self.labels: list[str] = arrays["labels"].tolist()
        self.ngrams = Ngrams(arrays["terms"].tobytes().decode().split("\n"), arrays["idf"])

    def by_words(self, sample: Sample) -> Floats:
        """A probability for each label."""
        indices, values = self.ngrams.vector(sample)
        scores = values @ self.arrays["word_weights"][indices]
        return softmax(scores / (self.arrays["word_temperature"] * self.settings.word_caution))

    def by_meaning(self, sample: Sample, vectors: Floats) -> tuple[Floats, Floats]:
        """A probability for each label, and the sample's similarity to each example."""
        whole = self.arrays["whole"] @ vectors[0]
        if "example_weights" not in self.arrays:
            # With an example or two for each label there is nothing to fit, and the nearest one decides.
            nearest = np.array([whole[self.arrays["answers"] == label].max() for label in range(len(self.labels))])
            return softmax(nearest / NEAREST_TEMPERATURE), whole
        indices, values = self.ngrams.vector(sample)
        opening = self.arrays["opening"] @ vectors[1]
        scores = values @ self.arrays["joint_weights"][indices]
        scores += closeness(whole, opening, self.settings) @ self.arrays["example_weights"]
        return softmax(scores / (self.arrays["joint_temperature"] * self.settings.caution)), whole


def closeness(whole: Floats, opening: Floats, settings: ModelSettings) -> Floats:
    share = settings.opening_weight
    kernel: Floats = np.exp(settings.sharpness * ((1 - share) * whole + share * opening - 1))
    return kernel


def softmax(logits: NDArray[Any]) -> Floats:
    raised = np.exp(logits - logits.max(axis=-1, keepdims=True))
    shares: Floats = raised / raised.sum(axis=-1, keepdims=True)
    return shares
