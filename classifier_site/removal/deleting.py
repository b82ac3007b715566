"""Deleting old requests whole. Their audit records stay for as long as the trail is kept."""

from datetime import datetime
from typing import Any

from django.db import models, transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from classification.audit import trail
from classification.models import AmbiguityCheck, Classification, DecidedBy, Exchange
from classification.sessions import agent_sessions, totals
from escalation.models import UncompletableTask

BATCH = 200

# A call that went straight through, and that nobody has held, warned of or corrected since.
PASSED_CALL = Q(
    is_call=True, revision=1, outcome_state="CLASSIFIED", decided_by__in=[DecidedBy.CLASSIFIER, DecidedBy.OBSERVE]
)


def delete_requests(*, before: datetime | None, passed_calls_before: datetime | None) -> None:
    """Delete each exchange whose rounds are all settled and past their time. With None, that kind is kept."""
    kinds = [(~PASSED_CALL, before), (PASSED_CALL, passed_calls_before)]
    if not (due := [kind & Q(created_at__lt=moment) for kind, moment in kinds if moment]):
        return
    is_due = Q(*due, _connector=Q.OR) & ~Q(outcome_state="")
    # A session's stop would go with the request from which it was made.
    still_needed = Classification.objects.filter(~is_due | Q(stops__isnull=False), exchange=OuterRef("exchange"))
    expired = Classification.objects.filter(is_due, ~Exists(still_needed))
    in_order = expired.order_by("created_at").values_list("exchange", "created_at")
    batch = list(in_order[:BATCH])
    while batch:
        ids = [id for id, _ in batch]
        totals.keep_counting(exchange__in=ids)
        with transaction.atomic():
            # A new round or a warning may have come since the batch was read, and none can while it is locked.
            locked = list(Exchange.objects.filter(pk__in=ids).order_by("pk").select_for_update())
            ids = list(set(expired.filter(exchange__in=locked).values_list("exchange", flat=True)))
            trail.write(trail.Event.REQUESTS_DELETED, actor=trail.SYSTEM, exchange_ids=ids)
            in_sessions = Classification.objects.filter(exchange__in=ids, session__isnull=False)
            agent_sessions.erase(list(in_sessions.only("client", "requester", "session", "context")))
            _delete_with_dependents(Exchange.objects.filter(pk__in=ids))
        # Going on from the last one saves reading again all the older rows that are kept.
        batch = list(in_order.filter(created_at__gte=batch[-1][1])[:BATCH])


def delete_checks_and_tasks(*, before: datetime) -> None:
    for old in (
        AmbiguityCheck.objects.filter(created_at__lt=before),
        UncompletableTask.objects.filter(generated_at__lt=before),
    ):
        while ids := list(old.values_list("pk", flat=True)[:BATCH]):
            with transaction.atomic():
                old.filter(pk__in=ids).delete()


def _delete_with_dependents(rows: QuerySet[Any]) -> None:
    """Delete rows with all that refers to them. PROTECT stops every other way of deleting a request's records."""
    for field in rows.model._meta.get_fields(include_hidden=True):
        if isinstance(field, models.ManyToOneRel) and field.on_delete is models.PROTECT:
            # The base manager, because events refuse to be deleted through their own.
            dependents = field.field.model._base_manager.filter(**{f"{field.field.name}__in": rows})
            if dependents.exists():
                _delete_with_dependents(dependents)
    rows.delete()
