"""Everything that stands between a request and acting on it."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from classification.engine.ambiguity.subject import Particulars, Subject
from classification.engine.assessment import Contradiction, Reference
from classification.engine.categories import Choice
from classification.engine.policy.schema import Policy, RequiredDetail
from classification.engine.reading.clauses import Clause, Role
from classification.engine.reading.lexicon import Form, Lexicon, as_noun, as_verb

ACTION, SCOPE = "action", "scope"
VAGUE_FROM = 0.5
FEW_PARTICULARS = 4
_IDENTIFIER = re.compile(r"\w[._/]\w|[a-z]\d|\d[a-z]|\d{3}")
_COMMAND_OR_OUTPUT = re.compile(r" --?\w|->|=|\w\(|\w: \S|\w[./]\w")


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


class _Detail(NamedTuple):
    rule: RequiredDetail
    verbs: Lexicon
    given_by: Lexicon


class Completeness:
    def __init__(self, policy: Policy, particulars: Particulars) -> None:
        self.policy, self.particulars = policy, particulars
        self._details = [
            (
                name,
                _Detail(detail, Lexicon({"verb": detail.verbs}, as_verb), Lexicon({"given": detail.given_by}, as_noun)),
            )
            for name, category in policy.categories.items()
            for detail in category.required_details
        ]

    def missing(self, subject: Subject, choice: Choice) -> list[Missing]:
        if not subject.clauses:
            return []
        basics = self._basics(subject, choice) if self.policy.check_completeness and not choice.follows_reviewer else []
        if any(gap.name == ACTION for gap in basics):
            return basics
        gaps = (self._gap(detail, subject) for name, detail in self._details if name == choice.category)
        return [*filter(None, gaps), *basics]

    def _basics(self, subject: Subject, choice: Choice) -> list[Missing]:
        specifics = len(self.particulars.of(subject.clauses))
        order = next(filter(self.particulars.says_what_to_do, subject.clauses), None)
        names_one = any(_IDENTIFIER.search(clause.text[:200]) for clause in subject.clauses)
        sounds_vague = choice.whole.vagueness >= VAGUE_FROM and not subject.replies and not names_one
        quoted = f"“{(order or subject.clauses[0]).quote}”"
        scope = Missing(SCOPE, f"What exactly should {quoted} apply to?")
        if order is None:
            # A bare symptom or a shell command asks for something too. A bare topic does not.
            speaks_for_itself = choice.probability >= 0.6 and any(map(self._states_something, subject.clauses))
            needed = (
                1
                if (speaks_for_itself and not sounds_vague) or not self.policy.requires_action
                else FEW_PARTICULARS + 1 + 2 * sounds_vague
            )
            return [Missing(ACTION, f"What would you like done about {quoted}?"), scope] if specifics < needed else []
        # "Run the tests" is complete for an agent that sits in a project; "write some tests" is not.
        names_a_kind = "the" in order.words and choice.whole.vagueness < 0.1
        is_bare = not specifics and not names_a_kind
        # "Add a field" and "invite some people" name a kind of thing, and nothing about it.
        is_any = order.role is Role.ASK and not self.policy.ambiguity.indefinites.isdisjoint(order.words[order.head :])
        points_back = not self.particulars.references.isdisjoint(order.words)
        is_thin = is_any and specifics == 1 and not (names_one or points_back or subject.replies)
        return [scope] if is_bare or is_thin or (sounds_vague and specifics <= 2) else []

    def _states_something(self, clause: Clause) -> bool:
        language = self.policy.language
        telling = (language.finite_verbs - language.prepositions) | self.policy.ambiguity.symptoms
        return (
            clause.role is Role.PASTED
            or not telling.isdisjoint(clause.words)
            or bool(_COMMAND_OR_OUTPUT.search(clause.text))
        )

    def _gap(self, detail: _Detail, subject: Subject) -> Missing | None:
        asks = [c for c in subject.clauses if c.role is Role.ASK and self._calls_for(detail, c)]
        ask = next(iter(asks if detail.rule.verbs else subject.clauses), None)
        if ask is None or self._is_given(detail, ask, subject):
            return None
        return Missing(detail.rule.name, detail.rule.question.replace("{quote}", f"“{ask.quote}”"))

    @staticmethod
    def _calls_for(detail: _Detail, ask: Clause) -> bool:
        """The verb leads the order, or follows its object, as in "I need the API deployed"."""
        hits = detail.verbs.find(ask.words[: ask.head + 10])
        return any(
            hit.start == ask.head or (hit.form is Form.PAST and ask.words[hit.start - 1] != "the") for hit in hits
        )

    def _is_given(self, detail: _Detail, ask: Clause, subject: Subject) -> bool:
        rule, clauses = detail.rule, subject.clauses
        if rule.pattern and any(re.search(rule.pattern, clause.text, re.I) for clause in clauses):
            return True
        if rule.particulars and len(self.particulars.of(clauses)) >= rule.particulars:
            return True
        if any(detail.given_by.find(clause.words) for clause in clauses):
            return True
        # "Markdown" answers "which format?" without any word to introduce it.
        if rule.introduced_by and self.particulars.of(subject.replies):
            return True
        rest = [word for clause in clauses[clauses.index(ask) :] for word in clause.words[:200]][ask.head + 1 :]
        return any(
            word in rule.introduced_by and self.particulars.among(rest[i + 1 : i + 5]) for i, word in enumerate(rest)
        )
