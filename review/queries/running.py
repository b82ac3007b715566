"""Compiling a query to the ORM and running it within its limits."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from operator import itemgetter
from typing import Any

from django.contrib.auth.models import User
from django.db import OperationalError, connection, transaction
from django.db.models import Avg, Case, Count, F, Max, Min, Q, Sum, When
from django.utils import timezone

from classification.common.errors import Refusal
from classification.engine.terms import Json
from classification.rounds.search import in_any_case
from review.accounts import teams
from review.insights.charts import periods
from review.queries import datasets
from review.queries.description import Filter, Measure, Query, validated

SECONDS_ALLOWED = 10.0
TIME_FORMATS = {"hour": "%Y-%m-%d %H:%M", "day": "%Y-%m-%d", "week": "%Y-%m-%d"}
_AGGREGATES = {"mean": Avg, "sum": Sum, "min": Min, "max": Max}


@dataclass(frozen=True)
class Table:
    """A query's result."""

    query: Query
    columns: list[str]
    rows: list[list[Any]]
    is_cut_short: bool
    unit: str | None
    """Hour, day or week, if it is a time series. One has a row for every period, and is cut from its oldest."""

    def records(self) -> list[Json]:
        return [dict(zip(self.columns, row, strict=True)) for row in self.rows]

    def shown(self) -> list[list[str]]:
        """The rows as a page shows them, with each measure in its own format."""
        styles = ["{}"] * len(self.query.group_by) + [measure.style for measure in self.query.measures]
        return [
            ["-" if cell is None else style.format(cell) or "none" for style, cell in zip(styles, row, strict=True)]
            for row in self.rows
        ]


def run(description: object, *, user: User, most_rows: int | None = None, seconds: float | None = None) -> Table:
    """Validate a description and run it with a person's permissions. `most_rows` replaces the query's own limit."""
    visible = datasets.visible_to(user)
    query = validated(description, visible)
    data, limit = visible[query.dataset], most_rows or query.limit
    since = timezone.now() - timedelta(hours=query.last_hours)
    conditions = (_condition(part, data.fields[part.field]) for part in query.filters)
    rows = teams.readable(data.rows(), user).filter(Q((f"{data.moment}__gte", since)), *conditions)

    groups = {f"g_{name}": data.fields[name].expression for name in query.group_by}
    measures = {f"m{position}": _aggregate(measure, data) for position, measure in enumerate(query.measures)}
    unit = next((unit for unit in TIME_FORMATS if unit in query.group_by), None)
    with _time_limit(seconds or SECONDS_ALLOWED):
        if groups:
            order = F(f"g_{unit}" if unit else "m0").desc(nulls_last=True)
            found = list(rows.values(**groups).annotate(**measures).order_by(order, *groups)[: limit + 1])
        else:
            found = [rows.aggregate(**measures)]
    if unit and found:
        counts = [f"m{position}" for position, measure in enumerate(query.measures) if measure.function == "count"]
        found = _with_empty_periods(found, unit, since, dict.fromkeys(counts, 0))
    kept = sorted(found[:limit], key=itemgetter(f"g_{unit}")) if unit else found[:limit]
    columns = [*query.group_by, *(measure.name for measure in query.measures)]
    keys = dict(zip(columns, [*groups, *measures], strict=True))
    cells = [[_cell(column, row.get(key)) for column, key in keys.items()] for row in kept]
    return Table(query, columns, cells, len(found) > limit, unit)


def _condition(part: Filter, field: datasets.Field) -> Q:
    name = f"f_{part.field}"
    if field.kind == "text" and part.value and not field.values:
        condition = in_any_case(name, str(part.value), whole=True)
    else:
        lookup = {"at least": "gte", "at most": "lte"}.get(part.operator, "exact")
        condition = Q((f"{name}__{lookup}", part.value))
    return ~condition | Q((f"{name}__isnull", True)) if part.operator == "is not" else condition


def _aggregate(measure: Measure, data: datasets.DataSet) -> Any:
    if measure.field is None:
        return Count("pk")
    expression = data.fields[measure.field].expression
    if measure.function == "count":
        return Count(Case(When(expression, then=1)))
    if measure.function == "share":
        return Avg(Case(When(expression, then=1.0), default=0.0))
    return _AGGREGATES[measure.function](expression)


def _with_empty_periods(found: list[Json], unit: str, since: datetime, empty: Json) -> list[Json]:
    """The rows, with an empty one for each hour, day or week that has none, newest first."""
    key = f"g_{unit}"
    rows = [row | {key: timezone.make_naive(row[key])} for row in found]
    rows += [empty | {key: start} for start in periods(unit, since=since) - {row[key] for row in rows}]
    return sorted(rows, key=itemgetter(key), reverse=True)


def _cell(column: str, value: object) -> object:
    if isinstance(value, datetime):
        return value.strftime(TIME_FORMATS[column])
    return round(value, 4) if isinstance(value, float) else value


@contextmanager
def _time_limit(seconds: float) -> Iterator[None]:
    """Have the database stop a query that takes longer than this, and raise Refusal."""
    deadline = time.monotonic() + seconds
    try:
        if connection.vendor == "sqlite":
            # No transaction here: on SQLite that would take the write lock and stall submissions.
            connection.ensure_connection()
            connection.connection.set_progress_handler(lambda: time.monotonic() > deadline, 100)
            try:
                yield
            finally:
                connection.connection.set_progress_handler(None, 0)
        else:
            with transaction.atomic(), connection.cursor() as cursor:
                cursor.execute("SELECT set_config('statement_timeout', %s, true)", [str(max(int(seconds * 1000), 1))])
                yield
    except OperationalError:
        if time.monotonic() < deadline:
            raise
        raise Refusal("TOO_SLOW", f"The query was stopped after {seconds:.0f} seconds. Try a shorter period.") from None
