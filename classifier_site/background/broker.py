"""Turning due duties into tasks. django-q2's scheduler ticks every 30 s, which is too slow for a retry in 5."""

import logging
import time
import uuid
from typing import Any

from django.db import Error, close_old_connections, connection
from django.utils import timezone
from django_q.brokers.orm import ORM
from django_q.signing import SignedPackage

from classification.models import Lease
from classifier_site.background.duties import DUTIES

logger = logging.getLogger(__name__)

_next_look: dict[str, float] = {}


class DutyBroker(ORM):  # type: ignore[misc]
    def dequeue(self) -> list[tuple[int | None, str]] | None:
        """Return a task for each duty that is due, or else django-q2's own. A duty lost in a crash is found again."""
        try:
            close_old_connections()
            tasks: list[tuple[int | None, str]] = [(None, _task(name)) for name in self._due_duties()]
            return tasks or super().dequeue()
        except Error as error:
            # django-q2 would sleep for ten seconds and replace the process.
            logger.warning("The database is unavailable: %s", error)
            connection.close()
            time.sleep(1)
            return None

    def _due_duties(self) -> list[str]:
        due = []
        for name, duty in DUTIES.items():
            if duty.cluster == self.list_key and time.monotonic() >= _next_look.get(name, 0):
                _next_look[name] = time.monotonic() + duty.every
                if duty.is_due() and (duty.lease is None or Lease.objects.take(name, duty.lease)):
                    due.append(name)
        return due


def _task(name: str) -> Any:
    return SignedPackage.dumps(
        {
            "id": uuid.uuid4().hex,
            "name": name,
            "func": "classifier_site.background.duties.perform",
            "args": (name,),
            "kwargs": {},
            "started": timezone.now(),
        }
    )
