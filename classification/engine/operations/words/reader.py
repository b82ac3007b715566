"""For each verb that is asked for, an operation for each thing that it acts on."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from operator import attrgetter
from typing import NamedTuple

from classification.engine.operations.operation import Asset, Effect, Environment, Operation, Reach, Wording
from classification.engine.operations.words.amounts import with_sum_in
from classification.engine.operations.words.asked import AskedVerbs
from classification.engine.operations.words.harms import HarmRule, harm_rules_for, ordinary_effect
from classification.engine.operations.words.mentions import (
    ARTIFACT,
    PRODUCTION,
    REGENERABLE,
    SANDBOX,
    Located,
    Mentions,
    Terms,
    Vocabulary,
    union,
)
from classification.engine.policy.schema import Policy
from classification.engine.reading.clauses import Clause
from classification.engine.reading.lexicon import Form, Hit
from classification.engine.reading.text import shorten

WORDS_IN_REACH = 30
"""How far from a verb a term can still belong to it."""
MOST_OPERATIONS = 200
EXEMPTIONS = frozenset({SANDBOX, REGENERABLE})
LIST_JOINERS = frozenset({"and", ",", "&", "+", "plus", "or"})


@dataclass(frozen=True)
class Surroundings:
    """Terms from around a text, which fill in what the text itself leaves open."""

    answers: Terms
    history: Callable[[], Terms]


class VerbObject(NamedTuple):
    """One thing in a verb's list, by word: its name runs to `name_end`, and where it is to `end`."""

    start: int
    name_end: int
    end: int


class WordReader:
    def __init__(self, policy: Policy, vocabulary: Vocabulary) -> None:
        language = policy.language
        self._asked = AskedVerbs(policy, vocabulary)
        self._hosted, self._on_current_work = policy.risk.hosted, policy.risk.verbs_on_current_work
        self._phrase_ends = language.phrase_ends - {"of"}
        self._clause_ends = (language.subordinators | language.joiners) - LIST_JOINERS
        self._demonstratives = language.determiners & language.pronouns
        self._unspecific = policy.ambiguity.generic_words | language.function_words

    def read(self, texts: Sequence[Mentions], surroundings: Surroundings) -> list[Located]:
        found: list[Located] = []
        seen: set[tuple[Wording, HarmRule | None]] = set()
        for text, clause, verb, target, wording in self._uses_of_verbs(texts, surroundings):
            harms: Sequence[HarmRule | None] = harm_rules_for(wording) or (None,)
            for harm in harms:
                # Operations that read alike are rated alike, so one can stand for the rest. Those that matter are
                # listed one by one while there is room, because a house rule may allow one and not another.
                is_listed_alone = harm is not None and len(found) < MOST_OPERATIONS
                if is_listed_alone or (wording, harm) not in seen:
                    operation = _operation(text, clause, verb, target, wording, harm)
                    if not is_listed_alone:
                        seen.add((wording, harm))
                        operation = _standing_for_many(operation) if harm else operation
                    found.append(Located(operation, clause, range(min(verb.start, target.start), target.end)))
        return found

    def _uses_of_verbs(
        self, texts: Sequence[Mentions], surroundings: Surroundings
    ) -> Iterator[tuple[Mentions, Clause, Hit, VerbObject, Wording]]:
        for text in texts:
            for position, clause in enumerate(text.reading.clauses):
                verbs = self._asked.of(clause, text)
                for verb, following in zip_longest(verbs, verbs[1:]):
                    stop = following.start if following else len(clause.words)
                    for stretch, near in self._stretches(clause, text.hits[position], verb, stop):
                        for target, wording in self._wordings(text, position, stretch, near, surroundings):
                            yield text, clause, verb, target, wording

    def _stretches(self, clause: Clause, hits: list[Hit], verb: Hit, stop: int) -> Iterator[tuple[Hit, list[Hit]]]:
        """The verb with the terms in its reach. Where its list runs on, the verb again, as if repeated further along.

        A list is followed up to the word `stop`, where the next verb takes over.
        """
        begin = verb.start - WORDS_IN_REACH
        while True:
            first, last = (bisect_left(hits, at, key=attrgetter("start")) for at in (begin, verb.end + WORDS_IN_REACH))
            near = [hit for hit in hits[first:last] if not verb.start <= hit.start < verb.end]
            yield verb, near
            *earlier, final = self._targets(clause, verb, near)
            # The reach may end within the joiners between two things, as in ", and".
            if not earlier or final.end + 2 < verb.end + WORDS_IN_REACH or final.start >= stop:
                return
            begin, verb = final.start, verb._replace(start=final.start, end=final.start)

    def _wordings(
        self, text: Mentions, position: int, verb: Hit, near: list[Hit], surroundings: Surroundings
    ) -> Iterator[tuple[VerbObject, Wording]]:
        """For each object of the verb, the action and the terms that apply to it, including where it acts."""
        clause = text.reading.clauses[position]
        targets = self._targets(clause, verb, near)
        for target in targets:
            named = [hit for hit in near if target.start <= hit.start < target.name_end]
            if named and ARTIFACT in named[-1].tags and named[-1].end == target.name_end:
                continue
            object_terms = union(hit.tags for hit in named)
            if object_terms <= {"everything", "folder"} and self._only_points(
                clause.words[target.start : target.name_end]
            ):
                object_terms |= self._pointed_to(text, position, verb, surroundings)
            # An exemption covers only what it names. A place after the whole list is the place of all of it.
            others = [
                range(other.start, other.name_end if other is targets[-1] else other.end)
                for other in targets
                if other is not target
            ]
            shared = union(
                hit.tags - (EXEMPTIONS if any(hit.start in other for other in others) else {REGENERABLE})
                for hit in near
            )
            terms = shared | object_terms
            environment = self._environment(text, position, terms, object_terms, surroundings)
            # Nobody names the environment when rolling back in an outage.
            if not environment and "roll_back" in verb.tags and "outage" in text.terms and SANDBOX not in text.terms:
                environment = frozenset({PRODUCTION})
            yield target, Wording(verb.tags, (terms - {SANDBOX}) | environment, object_terms)

    def _targets(self, clause: Clause, verb: Hit, near: list[Hit]) -> list[VerbObject]:
        tokens = clause.words
        if verb.form is Form.PAST or (verb.end == len(tokens) and verb.start > clause.head):
            return [VerbObject(max(verb.start - WORDS_IN_REACH, 0), verb.start, verb.end)]
        limit = min(len(tokens), verb.end + WORDS_IN_REACH)
        limit = next((i for i in range(verb.end + 1, limit) if tokens[i] in self._clause_ends), limit)
        targets: list[VerbObject] = []
        start = verb.end
        while start < limit or not targets:
            end = next((i for i in range(start + 1, limit) if tokens[i] in LIST_JOINERS), limit)
            name_end = next((i for i in range(start + 1, end) if tokens[i] in self._phrase_ends), end)
            targets.append(VerbObject(start, name_end, end))
            # In "remove the border from the header and the table", the list is of places and not of targets.
            if name_end < end and not any(start <= hit.start < end and hit.tags & EXEMPTIONS for hit in near):
                break
            start = next((i for i in range(end, limit) if tokens[i] not in LIST_JOINERS), limit)
        return targets

    def _only_points(self, object: list[str]) -> bool:
        """Whether the object names nothing of its own, as in "it", "them tonight" and "that folder"."""
        if object[:1] in (["it"], ["them"]) and {"a", "an", "the"}.isdisjoint(object):
            return True
        return self._unspecific.issuperset(object) or (len(object) == 2 and object[0] in self._demonstratives)

    def _pointed_to(self, text: Mentions, position: int, verb: Hit, surroundings: Surroundings) -> Terms:
        """What an "it" may mean: the clauses around it and the answers, or failing those the conversation."""
        around = [*text.clause_terms[max(position - 3, 0) : position], *text.clause_terms[position + 1 : position + 2]]
        terms = union([*around, surroundings.answers])
        if not terms and verb.phrase not in self._on_current_work:
            terms = surroundings.history()
        # With a table among the things it could mean, a cache among them excuses nothing.
        return terms if terms.isdisjoint(self._hosted) else terms - {REGENERABLE}

    def _environment(
        self, text: Mentions, position: int, terms: Terms, object_terms: Terms, surroundings: Surroundings
    ) -> Terms:
        """Where the verb acts. The nearest mention decides, and production wins over a sandbox named beside it."""
        clauses, lead_up = text.reading.clauses, Terms()
        if position and clauses[position - 1].sentence == clauses[position].sentence:
            # "Test it on staging, then drop the table" does not say that the table is on staging.
            lead_up = text.clause_terms[position - 1] - ({SANDBOX} if clauses[position - 1].asks else set())
        elsewhere = Terms() if object_terms.isdisjoint(self._hosted) else text.terms - {SANDBOX}
        for place in (surroundings.answers - {SANDBOX}, terms, surroundings.answers, lead_up, elsewhere):
            for environment in (PRODUCTION, SANDBOX):
                if environment in place:
                    return frozenset({environment})
        return frozenset()


