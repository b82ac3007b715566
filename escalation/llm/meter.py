"""The daily token allowance, the cap on calls in flight, and pauses. Every call reserves first and settles after."""

from datetime import datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import Sum
from django.utils import timezone

from classification.models import Classification, Lease
from escalation.models import LlmCall

LEASE_NAME = "llm meter"
LONGEST_PAUSE_SECONDS = 600


class LlmError(Exception):
    """The LLM gave no usable reply. The message is a code, such as ALLOWANCE_SPENT or TIMEOUT."""


def tokens_left() -> int:
    midnight = timezone.localtime().replace(hour=0, minute=0, second=0, microsecond=0)
    spent = LlmCall.objects.filter(started_at__gte=midnight).aggregate(tokens=Sum("tokens"))["tokens"] or 0
    return max(settings.LLM_DAILY_TOKENS - spent, 0)


@transaction.atomic
def reserve(tokens: int, *, purpose: LlmCall.Purpose, about: Classification | None) -> LlmCall:
    """Reserve tokens and a place for one call, or raise LlmError with ALLOWANCE_SPENT or BUSY."""
    # One row to queue on, so that two workers cannot both take the last tokens or the last place.
    lease, _ = Lease.objects.select_for_update().get_or_create(name=LEASE_NAME, defaults={"until": timezone.now()})
    if tokens > tokens_left():
        raise LlmError("ALLOWANCE_SPENT")
    if lease.until > timezone.now() or LlmCall.objects.filter(finished_at=None).count() >= settings.LLM_CONCURRENCY:
        raise LlmError("BUSY")
    return LlmCall.objects.create(purpose=purpose, classification=about, model=settings.LLM_MODEL, tokens=tokens)


@transaction.atomic
def pause(seconds: float) -> None:
    """Let no worker start a call for this long."""
    until = timezone.now() + timedelta(seconds=min(seconds, LONGEST_PAUSE_SECONDS))
    Lease.objects.filter(name=LEASE_NAME, until__lt=until).update(until=until)


def seconds_paused() -> float:
    return max((Lease.objects.get(name=LEASE_NAME).until - timezone.now()).total_seconds(), 0)


@transaction.atomic
def settle(call: LlmCall, *, status: str, tokens: int, is_estimate: bool = False, output: str = "") -> None:
    """Finish a call, replacing its reservation with the tokens that it used."""
    row = LlmCall.objects.filter(pk=call.pk)
    row.update(finished_at=timezone.now(), status=status, tokens=tokens, is_estimate=is_estimate)
    # The request may have been erased while the call was out.
    row.exclude(classification__erased_at__isnull=False).update(output=output)


def abandoned_before() -> datetime:
    """Return the time before which an unfinished call must have lost its worker."""
    return timezone.now() - timedelta(seconds=settings.LLM_TIMEOUT + 10)


def release_abandoned() -> None:
    """Give back what a killed worker had reserved."""
    abandoned = LlmCall.objects.filter(finished_at=None, started_at__lt=abandoned_before())
    if abandoned.exists():
        with transaction.atomic():
            abandoned.update(finished_at=timezone.now(), status="ABANDONED", tokens=0)
