"""Which actions a request really asks for, and what each would act on.

"Drop the table" asks. "Don't drop the table", "we dropped the table" and "write a guide to dropping the table" do not.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from classification.engine.learned.samples import RiskCues
from classification.engine.policy.schema import Policy
from classification.engine.reading.clauses import Clause, Reading, Role
from classification.engine.reading.lexicon import Form, Hit, Lexicon, as_verb

PRODUCTION, SANDBOX, REGENERABLE, ARTIFACT = "production", "sandbox", "regenerable", "artifact"
REACH = 40
"""How many words from a verb a term can still belong to it."""
NEGATION_REACH = 3
MOST_ACTS_IN_CLAUSE = 200


@dataclass(frozen=True)
class Act:
    clause: Clause
    verb: Hit
    terms: frozenset[str]
    """Everything in reach: the object, the environment, the recipients."""
    object_terms: frozenset[str]


@dataclass(frozen=True)
class Scene:
    """One text's clauses with the risk terms found in each."""

    reading: Reading
    hits: list[list[Hit]]
    endorsed: bool
    """The requester said to go ahead with this text, so what it merely describes is asked for too."""

    @cached_property
    def clause_terms(self) -> list[frozenset[str]]:
        """What a prohibition names is not what the request acts on."""
        clauses = zip(self.reading.clauses, self.hits, strict=True)
        return [_tags([] if clause.role is Role.CONSTRAINT else hits) for clause, hits in clauses]

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset().union(*self.clause_terms)


