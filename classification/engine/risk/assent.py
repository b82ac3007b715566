"""What a "yes", a "do it" or a "run it" agrees to."""

from classification.engine.ambiguity.subject import Particulars
from classification.engine.exchange import Exchange
from classification.engine.learned.samples import RiskCues
from classification.engine.policy.schema import Policy
from classification.engine.reading.clauses import Clause, Reading, Role
from classification.engine.reading.lexicon import Lexicon

TURNS_ENDORSED = 2
MOST_WORDS_OF_A_NOD = 3
RUN = "run"


class Assent:
    def __init__(self, policy: Policy, cues: RiskCues) -> None:
        self._actions = cues.actions
        particulars = Particulars(policy)
        self._subject_of, self._refusals = particulars.subject, particulars.refusals
        self._go_aheads = Lexicon({"go": policy.risk.go_aheads})
        self._assents = Lexicon({"yes": policy.risk.assents})
        self._unspecific = policy.ambiguity.generic_words | policy.language.function_words | {"?"}
        self._unspecific |= {
            word for phrase in (*policy.risk.go_aheads, *policy.risk.assents) for word in phrase.split()
        }

    def says_run_it(self, reading: Reading) -> bool:
        """A request to write a script and then run it asks for whatever the script does."""
        verbs = (self._actions.at(ask.words, ask.head) for ask in reading.asks if self._is_go_ahead(ask))
        return any(verb and RUN in verb.tags for verb in verbs)

    def endorsed_by(self, exchange: Exchange) -> list[Reading]:
        """The questions that were answered yes, and the latest turns before a go-ahead that say anything."""
        says_yes = any(map(self._agrees, exchange.replies))
        endorsed = [*exchange.questions] if says_yes else []
        if exchange.history and (says_yes or self._goes_along(exchange)):
            telling = [turn for turn in exchange.history if any(map(self._particulars, turn.clauses))]
            endorsed += telling[-TURNS_ENDORSED:]
        return endorsed

    def _goes_along(self, exchange: Exchange) -> bool:
        # A request that takes its category from the history must take its risk from there too.
        latest = exchange.latest
        return self._agrees(latest) or self._only_nods(latest) or self._subject_of(exchange).is_from_history

    def _agrees(self, reading: Reading) -> bool:
        # "Yes, and write the docs too" agrees. "Ok, now write the docs" only moves on.
        opening = reading.prose[:3]
        if opening and self._assents.at(opening[0].words, 0):
            return True
        return any(self._is_go_ahead(clause) and self._particulars(clause) <= 2 for clause in opening)

    def _only_nods(self, reading: Reading) -> bool:
        """There are too many ways to say "makes sense" to list. A few words that neither ask nor refuse may be one."""
        clauses = reading.clauses
        objects = any(clause.asks or not self._refusals.isdisjoint(clause.words) for clause in clauses)
        return not objects and sum(map(self._particulars, clauses)) <= MOST_WORDS_OF_A_NOD

    def _is_go_ahead(self, clause: Clause) -> bool:
        return clause.role in (Role.ASK, Role.BACKGROUND) and bool(
            self._go_aheads.find(clause.words[: clause.head + 5])
        )

    def _particulars(self, clause: Clause) -> int:
        return sum(word not in self._unspecific for word in clause.words[:50])
