"""Which holds take up time: how many each rule, tool and client has, how they ended, and how long they waited."""

from datetime import datetime, timedelta
from typing import Any

from django.db.models import Count, DurationField, F, Q, QuerySet, Sum, Value
from django.db.models.functions import Coalesce, NullIf
from django.utils import timezone

from classification.engine.terms import Reason, State
from classification.models import Classification, DecidedBy
from escalation.models import Escalation
from review.models import Decision

GROUPINGS = {
    "cause": ("rule", "stopped_tool", "policy"),
    "rule": ("rule",),
    "tool": ("stopped_tool",),
    "client": ("client__name",),
}
MOST_ROWS = 25
# A house rule's own hold beats any `allow`.
BY_RISK = Q(is_call=True, erased_at=None, reason__in=[Reason.HIGH_RISK_LEVEL, Reason.CRITICAL_RISK_LEVEL])


def ranked(since: datetime, grouping: str) -> list[Any]:
    """A row for each group of holds, the largest first. A hold that no rule caused counts under its reason."""

    def count(condition: Q | None = None) -> Count:
        return Count("id", condition, distinct=True)

    by_reviewer = Q(decided_by=DecidedBy.REVIEWER)
    waited = Coalesce("escalations__closed_at", Value(timezone.now())) - F("escalations__created_at")
    held = Classification.objects.filter(state=State.ESCALATED, created_at__gte=since)
    for_people = held.exclude(decided_by__in=[DecidedBy.EXPERT, DecidedBy.LLM])
    # What its own requester confirms takes none of the reviewers' time.
    for_people = for_people.exclude(escalations__handler=Escalation.Handler.REQUESTER)
    for_people = for_people.exclude(requester_would_confirm=True)
    holds = for_people.annotate(rule=Coalesce(NullIf("stopping_rule", Value("")), "reason"))
    rows = holds.values(*GROUPINGS[grouping]).annotate(
        holds=count(),
        observed=count(Q(enforced=False)),
        approved=count(by_reviewer & Q(outcome_state=State.CLASSIFIED)),
        denied=count(by_reviewer & Q(outcome_state=State.REJECTED)),
        could_be_allowed=count(BY_RISK),
        clients=Count("client", distinct=True),
        waited=Sum(waited, output_field=DurationField(), default=timedelta()),
    )
    return list(rows.order_by("-holds", *GROUPINGS[grouping])[:MOST_ROWS])


def missed(since: datetime) -> QuerySet[Classification]:
    """The calls that Sluice let through and a reviewer then denied, the latest first."""
    denials = Decision.objects.filter(action=Decision.Action.DENY, created_at__gte=since)
    passed = Classification.objects.filter(is_call=True, state=State.CLASSIFIED, erased_at=None)
    return passed.filter(id__in=denials.values("classification")).order_by("-created_at")
