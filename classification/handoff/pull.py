"""Queues without a destination: consumers take messages under a lease and acknowledge them."""

from collections.abc import Collection
from datetime import timedelta
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from classification.common.errors import Conflict
from classification.engine.terms import Json
from classification.handoff import leasing
from classification.handoff.payloads import payload
from classification.models import Attempt, Client, Destination, Message


def pull(queue: str, *, limit: int, lease: timedelta) -> list[Json]:
    _require_pulled(queue)
    messages = leasing.take(queue, limit=limit, lease=lease)
    return [{"id": str(message.id), "type": message.type, "data": payload(message)} for message in messages]


@transaction.atomic
def acknowledge(queue: str, ids: Collection[UUID], *, consumer: Client) -> int:
    """Mark messages as delivered, and count them. Repeats, and ids that were never handed out, change nothing."""
    _require_pulled(queue)
    handed_out = Message.objects.filter(queue=queue, id__in=ids, attempted_at__isnull=False, delivered_at=None)
    messages = list(handed_out.select_related("classification").select_for_update(of=["self"]).order_by("id"))
    leasing.mark_delivered(messages, actor=consumer.actor)
    Attempt.objects.bulk_create(
        Attempt(message=message, started_at=timezone.now(), succeeded=True, detail=f"Acknowledged by {consumer}")
        for message in messages
    )
    return len(messages)


def _require_pulled(queue: str) -> None:
    if Destination.objects.filter(queue=queue).exists():
        raise Conflict("QUEUE_IS_PUSHED", f"The {queue} queue has a destination, so it is pushed, not pulled.")
