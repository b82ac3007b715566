"""Reading more rows than fit in memory."""

from collections.abc import Iterator
from contextlib import nullcontext, suppress
from typing import Any, TypeVar

from django.db import connection, transaction
from django.db.models import QuerySet

Row = TypeVar("Row")


def streamed(rows: QuerySet[Any, Row]) -> Iterator[Row]:
    """Iterate over rows without loading them all. On PostgreSQL it opens a transaction, for PgBouncer's sake."""
    # On SQLite a transaction would keep every writer waiting.
    with transaction.atomic() if connection.vendor == "postgresql" else nullcontext(), suppress(GeneratorExit):
        yield from rows.iterator()
