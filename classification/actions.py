"""The three changes a request can undergo. Each writes the change, its audit record and its hand-off together."""

from dataclasses import asdict
from functools import partial
from typing import Any

from django.db import transaction

from classification import failures
from classification.audit import events, trail
from classification.audit.entries import sha256
from classification.engine.terms import RISK_HOLDS, Json, Priority, Reason, Risk, State
from classification.engine.verdict import WAITING, Step, Verdict
from classification.handoff import outbox
from classification.models import Classification, DecidedBy
from classification.outcomes import Outcome
from classification.quotes import without_quotes
from classification.results import ESCALATION_FIELDS, escalation_fields


class StaleRevision(Exception):
    """The outcome changed after its would-be author last saw it."""


@transaction.atomic(savepoint=False)
def record(classification: Classification, verdict: Verdict, *, hold: Json | None = None) -> None:
    """Store a new request with its verdict. Pass `hold` when the verdict escalates and is enforced."""
    apply_verdict(classification, verdict, hold=hold)
    classification.save(force_insert=True)
    if verdict.failure:
        failures.log_failure(classification, verdict.failure)
    if classification.previous_id:
        failures.note_recovery(classification)
    _audit_verdict(classification)
    outbox.announce(classification)
    transaction.on_commit(partial(events.classified, classification), robust=True)


def apply_verdict(classification: Classification, verdict: Verdict, *, hold: Json | None = None) -> None:
    """Fill in the row without storing it."""
    fields = verdict.as_result()
    classification.ladder = fields.pop("ladder")
    if verdict.state is State.ESCALATED:
        fields = dict.fromkeys(ESCALATION_FIELDS) | fields | (escalation_fields(hold) if hold else {})
    if verdict.state is State.NEEDS_CLARIFICATION:
        fields["previous_clarification_id"] = classification.clarification_id and str(classification.clarification_id)
    classification.verdict = fields
    classification.state = verdict.state
    classification.reason = verdict.reason or ""
    classification.category = verdict.category or ""
    classification.complexity = verdict.complexity or ""
    classification.risk = verdict.risk or ""
    classification.confidence = verdict.confidence
    classification.probability = verdict.probability
    classification.failure_code = verdict.failure or ""
    classification.processing_ms = verdict.ms
    classification.chain_hold = verdict.priority if verdict.reason in RISK_HOLDS else ""
    classification.hold = hold
    if verdict.state is not State.ESCALATED or not classification.enforced:
        _assign(classification, _outcome_columns(_first_outcome(classification, verdict)))


@transaction.atomic
def settle(classification: Classification, *, revision: int, outcome: Outcome, actor: str) -> None:
    """Give a request a new outcome, whoever decides it."""
    before = classification.outcome
    mark = marked(classification, outcome.risk_level, is_denied=outcome.reason is Reason.DENIED)
    _advance(classification, revision, chain_hold=mark, **_outcome_columns(outcome))
    failures.note_recovery(classification)
    trail.write(
        trail.Event.OUTCOME_SETTLED,
        actor=actor,
        about=classification,
        before=without_quotes(before),
        after=without_quotes(classification.outcome),
    )
    outbox.announce(classification, before=before)


@transaction.atomic
def put_on_hold(classification: Classification, *, revision: int, hold: Json, actor: str) -> None:
    """Take the outcome away until somebody settles the request again."""
    before = classification.outcome
    _advance(
        classification,
        revision,
        hold=hold,
        chain_hold=marked(classification, hold["risk_level"]),
        **_outcome_columns(None),
    )
    trail.write(
        trail.Event.REQUEST_HELD,
        actor=actor,
        about=classification,
        before=without_quotes(before),
        hold=without_quotes(hold),
    )
    outbox.announce(classification, before=before)
    transaction.on_commit(partial(events.escalated, classification), robust=True)


def climb(classification: Classification, step: Step) -> None:
    """Add a tier's report to the ladder, to be stored by the change that follows. No tier appears twice."""
    earlier = [entry for entry in classification.ladder if entry["tier"] != step.tier and entry["reason"] != WAITING]
    classification.ladder = [*earlier, asdict(step)]


def _advance(classification: Classification, revision: int, **columns: Any) -> None:
    # The condition decides every race between reviewers, the caller, the LLM and expiry.
    columns |= {"revision": revision + 1, "ladder": classification.ladder}
    unchanged = Classification.objects.filter(pk=classification.pk, revision=revision)
    if classification.revision != revision or not unchanged.update(**columns):
        raise StaleRevision
    _assign(classification, columns)


def _assign(classification: Classification, columns: Json) -> None:
    for name, value in columns.items():
        setattr(classification, name, value)


def _outcome_columns(outcome: Outcome | None) -> Json:
    if outcome is None:
        return {"outcome": None, "outcome_state": "", "decided_by": ""}
    return {"outcome": outcome.as_json(), "outcome_state": outcome.state, "decided_by": outcome.decided_by}


def _first_outcome(classification: Classification, verdict: Verdict) -> Outcome:
    if not classification.enforced and verdict.state is not State.REJECTED:
        return Outcome.of(classification, state=State.CLASSIFIED, decided_by=DecidedBy.OBSERVE)
    return Outcome.of(
        classification,
        state=verdict.state,
        decided_by=DecidedBy.CLASSIFIER,
        reason=verdict.reason,
        questions=verdict.questions,
    )


def marked(classification: Classification, risk: str | None, *, is_denied: bool = False) -> str:
    """A denial or a raised risk marks the exchange as a risk hold does, and nothing removes the mark."""
    marks = {classification.chain_hold, risk and Risk(risk).hold_priority, is_denied and Priority.HIGH}
    return next((priority for priority in Priority if priority in marks), "")


def _audit_verdict(classification: Classification) -> None:
    verdict = without_quotes(classification.verdict)
    explanation = verdict.pop("explanation") or {}
    trail.write(
        trail.Event.CLASSIFICATION_AUDIT,
        actor=classification.client.actor,
        about=classification,
        requester=classification.requester or None,
        original_input_hash=sha256(classification.original_text),
        clarified_input_hash=classification.input_hash,
        classification_result=verdict | {"outcome": without_quotes(classification.outcome)},
        classification_factors={name: explanation.get(name) for name in ("confidence", "complexity", "risk")},
        versions=explanation.get("versions"),
        tie_breaking_applied=bool(explanation.get("tie_break")),
        escalation_triggered=classification.is_held,
    )
