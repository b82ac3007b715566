"""What a conversation is about: the text that states the request, and whatever completes it."""

from dataclasses import dataclass

from classification.engine.conversation.texts import Conversation
from classification.engine.reading.clauses import Clause, Reading, at_both_ends
from classification.engine.reading.particulars import Particulars

MOST_CLAUSES = 20


@dataclass(frozen=True)
class Subject:
    lead: Reading
    """The text that states the request."""
    clauses: list[Clause]
    """The lead's clauses, then the replies'."""
    replies: list[Clause]
    """What the requester added after the lead, on being asked."""
    text: str
    """What the model is shown."""

    @property
    def quote(self) -> str:
        return next((clause.quote for clause in [*self.lead.asks[:1], *self.lead.clauses[:1]]), "this")


def subject_of(conversation: Conversation, particulars: Particulars) -> Subject:
    """Find the latest text that stands by itself. Later texts complete it, and earlier ones are its background."""
    texts = conversation.in_order
    position = max((at for at in range(1, len(texts)) if _stands_alone(texts[at], particulars)), default=0)
    lead, later = texts[position], texts[position + 1 :]
    replies = [clause for text in later for clause in _bounded(text)]
    shown = " ".join(text.source.text for text in [lead, *later, *texts[:position]])
    return Subject(lead, [*_bounded(lead), *replies], replies, shown)


def subject_from(offer: Reading) -> Subject:
    """The subject of a bare "do it", which is whatever was offered."""
    return Subject(offer, _bounded(offer), [], offer.source.text)


def _stands_alone(reply: Reading, particulars: Particulars) -> bool:
    # A reply such as "code review" can parse as an order, so it takes more to replace the request.
    orders = filter(particulars.says_what_to_do, reply.asks[:MOST_CLAUSES])
    return any(len(particulars.of([order])) >= 2 for order in orders) or len(particulars.of(reply.clauses[:5])) > 6


def _bounded(text: Reading) -> list[Clause]:
    kept = [*at_both_ends(text.asks, MOST_CLAUSES), *at_both_ends(text.clauses, MOST_CLAUSES)]
    return sorted({clause.start: clause for clause in kept}.values(), key=lambda clause: clause.start)
