"""Issuing, checking, metering and revoking API keys."""

import math
import secrets
from collections.abc import Collection
from datetime import timedelta

from django.db import transaction
from django.db.models import F, Q
from django.utils import timezone

from classification.audit import trail
from classification.errors import Refusal
from classification.models import ApiKey, Client, Scope

WINDOW = timedelta(minutes=1)


class OverRate(Refusal):
    status = 429


@transaction.atomic
def create_key(
    client_name: str,
    *,
    scopes: Collection[str] = (Scope.SUBMIT,),
    per_minute: int = ApiKey.DEFAULT_PER_MINUTE,
    actor: str,
) -> str:
    """Return the key itself, which is not stored and cannot be shown again."""
    Client(name=client_name).clean_fields()
    client, _ = Client.objects.get_or_create(name=client_name)
    secret = f"sluice_{secrets.token_hex(32)}"
    key = ApiKey(
        client=client,
        prefix=secret[:15],
        digest=ApiKey.digest_of(secret),
        scopes=sorted({*scopes}),
        per_minute=per_minute,
    )
    key.full_clean()
    key.save()
    _audit(key, "created", actor)
    return secret


@transaction.atomic
def revoke_key(key: ApiKey, *, actor: str) -> None:
    if ApiKey.objects.filter(pk=key.pk, revoked_at=None).update(revoked_at=timezone.now()):
        _audit(key, "revoked", actor)


def find_key(secret: str) -> ApiKey | None:
    return ApiKey.objects.select_related("client").filter(digest=ApiKey.digest_of(secret), revoked_at=None).first()


@transaction.atomic
def spend(key: ApiKey, count: int = 1) -> None:
    """Count requests against the key's minute. Conditional updates keep this exact across processes."""
    now = timezone.now()
    row = ApiKey.objects.filter(pk=key.pk)
    if key.window_started_at is None or key.window_started_at <= now - WINDOW:
        ended = Q(window_started_at=None) | Q(window_started_at__lte=now - WINDOW)
        row.filter(ended).update(window_started_at=now, used_in_window=0)
        key.window_started_at = now
    if not row.filter(used_in_window__lte=F("per_minute") - count).update(used_in_window=F("used_in_window") + count):
        raise OverRate(
            "RATE_LIMITED",
            f"This key may make {key.per_minute} requests a minute, each item of a batch counting as one.",
            retry_after=math.ceil((key.window_started_at + WINDOW - now).total_seconds()),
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
    )
