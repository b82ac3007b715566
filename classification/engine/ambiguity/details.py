"""The details that a policy requires before work of a category can start."""

from dataclasses import dataclass

import regex

from classification.engine.conversation.subject import Subject
from classification.engine.deadline import Deadline
from classification.engine.policy.schema import RequiredDetail
from classification.engine.reading.clauses import Clause, ClauseRole
from classification.engine.reading.lexicon import Form, Lexicon, as_noun, as_verb
from classification.engine.reading.particulars import Particulars


@dataclass(frozen=True)
class Missing:
    name: str
    question: str


class DetailCheck:
    def __init__(self, detail: RequiredDetail, particulars: Particulars) -> None:
        self._detail, self._particulars = detail, particulars
        self._verbs = Lexicon({"verb": detail.verbs}, as_verb)
        self._given_by = Lexicon({"given": detail.given_by}, as_noun)
        self._pattern = regex.compile(detail.pattern, regex.I) if detail.pattern else None

    def missing_from(self, subject: Subject, deadline: Deadline) -> Missing | None:
        asks = [clause for clause in subject.clauses if clause.role is ClauseRole.ASK and self._is_called_for(clause)]
        ask = next(iter(asks if self._detail.verbs else subject.clauses), None)
        if ask is None or self._is_given(ask, subject, deadline):
            return None
        return Missing(self._detail.name, self._detail.question.replace("{quote}", f"“{ask.quote}”"))

    def _is_called_for(self, ask: Clause) -> bool:
        """Whether the ask has a verb that needs the detail, first or after its object ("I need the API deployed")."""
        hits = self._verbs.find(ask.words[: ask.head + 10])
        return any(
            hit.start == ask.head or (hit.form is Form.PAST and ask.words[hit.start - 1] != "the") for hit in hits
        )

    def _is_given(self, ask: Clause, subject: Subject, deadline: Deadline) -> bool:
        detail, clauses, particulars = self._detail, subject.clauses, self._particulars
        if self._pattern and any(deadline.search(self._pattern, clause.text) is not None for clause in clauses):
            return True
        if detail.particulars and len(particulars.of(clauses)) >= detail.particulars:
            return True
        if any(self._given_by.find(clause.words) for clause in clauses):
            return True
        # "Markdown" answers "which format?" without any word to introduce it.
        if detail.introduced_by and particulars.of(subject.replies):
            return True
        rest = [word for clause in clauses[clauses.index(ask) :] for word in clause.words[:200]][ask.head + 1 :]
        return any(
            word in detail.introduced_by and particulars.among(rest[i + 1 : i + 5]) for i, word in enumerate(rest)
        )
