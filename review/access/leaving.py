"""Ending the access of a person who is deactivated, or removed at the provider."""

from django.contrib.auth import SESSION_KEY
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.db import transaction
from django.utils import timezone

from classification.audit import trail
from classification.clients import api_keys
from review.accounts import tokens
from review.deciding import claims, standing_approvals, two_approvals


@transaction.atomic
def end_access(user: User) -> None:
    """End their tokens, keys, approvals, claims and sessions. Letting them back in revives none of these."""
    for token in tokens.in_force().filter(user=user):
        tokens.revoke(token, actor=trail.SYSTEM)
    for key in user.api_keys.filter(revoked_at=None):
        api_keys.revoke_key(key, actor=trail.SYSTEM)
    standing_approvals.revoke(standing_approvals.in_force().filter(decision__reviewer=user), actor=trail.SYSTEM)
    two_approvals.void_unentitled()
    claims.release_all(user)
    # Sessions have no column for their person, but last only hours, so there are few to read.
    live = Session.objects.filter(expire_date__gt=timezone.now()).iterator()
    theirs = [session.pk for session in live if session.get_decoded().get(SESSION_KEY) == str(user.pk)]
    Session.objects.filter(pk__in=theirs).delete()
