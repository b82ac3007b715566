"""Telling a message that asks for nothing, such as "thanks, that worked", from a report of a fault."""

from collections.abc import Sequence

from classification.engine.reading.clauses import Clause, ClauseRole
from classification.engine.reading.lexicon import Lexicon
from classification.engine.reading.particulars import Particulars

LONGEST = 30


class Remarks:
    def __init__(self, particulars: Particulars) -> None:
        vocabulary, self._particulars = particulars.vocabulary, particulars
        self._phrases = Lexicon({"settled": vocabulary.settled, "unsettled": vocabulary.unsettled})

    def says_all_is_well(self, clauses: Sequence[Clause]) -> bool:
        """Whether the message says that something is settled, and neither asks, pastes nor complains of anything."""
        tokens = [word for clause in clauses for word in clause.words]
        if len(tokens) > LONGEST or any(clause.asks or clause.role is ClauseRole.PASTED for clause in clauses):
            return False
        return self._phrases.tags(tokens) == {"settled"}

    def asks_nothing(self, clauses: Sequence[Clause]) -> bool:
        """Whether the message says that all is well, or else is only courtesies and prohibitions."""
        is_empty = all(
            # After a comma, a prohibition may go on to say what to do instead.
            "," not in clause.words[clause.head :]
            if clause.role is ClauseRole.CONSTRAINT
            else not (clause.asks or self._particulars.among(clause.words))
            for clause in clauses
        )
        return is_empty or self.says_all_is_well(clauses)
