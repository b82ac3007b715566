"""Changing an exchange. Every change appends an event, and appending is conditional on the exchange's version."""

from collections.abc import Iterable
from typing import Any

from django.db import transaction

from classification.common.compiled_sql import insert
from classification.engine.terms import Json, Reason, State
from classification.models import Classification, DecidedBy, Exchange, ExchangeEvent, Message
from classification.privacy.quotes import without_free_text
from classification.rounds.outcomes import timestamp

Kind = ExchangeEvent.Kind

# Actors that are neither a client nor a person.
CLASSIFIER, EXPERT, LLM, OUTBOX = "classifier", "expert", "llm", "outbox"
AUTOMATIC = (CLASSIFIER, EXPERT, LLM)


class ExchangeChanged(Exception):
    """Something happened in the exchange after the author of this change read it."""


def locked(classification: Classification) -> Classification:
    """The round as it stands, with its exchange locked until the transaction ends.

    This is for quick changes, which can take turns. A slow one, such as judging a new round, reads the exchange without
    a lock and starts again if `append` refuses it. Reach the other rounds through `exchange.rounds`, so that all share
    one `Exchange` object and so one version.
    """
    exchange = Exchange.objects.select_for_update(no_key=True).get(pk=classification.exchange_id)
    return exchange.rounds.select_related("client").get(pk=classification.pk)


def new(classification: Classification, kind: Kind, *, actor: str, **details: Any) -> ExchangeEvent:
    """Build an event for `append` to store."""
    return ExchangeEvent(
        exchange=classification.exchange,
        classification=classification,
        revision=classification.revision,
        actor=actor,
        kind=kind,
        # Retention never comes back to an erased round, so text that arrived now would stay for ever.
        details=without_free_text(details) if classification.erased_at else details,
    )


def held_or_settled(classification: Classification, *, actor: str) -> ExchangeEvent:
    """The event that says where a round now stands."""
    if classification.outcome is None:
        return new(classification, Kind.HELD, actor=actor, hold=classification.hold)
    return new(classification, kind_of(classification.outcome), actor=actor, outcome=classification.outcome)


def kind_of(outcome: Json) -> Kind:
    if outcome["state"] != State.REJECTED:
        return Kind.ROUTED if outcome["state"] == State.CLASSIFIED else Kind.ASKED
    if outcome["reason"] == Reason.PROMPTED:
        return Kind.PROMPTED
    if outcome["decided_by"] == DecidedBy.REQUESTER:
        return Kind.WITHDRAWN
    # Release 1.0.0 stored an erasure as the caller's cancellation with a note, and so its audit trail still has it.
    if outcome["decided_by"] == DecidedBy.CALLER and not outcome["note"]:
        return Kind.WITHDRAWN
    return {Reason.DENIED: Kind.DENIED, Reason.REVIEW_EXPIRED: Kind.EXPIRED}.get(outcome["reason"], Kind.REJECTED)


@transaction.atomic(savepoint=False)
def append(*events: ExchangeEvent, new_round: Classification | None = None) -> None:
    """Store events, or raise ExchangeChanged. Call this in the change's transaction, before its other writes."""
    exchange = events[0].exchange
    seen = exchange.version
    for event in events:
        event.version = exchange.version = exchange.version + 1
    if not seen:
        insert(exchange)
    # This condition decides every race between a new round, reviewers, callers, the LLM, expiry and erasure.
    elif not Exchange.objects.filter(pk=exchange.pk, version=seen).update(version=exchange.version):
        raise ExchangeChanged
    if new_round:
        # Before its events. Otherwise SQLite would read every event there is, to find those that were waiting for it.
        insert(new_round)
    insert(*events)


def note_hand_offs(messages: Iterable[Message], kind: Kind, *, actor: str = OUTBOX, **details: Any) -> None:
    """Add an event for each message. The version stays, or a slow receiver could get a decision refused."""
    ExchangeEvent.objects.bulk_create(
        ExchangeEvent(
            exchange_id=message.classification.exchange_id,
            classification_id=message.classification_id,
            revision=message.revision,
            actor=actor,
            kind=kind,
            details={"message_id": str(message.id), "queue": message.queue, "type": message.type, **details},
        )
        for message in messages
    )


def as_json(event: ExchangeEvent) -> Json:
    return {
        "at": timestamp(event.at),
        "actor": event.actor,
        "kind": event.kind,
        "classification_id": str(event.classification_id),
        "revision": event.revision,
        "details": event.details,
    }
