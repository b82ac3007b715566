"""A cache of the SQL for the few statements that every request makes.

Building a query's SQL costs the ORM about ten times what running it costs the database. Only the SQL is kept here and
never a row, so a revoked key or a new policy counts at once. Anything that runs less often should use the plain ORM.
"""

from collections.abc import Callable
from datetime import datetime
from functools import cache, lru_cache, wraps
from typing import Any, TypeVar, TypeVarTuple
from uuid import UUID

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import DateTimeField, Expression, Field, Model, QuerySet, UUIDField
from django.db.models.query import get_related_populators

Row = TypeVar("Row")
Arguments = TypeVarTuple("Arguments")

_PLAIN: Field[Any, Any] = Field()
_FIELDS: dict[type, Field[Any, Any]] = {UUID: UUIDField(), datetime: DateTimeField()}


def compiled(build: Callable[[*Arguments], QuerySet[Any, Row]]) -> Callable[[*Arguments], list[Row]]:
    """Decorate a function that returns a queryset of models or of `values_list` tuples, to get its rows instead.

    The function runs once, with placeholders, so it may only pass its arguments to lookups. Whatever else it puts in
    the query, such as the time, is fixed from then on. Arguments are strings, numbers, UUIDs or moments, never None.
    """

    @lru_cache
    def query_for(count: int) -> _Query:
        placeholders: Any = map(_Placeholder, range(count))
        return _Query(build(*placeholders))

    @wraps(build)
    def rows(*arguments: *Arguments) -> list[Row]:
        return query_for(len(arguments)).run(arguments)

    return rows


def insert(*rows: Model) -> None:
    """Like `bulk_create`, for rows of one model, except that an id which the database assigns is not read back."""
    connection = connections[DEFAULT_DB_ALIAS]
    fields, start, placeholders = _insertion(type(rows[0]))
    values = [field.get_db_prep_save(getattr(row, field.attname), connection) for row in rows for field in fields]
    with connection.cursor() as cursor:
        cursor.execute(start + ", ".join([placeholders] * len(rows)), values)
    for row in rows:
        row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS


@cache
def _insertion(model: type[Model]) -> tuple[list[Field[Any, Any]], str, str]:
    quote = connections[DEFAULT_DB_ALIAS].ops.quote_name
    fields = [field for field in model._meta.concrete_fields if field is not model._meta.auto_field]
    columns = ", ".join(quote(str(field.column)) for field in fields)
    placeholders = ", ".join(["%s"] * len(fields))
    return fields, f"INSERT INTO {quote(model._meta.db_table)} ({columns}) VALUES ", f"({placeholders})"


class _Placeholder(Expression):
    """Compiles to a parameter that is itself, to be swapped for an argument on each run."""

    def __init__(self, position: int) -> None:
        super().__init__(output_field=_PLAIN)
        self.position = position

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        return "%s", [self]


class _Query:
    """What evaluating a queryset does, split into the part that is always the same and the part that is not."""

    def __init__(self, queryset: QuerySet[Any, Any]) -> None:
        compiler: Any = queryset.query.get_compiler(DEFAULT_DB_ALIAS)
        self.compiler = compiler
        self.sql, self.parameters = compiler.as_sql()
        columns = [column for column, _, _ in compiler.select]
        self.converters = compiler.get_converters(columns)
        self.model = None if queryset.query.values_select else queryset.model
        if self.model:
            self.names = [columns[place].target.attname for place in compiler.klass_info["select_fields"]]
            self.related = get_related_populators(compiler.klass_info, compiler.select, DEFAULT_DB_ALIAS)  # type: ignore[call-arg]

    def run(self, arguments: tuple[Any, ...]) -> list[Any]:
        connection = connections[DEFAULT_DB_ALIAS]
        values = [_FIELDS.get(type(each), _PLAIN).get_db_prep_value(each, connection) for each in arguments]
        with connection.cursor() as cursor:
            cursor.execute(self.sql, [values[p.position] if type(p) is _Placeholder else p for p in self.parameters])
            rows = self.compiler.apply_converters(cursor.fetchall(), self.converters)
        return [self._object(row) for row in rows]

    def _object(self, row: list[Any]) -> Any:
        if self.model is None:
            return tuple(row)
        instance = self.model.from_db(DEFAULT_DB_ALIAS, self.names, row[: len(self.names)])
        for populator in self.related:
            populator.populate(row, instance)
        return instance
