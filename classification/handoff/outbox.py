"""Putting messages on the queues, in the transaction of the change they announce."""

from datetime import datetime
from functools import partial

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from classification.engine.terms import Failure, Json, Priority, State
from classification.handoff import push
from classification.models import Classification, Destination, Message, Queue
from classification.results import standing_of

ROUTES = {
    State.NEEDS_CLARIFICATION: (Queue.CLARIFICATION, Message.Type.NEEDS_CLARIFICATION),
    State.REJECTED: (Queue.ERRORS, Message.Type.REJECTED),
}
PRUNED_AT_ONCE = 500


def announce(classification: Classification, *, before: Json | None = None) -> None:
    """Queue the messages for where the request now stands. `before` is the outcome that this one replaces."""
    if not classification.enforced:
        return
    go_ahead_queue = Queue.TOOL_CALLS if classification.is_call else Queue.DECOMPOSITION
    if before and before["state"] == State.CLASSIFIED:
        unsent = classification.messages.filter(type=Message.Type.CLASSIFIED, state__in=Message.UNSENT)
        unsent.update(state=Message.State.DROPPED, due_at=None)
        if classification.outcome_state != State.CLASSIFIED and _was_announced(classification):
            _enqueue(classification, go_ahead_queue, Message.Type.WITHDRAWN, Priority.IMMEDIATE)

    priority = Priority((classification.hold or classification.verdict)["routing_priority"])
    if classification.outcome_state == State.CLASSIFIED:
        # The caller runs a call itself, and needs telling only if it had to wait.
        if classification.hold or not classification.is_call:
            _enqueue(classification, go_ahead_queue, Message.Type.CLASSIFIED, priority)
    elif classification.outcome:
        _enqueue(classification, *ROUTES[classification.outcome["state"]], priority)
    elif classification.hold and classification.hold["next_system"] == Queue.HUMAN_REVIEW:
        _enqueue(classification, Queue.HUMAN_REVIEW, Message.Type.ESCALATED, priority)
    if classification.failure_code == Failure.UNCLARIFIED_INPUT:
        _enqueue(classification, Queue.CLARIFICATION, Message.Type.REJECTED, priority)


def _was_announced(classification: Classification) -> bool:
    if not classification.is_call or classification.messages.filter(queue=Queue.TOOL_CALLS).exists():
        return True
    # The message may have been pruned.
    return classification.exchange.events.filter(
        classification=classification, details__queue=Queue.TOOL_CALLS
    ).exists()


def prune(*, before: datetime) -> None:
    """Delete what was delivered or dropped long ago. The exchange's events still tell of each delivery.

    A message that ever failed stays with its failure log, so that the count of failed attempts never falls.
    """
    is_done = Q(state=Message.State.DELIVERED, delivered_at__lt=before) | Q(state=Message.State.DROPPED)
    old = Message.objects.filter(is_done, created_at__lt=before, failure_log=None)
    while ids := list(old.values_list("id", flat=True)[:PRUNED_AT_ONCE]):
        with transaction.atomic():
            # Locked, because an admin may be sending one of them again.
            still_old = list(old.filter(id__in=ids).select_for_update().values_list("id", flat=True))
            Message.objects.filter(id__in=still_old).delete()


def _enqueue(classification: Classification, queue: Queue, type: Message.Type, priority: Priority) -> None:
    destination = Destination.objects.filter(queue=queue).first()
    # A pushed message is born leased: this process tries it first, and the workers take over only if that never ends.
    message = classification.messages.create(
        queue=queue,
        type=type,
        rank=priority.rank,
        revision=classification.revision,
        standing=standing_of(classification),
        due_at=timezone.now() + push.LEASE if destination else timezone.now(),
    )
    if destination:
        transaction.on_commit(partial(push.start_first_attempt, message, destination), robust=True)
