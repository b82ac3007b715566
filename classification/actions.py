"""The changes a round can undergo. Each writes its event, the change, its audit record and its hand-off together."""

from collections.abc import Sequence
from dataclasses import asdict
from functools import partial
from typing import Any

from django.db import transaction
from django.utils import timezone

from classification.audit import logs, trail
from classification.audit.entries import sha256
from classification.engine.terms import RISK_HOLDS, Json, Priority, Reason, State
from classification.engine.verdict import WAITING, Step, Verdict
from classification.handoff import outbox
from classification.models import Classification, DecidedBy, ExchangeEvent, Message, Queue
from classification.privacy import originals, stored_calls, stored_rounds
from classification.privacy.masking import masked
from classification.privacy.quotes import without_quotes
from classification.rounds import events, failure_logs
from classification.rounds.events import Kind
from classification.rounds.outcomes import LABELS, Outcome
from classification.rounds.pairs import Pair
from classification.rounds.result_json import ESCALATION_FIELDS, escalation_fields
from classification.sessions import agent_sessions
from classification.sessions.keys import minute_of

NAME_CHARACTERS = 200


@transaction.atomic(savepoint=False)
def record(
    classification: Classification,
    verdict: Verdict,
    *,
    hold: Json | None = None,
    approved: Outcome | None = None,
    answered: Sequence[Pair] = (),
) -> list[Message]:
    """Store a new round with its verdict and the pairs that it adds, and return the messages that announce it.

    Pass `hold` when it is held, or `approved` when it would have been but for a standing approval.
    """
    apply_verdict(classification, verdict, hold=hold)
    if approved:
        _assign(classification, _outcome_columns(approved))
    _assign(classification, _going_ahead(classification, classification.outcome_state))
    change = classification.context.get("change", {})
    if change and verdict.state is not State.ESCALATED:
        # Only a held call needs it later. The empty one tells an erasure that this call's words are in the facts.
        classification.context["change"] = {}
    events.append(*_intake_events(classification, answered), new_round=classification)
    agent_sessions.remember(classification, change)
    if verdict.failure:
        failure_logs.log_failure(classification, verdict.failure)
    if classification.previous_id:
        failure_logs.note_recovery(classification)
    if classification.previous_id and verdict.team:
        # Each round's page shows the whole exchange, and any of them can be continued.
        classification.exchange.rounds.filter(named_team="").update(named_team=verdict.team)
    _audit_verdict(classification)
    transaction.on_commit(partial(logs.classified, classification), robust=True)
    return outbox.announce(classification)


def apply_verdict(classification: Classification, verdict: Verdict, *, hold: Json | None = None) -> None:
    """Copy a verdict into the round's columns, without saving it."""
    fields = verdict.as_result()
    classification.ladder = fields.pop("ladder")
    if verdict.state is State.ESCALATED:
        fields = dict.fromkeys(ESCALATION_FIELDS) | fields | (escalation_fields(hold) if hold else {})
    if verdict.state is State.NEEDS_CLARIFICATION:
        fields["previous_clarification_id"] = classification.clarification_id and str(classification.clarification_id)
    classification.verdict = fields
    if verdict.agreed_to:
        classification.context["agreed_to"] = list(verdict.agreed_to)
    classification.state = verdict.state
    classification.reason = verdict.reason or ""
    classification.category = verdict.category or ""
    classification.complexity = verdict.complexity or ""
    classification.risk = verdict.risk or ""
    classification.confidence = verdict.confidence
    classification.probability = verdict.probability
    classification.failure_code = verdict.failure or ""
    classification.processing_ms = verdict.ms
    classification.amount, classification.currency = verdict.payment.amount, verdict.payment.currency
    if verdict.reason in RISK_HOLDS:
        classification.stopping_rule = verdict.stopping_rule[:NAME_CHARACTERS]
        classification.stopped_tool = stored_calls.tool_of(classification, verdict)[:NAME_CHARACTERS]
    classification.chain_hold = _first_mark(verdict)
    classification.named_team = verdict.team or classification.named_team
    classification.hold = hold
    if verdict.state is not State.ESCALATED or not classification.enforced:
        _assign(classification, _outcome_columns(_first_outcome(classification, verdict)))


