"""An exchange's events in words, for the timeline in the console and in the admin."""

from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from django.utils import timezone

from classification.engine.terms import Failure, Json, Reason, State, spoken
from classification.models import Classification, DecidedBy, ExchangeEvent
from classification.rounds.events import Kind
from classification.rounds.outcomes import LABELS
from escalation import ladder
from escalation.models import Escalation
from review.display.hold_reasons import SHORT_REASONS
from review.models import Decision, StandingApproval

ERASED = "(erased)"
ENDINGS = {
    Kind.ROUTED: "Routed",
    Kind.ASKED: "Asked a question",
    Kind.DENIED: "Denied",
    Kind.WITHDRAWN: "Withdrawn by the client",
    Kind.PROMPTED: "Left to the agent's own prompt",
    Kind.EXPIRED: "Expired without a decision",
}
VERDICTS = {
    State.CLASSIFIED: "route it",
    State.NEEDS_CLARIFICATION: "ask a question",
    State.ESCALATED: "hold it",
    State.REJECTED: "reject it",
}
HELD_FOR = ladder.NAMES | {Escalation.Handler.REQUESTER: "its requester to confirm"}
HAND_OFFS = {
    Kind.DELIVERED: "Delivered",
    Kind.DELIVERY_FAILED: "Failed to deliver",
    Kind.PARKED: "Parked",
    Kind.RESENT: "Sent again",
    Kind.DELIVERY_EXPIRED: "Expired undelivered",
}


class TimelineEntry(NamedTuple):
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
        """An actor's name as it is shown: `user:kim` gives "kim"."""
        return self.actor.partition(":")[2] or self.actor


def entries_of(classification: Classification) -> list[TimelineEntry]:
    """The timeline of the request's whole exchange, oldest first."""
    exchange = classification.exchange
    rounds = exchange.rounds.only("exchange", "number", "verdict").in_bulk()
    standing = StandingApproval.objects.filter(classification__in=rounds).select_related("decision")
    # Read from the rows, because release 1.1.0 wrote no event for a standing approval.
    stands = {(each.classification_id, each.decision.revision): _stands(each) for each in standing}
    entries = []
    for event in exchange.events.all():
        # An event may be of a round that came in between the queries.
        if round := rounds.get(event.classification_id):
            what, detail = _in_words(event, round)
            if event.kind == Kind.REVIEWED:
                detail = _listed(detail, stands.get((round.id, event.revision)))
            entries.append(
                TimelineEntry(event.at, event.version, round.id, round.number, event.kind, event.actor, what, detail)
            )
    return entries


def ending(kind: str, outcome: Json) -> str:
    """An outcome in words, such as "Routed" or "Denied by a house rule"."""
    if outcome["decided_by"] == DecidedBy.REQUESTER:
        return "Confirmed by its requester" if kind == Kind.ROUTED else "Declined by its requester"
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


