"""Numbers scaled for the chart templates. Pages draw them as SVG, which needs no script and no inline style."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import pairwise

from django.utils import timezone


@dataclass(frozen=True)
class Bar:
    label: str
    value: str
    percent: float


def bars(
    pairs: Iterable[tuple[object, float | None]], *, style: str = "{:,.0f}", full: float | None = None
) -> list[Bar]:
    """A bar for each label and value. `full` is the value of a bar that fills the width, by default the largest."""
    rows = list(pairs)
    scale = full or max((value or 0 for _, value in rows), default=0) or 1
    return [
        Bar(str(label or "none"), "-" if value is None else style.format(value), round(100 * (value or 0) / scale, 1))
        for label, value in rows
    ]


@dataclass(frozen=True)
class Dot:
    """Each number is a percentage of the chart: `x` from its left, and the others from its top."""

    x: float
    y: float
    low: float
    high: float


@dataclass(frozen=True)
class LineChart:
    dots: list[Dot]

    @property
    def segments(self) -> list[tuple[Dot, Dot]]:
        return list(pairwise(self.dots))


def line(shares: Sequence[float | None], intervals: Sequence[tuple[float, float]] = ()) -> LineChart:
    """Shares from 0 to 1, each in the middle of an equal column. One that is None gets no dot."""
    dots = []
    for column, share in enumerate(shares):
        if share is not None:
            heights = (share, *(intervals[column] if intervals else (share, share)))
            dots.append(Dot(round(100 * (column + 0.5) / len(shares), 1), *(round(100 - 100 * y, 1) for y in heights)))
    return LineChart(dots)


def periods(unit: str, *, since: datetime) -> set[datetime]:
    """When each hour, day or week up to now began, on the local clock. A series has a place for each, even if empty."""
    now, hour = timezone.now(), timedelta(hours=1)
    moments = [now, *(since + passed * hour for passed in range((now - since) // hour + 1))]
    hours = {timezone.make_naive(moment).replace(minute=0, second=0, microsecond=0) for moment in moments}
    if unit == "hour":
        return hours
    return {start.replace(hour=0) - timedelta(days=start.weekday() if unit == "week" else 0) for start in hours}
