"""The things that a conversation has just put on the table."""

import re
from collections.abc import Sequence

from classification.engine.ambiguity.subject import Particulars
from classification.engine.reading.clauses import Reading
from classification.engine.reading.text import shorten, words

MOST_CANDIDATES = 6
LONGEST_TURN = 1500

_BULLET = re.compile(r"^[ \t]*(?:[-*•]|\d+[.)])[ \t]+(.+)$", re.M)
_SENTENCES = re.compile(r"(?<=[.!?])\s+|\n")
_SEPARATOR = re.compile(r",\s+(?:and\s+|or\s+)?(?!which)|;\s+|\s+(?:and|or)\s+")
_IS_LIST = re.compile(r"\b(?:and|or)\b|,[^,]*,|;")
_NAME = re.compile(r"\w[._/-]\w|\d|(?<=\w )[A-Z]|^[A-Z]\w+$")
_PLURAL = re.compile(r"\w{2,}[^su'i]s")


def offered_in(history: Sequence[Reading], particulars: Particulars) -> list[str]:
    """The items of the latest list, unless the talk has since narrowed to one thing."""
    vocabulary = particulars.vocabulary
    texts = [turn.source.text[-LONGEST_TURN:] for turn in history]
    for position in reversed(range(len(texts))):
        text, said = texts[position], set(words(texts[position]))
        prompt = set(words(texts[position - 1])) if position else set()
        if not said.isdisjoint(vocabulary.just_one):
            return []
        asked_for_many = any(_PLURAL.fullmatch(word) for word in prompt - particulars.language.function_words)
        items = _items(text, announced=asked_for_many or not vocabulary.several.isdisjoint(said | prompt))
        if len(items) > 1:
            return [shorten(item, 60) for item in items[:MOST_CANDIDATES]]
        if _NAME.search(text.rstrip(".?!")) and said.isdisjoint(vocabulary.several):
            return []
    return []


def _items(text: str, *, announced: bool) -> list[str]:
    """`announced` means that several things are expected, so that weaker signs of a list will do."""
    if len(bullets := _BULLET.findall(text)) > 1:
        return bullets
    sentences = [sentence for sentence in _SENTENCES.split(text) if sentence.strip()]
    if announced and len(sentences) > 1 and len({sentence.split()[0] for sentence in sentences}) == 1:
        return sentences
    for sentence in sentences:
        listing = re.sub(r"^(?:yes|no|sure),\s*", "", sentence.split(": ", 1)[-1], flags=re.I)
        items = [item for item in _SEPARATOR.split(listing) if len(item) > 1]
        # "A file with dates, names and prices" lists the parts of one thing.
        if len(items) < 2 or not _IS_LIST.search(listing) or " with " in items[0]:
            continue
        if announced or len(items) > 2 or all(_NAME.search(item.rstrip(".")) for item in items):
            return items
    return []
