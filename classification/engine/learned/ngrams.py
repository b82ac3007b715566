"""TF-IDF over words and character n-grams, kept as plain arrays."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, repeat

import numpy as np
from numpy.typing import NDArray

from classification.engine.learned.encoder import Floats
from classification.engine.reading.text import words

Indices = NDArray[np.intp]
_CHARACTERS = "\t"


@dataclass(frozen=True)
class Sample:
    """A text as the models see it."""

    text: str
    """What the encoder and the character n-grams read."""
    features: tuple[str, ...]
    """Words, word pairs, and cues from the text's structure."""

    @cached_property
    def blocks(self) -> tuple[Counter[str], Counter[str]]:
        padded = [f" {word[:24]} " for word in words(self.text)]
        grams = [_CHARACTERS + word[i : i + n] for word in padded for n in (3, 4, 5) for i in range(len(word) - n + 1)]
        return Counter(self.features), Counter(grams)


def with_pairs(tokens: Sequence[str]) -> list[str]:
    return [*tokens, *(f"{first} {second}" for first, second in pairwise(tokens))]


class Ngrams:
    def __init__(self, terms: Sequence[str], idf: Floats) -> None:
        self.index = {term: position for position, term in enumerate(terms)}
        self.idf = idf
        self._unseen_idf = idf.max()

    @classmethod
    def of(cls, samples: Sequence[Sample]) -> "Ngrams":
        documents = Counter(term for sample in samples for block in sample.blocks for term in block)
        counts = np.fromiter(documents.values(), np.float32)
        return cls(list(documents), np.log((1 + len(samples)) / (1 + counts)) + 1)

    def vector(self, sample: Sample) -> tuple[Indices, Floats]:
        """Each block has length one, counting terms never seen, so that strange text scores low everywhere."""
        indices, values = [], []
        for block in sample.blocks:
            found = np.fromiter(map(self.index.get, block, repeat(-1)), np.intp, len(block))
            known = found >= 0
            frequency = 1 + np.log(np.fromiter(block.values(), np.float32))
            weights = frequency * np.where(known, self.idf[found], self._unseen_idf)
            indices.append(found[known])
            values.append(weights[known] / (np.linalg.norm(weights) or 1))
        return np.concatenate(indices), np.concatenate(values)
