"""The categories' own keywords and verbs, which break ties and explain a choice."""

from collections import Counter
from collections.abc import Mapping, Sequence

from classification.engine.policy.schema import Category
from classification.engine.reading.clauses import MOST_WORDS, Clause, ClauseRole
from classification.engine.reading.lexicon import Hit, Lexicon, as_either, as_verb


class Cues:
    def __init__(self, categories: Mapping[str, Category]) -> None:
        self._keywords = Lexicon({name: category.keywords for name, category in categories.items()}, as_either)
        self._verbs = Lexicon({name: category.action_verbs for name, category in categories.items()}, as_verb)

    def keywords_in(self, clause: Clause) -> list[Hit]:
        return self._keywords.find(clause.words[:MOST_WORDS], overlapping=True)

    def verb_of(self, clause: Clause) -> Hit | None:
        return self._verbs.at(clause.words, clause.head) if clause.role is ClauseRole.ASK else None

    def keyword_counts(self, clauses: Sequence[Clause]) -> Counter[str]:
        distinct = {hit.phrase: hit for clause in clauses for hit in self.keywords_in(clause)}
        return Counter(name for hit in distinct.values() for name in hit.tags)

    def named_in(self, clause: Clause) -> set[str]:
        return self._keywords.tags(clause.words[:MOST_WORDS]) | self._verbs.tags(clause.words[:MOST_WORDS])
