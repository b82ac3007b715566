"""Long polls (`?wait=`): holding a reply until there is an outcome."""

import logging
import math
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from uuid import UUID

from django.conf import settings
from django.db import close_old_connections, connection
from rest_framework.request import Request

from classification.common.errors import Refusal
from classification.models import Classification, Client

logger = logging.getLogger(__name__)

LONGEST_SECONDS = 30
POLL_SECONDS = 0.05


class Places:
    """The limited places for long polls. One client can use them all, but gives way to another that has fewer."""

    def __init__(self, count: int) -> None:
        self._count = count
        self._lock = threading.Lock()
        self._clients: dict[threading.Event, int] = {}

    @contextmanager
    def take(self, client_id: int) -> Iterator[threading.Event]:
        """Take a place for a long poll. Yields an event that is set when the place is lost, which may be at once."""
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


class Watcher:
    """One thread looks for the outcomes of all who wait in this process, in one query, for as long as anyone does."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._awaited: dict[threading.Event, UUID] = {}
        self._is_running = False

    def wait(self, id: UUID, wake: threading.Event, seconds: float) -> None:
        with self._lock:
            self._awaited[wake] = id
            if not self._is_running:
                threading.Thread(target=self._run, name="watcher", daemon=True).start()
                self._is_running = True
        wake.wait(seconds)
        with self._lock:
            del self._awaited[wake]

    def _run(self) -> None:
        while awaited := self._awaited_after_a_pause():
            try:
                settled = Classification.objects.filter(id__in=awaited.values()).exclude(outcome_state="")
                ended = set(settled.values_list("id", flat=True) if keep_waiting() else awaited.values())
                # A pooled connection goes back for others to use meanwhile.
                close_old_connections()
            except Exception as error:  # Each caller then reads for itself, and is told if that fails too.
                logger.warning("Could not look for outcomes: %s", error)
                ended = set(awaited.values())
                connection.close()
            for wake, id in awaited.items():
                if id in ended:
                    wake.set()
        connection.close()

    def _awaited_after_a_pause(self) -> dict[threading.Event, UUID]:
        time.sleep(POLL_SECONDS)
        with self._lock:
            self._is_running = bool(self._awaited)
            return dict(self._awaited)


_places, _watcher = Places(settings.MOST_WAITING), Watcher()
keep_waiting: Callable[[], bool] = lambda: True  # noqa: E731
"""The server replaces this, so that waiting callers are answered when it shuts down."""
idle: Callable[[], AbstractContextManager[None]] = nullcontext
"""And this, so that they do not crowd out submissions."""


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
    with _places.take(client.id) as wake:
        if not wake.is_set():
            # Hundreds of open connections would cost SQLite's memory, or all of PostgreSQL's pool.
            connection.close()
            with idle():
                _watcher.wait(classification.id, wake, seconds)
    classification.refresh_from_db()
