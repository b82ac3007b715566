"""Finding an "it" or a "that branch" that points to nothing, or to several things."""

import re
from collections.abc import Sequence

from classification.engine.ambiguity.subject import Particulars, Subject
from classification.engine.assessment import Reference
from classification.engine.reading.clauses import Clause, Reading, Role
from classification.engine.reading.text import shorten, words

MOST_CANDIDATES = 6
LONGEST_TURN = 1500

_BULLET = re.compile(r"^\s*(?:[-*•]|\d+[.)])\s+(.+)$", re.M)
_SENTENCES = re.compile(r"(?<=[.!?])\s+|\n")
_SEPARATOR = re.compile(r",\s+(?:and\s+|or\s+)?|;\s+|\s+(?:and|or)\s+")
_NAME = re.compile(r"\w[._/-]\w|\d|(?<=\w )[A-Z]|^[A-Z]\w+$")


def unresolved(subject: Subject, history: Sequence[Reading], particulars: Particulars) -> list[Reference]:
    clauses = subject.lead.clauses
    ask = next(iter(subject.lead.asks), None)
    if ask is None or particulars.of(subject.replies) or not (span := _pointer(ask, particulars)):
        return []
    if _has_antecedent_in_text(ask, span, clauses, particulars):
        return []
    pointer = ask.words[span[0] : span[1]]
    is_bare = not particulars.among(pointer)
    reference = ask.phrase(*span)
    if not history:
        # "Update the changelog" and "review this module" name their object well enough for an agent on the spot.
        return [Reference(reference, ())] if is_bare and pointer[0] != "the" else []

    said = set(ask.words)
    # "The first one" picks from a list; "that one first" does not.
    if pointer[0] in particulars.vocabulary.plural_references or particulars.vocabulary.selectors & set(ask.words[:-1]):
        return []
    if pointer[0] == "the" and not _is_discussed(pointer[-1], history):
        return []
    candidates = _candidates(history, particulars)
    distinctive = [set(particulars.among(words(candidate))) - {pointer[-1]} for candidate in candidates]
    names_one = sum(bool(said & own) for own in distinctive) == 1
    return [Reference(reference, tuple(candidates))] if len(candidates) > 1 and not names_one else []


def _pointer(ask: Clause, particulars: Particulars) -> tuple[int, int] | None:
    """The first words in the ask that stand for something named elsewhere."""
    tokens, language = ask.words, particulars.language
    start = ask.verb.end if ask.verb else ask.head + 1
    for index in range(start, min(len(tokens), start + 8)):
        word, following = tokens[index], tokens[index + 1 : index + 3]
        names_noun = bool(following) and following[0] not in language.function_words and following[0].isalpha()
        ends_there = len(following) < 2 or following[1] in language.function_words or following[1] == "?"
        if word in ("the", "that", "this", "those", "these") and names_noun:
            return (index, index + 2) if ends_there and not particulars.among(tokens[start:index]) else None
        if word in particulars.references:
            is_dummy = ask.role is Role.QUESTION and word == "it" and "to" in tokens[index:]
            introduces_clause = (
                word == "that"
                and following[:1] != ["one"]
                and (index > start + 1 or not language.determiners.isdisjoint(following[:1]))
            )
            named_before = len(particulars.among(tokens[start:index])) > 1
            return None if is_dummy or introduces_clause or named_before else (index, index + 1)
    return None


def _has_antecedent_in_text(
    ask: Clause, span: tuple[int, int], clauses: Sequence[Clause], particulars: Particulars
) -> bool:
    others = [clause for clause in clauses[:20] if clause is not ask and not (clause.asks and clause.start > ask.start)]
    rest = ask.words[span[1] :]
    return bool(particulars.of(others)) or ":" in rest[:-1] or len(particulars.among(rest)) > 5


def _is_discussed(noun: str, history: Sequence[Reading]) -> bool:
    plurals = {noun + "s", noun + "es", noun[:-1] + "ies"}
    return any(not plurals.isdisjoint(clause.words) for turn in history for clause in turn.clauses)


def _candidates(history: Sequence[Reading], particulars: Particulars) -> list[str]:
    """The items of the latest list in the conversation, unless the talk has since narrowed to one thing."""
    texts = [turn.source.text[-LONGEST_TURN:] for turn in history]
    for position in reversed(range(len(texts))):
        nearby = set(words(" ".join(texts[max(position - 1, 0) : position + 1])))
        items = _items(
            texts[position],
            announced=bool(nearby & particulars.vocabulary.several) or _asks_for_many(texts[:position], particulars),
        )
        if len(items) > 1:
            return [shorten(item, 60) for item in items[:MOST_CANDIDATES]]
        if (
            _NAME.search(texts[position].rstrip(".?!"))
            and position == len(texts) - 1
            and not nearby & {"all", "both", "they"}
        ):
            break
    return []


def _asks_for_many(earlier: Sequence[str], particulars: Particulars) -> bool:
    asked = words(earlier[-1]) if earlier else []
    return any(
        w.endswith("s") and not w.endswith(("ss", "'s", "us", "is"))
        for w in asked
        if w not in particulars.language.function_words
    )


def _items(text: str, *, announced: bool) -> list[str]:
    if len(bullets := _BULLET.findall(text)) > 1:
        return bullets
    sentences = [sentence for sentence in _SENTENCES.split(text) if sentence.strip()]
    for sentence in sentences:
        listing = sentence.split(": ", 1)[-1]
        items = [
            item
            for item in _SEPARATOR.split(listing)
            if len(item) > 1 and not item.lower().startswith(("which", "yes", "no "))
        ]
        if len(items) < 2 or not re.search(r"\b(?:and|or)\b|,.*,", listing) or " with " in items[0]:
            continue
        if announced or len(items) > 2 or all(_NAME.search(item.rstrip(".")) for item in items):
            return items
    openings = {sentence.split()[0] for sentence in sentences}
    return sentences if announced and len(openings) == 1 else []
