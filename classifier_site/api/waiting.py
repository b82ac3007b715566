"""`?wait=`: holding a reply until there is an outcome."""

import math
import threading
import time
from collections.abc import Callable

from django.conf import settings
from django.db import close_old_connections
from rest_framework.request import Request

from classification.errors import Refusal
from classification.models import Classification

LONGEST_SECONDS = 30
POLL_SECONDS = 0.25

_places = threading.BoundedSemaphore(settings.MOST_WAITING)
keep_waiting: Callable[[], bool] = lambda: True  # noqa: E731
"""The server replaces this, so that waiting callers are answered when it shuts down."""


def seconds_asked(request: Request) -> float:
    try:
        seconds = float(request.query_params.get("wait") or 0)
    except ValueError:
        seconds = math.nan
    if not seconds >= 0:
        raise Refusal("INVALID_INPUT", f"wait: must be a number of seconds, up to {LONGEST_SECONDS}", field="wait")
    return min(seconds, LONGEST_SECONDS)


def wait_for_outcome(classification: Classification, seconds: float) -> None:
    """Refresh `classification` once it is settled or time is up. With every place taken, return at once."""
    if not seconds or not classification.is_held or not _places.acquire(blocking=False):
        return
    try:
        deadline = time.monotonic() + seconds
        still_held = Classification.objects.filter(pk=classification.pk, outcome_state="")
        while keep_waiting() and time.monotonic() < deadline and still_held.exists():
            # A pooled connection goes back for others to use meanwhile.
            close_old_connections()
            time.sleep(max(min(POLL_SECONDS, deadline - time.monotonic()), 0))
    finally:
        _places.release()
    classification.refresh_from_db()
