"""Numbers scaled for the bar chart template. Pages draw them as SVG, which needs no script and no inline style."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.utils import timezone


@dataclass(frozen=True)
class Bar:
    label: str
    value: str
    percent: float


def bars(
    pairs: Iterable[tuple[object, float | None]], *, style: str = "{:,.0f}", full: float | None = None
) -> list[Bar]:
    """`full` is the value of a bar that fills the width. By default that is the largest."""
    rows = list(pairs)
    scale = full or max((value or 0 for _, value in rows), default=0) or 1
    return [
        Bar(str(label or "none"), "-" if value is None else style.format(value), round(100 * (value or 0) / scale, 1))
        for label, value in rows
    ]


def periods(unit: str, *, since: datetime) -> set[datetime]:
    """When each hour, day or week up to now began, on the local clock. A series has a place for each, even if empty."""
    now, hour = timezone.now(), timedelta(hours=1)
    moments = [now, *(since + passed * hour for passed in range((now - since) // hour + 1))]
    hours = {timezone.make_naive(moment).replace(minute=0, second=0, microsecond=0) for moment in moments}
    if unit == "hour":
        return hours
    return {start.replace(hour=0) - timedelta(days=start.weekday() if unit == "week" else 0) for start in hours}