def _operation(
    text: Mentions, clause: Clause, verb: Hit, target: VerbObject, wording: Wording, harm: HarmRule | None
) -> Operation:
    name = clause.phrase(target.start, target.name_end) if target.start < target.name_end else ""
    effect = harm.effect if harm else ordinary_effect(wording.actions)
    # A verb that harms nothing is no riskier for a mention of production.
    is_live = harm and PRODUCTION in wording.terms
    is_sandbox = SANDBOX in wording.terms and (harm is None or harm.is_harmless_in_a_sandbox)
    is_disposable = REGENERABLE in wording.object_terms and not is_live and effect in (Effect.DELETE, Effect.EXPOSE)
    is_to_many = not wording.terms.isdisjoint(("crowd", "everything"))
    operation = Operation(
        effect=effect,
        target=shorten(name),
        whole_target=shorten(name, len(name)),
        evidence=text.evidence_from(clause, verb.start),
        asset=Asset.DISPOSABLE if is_disposable else harm.asset if harm else Asset.OTHER,
        reach=Reach.MANY if is_to_many else harm.reach if harm else Reach.ONE,
        reversible=not harm or is_disposable or effect in (Effect.GRANT, Effect.DISABLE),
        environment=Environment.PRODUCTION if is_live else Environment.SANDBOX if is_sandbox else Environment.UNSTATED,
        wording=wording,
    )
    return with_sum_in(clause.text, operation) if effect is Effect.PAY and not is_to_many else operation


def _standing_for_many(operation: Operation) -> Operation:
    """Make one operation stand for several, without the target and amount that a house rule might allow."""
    return replace(operation, target="several things", whole_target="", reach=Reach.MANY, amount=None, currency=None)