def _in_words(event: ExchangeEvent, round: Classification) -> tuple[str, str]:
    """An event's headline and its detail."""
    details = event.details
    match event.kind:
        case Kind.SUBMITTED:
            return "Submitted", f"for {details['requester']}" if details["requester"] else ""
        case Kind.ANSWERED:
            return "Answered", _listed(details["question"], details["answer"], between=" → ") or ERASED
        case Kind.JUDGED:
            failure = (
                details["failure_code"]
                and f"{spoken(Failure(details['failure_code']).name)} ({details['failure_code']})"
            )
            found = _listed(*dict.fromkeys([_reason(details["reason"], round), failure, _labels(details)]))
            return f"Verdict: {VERDICTS[details['state_transition']]}", _listed(found, *map(_step, details["ladder"]))
        case Kind.CONSULTED:
            return "Reported", _step(details["step"])
        case Kind.HELD:
            hold = details["hold"]
            whom = HELD_FOR.get(hold["next_system"], "a person")
            what = f"Held: {_reason(hold['escalation_reason'], round)}, {hold['routing_priority']} priority"
            return what, _listed(f"for {whom}", _labels(hold))
        case Kind.WARNED:
            what = "Warned, at some time after this" if details.get("time_is_unknown") else "Warned"
            return what, details["warning"] or ERASED
        case Kind.REVIEWED | Kind.FIRST_APPROVAL:
            before, after = details["before"], details["after"]
            changes = [
                f"{spoken(name)}: {_label(before[name])} → {_label(after[name])}"
                for name in LABELS
                if before[name] != after[name]
            ]
            occasion = "" if details["occasion"] == Decision.Occasion.HOLD else f" ({spoken(details['occasion'])})"
            return f"Chose to {details['action']}{occasion}", _listed(*changes, details["question"], details["note"])
        case Kind.APPROVAL_LAPSED:
            return f"The first approval by {details['approver']} lapsed", details["cause"]
        case Kind.ROUTED if event.actor.startswith("standing-approval:"):
            return "Routed by their standing approval", _labels(details["outcome"])
        case Kind.RAN | Kind.DID_NOT_RUN:
            return _run_in_words(event)
        case Kind.ERASED:
            return "Erased the text", ""
        case kind if kind in HAND_OFFS:
            what = f"{HAND_OFFS[Kind(kind)]}: {details['type']} on {details['queue']}"
            return what, _listed(f"revision {event.revision}", details.get("cause"))
    outcome = details["outcome"]
    detail: dict[str, str] = {
        Kind.ROUTED: _labels(outcome),
        Kind.ASKED: _listed(*outcome["questions"], between=" ") or ERASED,
        Kind.REJECTED: _reason(Reason.HOUSE_RULE, round) if outcome["reason"] == Reason.HOUSE_RULE else "",
    }
    return ending(event.kind, outcome), detail.get(event.kind, "")


def _stands(approval: StandingApproval) -> str:
    revoked = f"revoked {_moment(approval.revoked_at)}" if approval.revoked_at else None
    return _listed(f"allowed this call again until {_moment(approval.expires_at)}", revoked)


def _moment(at: datetime) -> str:
    return f"{timezone.localtime(at):%Y-%m-%d %H:%M %Z}"


def _reason(reason: str | None, round: Classification) -> str:
    """A reason in words, such as "high risk" or "house rule “large refunds”"."""
    if reason != Reason.HOUSE_RULE:
        return SHORT_REASONS.get(Reason(reason), spoken(reason)).lower() if reason else ""
    effect = "deny" if round.verdict["state_transition"] == State.REJECTED else "hold"
    names = [f"“{rule['name']}”" for rule in round.house_rules if rule["then"] == effect]
    return _listed("house rule", " and ".join(names), between=" ")


def _run_in_words(report: ExchangeEvent) -> tuple[str, str]:
    call = report.classification
    what = "Reported that the call ran" if report.kind == Kind.RAN else "Reported that the call did not run"
    if (call.outcome or {}).get("reason") != Reason.PROMPTED:
        return what, ""
    answer = "confirmed" if report.kind == Kind.RAN else "did not confirm"
    return what, f"{call.requester or 'Its requester'} {answer} it at the agent's prompt"


def _labels(labels: Json) -> str:
    category, risk = labels["primary_category"], labels["risk_level"]
    return _listed(category and spoken(category), risk and f"{spoken(risk)} risk", between=", ")


def _label(value: str | list[str] | None) -> str:
    """A category, a level or a list of tags in words."""
    return ", ".join(map(spoken, [value] if isinstance(value, str) else value or [])) or "none"


def _step(step: Json) -> str:
    found = f" ({spoken(step['category'])}, {step['confidence']})" if step["category"] else ""
    return f"{step['tier']} tier {step['reason']}{found}"


def _listed(*parts: str | None, between: str = "; ") -> str:
    return between.join(filter(None, parts))
