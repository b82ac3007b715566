"""Setting where a queue is pushed."""

import base64
import secrets
from datetime import timedelta
from urllib.parse import urlsplit

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from classification.audit import trail
from classification.common.compiled_sql import compiled
from classification.models import Destination, Message

SECRET_OVERLAP = timedelta(hours=24)
MOST_OLD_SECRETS = 5


def destination_of(queue: str) -> Destination | None:
    return next(iter(_destinations(queue)), None)


@compiled
def _destinations(queue: str) -> QuerySet[Destination]:
    return Destination.objects.filter(queue=queue)


@transaction.atomic
def set_destination(queue: str, url: str, *, secret: str | None = None, actor: str) -> Destination:
    """Add or replace the queue's destination. Unless a signing secret is given, a new one is made."""
    destination = Destination.objects.select_for_update().filter(queue=queue).first() or Destination(queue=queue)
    before = host_of(destination.url)
    # Another URL may be another party, who must not get messages that the old receiver would accept.
    destination.old_secrets = _old_secrets(destination) if url == destination.url else {}
    destination.url = url
    destination.secret = secret or "whsec_" + base64.b64encode(secrets.token_bytes(32)).decode()
    destination.failing_since = destination.gone_at = None
    destination.full_clean()
    destination.save()
    _unpark(queue)
    trail.write(trail.Event.DESTINATION_CHANGED, actor=actor, queue=queue, before=before, after=host_of(url))
    return destination


@transaction.atomic
def remove_destination(destination: Destination, *, actor: str) -> None:
    """Remove a destination, so that its queue is pulled from now on, parked messages included."""
    destination.delete()
    _unpark(destination.queue)
    trail.write(
        trail.Event.DESTINATION_CHANGED,
        actor=actor,
        queue=destination.queue,
        before=host_of(destination.url),
        after=None,
    )


def _old_secrets(destination: Destination) -> dict[str, float]:
    """Choose the earlier secrets that still sign. The oldest come first, as the receiver is likeliest to have one."""
    old = destination.overlapping_secrets() | {destination.secret: (timezone.now() + SECRET_OVERLAP).timestamp()}
    return {secret: old[secret] for secret in sorted(old, key=old.__getitem__)[:MOST_OLD_SECRETS]}


def _unpark(queue: str) -> None:
    parked = Message.objects.filter(queue=queue, state=Message.State.PARKED, is_withheld=False)
    parked.update(state=Message.State.PENDING, failures=0, due_at=timezone.now())


def host_of(url: str) -> str | None:
    """Shorten a URL for the trail. Its path or user part often carries a token."""
    return urlsplit(url).netloc.rpartition("@")[2] or None
