"""Cutting clauses into the single things that they affirm or deny."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, product

from classification.engine.learned.ngrams import Sample, with_pairs
from classification.engine.policy.schema import Policy
from classification.engine.reading.clauses import Clause, Role
from classification.engine.reading.lexicon import Lexicon, as_either
from classification.engine.reading.text import shorten

CROSSED_WORDS, CROSSED_STATEMENTS = 8, 6

_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|es|e|s)$")


@dataclass(frozen=True)
class Statement:
    clause: Clause
    start: int
    words: list[str]
    negation: int | None
    """Where among its words the denial begins."""
    instructs: bool

    @property
    def denied(self) -> bool:
        return self.negation is not None

    @property
    def quote(self) -> str:
        return self.quote_of(0, len(self.words))

    def quote_of(self, start: int, end: int) -> str:
        return shorten(self.clause.phrase(self.start + start, self.start + end), 60)


class StatementReader:
    def __init__(self, policy: Policy) -> None:
        self.language, self.vocabulary = policy.language, policy.ambiguity
        self._breaks = policy.language.joiners | policy.ambiguity.statement_breaks
        self._synonyms = Lexicon({group[0]: group for group in policy.ambiguity.synonyms}, as_either)
        self._meaningless = policy.language.function_words | self._breaks | policy.ambiguity.modals

    def read(self, clauses: Sequence[Clause]) -> list[Statement]:
        return [statement for clause in clauses for statement in self._statements(clause)]

    def meaning(self, tokens: list[str]) -> list[str]:
        """The words that carry meaning, with synonyms and inflections levelled."""
        same = {hit.start: min(hit.tags) for hit in self._synonyms.find(tokens)}
        kept = [same.get(i, word) for i, word in enumerate(tokens) if word.isalnum() and word not in self._meaningless]
        return [_ENDING.sub("", word) for word in kept]

    def sample(self, clauses: Sequence[Clause]) -> Sample:
        """For the learned model: every word of one statement crossed with every word of the others."""
        features = with_pairs([word for clause in clauses for word in clause.words])
        said = [(set(self.meaning(s.words)[:CROSSED_WORDS]), "not " * s.denied) for s in self.read(clauses)]
        for (first, first_sign), (second, second_sign) in combinations(said[:CROSSED_STATEMENTS], 2):
            crossed = product(sorted(first), sorted(second))
            features += [" x ".join(sorted([first_sign + a, second_sign + b])) for a, b in crossed]
            overlap = (
                f"overlap:{bool(first_sign or second_sign)}:{min(len(first & second), 2)}:{min(len(second - first), 3)}"
            )
            features += [overlap] * 3
        return Sample(" ".join(clause.text for clause in clauses), tuple(features))

    def _statements(self, clause: Clause) -> Iterator[Statement]:
        tokens = clause.words
        instructs = clause.role in (Role.ASK, Role.CONSTRAINT) or not self.vocabulary.modals.isdisjoint(tokens)
        cuts = [index for index, word in enumerate(tokens) if word in self._breaks and index > clause.head]
        for start, end in zip([0, *cuts], [*cuts, len(tokens)], strict=True):
            first = next((i for i in range(start, end) if tokens[i] not in self.language.joiners), end)
            if own := tokens[first:end]:
                forbidden = 0 if clause.role is Role.CONSTRAINT and start == 0 else None
                negation = next((i for i, word in enumerate(own) if word in self.language.negations), forbidden)
                yield Statement(clause, first, own, negation, instructs)
