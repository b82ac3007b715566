"""The language head: a small trained network that finds stretches of another language among English words.

Each word is the sum of its hashed byte n-grams, and is judged together with two words on either side. That is how
a name or a product in an English sentence differs from a foreign order. `training/language/` makes the weights.
"""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from classification.engine.arrays import Arrays, Floats, Indices, load
from classification.engine.policy.definition import TRAINED
from classification.engine.reading.text import plain

WEIGHTS = TRAINED / "language.npz"
HASH_BITS, LONGEST_NGRAM, WINDOW = 16, 5, 5
ALONE_FROM = 4.0
"""The log-odds from which a word is foreign even though its neighbours are not."""
# These stand in for a word that belongs to no language, and for what lies beyond either end of a sentence.
SYMBOL, EDGE = "#", "|"

# An option, a path, an address or an identifier: it has a digit, a symbol, an inner dot or an inner capital.
_IDENTIFIER = re.compile(r"(?<![!-~])(?=-{1,2}\w|[!-~]*?(?:[\d_/\\=@]|\w[.(]\w|[a-z][A-Z]))[!-~]+")
_TOKEN = re.compile(r"[^\W\d_]+(?:'[a-z]+)?|[,:;?#]")


class Features(NamedTuple):
    hashes: Indices
    """A row for each byte, of the n-grams that begin there."""
    starts: Indices
    """The first row of each token."""
    sizes: Floats
    capitals: Floats


class ForeignWords:
    def __init__(self, examples: Iterable[str] = ()) -> None:
        """Learn a policy's jargon from its English examples. Foreign ones teach nothing, as no risk rule reads them."""
        self._jargon: frozenset[str] = frozenset()
        english = (text for example in examples if not self.share_of([text := plain(example).text]))
        # Short words such as "die" and "alle" are what gives another language away, so they are never jargon.
        self._jargon = frozenset(word for text in english for word in re.findall(r"\b[a-z]{5,}\b", text.lower()))

    def share_of(self, sentences: Iterable[str]) -> float:
        """The share of the sentences' letters that stand in foreign words: 0 for English."""
        tokens = [SYMBOL if word.lower() in self._jargon else word for word in joined(map(tokens_of, sentences))]
        letters = np.array([len(word.encode()) * word[0].isalpha() for word in tokens])
        return float(letters[_are_foreign(tokens)].sum() / letters.sum()) if letters.any() else 0.0


def tokens_of(sentence: str) -> list[str]:
    return _TOKEN.findall(_IDENTIFIER.sub(SYMBOL, sentence))


def joined(sentences: Iterable[Sequence[str]]) -> list[str]:
    """All the sentences' tokens in one list, far enough apart that no window takes in two."""
    gap = [EDGE] * (WINDOW // 2)
    return [*gap, *chain.from_iterable([*tokens, *gap] for tokens in sentences)]


def features_of(tokens: Sequence[str]) -> Features:
    spelt = [f" {token.lower()} ".encode() for token in tokens]
    sizes = np.array([len(token) for token in spelt])
    data = np.frombuffer(b"".join(spelt) + bytes(LONGEST_NGRAM), np.uint8)
    owners = np.repeat(np.arange(len(sizes) + 1), [*sizes, LONGEST_NGRAM])
    count = len(data) - LONGEST_NGRAM
    running, hashes = np.ones(count, np.uint32), []
    for at in range(LONGEST_NGRAM):
        running = (running + data[at : at + count]) * np.uint32(0x9E3779B1)
        running ^= running >> 15
        # An n-gram that would run into the next word gets row 0, which is empty.
        hashes.append((running >> (32 - HASH_BITS)) * (owners[at : at + count] == owners[:count]))
    capitals = np.array([token.istitle() for token in tokens], np.float32)
    return Features(np.stack(hashes, 1).astype(np.intp), sizes.cumsum() - sizes, sizes.astype(np.float32), capitals)


def _are_foreign(tokens: Sequence[str]) -> NDArray[np.bool_]:
    """Which tokens are foreign. One odd word in the Latin alphabet is usually a name, so its neighbours count too."""
    odds = np.where([token == EDGE for token in tokens], -ALONE_FROM, _log_odds(tokens))
    # Punctuation, a number or a lone letter is no sign of another language.
    odds = np.where([len(token.encode()) == 1 for token in tokens], np.minimum(odds, -ALONE_FROM / 2), odds)
    beside = np.maximum(np.roll(odds, 1), np.roll(odds, -1)).clip(-ALONE_FROM, 0)
    # A message of one word has no neighbours to go by.
    beside *= len(tokens) > WINDOW
    are_foreign: NDArray[np.bool_] = odds + beside * [token.isascii() for token in tokens] >= 0
    return are_foreign


def _log_odds(tokens: Sequence[str]) -> Floats:
    weights, (hashes, starts, sizes, capitals) = _weights(), features_of(tokens)
    summed = np.add.reduceat(sum(weights["ngrams"].take(column, axis=0) for column in hashes.T), starts)
    words = np.column_stack([np.tanh(summed / np.sqrt(sizes)[:, None]), capitals])
    windows = np.hstack([words[at : len(words) - WINDOW + 1 + at] for at in range(WINDOW)])
    hidden = np.maximum(windows @ weights["hidden"] + weights["hidden_bias"], 0)
    return np.pad(hidden @ weights["output"] + weights["output_bias"], WINDOW // 2)


@cache
def _weights() -> Arrays:
    return {name: array.astype(np.float32) for name, array in load(WEIGHTS).items()}
