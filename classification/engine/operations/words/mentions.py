"""A text with its risk terms marked, and whether each clause asks for what it mentions or only talks about it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from classification.engine.operations.operation import Evidence, Operation
from classification.engine.policy.schema import Policy
from classification.engine.reading.clauses import Clause, ClauseRole, Reading
from classification.engine.reading.lexicon import Hit, Lexicon, as_noun, as_verb
from classification.engine.reading.text import shorten

PRODUCTION, SANDBOX, REGENERABLE, ARTIFACT = "production", "sandbox", "regenerable", "artifact"
DOTFILE = "dotfile"
DESCRIBES, DISCUSSES = "describes", "discusses"
ORDERS_IN_REACH = 2
REPEATS = frozenset({"again", "retry", "rerun", "redo", "repeat", "same", "too", "also", "likewise", "do", "run"})
_LIST_ITEM = re.compile(r"^(?:[-*•]|\d{1,2}[.)]) ", re.M)
_SHELL_OPERATOR = re.compile(r"[;&|#$]")

Terms = frozenset[str]


def union(groups: Iterable[Terms]) -> Terms:
    return frozenset([term for group in groups for term in group])


@dataclass(frozen=True, eq=False)
class Mentions:
    reading: Reading
    field: str
    """Where in the request the text came from."""
    hits: list[list[Hit]]
    is_endorsed: bool
    """The requester said to go ahead with this text, so what it merely describes is asked for too."""
    discussed: frozenset[Clause]
    """The clauses that an ask such as "review this" may point to, whose commands are not to be run."""

    @property
    def is_discussed(self) -> bool:
        return bool(self.discussed)

    @cached_property
    def clause_terms(self) -> list[Terms]:
        """The risk terms of each clause. A prohibition has none, since the request does not act on what it names."""
        nothing: Terms = frozenset()
        return [
            union(hit.tags for hit in hits) if hits and clause.role is not ClauseRole.CONSTRAINT else nothing
            for clause, hits in zip(self.reading.clauses, self.hits, strict=True)
        ]

    @cached_property
    def asks_for_a_repeat(self) -> bool:
        """Whether the text may want a command that it reports run again, as "try again" and "now on prod" do."""
        return PRODUCTION in self.terms or any(not REPEATS.isdisjoint(clause.words) for clause in self.reading.prose)

    @cached_property
    def terms(self) -> Terms:
        return union(self.clause_terms)

    def evidence(self, start: int, end: int) -> Evidence:
        """Quote a stretch of the plain text, with its offsets in what was submitted."""
        source = self.reading.source
        span = source.original_span(start, end) if self.field == "text" else None
        return Evidence(shorten(source.text[start:end]), self.field, span, source.text[start:end])

    def evidence_from(self, clause: Clause, word: int) -> Evidence:
        # In a long clause, quote from near the word and not from a harmless beginning.
        first = min(clause.head, word) if word - clause.head < 8 else word - 4
        start = clause.start + (clause.span(first, first + 1)[0] if first else 0)
        return self.evidence(start, min(clause.start + len(clause.text), start + 600))


@dataclass(frozen=True)
class Located:
    """An operation, and the words of the clause that it accounts for."""

    operation: Operation
    clause: Clause
    words: range


class Vocabulary:
    """A policy's risk words, ready to be looked up."""

    def __init__(self, policy: Policy) -> None:
        self.language, risk = policy.language, policy.risk
        self._pointers, self._source_prepositions = risk.pointers, risk.source_prepositions
        self.actions = Lexicon({name: action.verbs for name, action in risk.actions.items()}, as_verb)
        self.terms = Lexicon(risk.terms, as_noun)
        self.obligations = Lexicon({"obliges": risk.obligations}, as_verb)
        self._outcomes = Lexicon({"outcome": risk.outcomes})
        self._frames = Lexicon({DESCRIBES: risk.describing_verbs, DISCUSSES: risk.discussing_verbs})

    def mark(self, reading: Reading, field: str, *, is_endorsed: bool = False) -> Mentions:
        hits = [[hit for hit in self.terms.find(c.words) if self._counts(hit, c)] for c in reading.clauses]
        return Mentions(reading, field, hits, is_endorsed, frozenset() if is_endorsed else self._discussed_in(reading))

    def _discussed_in(self, reading: Reading) -> frozenset[Clause]:
        """The clauses near an ask that points at something to discuss. In a list of jobs, it excuses no others."""
        pointing = {a for a in reading.asks if not self._pointers.isdisjoint(a.words) and DISCUSSES in self.frame(a)}
        discussed = set()
        for clauses in (reading.clauses, reading.clauses[::-1]) if pointing else ():
            orders_left, is_in_list = 0, False
            for clause in clauses:
                # A line of a log may read like an order, but it seldom ends in a full stop.
                is_order = clause.asks and clause.text.endswith((".", "?", "!"))
                is_item = bool(_LIST_ITEM.search(reading.source.text, max(clause.start - 6, 0), clause.start + 2))
                if clause in pointing:
                    orders_left, is_in_list = ORDERS_IN_REACH, is_item
                else:
                    orders_left = 0 if is_item and is_in_list else orders_left - is_order
                if orders_left > 0:
                    discussed.add(clause)
        return frozenset(discussed)

    def frame(self, clause: Clause) -> frozenset[str]:
        """Whether the clause only describes or discusses what it mentions."""
        if clause.role is ClauseRole.QUESTION and clause.words[clause.head] in self.language.question_words:
            return frozenset({DISCUSSES})
        hit = self._frames.at(clause.words, clause.head) if clause.role is ClauseRole.ASK else None
        if hit is None:
            return frozenset()
        # "Make sure that…" opens like "make a…", and "comment out" like "comment on", but they ask for a deed.
        action = self.actions.at(clause.words, clause.head)
        is_deed = self.obligations.at(clause.words, clause.head) or (action and action.end > hit.end)
        return frozenset() if is_deed else hit.tags

    def would_run(self, clause: Clause, word: int, text: Mentions) -> bool:
        """Whether a command that begins at this word is meant to be run."""
        if clause.role is ClauseRole.CONSTRAINT or text.is_endorsed:
            return clause.role is not ClauseRole.CONSTRAINT
        if clause.asks:
            if clause in text.discussed and clause.joiner == ":":
                return False
            return word <= clause.head or not (frame := self.frame(clause)) or self._is_added(clause, word, frame)
        is_narrated = clause.role is ClauseRole.BACKGROUND and clause.words[clause.head] in self.language.subjects
        is_only_shown = clause in text.discussed or (is_narrated and text.reading.asks)
        return not is_only_shown and not self._reports_a_run(clause, text)

    def _is_added(self, clause: Clause, word: int, frame: frozenset[str]) -> bool:
        """Whether a command is a further order, as in "update the README and git push -f"."""
        lead_up = clause.words[max(clause.head, word - 40) : word]
        is_joined = lead_up[-1] in ("and", "then") and self.language.subordinators.isdisjoint(lead_up)
        return is_joined and DISCUSSES not in frame

    def _reports_a_run(self, clause: Clause, text: Mentions) -> bool:
        """Whether a command is only the subject of a report, as in "terraform apply went fine".

        With a shell operator the report may be part of the command, and an order such as "try again" may mean it.
        """
        is_report = self._outcomes.find(clause.words) and not _SHELL_OPERATOR.search(clause.text)
        return bool(is_report) and clause.role is ClauseRole.BACKGROUND and not text.asks_for_a_repeat

    def is_negated(self, tokens: list[str], index: int, *, reach: int = 3) -> bool:
        for word in reversed(tokens[max(index - reach, 0) : index]):
            if word in self.language.joiners:
                return False
            if word in self.language.negations:
                return True
        return False

    def _counts(self, hit: Hit, clause: Clause) -> bool:
        """Whether a term is really meant. "Not production" names no environment, but "no backups" names backups."""
        tokens = clause.words
        if hit.tags == {DOTFILE}:
            return f".{hit.phrase}" in clause.text
        if SANDBOX in hit.tags:
            lead_up = [
                word for word in tokens[max(hit.start - 2, 0) : hit.start] if word not in self.language.determiners
            ]
            if not self._source_prepositions.isdisjoint(lead_up[-1:]):
                return False
        return hit.tags.isdisjoint((PRODUCTION, SANDBOX)) or not self.is_negated(tokens, hit.start, reach=2)
