"""Taking a request in: admit it, judge it outside any transaction, then store everything in one."""

import uuid
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from django.contrib.auth.models import User
from django.db import IntegrityError, transaction

from classification import actions
from classification.audit.entries import sha256
from classification.clients import bindings
from classification.common.compiled_sql import insert
from classification.common.errors import Conflict
from classification.engine import admission
from classification.engine.admission import Admitted, Rejection
from classification.engine.terms import RISK_HOLDS, State
from classification.engine.verdict import Verdict
from classification.intake import judging, new_rounds
from classification.models import Classification, Client, Message
from classification.privacy import originals, stored_rounds
from classification.privacy.quotes import with_quotes_masked
from classification.rounds import failure_logs
from classification.rounds.events import ExchangeChanged
from classification.rounds.pairs import Pair, pairs_of
from classification.sessions import agent_sessions
from classifier_site.monitoring import counters
from escalation import holds, ladder
from escalation.models import Escalation
from review.deciding import confirmations, standing_approvals

MOST_TRIES = 3
IDEMPOTENCY_KEYS = uuid.UUID("7b0c5f0e-3f0b-4a55-9c58-6f1de1a7c2d4")


class Submitted(NamedTuple):
    classification: Classification
    is_new: bool
    messages: Sequence[Message] | None = None
    """Those that a new round put on the queues."""


def _nothing() -> None:
    pass


def submit_body(
    body: bytes,
    *,
    client: Client,
    person: User | None = None,
    idempotency_key: str = "",
    before_commit: Callable[[], None] = _nothing,
) -> Submitted:
    """Decode a request body and submit it. One that is not JSON is stored as a rejection."""
    try:
        data = admission.decode(body)
    except Rejection as rejection:
        return _reject(rejection, admission.salvage(None, body), client, person, idempotency_key, before_commit)
    return submit(data, client=client, person=person, idempotency_key=idempotency_key, before_commit=before_commit)


def submit(
    data: object,
    *,
    client: Client,
    person: User | None = None,
    idempotency_key: str = "",
    before_commit: Callable[[], None] = _nothing,
) -> Submitted:
    """Judge and store one submission. `person` is the owner of the key, if it is a personal one.

    `idempotency_key` stands in for a `clarification_id`, so the same constraint makes a retry safe under a race.
    `before_commit` runs last in the transaction that stores a new result, and can refuse it by raising.
    """
    # Two people may well choose the same idempotency key.
    namespace = uuid.uuid5(IDEMPOTENCY_KEYS, f"person {person.pk}") if person else IDEMPOTENCY_KEYS
    default_id = uuid.uuid5(namespace, idempotency_key) if idempotency_key else None
    try:
        submission = admission.admit(data, default_id=default_id)
    except Rejection as rejection:
        return _reject(rejection, admission.salvage(data), client, person, idempotency_key, before_commit)
    if person:
        submission = submission.model_copy(update={"requester": person.username})
    return _until_stored(partial(_submit, submission, client, person=person, before_commit=before_commit))


def answer(previous: Classification, text: str) -> Submitted:
    """Answer a round's open question, which makes the next round. The same answer again gives the same round."""
    admission.check_nothing_is_hidden(text, "text")
    return _until_stored(partial(_answer, previous, text))


def _until_stored(attempt: Callable[[], Submitted]) -> Submitted:
    """Retry an attempt that loses a race. Each try reads the exchange afresh."""
    for _ in range(MOST_TRIES - 1):
        # After losing a race, looking again finds a repeat, a conflict, or more to judge this round on.
        with suppress(IntegrityError, ExchangeChanged):
            return attempt()
    try:
        return attempt()
    except ExchangeChanged:
        raise Conflict("EXCHANGE_BUSY", "Other rounds of this exchange keep changing. Send it again.") from None


def _answer(asking: Classification, text: str) -> Submitted:
    client = asking.client
    asking = new_rounds.rounds_of(client).get(pk=asking.pk)
    if asking.use is None or asking.clarification_id is None or asking.erased_at:
        raise _no_open_question()
    sent = originals.as_sent(asking)
    submission = Admitted(
        clarified_input=sent.text,
        original_input=sent.original_text,
        clarification_id=asking.clarification_id,
        clarification_status="complete",
        clarification_responses=[text],
        previous_classification_id=asking.id,
    )
    return _submit(submission, client, answering=asking)


