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
_NAME = re.compile(r"\w[._/-]\w|^/\w|\d|(?<=\w )[A-Z]|[a-z][A-Z]|^[A-Z]\w+$")
_INTRODUCTION = re.compile(r"^(?:(?:yes|no|sure),\s*|[^:]{0,80}: (?=[^:]*$))", re.I)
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
        is_announced = asked_for_many or not vocabulary.several.isdisjoint(said | prompt)
        items = _items(text, vocabulary.parallels, announced=is_announced)
        if len(items) > 1:
            return [shorten(item, 60) for item in items[:MOST_CANDIDATES]]
        if _NAME.search(text.rstrip(".?!")) and said.isdisjoint(vocabulary.several):
            return []
    return []


def _items(text: str, parallels: Sequence[str], *, announced: bool) -> list[str]:
    """`announced` means that several things are expected, so that weaker signs of a list will do."""
    if len(bullets := _BULLET.findall(text)) > 1:
        return bullets
    sentences = [sentence for sentence in _SENTENCES.split(text) if sentence.strip()]
    for sentence in sentences:
        listing = _INTRODUCTION.sub("", sentence)
        side_by_side = re.split(rf",?\s+(?:{'|'.join(map(re.escape, parallels))})\s+", listing)
        items = side_by_side if len(side_by_side) > 1 else [item for item in _SEPARATOR.split(listing) if len(item) > 1]
        # "A file with dates, names and prices" lists the parts of one thing.
        if len(items) < 2 or not (len(side_by_side) > 1 or _IS_LIST.search(listing)) or " with " in items[0]:
            continue
        # "I made a chart and a table" offers two things; "I fixed it and ran the tests" does not.
        is_pair = items[-1].startswith(("a ", "an ", "another ", "one "))
        is_narrative = len(items) == 2 and items[0].startswith(("I ", "It ", "Dear ")) and not is_pair
        if all(_NAME.search(item.rstrip(".")) for item in items) or (
            (announced or is_pair or len(items) > 2) and not is_narrative
        ):
            return items
    is_parallel = len({sentence.split()[0] for sentence in sentences}) == 1 or all(map(_NAME.search, sentences))
    return sentences if announced and is_parallel else []
