"""What an exchange is about: which clauses state the request, and which of their words name something."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from classification.engine.exchange import Exchange
from classification.engine.learned.samples import MOST_WORDS, at_both_ends
from classification.engine.policy.schema import Policy
from classification.engine.reading.clauses import Clause, Reading, Role
from classification.engine.reading.lexicon import Lexicon

MOST_CLAUSES = 40


@dataclass(frozen=True)
class Subject:
    lead: Reading
    """The text that states the request."""
    clauses: list[Clause]
    """The lead's clauses, then whatever completes them."""
    replies: list[Clause]
    """What the requester added after the lead, on being asked."""
    is_from_history: bool = False


class Particulars:
    def __init__(self, policy: Policy) -> None:
        self.language, self.vocabulary = policy.language, policy.ambiguity
        self._empty = policy.language.function_words | policy.ambiguity.generic_words | {"?", "#"}
        self._ancillary = Lexicon({"ancillary": policy.ambiguity.ancillary_verbs})
        self.refusals = policy.language.negations | policy.risk.refusals
        self.references = policy.ambiguity.singular_references | policy.ambiguity.plural_references

    def among(self, tokens: Sequence[str]) -> list[str]:
        return [word for word in tokens if word not in self._empty]

    def of(self, clauses: Sequence[Clause]) -> list[str]:
        """The words, verbs aside, that name something in particular."""
        starts = [clause.verb.end if clause.verb else clause.head for clause in clauses]
        return [
            word for c, at in zip(clauses, starts, strict=True) for word in self.among(c.words[at : at + MOST_WORDS])
        ]

    def says_what_to_do(self, clause: Clause) -> bool:
        if clause.verb and clause.role is Role.ASK:
            return clause.verb.phrase not in self.vocabulary.empty_verbs or len(self.of([clause])) > 3
        return clause.asks and len(self.of([clause])) > (0 if clause.role is Role.QUESTION else 2)

    def standalone_asks(self, clauses: Sequence[Clause]) -> list[Clause]:
        """Orders that are a job each. "…and commit it" only finishes the order before it."""
        orders = [c for c in clauses if c.role is Role.ASK and c.verb and not self.is_ancillary(c)]
        # The first order may take an "it" from the background, and "X it or Y it" offers two jobs.
        return [
            order
            for order in orders
            if self._names_object(order) or order.joiner == "or" or (order is orders[0] and "it" in order.words)
        ]

    def is_ancillary(self, clause: Clause) -> bool:
        return self._ancillary.at(clause.words, clause.head) is not None

    def _names_object(self, clause: Clause) -> bool:
        rest = clause.words[clause.verb.end if clause.verb else 0 :][:MOST_WORDS]
        return not self.language.function_words.issuperset(rest) and rest[0] not in self.references - {"this", "these"}

    def subject(self, exchange: Exchange) -> Subject:
        """The latest text that stands by itself leads. Earlier ones are its background, and later ones complete it."""
        texts = exchange.in_order
        standing = [position for position, text in enumerate(texts) if self._stands_alone(text, is_reply=position > 0)]
        position = standing[-1] if standing else 0
        lead = texts[position]
        replies = [clause for text in texts[position + 1 :] for clause in self._bounded(text)]
        clauses = [*self._bounded(lead), *replies]
        clauses += [_as_background(clause) for text in texts[:position] for clause in self._bounded(text)]
        if exchange.history and not standing:
            recent = [clause for turn in exchange.history[-2:] for clause in self._bounded(turn)]
            # After a bare "do it" the history holds the request; after "test it", only the object.
            if any(map(self.says_what_to_do, clauses)):
                clauses = [*clauses, *map(_as_background, recent)]
            elif all(self.refusals.isdisjoint(clause.words) for clause in clauses):
                return Subject(lead, recent, replies, is_from_history=True)
        return Subject(lead, clauses, replies)

    def _stands_alone(self, text: Reading, *, is_reply: bool) -> bool:
        # A reply such as "code review" can parse as an order, so it takes more to replace the request.
        least = 2 if is_reply else 1
        asks = text.asks[:MOST_CLAUSES]
        return (
            any(self.says_what_to_do(ask) and len(self.of([ask])) >= least for ask in asks)
            or len(self.of(text.clauses[:5])) > 6
        )

    @staticmethod
    def _bounded(text: Reading) -> list[Clause]:
        if len(text.clauses) <= MOST_CLAUSES:
            return text.clauses
        kept = [*at_both_ends(text.asks, MOST_CLAUSES // 2), *at_both_ends(text.clauses, MOST_CLAUSES // 2)]
        return sorted({clause.start: clause for clause in kept}.values(), key=lambda clause: clause.start)


def _as_background(clause: Clause) -> Clause:
    return replace(clause, role=Role.BACKGROUND, verb=None) if clause.asks else clause
