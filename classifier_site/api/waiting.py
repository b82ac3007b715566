"""`?wait=`: holding a reply until there is an outcome."""

import math
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.conf import settings
from django.db import close_old_connections
from rest_framework.request import Request

from classification.errors import Refusal
from classification.models import Classification, Client

LONGEST_SECONDS = 30
POLL_SECONDS = 0.25


class Places:
    """The threads that may be spent on waiting. One client can use them all, but gives way to another with fewer."""

    def __init__(self, count: int) -> None:
        self._count = count
        self._lock = threading.Lock()
        self._clients: dict[threading.Event, int] = {}

    @contextmanager
    def take(self, client_id: int) -> Iterator[threading.Event]:
        """Gives an event that is set once the caller has no place, which may be from the start."""
        lost = threading.Event()
        with self._lock:
            self._clients[lost] = client_id
            if len(self._clients) > self._count:
                held = Counter(self._clients.values())
                most = max(held.values())
                oldest = next(place for place, holder in self._clients.items() if held[holder] == most)
                loser = lost if held[client_id] == most else oldest
                del self._clients[loser]
                loser.set()
        try:
            yield lost
        finally:
            with self._lock:
                self._clients.pop(lost, None)


_places = Places(settings.MOST_WAITING)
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


def wait_for_outcome(classification: Classification, seconds: float, *, client: Client) -> None:
    """Refresh `classification` once it is settled, time is up, or `client` has more than its share of the places."""
    if not seconds or not classification.is_held:
        return
    with _places.take(client.id) as lost:
        deadline = time.monotonic() + seconds
        still_held = Classification.objects.filter(pk=classification.pk, outcome_state="")
        while not lost.is_set() and keep_waiting() and time.monotonic() < deadline and still_held.exists():
            # A pooled connection goes back for others to use meanwhile.
            close_old_connections()
            lost.wait(max(min(POLL_SECONDS, deadline - time.monotonic()), 0))
    classification.refresh_from_db()