@transaction.atomic
def settle(classification: Classification, *, outcome: Outcome, actor: str) -> None:
    """Give a request a new outcome, whoever decides it."""
    before, outcome = classification.outcome, stored_rounds.masked_for(classification, outcome)
    mark = chain_hold_after(classification, outcome.risk_level, is_denied=outcome.reason is Reason.DENIED)
    has_gone_ahead = classification.went_ahead_minute is not None
    first_go = _going_ahead(classification, outcome.state)
    _advance(classification, actor, chain_hold=mark, **_outcome_columns(outcome), **first_go)
    change = classification.context.get("change", {})
    agent_sessions.remember(classification, change, has_gone_ahead_before=has_gone_ahead)
    failure_logs.note_recovery(classification)
    trail.write(
        trail.Event.OUTCOME_SETTLED,
        actor=actor,
        about=classification,
        before=without_quotes(before),
        after=without_quotes(classification.outcome),
    )
    outbox.announce(classification, before=before)


@transaction.atomic
def put_on_hold(classification: Classification, *, hold: Json, actor: str) -> None:
    """Take the outcome away until somebody settles the request again."""
    before, hold = classification.outcome, stored_rounds.masked_for(classification, hold)
    mark = chain_hold_after(classification, hold["risk_level"])
    _advance(classification, actor, hold=hold, chain_hold=mark, **_outcome_columns(None))
    lapse_first_approval(classification, cause="the hold changed")
    trail.write(
        trail.Event.REQUEST_HELD,
        actor=actor,
        about=classification,
        before=without_quotes(before),
        hold=without_quotes(hold),
    )
    outbox.announce(classification, before=before)
    transaction.on_commit(partial(logs.escalated, classification), robust=True)


@transaction.atomic
def warn(classification: Classification, *, warning: str, actor: str) -> None:
    """Keep a client's warning. A request that is not yet with a person must be put on hold next."""
    if classification.is_held and classification.hold and classification.hold["next_system"] == Queue.HUMAN_REVIEW:
        # Nothing else will raise the revision, and a decision made without the warning must be refused.
        classification.revision += 1
    shown = stored_rounds.masked_for(classification, {"warning": masked(warning)})["warning"]
    hidden = {"secrets_hash": originals.keyed_hash(warning)} if shown != warning else {}
    events.append(events.new(classification, Kind.WARNED, actor=actor, warning=shown, **hidden))
    classification.save(update_fields=["revision"])
    lapse_first_approval(classification, cause="a warning came after it")
    trail.write(trail.Event.REQUEST_WARNED, actor=actor, about=classification, warning_hash=sha256(shown), **hidden)


def lapse_first_approval(classification: Classification, *, cause: str) -> None:
    """Record that the round's first approval no longer counts, and why, if one was waiting for a second."""
    own = classification.exchange.events.filter(classification=classification)
    latest = own.filter(kind__in=[Kind.FIRST_APPROVAL, Kind.APPROVAL_LAPSED, Kind.REVIEWED]).last()
    if latest and latest.kind == Kind.FIRST_APPROVAL:
        details = {"approver": latest.actor.removeprefix("user:"), "cause": cause}
        events.append(events.new(classification, Kind.APPROVAL_LAPSED, actor=trail.SYSTEM, **details))
        trail.write(trail.Event.FIRST_APPROVAL_LAPSED, actor=trail.SYSTEM, about=classification, **details)


@transaction.atomic
def note_run(classification: Classification, *, ran: bool, actor: str) -> None:
    """Keep a caller's word on whether a call ran. If it did, it counts in totals and in its session's facts, once."""
    events.append(events.new(classification, Kind.RAN if ran else Kind.DID_NOT_RUN, actor=actor))
    if ran and (first_go := _going_ahead(classification, State.CLASSIFIED)):
        _assign(classification, first_go)
        classification.save(update_fields=[*first_go])
        agent_sessions.remember(classification, classification.context.get("change", {}), ran=True)
    trail.write(trail.Event.RUN_REPORTED, actor=actor, about=classification, ran=ran)


