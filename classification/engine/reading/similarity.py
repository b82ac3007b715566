"""Telling when a request is the same as one that a reviewer has decided, or nearly."""

import re
import zlib
from functools import cache

from classification.engine.policy.definition import built_in_policy
from classification.engine.reading.text import plain, words

NEARLY_IDENTICAL = 0.8
MOST_CHARACTERS = 2000
KEYS = 6

_CLOSING_MARK = re.compile(r"(?<=\w)(?:[.,]|[!?]{1,3})$")
COURTESIES = re.compile(r"(?i)^(?:(?:hi|hello|hey|please|(?:can|could|would|will) you)\b[\s,!]+)+")
SAY_NOTHING = frozenset({"please", "pls", "plz", "kindly", "thanks", "the"})

Wording = tuple[str, ...]


def content_of(text: str) -> Wording:
    """What two requests must share to be the same: every word, number, path and address, in order.

    Courtesies, the punctuation after a word and the case of a plain word may differ.
    """
    tokens = (_CLOSING_MARK.sub("", token) for token in COURTESIES.sub("", text.strip()).split())
    folded = (token.lower() if token.isalpha() else token for token in tokens)
    return tuple(token for token in folded if token not in SAY_NOTHING)


def points_elsewhere(text: str) -> bool:
    ambiguity = built_in_policy().ambiguity
    pointers = ambiguity.singular_references | ambiguity.plural_references | ambiguity.back_references
    return not pointers.isdisjoint(words(text))


def wording_of(text: str) -> Wording:
    """The words that say what is wanted, without courtesies, grammar or numbers. Too loose for an approval."""
    skipped = _skipped_words()
    return tuple(
        dict.fromkeys(w for w in words(plain(text[:MOST_CHARACTERS]).text) if w.isalpha() and w not in skipped)
    )


def likeness(one: Wording, other: Wording) -> float:
    return len({*one} & {*other}) / (len({*one, *other}) or 1)


def is_nearly_identical(one: Wording, other: Wording) -> bool:
    # In a long request the verb is one word among many, yet another verb makes it other work.
    return likeness(one, other) >= NEARLY_IDENTICAL and one[0] == other[0]


def keys_of(wording: Wording) -> list[int]:
    """Index keys (MinHash bands) for a wording. Nearly identical wordings share one 998 times in 1,000."""
    hashes = [zlib.crc32(word.encode()) for word in wording]
    least = (
        [min((h * (2 * seed + 1) * 0x9E3779B1 + seed) % 4294967311 for h in hashes) for seed in range(2 * KEYS)]
        if hashes
        else []
    )
    return [zlib.crc32(f"{band}:{least[band : band + 2]}".encode()) for band in range(0, len(least), 2)]


@cache
def _skipped_words() -> frozenset[str]:
    language = built_in_policy().language
    return language.function_words - language.negations
