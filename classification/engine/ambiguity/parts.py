"""Cutting a message into the pieces that a question can quote."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

from classification.engine.policy.schema import Policy
from classification.engine.reading.clauses import Clause, ClauseRole
from classification.engine.reading.lexicon import Lexicon
from classification.engine.reading.text import shorten

CONTRASTS = ("while", "though", "although", "without", "yet")
REASONS = ("because", "since")


@dataclass(frozen=True)
class Part:
    """A run of a clause's words that a question can quote."""

    clause: Clause
    start: int
    words: list[str]
    is_denied: bool

    @property
    def text(self) -> str:
        return self.clause.phrase(self.start, self.start + len(self.words))

    @property
    def quote(self) -> str:
        return shorten(self.text, 60)


class Splitter:
    def __init__(self, policy: Policy) -> None:
        self._language = policy.language
        self._breaks = Lexicon({"break": [*policy.language.joiners, *CONTRASTS, *policy.ambiguity.additions]})

    def split(self, clauses: Sequence[Clause]) -> list[Part]:
        """Cut the clauses at joining words. A reason ("because…") demands nothing, so it is left out."""
        return [part for clause in clauses if clause.role is not ClauseRole.PASTED for part in self._parts(clause)]

    def _parts(self, clause: Clause) -> Iterator[Part]:
        tokens, negations = clause.words, self._language.negations
        hits, joiners = self._breaks.find(tokens), self._language.joiners
        breaks = [hit for hit in hits if hit.start > clause.head or joiners.issuperset(tokens[: hit.start])]
        # "Without" both ends one part and belongs to the next.
        starts = [0, *(hit.start if hit.phrase in negations else hit.end for hit in breaks)]
        for start, end in zip(starts, [*(hit.start for hit in breaks), len(tokens)], strict=True):
            own = list(takewhile(lambda word: word not in REASONS, tokens[start:end]))
            if not self._language.function_words.issuperset(own):
                is_forbidden = clause.role is ClauseRole.CONSTRAINT and start <= clause.head
                yield Part(clause, start, own, is_forbidden or not negations.isdisjoint(own))