def has_warned(classification: Classification, *, warning: str, actor: str) -> bool:
    """Tell whether this actor has given this very warning before, with the same secrets in it."""
    earlier = classification.exchange.events.filter(classification=classification, actor=actor, kind=Kind.WARNED)
    return any(
        originals.is_keyed_hash_of(warning, details["secrets_hash"])
        if "secrets_hash" in details
        else details["warning"] == warning
        for details in earlier.values_list("details", flat=True)
    )


def add_ladder_step(classification: Classification, step: Step) -> None:
    """Add a tier's report to the ladder, to be stored by the change that follows. No tier appears twice."""
    earlier = [entry for entry in classification.ladder if entry["tier"] != step.tier and entry["reason"] != WAITING]
    classification.ladder = [*earlier, asdict(step)]


def _intake_events(classification: Classification, answered: Sequence[Pair]) -> list[ExchangeEvent]:
    by_client = partial(events.new, classification, actor=classification.client.actor)
    approver = (classification.outcome or {}).get("reviewer")
    reported = ("state_transition", *LABELS, "confidence_score", "category_probability", "failure_code")
    return [
        by_client(
            Kind.SUBMITTED,
            requester=classification.context.get("also_asked_by") or classification.requester or None,
            previous_classification_id=classification.previous_id and str(classification.previous_id),
        ),
        *(by_client(Kind.ANSWERED, **pair) for pair in answered if pair["answer"] is not None),
        events.new(
            classification,
            Kind.JUDGED,
            actor=events.CLASSIFIER,
            reason=classification.reason or None,
            ladder=[step for step in classification.ladder if step["reason"] != WAITING],
            **{name: classification.verdict[name] for name in reported},
        ),
        events.held_or_settled(
            classification, actor=f"standing-approval:{approver}" if approver else events.CLASSIFIER
        ),
    ]


def _advance(classification: Classification, actor: str, **columns: Any) -> None:
    _assign(classification, columns | {"revision": classification.revision + 1})
    events.append(events.held_or_settled(classification, actor=actor))
    classification.save(update_fields=[*columns, "revision", "ladder"])


def _assign(classification: Classification, columns: Json) -> None:
    for name, value in columns.items():
        setattr(classification, name, value)


def _outcome_columns(outcome: Outcome | None) -> Json:
    if outcome is None:
        return {"outcome": None, "outcome_state": "", "decided_by": ""}
    return {"outcome": outcome.as_json(), "outcome_state": outcome.state, "decided_by": outcome.decided_by}


def _going_ahead(classification: Classification, state: str) -> Json:
    """Return the column that makes a round count in its tool's totals, if it now goes ahead for the first time."""
    is_first_time = state == State.CLASSIFIED and classification.went_ahead_minute is None
    return {"went_ahead_minute": minute_of(timezone.now())} if is_first_time else {}


def _first_mark(verdict: Verdict) -> str:
    if verdict.reason not in RISK_HOLDS:
        return ""
    # A house rule's denial waits for nobody, and so has no priority of its own.
    is_denied = verdict.state is State.REJECTED
    return ((verdict.risk and verdict.risk.hold_priority) or Priority.HIGH) if is_denied else verdict.priority


def _first_outcome(classification: Classification, verdict: Verdict) -> Outcome:
    is_refused = verdict.reason in (Reason.HOUSE_RULE, Reason.SESSION_STOPPED)
    was_admitted = verdict.state is not State.REJECTED or is_refused
    if not classification.enforced and was_admitted:
        return Outcome.of(classification, state=State.CLASSIFIED, decided_by=DecidedBy.OBSERVE)
    return Outcome.of(
        classification,
        state=verdict.state,
        decided_by=DecidedBy.CLASSIFIER,
        reason=verdict.reason,
        note=verdict.details["error_message"] if is_refused else None,
        questions=verdict.questions,
    )


def chain_hold_after(classification: Classification, risk: str | None, *, is_denied: bool = False) -> str:
    """Return the priority at which the exchange's later rounds are held (`chain_hold`), or "" if they are not.

    A denial or a risk that holds sets it, and nothing lowers it.
    """
    marks = {classification.chain_hold, classification.hold_priority_at(risk), is_denied and Priority.HIGH}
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
        **({"secrets_hash": classification.secrets_hash} if classification.secrets_hash else {}),
    )
