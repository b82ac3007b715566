"""A stored classification as callers see it."""

from collections.abc import Sequence

from classification.engine.terms import Json, Reason, State
from classification.models import Classification, Message
from classification.rounds.outcomes import timestamp

RETRY_AFTER_MS = 5000
MAX_RETRIES = 3

ESCALATION_FIELDS = (
    "escalation_id",
    "escalation_reason",
    "next_system",
    "suggested_review_actions",
    "due_at",
    "review_url",
)

REJECTION_MESSAGES = {
    Reason.EMPTY_INPUT: "Your request was empty. Please say what you would like done.",
    Reason.MALFORMED_INPUT: "Your request could not be read, so nothing was done.",
    Reason.UNCLARIFIED_INPUT: "Your request still has open questions, so nothing was done yet.",
    Reason.CANCELLED: "Your request was withdrawn.",
    Reason.DENIED: "A reviewer declined your request.",
    Reason.SESSION_STOPPED: "A reviewer has stopped this session, so nothing more in it will be carried out.",
    Reason.PROMPTED: "Your request was left to your agent's own prompt, so Sluice gives no go-ahead for it.",
    Reason.REVIEW_EXPIRED: "Nobody reviewed your request in time, so it was not carried out.",
}


def snapshot_of(classification: Classification) -> Json:
    """The parts of a result that change."""
    return {name: getattr(classification, name) for name in ("revision", "ladder", "hold", "outcome")}


def result(classification: Classification, snapshot: Json | None = None) -> Json:
    """The result as it stands now, or as it stood at an earlier `snapshot_of`."""
    snapshot = snapshot or snapshot_of(classification)
    hold, outcome = snapshot["hold"], snapshot["outcome"]
    return {
        "classification_id": str(classification.id),
        "clarification_id": classification.clarification_id and str(classification.clarification_id),
        "classification_timestamp": timestamp(classification.created_at),
        "outcome": outcome,
        "user_message": _user_message(outcome, hold),
        **(escalation_fields(hold) if hold else {}),
        **classification.verdict,
        "revision": snapshot["revision"],
        "ladder": snapshot["ladder"],
        "escalation_count": max(len(snapshot["ladder"]) - 1, 0),
        "hold": escalation_fields(hold) if hold and outcome is None else None,
        "previous_classification_id": classification.previous_id and str(classification.previous_id),
        "requester": classification.requester or None,
        "enforced": classification.enforced,
        "metadata": classification.metadata,
    }


def result_with_delivery(classification: Classification, messages: Sequence[Message] | None = None) -> Json:
    """Build the result with the state of its hand-offs. Passing all of its `messages` saves a query."""
    if messages is None:
        messages = sorted(classification.messages.all(), key=lambda message: message.created_at)
    fields = result(classification) | {"delivery": [_delivery(message) for message in messages]}
    if any(message.state in Message.UNSENT and message.failures for message in messages):
        fields |= {
            "failure_code": fields["failure_code"] or "F08",
            "queued": True,
            "queue_reason": "SYSTEM_OVERLOAD",
            "retry_after": RETRY_AFTER_MS,
            "max_retries": MAX_RETRIES,
        }
    return fields


def escalation_fields(hold: Json) -> Json:
    return {name: hold[name] for name in ESCALATION_FIELDS}


def _delivery(message: Message) -> Json:
    return {
        "id": str(message.id),
        "queue": message.queue,
        "type": message.type,
        "revision": message.revision,
        "state": message.state,
        "failures": message.failures,
        "delivered_at": message.delivered_at and timestamp(message.delivered_at),
    }


def _user_message(outcome: Json | None, hold: Json | None) -> str:
    if outcome is None and hold and hold["next_system"] == "requester":
        return f"Your request is waiting for you to confirm it, at {hold['review_url']}"
    if outcome is None:
        return "Your request is waiting for a review before it goes ahead."
    if outcome["state"] == State.CLASSIFIED:
        return "Your request was accepted."
    if outcome["state"] == State.NEEDS_CLARIFICATION:
        return str(next(iter(outcome["questions"] or ()), "Your request needs more detail."))
    if outcome["reason"] == Reason.HOUSE_RULE:
        return str(outcome["note"])
    return REJECTION_MESSAGES[outcome["reason"]]
