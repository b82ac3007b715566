"""One request's story, from intake through each tier and review to delivery."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import NamedTuple

from classification.engine.terms import Tier
from classification.models import Classification, DecidedBy
from classification.outcomes import LABELS


class Entry(NamedTuple):
    at: datetime
    who: str
    what: str
    detail: str = ""


def timeline_of(classification: Classification) -> list[Entry]:
    parts = (_intake, _holds, _llm, _decisions, _ending, _deliveries)
    return sorted((entry for part in parts for entry in part(classification)), key=lambda entry: entry.at)


def _intake(c: Classification) -> Iterator[Entry]:
    at = c.created_at
    detail = ", ".join(
        filter(None, [c.requester and f"for {c.requester}", f"following {c.previous_id}" if c.previous_id else ""])
    )
    yield Entry(at, c.client.name, "Submitted", detail)
    for step in c.ladder:
        if step["tier"] in (Tier.RULES, Tier.SEMANTIC):
            at += timedelta(milliseconds=step["ms"])
            yield Entry(
                at,
                f"{step['tier']} tier",
                f"{step['category'] or 'No category'} ({step['confidence']})",
                step["reason"],
            )
    yield Entry(
        at,
        "classifier",
        f"Verdict: {c.state}",
        ", ".join(filter(None, [c.reason, c.failure_code, c.risk and f"risk {c.risk}"])),
    )
    for later in c.next_rounds.only("created_at", "previous"):
        yield Entry(later.created_at, c.client.name, "Next round submitted", str(later.id))
    if c.erased_at:
        yield Entry(c.erased_at, "", "Text erased")


def _holds(c: Classification) -> Iterator[Entry]:
    for hold in c.escalations.select_related("requested_by"):
        yield Entry(
            hold.created_at,
            str(hold.requested_by or "classifier"),
            f"Held: {hold.reason}, {hold.priority}",
            hold.request_note,
        )


def _llm(c: Classification) -> Iterator[Entry]:
    for call in c.llm_calls.all():
        yield Entry(
            call.started_at, "llm tier", f"Called {call.model}: {call.status}, {call.tokens} tokens", call.output
        )


def _decisions(c: Classification) -> Iterator[Entry]:
    for decision in c.decisions.all():
        before, after = decision.before, decision.after
        changes = [
            f"{name}: {before[name]} → {after[name]}" for name in ("state", *LABELS) if before[name] != after[name]
        ]
        detail = "; ".join(filter(None, [*changes, decision.note]))
        yield Entry(
            decision.created_at,
            decision.reviewer_name,
            f"{decision.get_action_display()} ({decision.occasion})",
            detail,
        )


def _ending(c: Classification) -> Iterator[Entry]:
    if c.outcome and c.decided_by not in (DecidedBy.CLASSIFIER, DecidedBy.REVIEWER):
        at = max(
            datetime.fromisoformat(c.outcome["decided_at"]), c.created_at + timedelta(milliseconds=c.processing_ms)
        )
        yield Entry(at, c.decided_by, f"Outcome: {c.outcome_state}", c.outcome["reason"] or "")


def _deliveries(c: Classification) -> Iterator[Entry]:
    for message in c.messages.prefetch_related("attempts"):
        yield Entry(
            message.created_at, "outbox", f"Queued {message}", f"revision {message.revision}, now {message.state}"
        )
        for attempt in message.attempts.all():
            yield Entry(
                attempt.started_at,
                "outbox",
                f"{'Delivered' if attempt.succeeded else 'Failed to deliver'} {message}",
                attempt.detail,
            )
