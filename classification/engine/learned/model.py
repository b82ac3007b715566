"""A fitted classifier: kernel ridge regression over n-grams alone, and over n-grams with sentence vectors."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from classification.engine.learned import sketch
from classification.engine.learned.encoder import Floats
from classification.engine.learned.ngrams import Indices, Ngrams, Sample
from classification.engine.learned.sketch import Arrays
from classification.engine.policy.schema import ModelSettings

NEAREST_TEMPERATURE = 0.04
NEAREST_SHOWN = 3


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

    def by_meaning(self, sample: Sample, vectors: Floats) -> tuple[Floats, list[tuple[int, float]]]:
        """A probability for each label, and the nearest examples' positions and similarities."""
        if "sketch" not in self.arrays:
            # With an example or two for each label there is nothing to fit, and the nearest one decides.
            whole = self.arrays["vectors"][:, 0] @ vectors[0]
            best = np.array([whole[self.arrays["answers"] == label].max() for label in range(len(self.labels))])
            return softmax(best / NEAREST_TEMPERATURE), _nearest(np.arange(len(whole)), whole)
        indices, values = self.ngrams.vector(sample)
        votes, closest = sketch.compare(self.arrays, vectors, self.settings)
        scores = votes + values @ self.arrays["joint_weights"][indices]
        temperature = self.arrays["joint_temperature"] * self.settings.caution
        return softmax(scores / temperature), _nearest(closest, self.arrays["vectors"][closest, 0] @ vectors[0])


def _nearest(among: Indices, similarities: Floats) -> list[tuple[int, float]]:
    return [(int(among[i]), float(similarities[i])) for i in np.argsort(-similarities)[:NEAREST_SHOWN]]


def softmax(logits: NDArray[Any]) -> Floats:
    raised = np.exp(logits - logits.max(axis=-1, keepdims=True))
    shares: Floats = raised / raised.sum(axis=-1, keepdims=True)
    return shares
