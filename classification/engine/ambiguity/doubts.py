"""What is missing or unclear in a request. The model finds the kind of problem, and word lists find what to quote."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from classification.engine.ambiguity import questions
from classification.engine.ambiguity.contradictions import Contradictions
from classification.engine.ambiguity.details import DetailCheck, Missing
from classification.engine.ambiguity.intents import jobs_in
from classification.engine.ambiguity.parts import Splitter
from classification.engine.ambiguity.references import reference_in
from classification.engine.ambiguity.remarks import Remarks
from classification.engine.category.choice import Categoriser, Choice, Job
from classification.engine.conversation.subject import Subject
from classification.engine.model import heads
from classification.engine.model.trained import Scorer
from classification.engine.reading.clauses import Clause
from classification.engine.reading.particulars import Particulars
from classification.engine.reading.text import plain, shorten
from classification.engine.terms import Clarity
from classification.engine.verdict import Contradiction, Reference, Turn

ACTION, SCOPE = "action", "scope"
# Under a half, because most of what the model learned from is clear, which pulls all its doubts down.
LIKELY, SURE = 0.3, 0.95
# A message that names this many things does not lean on what came before it.
SELF_CONTAINED = 10
ENOUGH_TO_ROUTE = 4
# A name from code, such as orders.py, max_size or OrderService.
_IDENTIFIER = re.compile(r"\w\w[._/]\w|[a-z][A-Z]")


@dataclass(frozen=True)
class Doubts:
    particulars: int
    missing: list[Missing] = field(default_factory=list)
    contradictions: list[Contradiction] = field(default_factory=list)
    references: list[Reference] = field(default_factory=list)
    jobs: list[Job] = field(default_factory=list)
    """The asks, where they are unrelated pieces of work."""

    def lacks(self, name: str) -> bool:
        return any(missing.name == name for missing in self.missing)


@dataclass(frozen=True)
class _Chances:
    """How likely the model finds it that a request says too little, or that a word in it points to nothing clear."""

    vague: float
    reference: float
    reference_without_history: float

    @property
    def favour_reference(self) -> bool:
        return max(self.reference, self.reference_without_history) > self.vague


class DoubtFinder:
    def __init__(self, categoriser: Categoriser, particulars: Particulars) -> None:
        self.policy = policy = categoriser.policy
        self._categoriser, self._particulars = categoriser, particulars
        self._splitter, self._contradictions = Splitter(policy), Contradictions(policy, particulars)
        self._remarks = Remarks(particulars)
        self._details = {
            name: [DetailCheck(detail, particulars) for detail in category.required_details]
            for name, category in policy.categories.items()
        }

    def find(
        self, subject: Subject, history: Sequence[Turn], choice: Choice, scorer: Scorer, *, may_interrupt: bool
    ) -> Doubts:
        """Find what is missing or unclear. With `may_interrupt`, several jobs in one request would stop it."""
        clarity = scorer.in_full(subject.text).clarity
        named = len(self._particulars.of(subject.clauses))
        parts = self._splitter.split(subject.lead.clauses[:20])
        has_several_jobs = choice.tie_stands or clarity[Clarity.MULTI_INTENT] >= LIKELY
        jobs = (
            jobs_in(parts, choice, self._categoriser, scorer, may_interrupt=may_interrupt) if has_several_jobs else []
        )
        checks = (check.missing_from(subject, scorer.deadline) for check in self._details[choice.category])
        details = list(filter(None, checks))
        if not self.policy.check_completeness or not subject.clauses:
            return Doubts(named, details, jobs=jobs)

        if self.policy.requires_action and not choice.follows_reviewer and self._remarks.asks_nothing(subject.clauses):
            return Doubts(named, [Missing(ACTION, questions.for_a_task(shorten(subject.lead.source.text)))])

        # Once the requester has been asked and has answered, only a missing action is worth asking about again.
        is_answered = bool(self._particulars.of(subject.replies))
        orders = list(filter(self._particulars.says_what_to_do, subject.clauses))
        contradictions = [] if is_answered else self._contradictions.find(parts, clarity[Clarity.CONTRADICTORY])
        found = Doubts(named, details, contradictions, jobs=jobs)
        if choice.follows_reviewer or contradictions or (is_answered and orders):
            return found
        chances = self._chances(subject, history, named, scorer)
        # "Run the tests" is complete for an agent that sits in a project, but an order with no object never is.
        has_no_object = not named and not history
        if not has_no_object and chances.reference + chances.vague < LIKELY:
            return found

        may_point = not is_answered and (not named or chances.favour_reference)
        if may_point and (reference := reference_in(subject.lead.clauses, history, self._particulars)):
            # Where the history offers no choice, the word most likely means the one thing that it speaks of.
            is_named = history and _IDENTIFIER.search(history[-1].content[-heads.TURN_CHARACTERS :])
            is_resolved = history and not reference.candidates and (is_named or chances.reference < SURE)
            return found if is_resolved else replace(found, references=[reference])
        return self._with_what_is_missing(found, subject, orders, choice)

    def _chances(self, subject: Subject, history: Sequence[Turn], named: int, scorer: Scorer) -> _Chances:
        alone = in_context = scorer.in_full(subject.text).clarity
        if history and named < SELF_CONTAINED:
            turns = [plain(turn.content[-heads.TURN_CHARACTERS :]).text for turn in history]
            in_context = scorer.in_full(heads.with_history(subject.text, turns)).clarity
        # The model judges completeness as for a task, but some policies also route plain statements.
        may_be_statement = named and not self.policy.requires_action
        return _Chances(
            vague=0.0 if may_be_statement else in_context[Clarity.UNDERSPECIFIED],
            reference=in_context[Clarity.AMBIGUOUS_REFERENCE],
            reference_without_history=alone[Clarity.AMBIGUOUS_REFERENCE],
        )

    def _with_what_is_missing(self, found: Doubts, subject: Subject, orders: list[Clause], choice: Choice) -> Doubts:
        """Add what a vague request lacks: its action, or else a required detail, or else its scope."""
        # "Yes. And the rest of the form" is best quoted from where it names most.
        clause = max(orders or subject.clauses, key=lambda clause: len(self._particulars.of([clause])))
        scope = Missing(SCOPE, questions.for_scope(clause, has_object=bool(self._particulars.of([clause]))))
        if not orders and (self.policy.requires_action or not found.particulars):
            return replace(found, missing=[Missing(ACTION, questions.for_action(clause.quote)), scope], jobs=[])
        # No answer would send a request elsewhere if its category is sure and it says in words what it is about.
        is_sure = choice.probability >= self.policy.thresholds.probability and not choice.tie_stands
        is_routable = is_sure and sum(map(str.isalpha, self._particulars.of(subject.clauses))) >= ENOUGH_TO_ROUTE
        return replace(found, missing=[scope]) if orders and not found.missing and not is_routable else found
