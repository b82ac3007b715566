"""The project's trained model: one set of heads on n-grams, and another on the adapted encoder."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from classification.engine.arrays import Arrays, Floats, sigmoid, softmax
from classification.engine.deadline import Deadline
from classification.engine.model import heads
from classification.engine.model.encoder import Encoder
from classification.engine.model.ngrams import Ngrams, Words
from classification.engine.reading.text import words
from classification.engine.terms import Clarity

# The encoder's share in each answer. It counts for more where words alone mislead: n-grams cannot see that two
# demands clash, or what a dangerous verb acts on.
ENCODER_SHARES = np.full(heads.OUTPUTS, 0.6, np.float32)
ENCODER_SHARES[heads.CLARITY] = ENCODER_SHARES[heads.COMPLEXITY] = ENCODER_SHARES[heads.DANGER] = 0.8
# The weights of the two heads' log-probabilities for the category. Their sum sets how sure the model sounds, so they
# were fitted, under the default policy's `caution`, on messages by an author whom training had not seen.
ENCODER_WEIGHT, WORDS_WEIGHT = 0.45, 0.2


@dataclass(frozen=True)
class Scores:
    """What the model makes of one text. Each value is between 0 and 1."""

    words: Words
    values: Floats
    meaning: Floats | None = None
    """The sentence vector, where the encoder read the text."""

    @property
    def categories(self) -> Floats:
        """Each category's chance, in the order of `heads.CATEGORIES`, and last the chance that none fits."""
        return self.values[heads.CATEGORY]

    @property
    def involves(self) -> dict[str, float]:
        """For each category, the chance that the work includes some of it. Several can be high at once."""
        return dict(zip(heads.CATEGORIES, self.values[heads.INVOLVES].tolist(), strict=True))

    @property
    def clarity(self) -> dict[Clarity, float]:
        return dict(zip(Clarity, self.values[heads.CLARITY].tolist(), strict=True))

    @property
    def complexity(self) -> dict[str, float]:
        return dict(zip(heads.FACTORS, self.values[heads.COMPLEXITY].tolist(), strict=True))

    @property
    def danger(self) -> float:
        return float(self.values[heads.DANGER])

    @property
    def assent(self) -> float:
        return float(self.values[heads.ASSENT])


class TrainedModel:
    def __init__(self, arrays: Arrays, encoder: Encoder | None, version: str) -> None:
        self.arrays, self.encoder, self.version = arrays, encoder, version
        self._ngrams = Ngrams(arrays["hashes"], arrays["idf"])
        self._word_weights = arrays["word_weights"] * arrays["word_scales"]
        self._danger_weights = np.ascontiguousarray(self._word_weights[:, heads.DANGER])

    def by_words(self, text: str) -> Scores:
        """Score a text with the n-gram heads alone."""
        tokens = words(text)
        return Scores(tokens, _chances(self._ngrams.scores(tokens, self._word_weights) + self.arrays["word_biases"]))

    def in_full(self, text: str, by_words: Scores) -> Scores:
        """Score a text with the encoder's heads, and average the result with its `by_words` scores."""
        if self.encoder is None:
            return by_words
        summary, meaning = self.encoder.encode(text)
        encoded = _chances(summary @ self.arrays["encoder_weights"] + self.arrays["encoder_biases"])
        values = ENCODER_SHARES * encoded + (1 - ENCODER_SHARES) * by_words.values
        values[heads.CATEGORY] = pooled((ENCODER_WEIGHT, encoded[heads.CATEGORY]), (WORDS_WEIGHT, by_words.categories))
        return Scores(by_words.words, values, meaning)

    def dangers(self, passages: Sequence[Words]) -> Floats:
        """The chance that each passage is dangerous, by n-grams alone, which is quick enough for the longest text."""
        scores = self._ngrams.vectors(passages).times(self._danger_weights, len(passages))
        return sigmoid(scores + self.arrays["word_biases"][heads.DANGER])

    def words_that_enlarge(self, candidates: Words, most: int) -> dict[str, list[str]]:
        """For each factor of complexity, the words whose n-grams push it up hardest."""
        vectors = self._ngrams.vectors([[word] for word in candidates])
        found = {}
        for column, factor in enumerate(heads.FACTORS, heads.COMPLEXITY.start):
            pushes = vectors.times(self._word_weights[:, column], len(candidates))
            found[factor] = [candidates[at] for at in np.argsort(-pushes)[:most] if pushes[at] > 0]
        return found


def pooled(*opinions: tuple[float, Floats]) -> Floats:
    """Combine models' probabilities, each raised to its weight. The result is high only where they agree."""
    return softmax(np.sum([weight * np.log(chances + 1e-9) for weight, chances in opinions], axis=0))


def _chances(outputs: Floats) -> Floats:
    chances = sigmoid(outputs)
    for choice in (heads.CATEGORY, heads.CLARITY):
        chances[choice] = softmax(outputs[choice])
    return chances


class Scorer:
    """Runs the model for one request, and caches each text's scores. Once time is up it uses only the n-grams."""

    def __init__(self, model: TrainedModel, deadline: Deadline) -> None:
        self.model, self.deadline = model, deadline
        self._by_words: dict[str, Scores] = {}
        self._in_full: dict[str, Scores] = {}

    def by_words(self, text: str) -> Scores:
        if text not in self._by_words:
            self._by_words[text] = self.model.by_words(heads.shown(text))
        return self._by_words[text]

    def in_full(self, text: str) -> Scores:
        if text not in self._in_full:
            if not self.deadline.allows_more():
                return self.by_words(text)
            self._in_full[text] = self.model.in_full(heads.shown(text), self.by_words(text))
        return self._in_full[text]
