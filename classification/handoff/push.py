"""Queues with a destination: a first attempt straight after commit, then retries, parking and recovery."""

import logging
import threading
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from functools import partial

from django.db import close_old_connections, transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.db.models.functions import Coalesce
from django.utils import timezone

from classification.audit import logs, trail
from classification.common.compiled_sql import insert
from classification.engine.terms import Failure, State
from classification.handoff import leasing, webhook
from classification.handoff.destinations import destination_of
from classification.models import Attempt, Destination, FailureLog, Message, Queue
from classification.rounds import events, failure_logs
from classification.rounds.result_json import MAX_RETRIES, RETRY_AFTER_MS

logger = logging.getLogger(__name__)

LEASE = timedelta(seconds=2 * webhook.TIMEOUT_SECONDS)
RETRY_AFTER = timedelta(milliseconds=RETRY_AFTER_MS)
SENDERS = 8
DRAIN_SECONDS = 5
GATHER_SECONDS = 0.2

# Each queue has senders of its own, so a slow destination delays no other.
_senders = {queue: ThreadPoolExecutor(SENDERS, thread_name_prefix=queue) for queue in Queue.values}
_free_senders = {queue: threading.BoundedSemaphore(SENDERS) for queue in Queue.values}

_gathering = threading.Lock()
_unrecorded: list[tuple[Message, webhook.Reply]] = []


def start_first_attempt(message: Message, destination: Destination) -> None:
    """Send without making the caller wait. With every sender busy, leave the message to the workers."""
    if _free_senders[message.queue].acquire(blocking=False):
        _senders[message.queue].submit(_first_attempt, message, destination)
    else:
        with transaction.atomic():
            Message.objects.filter(pk=message.pk, state=Message.State.PENDING).update(due_at=timezone.now())


def _first_attempt(message: Message, destination: Destination) -> None:
    try:
        reply = webhook.send(message, destination)
        if destination.failing_since or not reply.succeeded:
            _record(destination, [(message, reply)])
        else:
            _record_with_others(message, reply)
    except Exception:
        logger.exception("Could not record a delivery attempt. The message goes out again when its lease ends.")
    finally:
        _free_senders[message.queue].release()
        close_old_connections()


def _record_with_others(message: Message, reply: webhook.Reply) -> None:
    """Record a delivery. The first sender to succeed waits a moment, and records all who have in one transaction.

    After a crash in that moment they are sent again, as they would be after a crash during the attempt.
    """
    with _gathering:
        _unrecorded.append((message, reply))
        if len(_unrecorded) > 1:
            return
    time.sleep(GATHER_SECONDS)
    with _gathering:
        replies = _unrecorded.copy()
        _unrecorded.clear()
    with transaction.atomic():
        insert(*(_attempt(message, reply) for message, reply in replies))
        leasing.mark_delivered([message for message, _ in replies])


def has_due(queue: str) -> bool:
    return destination_of(queue) is not None and leasing.has_due(queue)


def drain(queue: str) -> None:
    """Send what is due for a few seconds."""
    deadline = time.monotonic() + DRAIN_SECONDS
    while time.monotonic() < deadline:
        destination = destination_of(queue)
        if not destination or not (messages := leasing.take(queue, limit=SENDERS, lease=LEASE)):
            return
        replies = _senders[queue].map(partial(webhook.send, destination=destination), messages)
        _record(destination, list(zip(messages, replies, strict=True)))


@transaction.atomic
def probe() -> None:
    """Try one parked message on each queue, so that recovery is noticed even with no new traffic."""
    for queue in Destination.objects.filter(gone_at=None).values_list("queue", flat=True):
        if oldest := _parked(queue).filter(attempted_at__lte=timezone.now()).order_by("attempted_at").first():
            _parked(queue).filter(pk=oldest.pk).update(due_at=timezone.now())


