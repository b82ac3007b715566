"""Taking due messages and recording their delivery, for pushing and pulling alike."""

from collections.abc import Collection
from datetime import datetime, timedelta
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from classification.common.compiled_sql import compiled
from classification.models import FailureLog, Message
from classification.rounds import events


def _due(queue: str, now: datetime) -> QuerySet[Message]:
    # `isnull` repeats what the comparison implies, so that SQLite picks the partial index.
    return Message.objects.filter(queue=queue, due_at__isnull=False, due_at__lte=now)


def has_due(queue: str) -> bool:
    return bool(_any_due(queue, timezone.now()))


@compiled
def _any_due(queue: str, now: datetime) -> QuerySet[Message, tuple[UUID]]:
    return _due(queue, now).values_list("id")[:1]


def take(queue: str, *, limit: int, lease: timedelta) -> list[Message]:
    """Lease the most urgent messages. One that is not delivered in time simply falls due again."""
    in_order = ("rank", "created_at")
    with transaction.atomic():
        waiting = _due(queue, timezone.now()).select_for_update(skip_locked=True).order_by(*in_order)
        taken = Message.objects.filter(id__in=list(waiting.values_list("id", flat=True)[:limit]))
        taken.update(due_at=timezone.now() + lease, attempted_at=timezone.now())
    return list(taken.filter(state__in=Message.UNSENT).select_related("classification__client").order_by(*in_order))


def mark_delivered(messages: Collection[Message], *, actor: str = events.OUTBOX) -> None:
    # Even one dropped while in flight: the consumer has it, and the record must say so.
    ids: list[UUID] = [message.id for message in messages]
    Message.objects.filter(id__in=ids).update(state=Message.State.DELIVERED, due_at=None, delivered_at=timezone.now())
    events.note_hand_offs(messages, events.Kind.DELIVERED, actor=actor)
    if logs := [message.failure_log_id for message in messages if message.failure_log_id]:
        FailureLog.objects.filter(pk__in=logs).update(recovery_successful=True)
