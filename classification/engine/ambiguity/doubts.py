"""Everything that stands between a request and acting on it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from classification.engine.ambiguity.subject import Particulars, Subject
from classification.engine.assessment import Contradiction, Reference
from classification.engine.categories import Choice
from classification.engine.policy.schema import Policy, RequiredDetail
from classification.engine.reading.clauses import Clause, Role
from classification.engine.reading.lexicon import Lexicon, as_noun

ACTION, SCOPE = "action", "scope"
VAGUE_FROM = 0.5
FEW_PARTICULARS = 3


@dataclass(frozen=True)
class Missing:
    name: str
    question: str


@dataclass(frozen=True)
class Doubts:
    missing: list[Missing]
    contradictions: list[Contradiction]
    references: list[Reference]
    specifics: int

    @property
    def lacks_action(self) -> bool:
        return any(missing.name == ACTION for missing in self.missing)


class Completeness:
    def __init__(self, policy: Policy, particulars: Particulars) -> None:
        self.policy, self.particulars = policy, particulars
        self._details = {
            name: [(d, Lexicon({"verb": d.verbs}), Lexicon({"given": d.given_by}, as_noun)) for d in c.required_details]
            for name, c in policy.categories.items()
        }

    def missing(self, subject: Subject, choice: Choice) -> list[Missing]:
        basics = self._basics(subject, choice) if self.policy.check_completeness and not choice.follows_reviewer else []
        return basics if any(gap.name == ACTION for gap in basics) else self._required(subject, choice) + basics

    def _basics(self, subject: Subject, choice: Choice) -> list[Missing]:
        clauses = subject.clauses
        specifics = len(self.particulars.of(clauses))
        order = next(filter(self.particulars.says_what_to_do, clauses), None)
        is_vague = choice.whole.vagueness >= VAGUE_FROM and specifics <= 2 * FEW_PARTICULARS and not subject.replies
        quote = order or next(iter(clauses), None)
        quoted = f"“{quote.quote}”" if quote else "this"
        scope = Missing(SCOPE, f"What exactly should {quoted} apply to?")
        if order is None:
            # A bare symptom or a shell command asks for something too, and the model knows those by sight.
            speaks_for_itself = specifics > FEW_PARTICULARS or (specifics and choice.probability >= 0.8)
            if is_vague or not speaks_for_itself:
                return [Missing(ACTION, f"What would you like done about {quoted}?"), scope]
        elif (not specifics and not self._names_a_kind(order, choice)) or (is_vague and specifics <= 2):
            return [scope]
        return []

    def _names_a_kind(self, order: Clause, choice: Choice) -> bool:
        """ "Run the tests" is complete for an agent that sits in a project; "write some tests" is not."""
        return "the" in order.words and choice.whole.vagueness < 0.1

    def _required(self, subject: Subject, choice: Choice) -> list[Missing]:
        asks = [clause for clause in subject.clauses if clause.role is Role.ASK]
        missing = []
        for detail, verbs, given in self._details[choice.category]:
            needing = [a for a in asks if verbs.at(a.words, a.head)] if detail.verbs else subject.clauses[:1]
            if needing and not self._is_given(detail, given, needing[0], subject):
                missing.append(Missing(detail.name, detail.question.replace("{quote}", f"“{needing[0].quote}”")))
        return missing

    def _is_given(self, detail: RequiredDetail, given: Lexicon, ask: Clause, subject: Subject) -> bool:
        clauses: Sequence[Clause] = subject.clauses
        if detail.pattern:
            return any(re.search(detail.pattern, clause.text, re.I) for clause in clauses)
        if any(given.find(clause.words) for clause in clauses):
            return True
        # "Markdown" answers "which format?" without any word to introduce it.
        if detail.introduced_by and self.particulars.of(subject.replies):
            return True
        rest = [word for clause in clauses if clause.start >= ask.start for word in clause.words][ask.head + 1 :]
        return any(
            word in detail.introduced_by and self.particulars.among(rest[i + 1 : i + 5]) for i, word in enumerate(rest)
        )