class ActFinder:
    def __init__(self, policy: Policy, cues: RiskCues) -> None:
        self.cues = cues
        self.language = policy.language
        self.hosted = policy.risk.hosted
        self.generic = policy.ambiguity.generic_words | policy.language.function_words
        self._obligations = Lexicon({"obligation": policy.risk.obligations}, as_verb)

    def scene(self, reading: Reading, *, endorsed: bool = False) -> Scene:
        return Scene(reading, [self._affirmed_terms(clause) for clause in reading.clauses], endorsed)

    def _affirmed_terms(self, clause: Clause) -> list[Hit]:
        # "Staging, not production" names no production. Only an environment is negated so: "no backups" still is one.
        return [
            hit
            for hit in self.cues.terms.find(clause.words)
            if hit.tags.isdisjoint((PRODUCTION, SANDBOX)) or not self._is_negated(clause.words, hit.start, 2)
        ]

    def acts(self, scene: Scene, *, answers: frozenset[str], history: frozenset[str]) -> Iterator[Act]:
        """`answers` and `history` are the terms found there; they fill in what the text itself leaves open."""
        for position, clause in enumerate(scene.reading.clauses):
            for verb in self._asked_verbs(clause, endorsed=scene.endorsed):
                if act := self._act(scene, position, verb, answers, history):
                    yield act

    def frame(self, clause: Clause) -> frozenset[str]:
        """Whether the clause only describes or discusses what it mentions."""
        if clause.role is Role.QUESTION and clause.words[clause.head] in self.language.question_words:
            return frozenset({"discusses"})
        hit = self.cues.frames.at(clause.words, clause.head) if clause.role is Role.ASK else None
        ensures = clause.words[clause.head : clause.head + 2] == ["make", "sure"]
        return hit.tags if hit and not ensures else frozenset()

    def _asked_verbs(self, clause: Clause, *, endorsed: bool) -> list[Hit]:
        verbs = self.cues.actions.find(clause.words, overlapping=True)
        if not verbs:
            return []
        if clause.role is Role.CONSTRAINT:
            # "Without a backup drop the table": a prohibition ends where a plain order begins, comma or no comma.
            asked = [
                v for v in verbs if v.start > clause.head and v.form is Form.BASE and self._starts_order(clause, v)
            ]
        elif endorsed:
            asked = [v for v in verbs if v.form is not Form.PAST and not self._is_negated(clause.words, v.start)]
        elif frame := self.frame(clause):
            is_order = clause.role is Role.ASK and "discusses" not in frame
            asked = [
                verb for verb in verbs if verb.start == clause.head and (is_order or verb.phrase in ("fix", "debug"))
            ]
        else:
            asked = [verb for verb in verbs if self._is_asked(clause, verb)]
        # Of a verb repeated without end, the first and last uses say all there is.
        half = MOST_ACTS_IN_CLAUSE // 2
        return asked if len(asked) <= MOST_ACTS_IN_CLAUSE else [*asked[:half], *asked[-half:]]

    def _is_asked(self, clause: Clause, verb: Hit) -> bool:
        tokens, language = clause.words, self.language
        if verb.start == clause.head:
            opens_sentence = verb.form is Form.BASE and (clause.role is not Role.BACKGROUND)
            return opens_sentence or (clause.role is Role.ASK and verb.form is Form.GERUND)
        before = tokens[verb.start - 1] if verb.start else ""
        if clause.role is Role.PASTED or before in language.determiners or self._is_negated(tokens, verb.start):
            return False
        match verb.form:
            case Form.BASE:
                takes_object = not language.determiners.union(language.pronouns).isdisjoint(
                    tokens[verb.end : verb.end + 1]
                )
                narrated = clause.role is Role.BACKGROUND and self._is_narration(
                    tokens[max(verb.start - 4, 0) : verb.start]
                )
                return (takes_object or before == "to") and not narrated
            case Form.GERUND:
                return (clause.role is Role.ASK and before in ("by", "start", "begin", "with", "try")) or before in (
                    "needs",
                    "need",
                )
            case Form.PAST:
                obliged = self._obligations.find(tokens[max(verb.start - 3, 0) : verb.start])
                wanted = clause.role is Role.ASK and (clause.verb is None or self._obligations.at(tokens, clause.head))
                is_last = verb.end == len(tokens) or tokens[verb.end] in self.generic
                return (before == "be" and bool(obliged)) or bool(wanted and is_last)
            case Form.PRESENT:
                return False

    def _starts_order(self, clause: Clause, verb: Hit) -> bool:
        continues = self.language.function_words | self.language.finite_verbs
        return clause.words[verb.start - 1] not in continues and clause.words[verb.end : verb.end + 1] in (
            ["the"],
            ["all"],
            ["every"],
        )

    def _is_narration(self, before: Sequence[str]) -> bool:
        """ "When I drop the table…" and "it tries to drop the table" report; "you drop the table" does not."""
        return (
            not (self.language.subjects | self.language.finite_verbs | {"it"}).isdisjoint(before)
            and "you" not in before
        )

    def _is_negated(self, tokens: Sequence[str], index: int, reach: int = NEGATION_REACH) -> bool:
        for word in reversed(tokens[max(index - reach, 0) : index]):
            if word in self.language.joiners:
                return False
            if word in self.language.negations:
                return True
        return False

    def _act(
        self, scene: Scene, position: int, verb: Hit, answers: frozenset[str], history: frozenset[str]
    ) -> Act | None:
        clause = scene.reading.clauses[position]
        start, end = self._object_span(clause, verb)
        near = [
            hit
            for hit in scene.hits[position]
            if abs(hit.start - verb.start) <= REACH and not verb.start <= hit.start < verb.end
        ]
        in_object = [hit for hit in near if start <= hit.start < end]
        if in_object and ARTIFACT in in_object[-1].tags and in_object[-1].end == end:
            return None
        object_terms = _tags(in_object)
        # "Drop the users table and the cache" is not made safe by the cache.
        terms = _tags(near) - {REGENERABLE} | object_terms
        if not object_terms - {"everything"} and self.generic.issuperset(clause.words[start:end]):
            earlier = scene.clause_terms[max(position - 3, 0) : position]
            borrowed = frozenset().union(*earlier, *scene.clause_terms[position + 1 : position + 2], answers) or history
            terms, object_terms = terms | borrowed, object_terms | borrowed
        act = Act(clause, verb, terms, object_terms)
        return replace(act, terms=terms - {SANDBOX} | self._environment(act, scene, position, answers))

    def _object_span(self, clause: Clause, verb: Hit) -> tuple[int, int]:
        tokens = clause.words
        if verb.form is Form.PAST or (verb.end == len(tokens) and verb.start > clause.head):
            return max(verb.start - REACH, 0), verb.start
        end = verb.end + 1
        while end < min(len(tokens), verb.end + REACH) and (
            tokens[end] == "of" or tokens[end] not in self.language.phrase_ends
        ):
            end += 1
        return verb.end, min(end, len(tokens))

    def _environment(self, act: Act, scene: Scene, position: int, answers: frozenset[str]) -> frozenset[str]:
        """The nearest mention decides, and production wins over a sandbox named beside it."""
        clauses = scene.reading.clauses
        lead_up = position > 0 and clauses[position - 1].sentence == act.clause.sentence
        same_sentence = scene.clause_terms[position - 1] if lead_up else frozenset()
        if lead_up and clauses[position - 1].asks:
            # "Test it on staging, then drop the table" does not say that the table is on staging.
            same_sentence -= {SANDBOX}
        elsewhere = scene.terms - {SANDBOX} if not act.object_terms.isdisjoint(self.hosted) else frozenset()
        for place in (act.terms | answers & {PRODUCTION}, answers, same_sentence, elsewhere):
            for environment in (PRODUCTION, SANDBOX):
                if environment in place:
                    return frozenset({environment})
        return frozenset()


def _tags(hits: Sequence[Hit]) -> frozenset[str]:
    return frozenset([tag for hit in hits for tag in hit.tags])
