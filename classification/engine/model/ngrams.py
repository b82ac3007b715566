"""TF-IDF over words, word pairs and character n-grams.

Terms are hashed, and all passages go through NumPy together, so that every sentence of a long text can be scored.
"""

import zlib
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from classification.engine.arrays import Floats, Indices

HASH_BITS = 20
CHARACTER_LENGTHS = (3, 4, 5)
_MIXER = np.uint32(0x9E3779B1)

Words = Sequence[str]


class Vectors(NamedTuple):
    """A sparse matrix with a row for each passage. Entries at the same place add up."""

    rows: Indices
    columns: Indices
    values: Floats

    def times(self, weights: np.ndarray, count: int) -> Floats:
        """One score for each of `count` passages, from one weight for each term."""
        return np.bincount(self.rows, self.values * weights[self.columns], count).astype(np.float32)


class Ngrams:
    def __init__(self, hashes: Indices, idf: Floats) -> None:
        self.hashes, self.idf = hashes, idf
        self._columns = np.full(1 << HASH_BITS, -1, np.int32)
        self._columns[hashes] = np.arange(len(hashes))
        # Column -1 is every unknown term, which counts as the rarest.
        self._weights = np.append(idf, idf.max()).astype(np.float32)

    @classmethod
    def of(cls, passages: Sequence[Words], *, most: int | None = None) -> "Ngrams":
        """Build the vocabulary from these passages: all their terms, or the `most` commonest."""
        pairs = np.concatenate([rows << HASH_BITS | hashes for rows, hashes in _terms(passages)])
        hashes, counts = np.unique(np.unique(pairs) & ((1 << HASH_BITS) - 1), return_counts=True)
        kept = np.sort(np.argsort(-counts, kind="stable")[:most])
        return cls(hashes[kept], (np.log((1 + len(passages)) / (1 + counts[kept])) + 1).astype(np.float32))

    def scores(self, words: Words, weights: np.ndarray) -> Floats:
        """One passage's score for each column of the weights."""
        _, columns, values = self.vectors([words])
        scores: Floats = values @ weights[columns]
        return scores

    def vectors(self, passages: Sequence[Words]) -> Vectors:
        """Each passage's TF-IDF vector.

        Its word part and its character part are each scaled to length one. Unknown terms count towards that length,
        so unfamiliar text scores low under any weights.
        """
        blocks = []
        for rows, hashes in _terms(passages):
            columns = self._columns[hashes]
            weights = self._weights[columns]
            lengths = np.sqrt(np.bincount(rows, weights * weights), dtype=np.float32)
            known = columns >= 0
            blocks.append((rows[known], columns[known], weights[known] / lengths[rows[known]]))
        return Vectors(*map(np.concatenate, zip(*blocks, strict=True)))


def _terms(passages: Sequence[Words]) -> list[tuple[Indices, Indices]]:
    """The passage and the hash of each term: words and pairs first, then runs of characters."""
    # The caret marks the start, so that a verb counts for more where it opens the passage.
    lines = [" ".join(["^", *words, ""]).encode(errors="replace") for words in passages]
    split = [line.split() for line in lines]
    words = np.fromiter(map(zlib.crc32, chain.from_iterable(split)), np.uint32)
    characters = np.frombuffer(b"".join(lines), np.uint8).astype(np.uint32)
    return [_runs(words, list(map(len, split)), (1, 2)), _runs(characters, list(map(len, lines)), CHARACTER_LENGTHS)]


def _runs(items: np.ndarray, counts: list[int], lengths: Sequence[int]) -> tuple[Indices, Indices]:
    """Every run of consecutive items that has one of the lengths and lies within one passage."""
    owners = np.repeat(np.arange(len(counts)), counts)
    rows, hashes = [], []
    running = np.ones(len(items) + 1, np.uint32)
    for length in range(1, max(lengths) + 1):
        running = (running[:-1] + items[length - 1 :]) * _MIXER
        running ^= running >> 15
        if length in lengths:
            inside = owners[: len(running)] == owners[length - 1 :]
            rows.append(owners[: len(running)][inside])
            hashes.append(running[inside] >> (32 - HASH_BITS))
    return np.concatenate(rows), np.concatenate(hashes).astype(np.intp)
