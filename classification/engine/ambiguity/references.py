"""For a message that the model finds to point at nothing clear: the pointing words, and what they might mean."""

import re
from collections.abc import Sequence

from classification.engine.reading.clauses import Clause
from classification.engine.reading.particulars import Particulars
from classification.engine.reading.text import shorten
from classification.engine.verdict import Reference, Turn

MOST_CANDIDATES = 6
LONGEST_TURN = 1500

_BULLET = re.compile(r"^[ \t]*(?:[-*•]|\d+[.)])[ \t]+(.+)$", re.M)
_LABEL = re.compile(r"(?i:\b(?:option|approach|step|phase|item|point|finding|number)) #?(?:\d{1,2}|[A-E])\b")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n")
_INTRODUCTION = re.compile(r"^[^:]{0,80}: ")
_SEPARATOR = re.compile(r"[,;]\s+(?:and\s+|or\s+)?|\s+(?:and|or)\s+")


def reference_in(clauses: Sequence[Clause], history: Sequence[Turn], particulars: Particulars) -> Reference | None:
    """Find the first words that point outside the message, such as "it", "the other one" or "option B"."""
    asks = [clause for clause in clauses if clause.asks] or clauses
    found = next(filter(None, (_pointer(ask, particulars) for ask in asks)), None)
    # After talk of several reports, "the report" is a pointer too.
    found = found or (next(filter(None, (_definite(ask) for ask in asks)), None) if history else None)
    return Reference(found, tuple(_candidates(history))) if found else None


def _pointer(ask: Clause, particulars: Particulars) -> str | None:
    tokens, vocabulary = ask.words, particulars.vocabulary
    if label := _LABEL.search(ask.text):
        return label[0]
    for index in range(ask.head, len(tokens)):
        has_noun = bool(particulars.among(tokens[index + 1 : index + 2])) or tokens[index + 1 : index + 2] == ["one"]
        if tokens[index] in particulars.references:
            # In "why is this needed?", "this" stands by itself.
            is_subject = index > 0 and tokens[index - 1] in particulars.language.question_words
            takes_noun = has_noun and not is_subject and tokens[index] in particulars.language.determiners
            return ask.phrase(index, index + 1 + takes_noun)
        if tokens[index] in vocabulary.back_references and "the" in (lead_up := tokens[max(index - 2, 0) : index]):
            return ask.phrase(index - len(lead_up) + lead_up.index("the"), index + 1 + has_noun)
    return None


def _definite(ask: Clause) -> str | None:
    at = ask.words.index("the") if "the" in ask.words[:-1] else None
    return None if at is None else ask.phrase(at, at + 2)


def _candidates(history: Sequence[Turn]) -> list[str]:
    """The items of the latest list, or failing one the latest things said."""
    turns = [turn.content[-LONGEST_TURN:] for turn in history[-2:]]
    sentences = [[sentence for sentence in _SENTENCE_END.split(turn) if sentence.strip()] for turn in turns]
    for turn, own in zip(reversed(turns), reversed(sentences), strict=True):
        listings = [_BULLET.findall(turn), *(_SEPARATOR.split(_INTRODUCTION.sub("", sentence)) for sentence in own)]
        if items := next((items for items in listings if len(items) > 1), None):
            return [shorten(item, 60) for item in items[:MOST_CANDIDATES]]
    statements = [sentence for own in sentences for sentence in own if not sentence.endswith("?")]
    return [shorten(sentence, 60) for sentence in statements[-3:]] if len(statements) > 1 else []
