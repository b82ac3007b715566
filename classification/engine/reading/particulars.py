"""Which of a clause's words name something in particular, and which clauses say what to do."""

from collections.abc import Sequence

from classification.engine.policy.schema import Policy
from classification.engine.reading.clauses import MOST_WORDS, Clause, ClauseRole
from classification.engine.reading.lexicon import Lexicon


class Particulars:
    def __init__(self, policy: Policy) -> None:
        self.language, self.vocabulary = policy.language, policy.ambiguity
        self.references = policy.ambiguity.singular_references | policy.ambiguity.plural_references
        self._empty = policy.language.function_words | policy.ambiguity.generic_words | self.references | {"?", "#"}
        self._ancillary = Lexicon({"ancillary": policy.ambiguity.ancillary_verbs})

    def among(self, tokens: Sequence[str]) -> list[str]:
        return [word for word in tokens if word not in self._empty]

    def of(self, clauses: Sequence[Clause]) -> list[str]:
        """The words, verbs aside, that name something in particular."""
        starts = [clause.verb.end if clause.verb else clause.head for clause in clauses]
        return [
            word for c, at in zip(clauses, starts, strict=True) for word in self.among(c.words[at : at + MOST_WORDS])
        ]

    def says_what_to_do(self, clause: Clause) -> bool:
        if clause.verb and clause.role is ClauseRole.ASK:
            return clause.verb.phrase not in self.vocabulary.empty_verbs or len(self.of([clause])) > 3
        return clause.asks and len(self.of([clause])) > (0 if clause.role is ClauseRole.QUESTION else 2)

    def is_a_job(self, clause: Clause) -> bool:
        """Whether an order could stand alone. "…and commit it" only finishes the order before it."""
        if not (clause.role is ClauseRole.ASK and clause.verb) or self._ancillary.at(clause.words, clause.head):
            return False
        rest = clause.words[clause.verb.end :][:MOST_WORDS]
        return bool(self.among(rest)) and rest[0] not in self.references - {"this", "these"}
