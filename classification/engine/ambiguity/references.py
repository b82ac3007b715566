"""Finding an "it" or a "that branch" that points to nothing, or to several things."""

from collections.abc import Sequence

from classification.engine.ambiguity.antecedents import offered_in
from classification.engine.ambiguity.subject import Particulars, Subject
from classification.engine.assessment import Reference
from classification.engine.reading.clauses import Clause, Reading, Role
from classification.engine.reading.text import words

WORDS_SEARCHED = 8
# With this many particulars after it, a pronoun is likelier a figure of speech than the request's only object.
SELF_EXPLANATORY = 6


def unresolved(subject: Subject, history: Sequence[Reading], particulars: Particulars) -> list[Reference]:
    ask = next(iter(subject.lead.asks), None)
    if ask is None or not (span := _pointer(ask, particulars)) or _is_explained(ask, span, subject.lead, particulars):
        return []
    vocabulary = particulars.vocabulary
    pointer, reference = ask.words[span[0] : span[1]], ask.phrase(*span)
    looks_back = not vocabulary.back_references.isdisjoint(pointer)
    if not any(particulars.of(turn.clauses[:20]) for turn in history[-2:]):
        # "Update the changelog" and "review this module" name their object well enough for an agent on the spot.
        is_bare = pointer[0] != "the" and not particulars.among(pointer)
        return [Reference(reference, ())] if is_bare or looks_back else []

    takes_all = pointer[0] in vocabulary.plural_references
    is_described = "one" in pointer and not vocabulary.describers.isdisjoint(ask.words[span[0] + 2 : span[0] + 3])
    if takes_all or is_described or not vocabulary.selectors.isdisjoint(pointer):
        return []
    is_kind = looks_back or pointer[-1] in vocabulary.generic_words or _is_discussed(pointer[-1], history)
    if pointer[0] == "the" and not is_kind and particulars.of([ask]) != [pointer[-1]]:
        return []
    candidates = offered_in(history, particulars)
    said = set(particulars.among(ask.words[span[0] :])) - {pointer[-1]}
    names_one = sum(not said.isdisjoint(words(candidate)) for candidate in candidates) == 1
    return [Reference(reference, tuple(candidates))] if len(candidates) > 1 and not names_one else []


def _pointer(ask: Clause, particulars: Particulars) -> tuple[int, int] | None:
    """The first words in the ask that stand for something named elsewhere."""
    tokens, grammar = [*ask.words, "?", "?"], particulars.language.function_words | {"?"}
    start = ask.verb.end if ask.verb else ask.head + 1
    for index in range(start, min(len(ask.words), start + WORDS_SEARCHED)):
        word, following, third = tokens[index : index + 3]
        named_before = len(particulars.among(tokens[start:index]))
        if word in particulars.language.subordinators - particulars.references:
            return None
        if (
            word == "the"
            and not named_before
            and (following in particulars.vocabulary.back_references or third == "one")
        ):
            return index, index + 2 + (third not in grammar)
        if word in particulars.vocabulary.pointing_determiners and following not in grammar:
            is_whole = third in grammar or following == "one"
            return (index, index + 2) if is_whole and named_before <= (word != "the") else None
        if word in particulars.references:
            is_dummy = ask.role is Role.QUESTION and word == "it" and "to" in tokens[index:]
            follows_verb = index == start or tokens[index - 1] in particulars.language.prepositions
            opens_clause = word == "that" and (not follows_verb or following in particulars.language.determiners)
            # In "thank Anna for her help", the owner has just been named.
            owns = word in particulars.language.determiners - particulars.language.pronouns
            return None if is_dummy or opens_clause or named_before > (not owns) else (index, index + 1)
    return None


def _is_explained(ask: Clause, span: tuple[int, int], text: Reading, particulars: Particulars) -> bool:
    """Whether the request itself has something that the pointer could mean."""
    others = [c for c in text.clauses[:20] if c is not ask and not (c.asks and c.start > ask.start)]
    rest = ask.words[span[1] :]
    return bool(particulars.of(others)) or ":" in rest[:-1] or len(particulars.among(rest)) >= SELF_EXPLANATORY


def _is_discussed(noun: str, history: Sequence[Reading]) -> bool:
    forms = {noun, noun + "s", noun + "es", noun[:-1] + "ies"}
    return any(not forms.isdisjoint(clause.words) for turn in history for clause in turn.clauses)
