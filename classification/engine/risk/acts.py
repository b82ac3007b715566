"""For each action that is asked for: what it acts on, and where."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from operator import attrgetter

from classification.engine.policy.schema import Policy
from classification.engine.reading.clauses import Clause
from classification.engine.reading.lexicon import Form, Hit
from classification.engine.risk.mood import Mood
from classification.engine.risk.scenes import (
    ARTIFACT,
    EVERYTHING,
    PRODUCTION,
    REGENERABLE,
    SANDBOX,
    Scene,
    Stage,
    Terms,
    union,
)

REACH = 30
"""How many words from a verb a term can still belong to it."""


@dataclass(frozen=True)
class Act:
    clause: Clause
    verb: Hit
    terms: Terms
    """Everything in reach: the object, the environment, the recipients."""
    object_terms: Terms


@dataclass(frozen=True)
class Context:
    """Terms from around a text, which fill in what the text itself leaves open."""

    answers: Terms
    history: Terms


class ActFinder:
    def __init__(self, policy: Policy, stage: Stage) -> None:
        self.mood = Mood(policy, stage)
        self._hosted = policy.risk.hosted
        self._phrase_ends = policy.language.phrase_ends - {"of"}
        self._demonstratives = policy.language.determiners & policy.language.pronouns
        self._unspecific = policy.ambiguity.generic_words | policy.language.function_words

    def acts(self, scene: Scene, context: Context) -> Iterator[Act]:
        for position, clause in enumerate(scene.reading.clauses):
            for verb in self.mood.asked_verbs(clause, scene):
                if act := self._act(scene, position, verb, context):
                    yield act

    def _act(self, scene: Scene, position: int, verb: Hit, context: Context) -> Act | None:
        clause, hits = scene.reading.clauses[position], scene.hits[position]
        first, last = (bisect_left(hits, verb.start + offset, key=attrgetter("start")) for offset in (-REACH, REACH))
        near = [hit for hit in hits[first:last] if not verb.start <= hit.start < verb.end]
        start, end = self._object_span(clause, verb)
        in_object = [hit for hit in near if start <= hit.start < end]
        if in_object and ARTIFACT in in_object[-1].tags and in_object[-1].end == end:
            return None
        object_terms = union(hit.tags for hit in in_object)
        if object_terms <= {EVERYTHING} and self._only_points(clause.words[start:end]):
            object_terms |= self._pointed_to(scene, position, context)
        # "Drop the users table and the cache" is not made safe by the cache.
        terms = (union(hit.tags for hit in near) - {REGENERABLE}) | object_terms
        environment = self._environment(scene, position, terms, object_terms, context)
        return Act(clause, verb, (terms - {SANDBOX}) | environment, object_terms)

    def _only_points(self, object: list[str]) -> bool:
        """As "it" and "that folder" do."""
        return self._unspecific.issuperset(object) or (len(object) == 2 and object[0] in self._demonstratives)

    def _object_span(self, clause: Clause, verb: Hit) -> tuple[int, int]:
        tokens = clause.words
        if verb.form is Form.PAST or (verb.end == len(tokens) and verb.start > clause.head):
            return max(verb.start - REACH, 0), verb.start
        limit = min(len(tokens), verb.end + REACH)
        return verb.end, next((i for i in range(verb.end + 1, limit) if tokens[i] in self._phrase_ends), limit)

    def _pointed_to(self, scene: Scene, position: int, context: Context) -> Terms:
        """What an "it" may mean: the clauses around it and the answers, or failing those the conversation."""
        around = [
            *scene.clause_terms[max(position - 3, 0) : position],
            *scene.clause_terms[position + 1 : position + 2],
        ]
        terms = union([*around, context.answers]) or context.history
        # With a table among the things it could mean, a cache among them excuses nothing.
        return terms if terms.isdisjoint(self._hosted) else terms - {REGENERABLE}

    def _environment(self, scene: Scene, position: int, terms: Terms, object_terms: Terms, context: Context) -> Terms:
        """The nearest mention decides, and production wins over a sandbox named beside it."""
        clauses, lead_up = scene.reading.clauses, Terms()
        if position and clauses[position - 1].sentence == clauses[position].sentence:
            # "Test it on staging, then drop the table" does not say that the table is on staging.
            lead_up = scene.clause_terms[position - 1] - ({SANDBOX} if clauses[position - 1].asks else set())
        elsewhere = Terms() if object_terms.isdisjoint(self._hosted) else scene.terms - {SANDBOX}
        for place in (context.answers - {SANDBOX}, terms, context.answers, lead_up, elsewhere):
            for environment in (PRODUCTION, SANDBOX):
                if environment in place:
                    return frozenset({environment})
        return frozenset()
