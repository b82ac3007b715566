"""Setting where a queue is pushed."""

import base64
import secrets
from urllib.parse import urlsplit

from django.db import transaction
from django.utils import timezone

from classification.audit import trail
from classification.models import Destination, Message


@transaction.atomic
def set_destination(queue: str, url: str, *, actor: str) -> Destination:
    """Add or replace the queue's destination, with a new signing secret either way."""
    destination = Destination.objects.filter(queue=queue).first() or Destination(queue=queue)
    before = _host(destination.url)
    destination.url = url
    destination.secret = "whsec_" + base64.b64encode(secrets.token_bytes(32)).decode()
    destination.failing_since = None
    destination.full_clean()
    destination.save()
    _unpark(queue)
    trail.write(trail.Event.DESTINATION_CHANGED, actor=actor, queue=queue, before=before, after=_host(url))
    return destination


@transaction.atomic
def remove_destination(destination: Destination, *, actor: str) -> None:
    """The queue is pulled from now on, parked messages included."""
    destination.delete()
    _unpark(destination.queue)
    trail.write(
        trail.Event.DESTINATION_CHANGED, actor=actor, queue=destination.queue, before=_host(destination.url), after=None
    )


def _unpark(queue: str) -> None:
    parked = Message.objects.filter(queue=queue, state=Message.State.PARKED)
    parked.update(state=Message.State.PENDING, failures=0, due_at=timezone.now())


def _host(url: str) -> str | None:
    """Webhook URLs often carry a token in their path or user part, which must not reach the trail."""
    return urlsplit(url).netloc.rpartition("@")[2] or None
