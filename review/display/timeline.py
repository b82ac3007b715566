"""An exchange's events in words, for the timeline in the console and in the admin."""

from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from classification.engine.terms import Json, Reason, spoken
from classification.models import Classification, DecidedBy, ExchangeEvent
from classification.rounds.events import Kind
from classification.rounds.outcomes import LABELS
from escalation import ladder
from review.models import Decision

ERASED = "(erased)"
ENDINGS = {
    Kind.ROUTED: "Routed",
    Kind.ASKED: "Asked a question",
    Kind.DENIED: "Denied",
    Kind.WITHDRAWN: "Withdrawn by the caller",
    Kind.EXPIRED: "Expired without a decision",
}
HAND_OFFS = {
    Kind.DELIVERED: "Delivered",
    Kind.DELIVERY_FAILED: "Failed to deliver",
    Kind.PARKED: "Parked",
    Kind.RESENT: "Sent again",
    Kind.DELIVERY_EXPIRED: "Expired undelivered",
}


class Entry(NamedTuple):
    """One line of the timeline."""

    at: datetime
    version: int | None
    round_id: UUID
    round_number: int
    kind: str
    actor: str
    what: str
    detail: str

    @property
    def who(self) -> str:
        """`user:kim` as "kim"."""
        return self.actor.partition(":")[2] or self.actor


def entries_of(classification: Classification) -> list[Entry]:
    """The timeline of the request's whole exchange, oldest first."""
    exchange = classification.exchange
    numbers = dict(exchange.rounds.values_list("id", "number"))
    return [
        Entry(e.at, e.version, e.classification_id, numbers[e.classification_id], e.kind, e.actor, *_in_words(e))
        # An event may be of a round that came in between the two queries.
        for e in exchange.events.all()
        if e.classification_id in numbers
    ]


def ending(kind: str, outcome: Json) -> str:
    """An outcome in words, such as "Routed" or "Denied by a house rule"."""
    if kind != Kind.REJECTED:
        return (
            "Let through, as its client only observes"
            if outcome["decided_by"] == DecidedBy.OBSERVE
            else ENDINGS[Kind(kind)]
        )
    if outcome["reason"] == Reason.HOUSE_RULE:
        return "Denied by a house rule"
    if outcome["reason"] == Reason.SESSION_STOPPED:
        return "Rejected, as its session is stopped"
    return "Stopped, as its text was erased" if outcome["reason"] == Reason.CANCELLED else "Rejected as it came in"


def _in_words(event: ExchangeEvent) -> tuple[str, str]:
    """An event's headline and its detail."""
    details = event.details
    match event.kind:
        case Kind.SUBMITTED:
            return "Submitted", f"for {details['requester']}" if details["requester"] else ""
        case Kind.ANSWERED:
            return "Answered", _listed(details["question"], details["answer"], between=" → ") or ERASED
        case Kind.JUDGED:
            found = _listed(details["reason"], details["failure_code"], _labels(details))
            return f"Verdict: {details['state_transition']}", _listed(found, *map(_step, details["ladder"]))
        case Kind.CONSULTED:
            return "Reported", _step(details["step"])
        case Kind.HELD:
            hold = details["hold"]
            whom = ladder.NAMES.get(hold["next_system"], "a person")
            what = f"Held: {hold['escalation_reason']}, {hold['routing_priority']} priority"
            return what, _listed(f"for {whom}", _labels(hold))
        case Kind.WARNED:
            what = "Warned, at some time after this" if details.get("time_is_unknown") else "Warned"
            return what, details["warning"] or ERASED
        case Kind.REVIEWED | Kind.FIRST_APPROVAL:
            before, after = details["before"], details["after"]
            changes = [
                f"{spoken(name)}: {before[name]} → {after[name]}" for name in LABELS if before[name] != after[name]
            ]
            occasion = "" if details["occasion"] == Decision.Occasion.HOLD else f" ({spoken(details['occasion'])})"
            return f"Chose to {details['action']}{occasion}", _listed(*changes, details["question"], details["note"])
        case Kind.ERASED:
            return "Erased the text", ""
        case kind if kind in HAND_OFFS:
            what = f"{HAND_OFFS[Kind(kind)]}: {details['type']} on {details['queue']}"
            return what, _listed(f"revision {event.revision}", details.get("cause"))
    outcome = details["outcome"]
    detail: dict[str, str] = {
        Kind.ROUTED: _labels(outcome),
        Kind.ASKED: _listed(*outcome["questions"], between=" ") or ERASED,
    }
    return ending(event.kind, outcome), detail.get(event.kind, "")


def _labels(labels: Json) -> str:
    return _listed(labels["primary_category"], labels["risk_level"] and f"risk {labels['risk_level']}", between=", ")


def _step(step: Json) -> str:
    found = f" ({step['category']}, {step['confidence']})" if step["category"] else ""
    return f"{step['tier']} tier {step['reason']}{found}"


def _listed(*parts: str | None, between: str = "; ") -> str:
    return between.join(filter(None, parts))
