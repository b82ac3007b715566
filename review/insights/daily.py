"""The number of days that a count is divided by, to give a figure for one day."""

from datetime import datetime, timedelta

from django.db.models import Min, QuerySet
from django.utils import timezone

from classification.models import Classification


def days_covered(requests: QuerySet[Classification], *, since: datetime, until: datetime | None = None) -> float:
    """The days of a period that came after the first of these requests, and at least one.

    So a client that began this morning is not averaged over a week.
    """
    first = since if requests.filter(created_at__lt=since).exists() else requests.aggregate(at=Min("created_at"))["at"]
    return max(((until or timezone.now()) - (first or since)) / timedelta(days=1), 1.0)
