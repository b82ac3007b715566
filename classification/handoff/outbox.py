"""Putting messages on the queues, in the transaction of the change they announce."""

from collections.abc import Iterator
from datetime import datetime
from functools import partial

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from classification.audit import trail
from classification.common.compiled_sql import insert
from classification.engine.terms import Failure, Json, Priority, Reason, State
from classification.handoff import push
from classification.handoff.destinations import destination_of
from classification.models import Classification, Message, Queue
from classification.rounds import events
from classification.rounds.result_json import snapshot_of

ROUTES = {
    State.NEEDS_CLARIFICATION: (Queue.CLARIFICATION, Message.Type.NEEDS_CLARIFICATION),
    State.REJECTED: (Queue.ERRORS, Message.Type.REJECTED),
}
BATCH = 500


def announce(classification: Classification, *, before: Json | None = None) -> list[Message]:
    """Queue the messages for where the request now stands. `before` is the outcome that this one replaces."""
    if not classification.enforced:
        return []
    if before and before["state"] == State.CLASSIFIED:
        unsent = classification.messages.filter(type=Message.Type.CLASSIFIED, state__in=Message.UNSENT)
        unsent.update(state=Message.State.DROPPED, due_at=None)
    return [_enqueue(classification, *message) for message in _messages_for(classification, before)]


def _messages_for(
    classification: Classification, before: Json | None
) -> Iterator[tuple[Queue, Message.Type, Priority]]:
    go_ahead_queue = Queue.TOOL_CALLS if classification.is_call else Queue.DECOMPOSITION
    is_withdrawn = before and before["state"] == State.CLASSIFIED and classification.outcome_state != State.CLASSIFIED
    if is_withdrawn and _was_announced(classification):
        yield go_ahead_queue, Message.Type.WITHDRAWN, Priority.IMMEDIATE

    priority = Priority((classification.hold or classification.verdict)["routing_priority"])
    if classification.outcome_state == State.CLASSIFIED:
        # The caller runs a call itself, and needs telling only if it had to wait.
        if classification.hold or not classification.is_call:
            yield go_ahead_queue, Message.Type.CLASSIFIED, priority
    elif classification.outcome:
        # A call that its agent is about to ask about is no error, and may yet run.
        if classification.outcome["reason"] != Reason.PROMPTED:
            yield *ROUTES[classification.outcome["state"]], priority
    elif classification.hold and classification.hold["next_system"] == Queue.HUMAN_REVIEW:
        yield Queue.HUMAN_REVIEW, Message.Type.ESCALATED, priority
    if classification.failure_code == Failure.UNCLARIFIED_INPUT:
        yield Queue.CLARIFICATION, Message.Type.REJECTED, priority


def _was_announced(classification: Classification) -> bool:
    if not classification.is_call or classification.messages.filter(queue=Queue.TOOL_CALLS).exists():
        return True
    # The message may have been pruned.
    return classification.exchange.events.filter(
        classification=classification, details__queue=Queue.TOOL_CALLS
    ).exists()


def expire(messages: QuerySet[Message]) -> None:
    """Drop those of the messages that are still unsent, each with an event that says so."""
    unsent = messages.filter(state__in=Message.UNSENT).select_related("classification").order_by("id")
    while unsent.exists():
        with transaction.atomic():
            batch = list(unsent.select_for_update(of=["self"])[:BATCH])
            Message.objects.filter(id__in=[each.id for each in batch]).update(state=Message.State.DROPPED, due_at=None)
            events.note_hand_offs(batch, events.Kind.DELIVERY_EXPIRED)


@transaction.atomic
def withhold_go_aheads(*, actor: str) -> int:
    """Park every unsent go-ahead so that only a person can send it, and return how many there were."""
    unsent = Message.objects.filter(type=Message.Type.CLASSIFIED, state__in=Message.UNSENT, is_withheld=False)
    count = 0
    while batch := list(unsent.select_related("classification")[:BATCH]):
        count += unsent.filter(id__in=[each.id for each in batch]).update(
            state=Message.State.PARKED, is_withheld=True, due_at=None
        )
        events.note_hand_offs(batch, events.Kind.PARKED, actor=actor, cause="restored from a backup")
    trail.write(trail.Event.GO_AHEADS_WITHHELD, actor=actor, messages=count)
    return count


def prune(*, before: datetime) -> None:
    """Expire and delete old messages, whether or not anything took them. Their events still tell what became of each.

    A message that ever failed stays with its failure log, so that the count of failed attempts never falls.
    """
    expire(Message.objects.filter(created_at__lt=before))
    is_done = Q(state=Message.State.DELIVERED, delivered_at__lt=before) | Q(state=Message.State.DROPPED)
    old = Message.objects.filter(is_done, created_at__lt=before, failure_log=None)
    while ids := list(old.values_list("id", flat=True)[:BATCH]):
        with transaction.atomic():
            # Locked, because an admin may be sending one of them again.
            still_old = list(old.filter(id__in=ids).select_for_update().values_list("id", flat=True))
            Message.objects.filter(id__in=still_old).delete()


def _enqueue(classification: Classification, queue: Queue, type: Message.Type, priority: Priority) -> Message:
    destination = destination_of(queue)
    # A pushed message is born leased: this process tries it first, and the workers take over only if that never ends.
    message = Message(
        classification=classification,
        queue=queue,
        type=type,
        rank=priority.rank,
        revision=classification.revision,
        snapshot=snapshot_of(classification),
        due_at=timezone.now() + push.LEASE if destination else timezone.now(),
    )
    insert(message)
    if destination:
        transaction.on_commit(partial(push.start_first_attempt, message, destination), robust=True)
    return message
