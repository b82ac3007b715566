"""Taking a request in: admit it, judge it outside any transaction, then store everything in one."""

import uuid
from dataclasses import replace
from typing import NamedTuple

from django.db import IntegrityError, transaction

from classification import actions, failures, metrics
from classification.audit.entries import sha256
from classification.engine import admission
from classification.engine.admission import Rejection, Submission
from classification.engine.terms import RISK_HOLDS, State
from classification.engine.verdict import Verdict
from classification.engines import engine_for
from classification.errors import Conflict
from classification.models import Classification, Client
from classification.outcomes import LABELS
from escalation import holds, rounds
from escalation.llm import tier
from escalation.models import Escalation


class Submitted(NamedTuple):
    classification: Classification
    is_new: bool


def submit_body(body: bytes, *, client: Client) -> Submitted:
    try:
        data = admission.decode(body)
    except Rejection as rejection:
        return _reject(rejection, admission.salvage(None, body), client)
    return submit(data, client=client)


def submit(data: object, *, client: Client) -> Submitted:
    try:
        submission = admission.admit(data)
    except Rejection as rejection:
        return _reject(rejection, admission.salvage(data), client)
    return _submit(submission, client)


def answer(previous: Classification, text: str) -> Submitted:
    """The same request again, with one more response. Sending the same answer twice gives the same round."""
    if previous.use is None or previous.erased_at:
        raise _no_open_question()
    submission = Submission(
        clarified_input=previous.text,
        original_input=previous.original_text,
        clarification_id=previous.clarification_id or uuid.uuid4(),
        clarification_status="complete",
        clarification_responses=[text],
        previous_classification_id=previous.id,
    )
    if (
        not previous.awaits_clarification
        and not previous.next_rounds.filter(fingerprint=rounds.fingerprint(submission)).exists()
    ):
        raise _no_open_question()
    return _submit(submission, previous.client)


def _submit(submission: Submission, client: Client) -> Submitted:
    try:
        return _submit_once(submission, client)
    except IntegrityError:
        # Another submission took this use of the id first. Looking again finds it: a repeat, or a conflict.
        return _submit_once(submission, client)


def _submit_once(submission: Submission, client: Client) -> Submitted:
    classification = rounds.first_round(client, submission)
    uses = rounds.uses_of(client, submission.clarification_id)
    for use in uses:
        if use.fingerprint == classification.fingerprint:
            return Submitted(use, is_new=False)
    classification.use = len(uses)
    if previous := rounds.previous_round(client, submission, uses):
        rounds.continue_from(previous, classification)

    engine = engine_for(classification.policy)
    classification.policy = engine.definition.name
    verdict = engine.judge(rounds.request_of(classification))
    with transaction.atomic():
        _store(classification, verdict)
        failures.note_clarified(classification)
    metrics.count_verdict(verdict)
    return Submitted(classification, is_new=True)


def _store(classification: Classification, verdict: Verdict) -> None:
    if verdict.state is not State.ESCALATED or not classification.enforced:
        actions.record(classification, verdict)
        return
    assert verdict.reason
    risk_priority = verdict.priority if verdict.reason in RISK_HOLDS else None
    handler = Escalation.Handler.LLM if tier.takes(verdict.reason) else Escalation.Handler.HUMAN_REVIEW
    escalation = holds.new_escalation(classification, verdict.reason, risk_priority=risk_priority, handler=handler)
    fields = verdict.as_result()
    hold = holds.describe(
        escalation, labels={name: fields[name] for name in LABELS}, review_actions=verdict.review_actions
    )
    actions.record(
        classification, replace(verdict, ladder=(*verdict.ladder, holds.waiting_step(escalation))), hold=hold
    )
    escalation.save(force_insert=True)


def _reject(rejection: Rejection, salvaged: admission.Salvaged, client: Client) -> Submitted:
    id = uuid.uuid4()
    classification = Classification(
        id=id,
        chain_id=id,
        client=client,
        enforced=not client.observing,
        text=salvaged.text,
        original_text=salvaged.original,
        input_hash=sha256(salvaged.text),
        clarification_id=salvaged.clarification_id,
        requester=salvaged.requester,
        metadata=salvaged.metadata,
    )
    verdict = rejection.as_verdict()
    actions.record(classification, verdict)
    metrics.count_verdict(verdict)
    return Submitted(classification, is_new=True)


def _no_open_question() -> Conflict:
    return Conflict(
        "NO_OPEN_QUESTION", "This result has no open question. If it was answered, answer the latest round."
    )