def _submit(
    submission: Admitted,
    client: Client,
    *,
    person: User | None = None,
    answering: Classification | None = None,
    before_commit: Callable[[], None] = _nothing,
) -> Submitted:
    """Make one attempt to judge and store an admitted submission. A repeat gets the stored round."""
    classification = new_rounds.first_round(client, submission, person)
    stored = new_rounds.stored_under(client, submission, person)
    uses = [result for result in stored if result.use is not None]
    if repeated := new_rounds.repeated_by(submission, uses):
        return Submitted(repeated, is_new=False)
    classification.use = len(uses)
    if answering and not (uses[-1] == answering and answering.awaits_clarification):
        raise _no_open_question()
    # An answer copies its text from `answering`, so it must be stored against the version read with that text.
    previous = answering or new_rounds.previous_round(client, submission, uses, person)
    answered = new_rounds.continue_from(previous, classification, submission) if previous else pairs_of(classification)

    # A later round is judged by its exchange's policy, which need not be the one that it names.
    bindings.check_may_name(client, submission.policy)
    engine = bindings.engine_for_client(client, classification.policy)
    classification.policy = engine.definition.name
    with judging.judged(classification, submission.tool_call, engine) as verdict:
        verdict = replace(verdict, warnings=tuple(submission.warnings))
        verdict, masker = stored_rounds.keep(classification, verdict, submission.tool_call)
        agent_sessions.attach_change(classification, verdict, masker)
        with transaction.atomic():
            messages = _store(classification, verdict, with_quotes_masked(answered, masker))
            if len(stored) > len(uses):
                failure_logs.note_clarified(classification)
            before_commit()
    counters.count_verdict(classification, verdict)
    return Submitted(classification, is_new=True, messages=messages)


def _store(classification: Classification, verdict: Verdict, answered: Sequence[Pair]) -> list[Message]:
    """Store a judged round, with a hold if it needs one, and return its hand-off messages."""
    if verdict.state is State.ESCALATED and not classification.enforced:
        classification.requester_would_confirm = confirmations.is_for_its_requester(classification, verdict)
    if verdict.state is not State.ESCALATED or not classification.enforced:
        return actions.record(classification, verdict, answered=answered)
    if approved := standing_approvals.use(classification, verdict):
        return actions.record(classification, verdict, approved=approved, answered=answered)
    assert verdict.reason
    risk_priority = verdict.priority if verdict.reason in RISK_HOLDS else None
    is_theirs = confirmations.is_for_its_requester(classification, verdict)
    handler = Escalation.Handler.REQUESTER if is_theirs else ladder.first_handler(verdict, classification.policy)
    escalation = holds.new_escalation(classification, verdict.reason, risk_priority=risk_priority, handler=handler)
    hold = holds.describe(escalation, labels=verdict.labels, review_actions=verdict.review_actions)
    waiting = replace(verdict, ladder=(*verdict.ladder, holds.waiting_step(escalation)))
    messages = actions.record(classification, waiting, hold=hold, answered=answered)
    insert(escalation)
    return messages


def _reject(
    rejection: Rejection,
    salvaged: admission.Salvaged,
    client: Client,
    person: User | None,
    idempotency_key: str,
    before_commit: Callable[[], None],
) -> Submitted:
    """Store input that could not be admitted as a REJECTED result. A retry under the same key gets the stored one."""
    # The key must stay free for corrected input, so a retry is recognised by getting the same primary key.
    attempt = repr((client.pk, person and person.pk, idempotency_key, salvaged, rejection.details, rejection.warnings))
    classification = new_rounds.opening_round(
        client,
        id=uuid.uuid5(IDEMPOTENCY_KEYS, originals.keyed_hash(attempt)) if idempotency_key else None,
        text=salvaged.text,
        original_text=salvaged.original,
        is_call=salvaged.is_call,
        input_hash=sha256(salvaged.text),
        clarification_id=salvaged.clarification_id,
        requester=person.username if person else salvaged.requester,
        person=person,
        metadata=salvaged.metadata,
    )
    verdict = stored_rounds.keep(classification, rejection.as_verdict()).verdict
    try:
        with transaction.atomic():
            messages = actions.record(classification, verdict)
            before_commit()
    except IntegrityError:
        if stored := new_rounds.rounds_of(client).filter(id=classification.id).first():
            return Submitted(stored, is_new=False)
        raise
    counters.count_verdict(classification, verdict)
    return Submitted(classification, is_new=True, messages=messages)


def _no_open_question() -> Conflict:
    return Conflict(
        "NO_OPEN_QUESTION", "This result has no open question. If it was answered, answer the latest round."
    )
