"""Issuing, checking, metering and revoking API keys."""

import math
import secrets
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta

from django.contrib.auth.models import User
from django.db import InterfaceError, OperationalError, connection, transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from classification.audit import trail
from classification.common.compiled_sql import compiled
from classification.common.errors import Refusal
from classification.models import ApiKey, Client, KeyScope

WINDOW = timedelta(minutes=1)
MOST_DAYS = 3650


class OverRate(Refusal):
    status = 429


@transaction.atomic
def create_key(
    client_name: str,
    *,
    scopes: Collection[str] = (KeyScope.SUBMIT,),
    per_minute: int = ApiKey.DEFAULT_PER_MINUTE,
    person: User | None = None,
    days: int | None = None,
    actor: str,
) -> str:
    """Create a key, and its client if that is new. Returns the key itself, which is not stored."""
    if person:
        lock_if_active(person)
    Client(name=client_name).clean_fields()
    client, _ = Client.objects.get_or_create(name=client_name)
    secret = f"sluice_{secrets.token_hex(32)}"
    key = ApiKey(
        client=client,
        person=person,
        expires_at=expiry_after(days),
        prefix=secret[:15],
        digest=ApiKey.digest_of(secret),
        scopes=sorted({*scopes}),
        per_minute=per_minute,
    )
    key.full_clean()
    key.save()
    _audit(key, "created", actor)
    return secret


def lock_if_active(person: User) -> None:
    """Refuse a deactivated person. The lock makes a deactivation wait, so that it also ends what is being issued."""
    if not User.objects.select_for_update(no_key=True).get(pk=person.pk).is_active:
        raise Refusal("INACTIVE", f"{person.username} is deactivated.")


def expiry_after(days: int | None) -> datetime | None:
    if days is not None and not 1 <= days <= MOST_DAYS:
        raise Refusal("INVALID_INPUT", f"A key or token lasts from 1 to {MOST_DAYS:,} days, or until it is revoked.")
    return timezone.now() + timedelta(days=days) if days else None


@transaction.atomic
def set_rate(key: ApiKey, per_minute: int, *, actor: str) -> None:
    row = ApiKey.objects.filter(pk=key.pk)
    before, after = row.values("per_minute").get(), {"per_minute": per_minute}
    row.update(**after)
    trail.write(trail.Event.KEY_CHANGED, actor=actor, change="edited", subject=str(key), before=before, after=after)


@transaction.atomic
def revoke_key(key: ApiKey, *, actor: str) -> None:
    if ApiKey.objects.filter(pk=key.pk, revoked_at=None).update(revoked_at=timezone.now()):
        _audit(key, "revoked", actor)


def in_force(at: datetime) -> QuerySet[ApiKey]:
    """The keys that are neither revoked nor expired, and whose person, if any, is active."""
    unexpired = Q(expires_at=None) | Q(expires_at__gt=at)
    return ApiKey.objects.filter(unexpired, Q(person=None) | Q(person__is_active=True), revoked_at=None)


def find_key(secret: str) -> ApiKey | None:
    return next(iter(_keys_with(ApiKey.digest_of(secret), timezone.now())), None)


@compiled
def _keys_with(digest: str, now: datetime) -> QuerySet[ApiKey]:
    return in_force(now).select_related("client", "person").filter(digest=digest)


@transaction.atomic(savepoint=False)
def _count(key: ApiKey, count: int) -> bool:
    """Add to the key's count for this minute, if it fits. Conditional updates keep it exact across processes."""
    now = timezone.now()
    if not _window_left(key):
        ended = Q(window_started_at=None) | Q(window_started_at__lte=now - WINDOW)
        ApiKey.objects.filter(ended, pk=key.pk).update(window_started_at=now, used_in_window=0)
    with connection.cursor() as cursor:
        # Written out, since the ORM would take longer to build it than the database takes to store a request.
        cursor.execute(
            f"UPDATE {ApiKey._meta.db_table} SET used_in_window = used_in_window + %s"
            " WHERE id = %s AND used_in_window <= per_minute - %s",
            [count, key.pk, count],
        )
        return bool(cursor.rowcount)


def spend(key: ApiKey, count: int = 1) -> None:
    """Count requests against the key's minute, or raise OverRate."""
    if not _count(key, count):
        raise _over_rate(key)


@contextmanager
def spending(key: ApiKey) -> Iterator[Callable[[], None]]:
    """Count one request, however the block ends.

    A block that writes should call what it is given last in its own transaction. That saves a commit, and rolls the
    writes back if another process has just used up the rate.
    """
    if _window_left(key) and key.used_in_window >= key.per_minute:
        raise _over_rate(key)
    is_done = False

    def spend_now() -> None:
        nonlocal is_done
        is_done = True
        spend(key)

    try:
        yield spend_now
    except (OperationalError, InterfaceError):
        # Counting would only wait for the database a second time.
        is_done = True
        raise
    finally:
        if not is_done:
            spend(key)


def _window_left(key: ApiKey) -> timedelta:
    return max(key.window_started_at + WINDOW - timezone.now(), timedelta()) if key.window_started_at else timedelta()


def _over_rate(key: ApiKey) -> OverRate:
    return OverRate(
        "RATE_LIMITED",
        f"This key may make {key.per_minute} requests a minute, each item of a batch counting as one.",
        # With none left of the window that was read, a new one has just begun.
        retry_after=math.ceil((_window_left(key) or WINDOW).total_seconds()),
    )


def _audit(key: ApiKey, change: str, actor: str) -> None:
    trail.write(
        trail.Event.KEY_CHANGED,
        actor=actor,
        change=change,
        client=key.client.name,
        key=key.prefix,
        scopes=key.scopes,
        per_minute=key.per_minute,
        person=key.person and key.person.username,
        expires_at=key.expires_at,
    )
