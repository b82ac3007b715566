"""The model of a policy's own examples: kernel ridge regression on n-grams and meaning."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from classification.engine.arrays import Arrays, Floats, softmax
from classification.engine.model import heads
from classification.engine.model.ngrams import Ngrams, Words
from classification.engine.model.trained import Scores
from classification.engine.policy.definition import OFF_TOPIC
from classification.engine.policy.schema import Example, ModelSettings

TRAINED_LABELS = (*heads.CATEGORIES, OFF_TOPIC)
NEAREST_TEMPERATURE = 0.04
NEAREST_SHOWN = 3


class FittedModel:
    """Classifies by its examples alone, or with `corrects` adds their votes to the trained model's probabilities."""

    def __init__(
        self, arrays: Arrays, examples: Sequence[Example], settings: ModelSettings, version: str, *, corrects: bool
    ) -> None:
        self.arrays, self.examples, self.settings, self.version = arrays, examples, settings, version
        self.corrects = corrects
        self.labels = labels_of(examples, corrects=corrects)
        self._public = np.flatnonzero([not example.is_private for example in examples])
        self._private = np.flatnonzero([example.is_private for example in examples])
        # With nothing to correct there is no fit, and the examples serve only to be quoted.
        self._ngrams = Ngrams(arrays["hashes"], arrays["idf"]) if "hashes" in arrays else None

    def classify(
        self, scores: Scores, *, without: int | None = None
    ) -> tuple[dict[str, float], list[tuple[Example, float]]]:
        """A probability for each label, and the nearest examples with their similarity.

        To score a private example's own text as if it had been left out of the fit, give its index as `without`.
        """
        caution = self.settings.word_caution if scores.meaning is None else self.settings.caution
        similarities = self._similarities(scores)
        if without is None:
            votes = self._votes(scores.words, similarities)
        else:
            votes = self.arrays["left_out"][np.searchsorted(self._private, without)]
            if similarities is not None:
                similarities[without] = -1
        if self.corrects:
            shares = np.zeros(len(self.labels), np.float32)
            shares[: len(TRAINED_LABELS)] = scores.categories
            shares = np.maximum(shares + votes, 1e-9) ** (1 / caution)
            shares /= shares.sum()
        elif similarities is None:
            shares = softmax(votes / (self.arrays["word_temperature"] * caution))
        elif "joint_temperature" in self.arrays:
            shares = softmax(votes / (self.arrays["joint_temperature"] * caution))
        else:
            # With an example or two for each label there is nothing to calibrate, and the nearest one decides.
            best = np.full(len(self.labels), -1, np.float32)
            np.maximum.at(best, self.arrays["answers"], similarities)
            shares = softmax(best / NEAREST_TEMPERATURE)
        return dict(zip(self.labels, shares.tolist(), strict=True)), self._nearest(similarities)

    def vote_for(self, label: str, scores: Scores) -> float:
        """A label's raw score: near 1 beside its examples, and near 0 for text unlike any example."""
        return float(self._votes(scores.words, self._similarities(scores))[self.labels.index(label)])

    def word_votes_for(self, label: str, passages: Sequence[Words]) -> Floats:
        assert self._ngrams
        weights = self.arrays["word_weights"][:, self.labels.index(label)]
        return self._ngrams.vectors(passages).times(weights, len(passages))

    def _similarities(self, scores: Scores) -> Floats | None:
        return None if scores.meaning is None or not self.examples else self.arrays["meanings"] @ scores.meaning

    def _votes(self, words: Words, similarities: Floats | None) -> Floats:
        if self._ngrams is None:
            return np.zeros(len(self.labels), np.float32)
        if similarities is None:
            return self._ngrams.scores(words, self.arrays["word_weights"])
        by_meaning: Floats = closeness(similarities, self.settings) @ self.arrays["example_weights"]
        return by_meaning + self._ngrams.scores(words, self.arrays["joint_weights"])

    def _nearest(self, similarities: Floats | None) -> list[tuple[Example, float]]:
        if similarities is None:
            return []
        # The nearest public ones are always among them, so that leaving the private ones out shows no gap.
        few = np.union1d(_highest(similarities), self._public[_highest(similarities[self._public])])
        return [(self.examples[at], float(similarities[at])) for at in few[np.argsort(-similarities[few])]]


def _highest(values: Floats) -> NDArray[np.intp]:
    return (
        np.argpartition(-values, NEAREST_SHOWN)[:NEAREST_SHOWN]
        if len(values) > NEAREST_SHOWN
        else np.arange(len(values))
    )


def labels_of(examples: Sequence[Example], *, corrects: bool) -> list[str]:
    return list(dict.fromkeys([*(TRAINED_LABELS if corrects else ()), *(example.label for example in examples)]))


def closeness(similarities: Floats, settings: ModelSettings) -> Floats:
    kernel: Floats = np.exp(settings.sharpness * (similarities - 1))
    return kernel