@transaction.atomic
def replay(messages: QuerySet[Message], *, actor: str) -> int:
    """Send parked or delivered messages again, except those that no longer say where their request stands."""
    later = Message.objects.filter(
        classification=OuterRef("classification"), queue=OuterRef("queue"), revision__gt=OuterRef("revision")
    )
    # A withdrawal stands until there is a new go-ahead, and notice of a hold for as long as the hold.
    stands = (
        Q(revision=F("classification__revision"))
        | (Q(type=Message.Type.WITHDRAWN) & ~Q(classification__outcome_state=State.CLASSIFIED))
        | Q(type=Message.Type.ESCALATED, classification__outcome_state="")
    )
    chosen = messages.filter(stands, ~Exists(later), state__in=[Message.State.PARKED, Message.State.DELIVERED])
    chosen = chosen.exclude(type=Message.Type.CLASSIFIED, classification__erased_at__isnull=False)
    ids = list(chosen.values_list("id", flat=True))
    resent = Message.objects.filter(id__in=ids).exclude(state=Message.State.DROPPED)
    resent.update(state=Message.State.PENDING, is_withheld=False, failures=0, due_at=timezone.now(), delivered_at=None)
    Destination.objects.filter(queue__in=resent.values("queue")).update(gone_at=None)
    events.note_hand_offs(resent.select_related("classification").iterator(), events.Kind.RESENT, actor=actor)
    trail.write(trail.Event.MESSAGES_REPLAYED, actor=actor, message_ids=ids)
    return len(ids)


@transaction.atomic
def _record(destination: Destination, replies: Sequence[tuple[Message, webhook.Reply]]) -> None:
    Attempt.objects.bulk_create(_attempt(*each) for each in replies if not _count_as_repeat(*each))
    if delivered := [message for message, reply in replies if reply.succeeded]:
        leasing.mark_delivered(delivered)
        if destination.failing_since or any(message.state == Message.State.PARKED for message in delivered):
            Destination.objects.filter(pk=destination.pk).update(failing_since=None)
            _parked(destination.queue).update(due_at=F("attempted_at") + RETRY_AFTER)
    for message, reply in replies:
        if not reply.succeeded:
            _record_failure(message, destination, reply)


def _attempt(message: Message, reply: webhook.Reply) -> Attempt:
    return Attempt(
        message=message, started_at=reply.started_at, succeeded=reply.succeeded, detail=reply.detail, ms=reply.ms
    )


def _count_as_repeat(message: Message, reply: webhook.Reply) -> bool:
    """Count a parked message's failure on its last like attempt, if there is one, so that probing adds no rows."""
    if reply.succeeded or message.state != Message.State.PARKED:
        return False
    latest = message.attempts.filter(detail=reply.detail).order_by("-id").values("id")[:1]
    return Attempt.objects.filter(id__in=latest).update(times=F("times") + 1) == 1


def _record_failure(message: Message, destination: Destination, reply: webhook.Reply) -> None:
    """Record a failed delivery, and schedule the message's retry or park it."""
    # A parked message that fails again says nothing new: the receiver may refuse just that one.
    if message.state == Message.State.PENDING:
        Destination.objects.filter(pk=destination.pk, failing_since=None).update(failing_since=timezone.now())
    if reply.is_gone and not destination.gone_at:
        # Matching the secret spares a destination that was set anew while this attempt was out.
        answered = Destination.objects.filter(pk=destination.pk, secret=destination.secret)
        answered.update(gone_at=timezone.now(), failing_since=Coalesce("failing_since", timezone.now()))
    if not message.failure_log_id:
        message.failure_log = failure_logs.log_failure(message.classification, Failure.SYSTEM_OVERLOAD)
        problem = f"Delivery to {message.queue} failed: {reply.detail}"
        transaction.on_commit(partial(logs.failed, message.classification, Failure.SYSTEM_OVERLOAD, problem))
    parks = reply.is_gone or message.state == Message.State.PARKED or message.failures >= MAX_RETRIES
    if message.state == Message.State.PENDING and (parks or not message.failures):
        # Callers read events, and the rest of an error may name the destination.
        cause = reply.detail.partition(":")[0]
        events.note_hand_offs([message], events.Kind.PARKED if parks else events.Kind.DELIVERY_FAILED, cause=cause)
    Message.objects.filter(pk=message.pk, state__in=Message.UNSENT, is_withheld=False).update(
        failures=F("failures") + 1,
        failure_log=message.failure_log_id,
        state=Message.State.PARKED if parks else Message.State.PENDING,
        due_at=None if parks else timezone.now() + max(RETRY_AFTER, reply.retry_after),
        # Probes and recovery count from here, so a parked message honours Retry-After too.
        attempted_at=timezone.now() + reply.retry_after,
    )
    if parks and message.failure_log_id:
        FailureLog.objects.filter(pk=message.failure_log_id).update(recovery_successful=False)


def _parked(queue: str) -> QuerySet[Message]:
    return Message.objects.filter(queue=queue, state=Message.State.PARKED, is_withheld=False, due_at=None)
