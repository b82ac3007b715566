"""Sampling automatic decisions for a second look. It runs in the background, so that no caller waits for it."""

import math
import uuid
from collections.abc import Sequence
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import Max, Min
from django.utils import timezone

from classification.engine.terms import State
from classification.models import Classification, DecidedBy
from classification.policies.active_policies import policy_names, policy_of
from review.models import Decision, SpotCheck, SpotCheckQuerySet

# The expert and the LLM settle a request some time after it came in.
LOOK_BACK = timedelta(minutes=15)
HIGHEST_CHANCE, LOWEST_CHANCE = 0.25, 0.02
FALLS_AFTER, HALVES_EVERY = 50, 60
COUNTS_FOR = timedelta(days=30)
BACKLOG_ALLOWED = 100
CALLS_A_DAY, DAY = 10, timedelta(days=1)
WATCHED, DRIFT_FACTOR = 25, 1.5


def sample() -> None:
    """Add spot checks for recent requests."""
    latest = SpotCheck.objects.aggregate(latest=Max("created_at"))["latest"] or timezone.now() - SpotCheck.OFFERED_FOR
    for policy in policy_names():
        chance = chance_for(policy)
        _add_checks(policy, chance, is_call=False, created_at__gte=latest)
        # Most of these were passed over before. A chance that has risen since must not give them a second draw.
        earlier = _of_worded(policy).filter(created_at__gte=latest - LOOK_BACK)
        lowest = earlier.aggregate(chance=Min("chance", default=chance))["chance"]
        _add_checks(policy, min(lowest, chance), is_call=False, created_at__range=(latest - LOOK_BACK, latest))
        since = max(latest - LOOK_BACK, timezone.now() - DAY)
        _add_checks(policy, chance_for_calls(policy), is_call=True, created_at__gte=since)


def _of_worded(policy: str) -> SpotCheckQuerySet:
    return SpotCheck.objects.filter(classification__policy=policy, classification__is_call=False)


def _add_checks(policy: str, chance: float, **which: object) -> None:
    """Add spot checks for the share `chance` of a policy's automatic decisions that match `which`.

    Ids are random, so "the lowest 2% of ids" is a fair sample that needs no record of what was passed over.
    """
    chosen = Classification.objects.filter(
        policy=policy,
        id__lte=uuid.UUID(int=max(int(chance * 2**128) - 1, 0)),
        decided_by__in=SpotCheck.AUTOMATIC,
        outcome_state__in=[State.CLASSIFIED, State.NEEDS_CLARIFICATION],
        spot_check=None,
        **which,
    ).exclude(decided_by=DecidedBy.OBSERVE, state__in=[State.ESCALATED, State.REJECTED])
    rows = chosen.values_list("id", "decided_by")
    if checks := [SpotCheck(classification_id=id, decided_by=by, chance=chance) for id, by in rows]:
        with transaction.atomic():
            SpotCheck.objects.bulk_create(checks, batch_size=500, ignore_conflicts=True)


def chance_for(policy: str) -> float:
    """The share of a policy's automatic decisions to sample. It falls as checks are decided or pile up, until drift."""
    if settings.SPOT_CHECK_SHARE is not None:
        return float(settings.SPOT_CHECK_SHARE)
    checks = _of_worded(policy).filter(created_at__gte=timezone.now() - COUNTS_FOR)
    decided = 0 if _has_drifted(policy) else checks.exclude(closed_at=None).count()
    return chance_after(decided + max(checks.waiting().count() - BACKLOG_ALLOWED, 0))


def chance_for_calls(policy: str) -> float:
    """The share of a policy's tool calls to sample: enough for about `CALLS_A_DAY`, however many thousands pass."""
    passed = Classification.objects.filter(state=State.CLASSIFIED, created_at__gte=timezone.now() - DAY)
    highest = HIGHEST_CHANCE if settings.SPOT_CHECK_SHARE is None else float(settings.SPOT_CHECK_SHARE)
    return min(highest, CALLS_A_DAY / max(passed.filter(policy=policy, is_call=True).count(), 1))


def chance_after(checks: int) -> float:
    """The share to sample after this many checks: 25% for the first 50, 12.5% after 110, and 2% from about 270."""
    return max(HIGHEST_CHANCE * math.pow(0.5, max(checks - FALLS_AFTER, 0) / HALVES_EVERY), LOWEST_CHANCE)


def shows_drift(were_wrong: Sequence[bool], target: float) -> bool:
    """Whether the latest checks of routed requests are so far over the target that the older ones no longer count."""
    return sum(were_wrong[-WATCHED:]) > max(DRIFT_FACTOR * target * WATCHED, 1)


def _has_drifted(name: str) -> bool:
    checked = Decision.objects.filter(
        occasion=Decision.Occasion.SPOT_CHECK,
        classification__policy=name,
        classification__is_call=False,
        before__state=State.CLASSIFIED,
        created_at__gte=timezone.now() - COUNTS_FOR,
    )
    latest = checked.order_by("-created_at").values_list("category_before", "category_after", "after")[:WATCHED]
    were_wrong = [said != chosen or after["state"] != State.CLASSIFIED for said, chosen, after in latest]
    # More evidence helps only where it can move the threshold, and the threshold can stop a request.
    if not any(were_wrong) or (policy := policy_of(name)).thresholds.is_fixed:
        return False
    return policy.on_uncertain in ("review", "ask") and shows_drift(were_wrong, policy.target_error)
