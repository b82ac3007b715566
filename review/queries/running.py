"""Compiling a query to the ORM and running it within its limits."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.contrib.auth.models import User
from django.db import OperationalError, connection, transaction
from django.db.models import Avg, Case, Count, F, Max, Min, Q, Sum, When
from django.utils import timezone

from classification.engine.terms import Json
from classification.errors import Refusal
from review import teams
from review.queries import datasets
from review.queries.description import Filter, Measure, Query, validated

SECONDS_ALLOWED = 10.0
_AGGREGATES = {"mean": Avg, "sum": Sum, "min": Min, "max": Max}


@dataclass(frozen=True)
class Table:
    query: Query
    columns: list[str]
    rows: list[list[Any]]
    is_cut_short: bool

    def records(self) -> list[Json]:
        return [dict(zip(self.columns, row, strict=True)) for row in self.rows]


def run(description: object, *, user: User, most_rows: int | None = None, seconds: float | None = None) -> Table:
    visible = datasets.visible_to(user)
    query = validated(description, visible)
    data = visible[query.dataset]
    limit = min(query.limit, most_rows or query.limit)

    # Names in the SQL come from the data set's own definition, never from the description.
    rows = data.model._default_manager.alias(**{f"f_{name}": field.expression for name, field in data.fields.items()})
    rows = teams.readable(rows, user)
    since = Q((f"{data.moment}__gte", timezone.now() - timedelta(hours=query.last_hours)))
    rows = rows.filter(since, *(_condition(part, data.fields[part.field]) for part in query.filters))
    groups = {f"g{position}": data.fields[name].expression for position, name in enumerate(query.group_by)}
    measures = {f"m{position}": _aggregate(measure, data) for position, measure in enumerate(query.measures)}
    with _time_limit(seconds or SECONDS_ALLOWED):
        if groups:
            is_series = data.fields[query.group_by[0]].kind == "time"
            order = [*groups] if is_series else [F("m0").desc(nulls_last=True), *groups]
            found = list(rows.values(**groups).annotate(**measures).order_by(*order)[: limit + 1])
        else:
            found = [rows.aggregate(**measures)]
    cells = [[_cell(row[name]) for name in (*groups, *measures)] for row in found[:limit]]
    return Table(query, [*query.group_by, *(measure.name for measure in query.measures)], cells, len(found) > limit)


def _condition(part: Filter, field: datasets.Field) -> Q:
    lookup = {"at least": "gte", "at most": "lte"}.get(part.operator, "iexact" if field.kind == "text" else "exact")
    condition = Q((f"f_{part.field}__{lookup}", part.value))
    return ~condition if part.operator == "is not" else condition


def _aggregate(measure: Measure, data: datasets.DataSet) -> Any:
    if measure.field is None:
        return Count("pk")
    expression = data.fields[measure.field].expression
    if measure.function == "share":
        return Avg(Case(When(expression, then=1.0), default=0.0))
    return _AGGREGATES[measure.function](expression)


def _cell(value: object) -> object:
    if isinstance(value, datetime):
        return value.strftime("%Y-%m-%d %H:%M").removesuffix(" 00:00")
    return round(value, 4) if isinstance(value, float) else value


@contextmanager
def _time_limit(seconds: float) -> Iterator[None]:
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
