"""Reading and writing a session's facts, through a cache: parsing a long session's would add a quarter to each call.

A row's `changed_at` is the version of its facts, by which every process knows whether its copy is stale.
"""

from datetime import datetime, timedelta
from functools import lru_cache
from uuid import UUID

from django.db.models import QuerySet
from django.utils import timezone

from classification.common.compiled_sql import compiled
from classification.engine.memory.facts import Facts
from classification.engine.terms import Json
from classification.models import AgentSession

LIFETIME = timedelta(days=7)
"""Facts expire this long after the last change to them."""
MOST_CACHED = 32


def read(id: UUID, changed_at: datetime) -> Facts:
    """Return the facts of the session whose row has this `changed_at`, or none if they have expired."""
    if timezone.now() - changed_at >= LIFETIME:
        return Facts()
    cached = _cache_for(id)
    version, facts = cached.latest
    if version != changed_at:
        stored, version = next(iter(_stored(id)), ({}, None))
        facts = Facts.model_validate(stored)
        cached.latest = version, facts
    return facts


def write(id: UUID, facts: Facts) -> None:
    """Replace the facts of a session whose row is locked."""
    now = timezone.now()
    AgentSession.objects.filter(id=id).update(facts=facts.as_json(), changed_at=now)
    _cache_for(id).latest = now, facts


@compiled
def _stored(id: UUID) -> QuerySet[AgentSession, tuple[Json, datetime]]:
    return AgentSession.objects.filter(id=id).values_list("facts", "changed_at")


class _Cached:
    """One session's facts with their version, in one value so that a thread replaces both at once."""

    latest: tuple[datetime | None, Facts] = None, Facts()


@lru_cache(maxsize=MOST_CACHED)
def _cache_for(id: UUID) -> _Cached:
    return _Cached()
