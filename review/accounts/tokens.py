"""Personal tokens, with which a program decides as its person."""

import secrets
from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from classification.audit import trail
from classification.clients.api_keys import expiry_after, lock_if_active
from classification.models import ApiKey
from review.models import Token


@transaction.atomic
def create(user: User, *, name: str = "", days: int | None = None, actor: str) -> str:
    """Create a token. Returns the token itself, which is not stored."""
    lock_if_active(user)
    secret = f"sluice_user_{secrets.token_hex(32)}"
    token = Token(user=user, name=name, prefix=secret[:20], digest=ApiKey.digest_of(secret))
    token.expires_at = expiry_after(days)
    token.full_clean()
    token.save()
    _audit(token, "created", actor)
    return secret


@transaction.atomic
def revoke(token: Token, *, actor: str) -> None:
    if Token.objects.filter(pk=token.pk, revoked_at=None).update(revoked_at=timezone.now()):
        _audit(token, "revoked", actor)


def in_force() -> QuerySet[Token]:
    unexpired = Q(expires_at=None) | Q(expires_at__gt=timezone.now())
    return Token.objects.filter(unexpired, revoked_at=None)


def person_with(secret: str) -> User | None:
    token = in_force().select_related("user").filter(digest=ApiKey.digest_of(secret), user__is_active=True).first()
    now = timezone.now()
    # A program that polls must not cost a write each time.
    if token and (token.last_used_at is None or token.last_used_at < now - timedelta(minutes=1)):
        with transaction.atomic():
            Token.objects.filter(pk=token.pk).update(last_used_at=now)
    return token.user if token else None


def _audit(token: Token, change: str, actor: str) -> None:
    details = {"user": token.user.username, "token": token.prefix, "name": token.name, "expires_at": token.expires_at}
    trail.write(trail.Event.TOKEN_CHANGED, actor=actor, change=change, about=None, **details)
