"""Sampling automatic decisions for a second look, in the background, so that no caller waits for it."""

import uuid
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from classification.engine.terms import State
from classification.models import Classification, DecidedBy
from review.models import SpotCheck

# The LLM settles a request some time after it came in.
LOOK_BACK = timedelta(minutes=15)


def sample() -> None:
    """An id is random, so "the lowest 2% of ids" is a fair sample that needs no record of what was passed over."""
    highest = uuid.UUID(int=max(int(settings.SPOT_CHECK_SHARE * 2**128) - 1, 0))
    latest = SpotCheck.objects.aggregate(latest=Max("created_at"))["latest"] or timezone.now() - SpotCheck.OFFERED_FOR
    chosen = Classification.objects.filter(
        id__lte=highest,
        created_at__gte=latest - LOOK_BACK,
        decided_by__in=SpotCheck.AUTOMATIC,
        outcome_state__in=[State.CLASSIFIED, State.NEEDS_CLARIFICATION],
        is_call=False,
        spot_check=None,
    ).exclude(decided_by=DecidedBy.OBSERVE, state__in=[State.ESCALATED, State.REJECTED])
    checks = [SpotCheck(classification_id=id, decided_by=by) for id, by in chosen.values_list("id", "decided_by")]
    if checks:
        with transaction.atomic():
            SpotCheck.objects.bulk_create(checks, batch_size=500, ignore_conflicts=True)
