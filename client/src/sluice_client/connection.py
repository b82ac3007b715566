"""One request to Sluice's API, with its retries. Redirects are not followed, since they would carry the key away."""

import http.client
import json
import time
from contextvars import ContextVar
from functools import cache
from ssl import SSLCertVerificationError, create_default_context
from threading import Event
from typing import Any
from urllib.parse import quote, urlsplit

from sluice_client.errors import SluiceError, Unavailable
from sluice_client.results import Json
from sluice_client.settings import Settings

PAUSES_SECONDS = (0.2, 0.8)
RESTART_PAUSE_SECONDS = 1
LONGEST_RETRY_AFTER_SECONDS = 5
WITH_RESULT = (200, 201, 422)

cancellation: ContextVar[Event] = ContextVar("cancellation")
"""An event by which another thread can end this one's retries."""

_tls_context = cache(create_default_context)


class Connection:
    """Sends HTTP requests to one server. It keeps no socket between them, so threads may share it."""

    def __init__(self, settings: Settings, *, timeout: float, retry: float) -> None:
        self.url, self.timeout, self.retry = settings.url, timeout, retry
        self._headers = {"Authorization": f"Bearer {settings.key}", "Content-Type": "application/json"}

    def send(
        self,
        method: str,
        route: str,
        body: Json | None = None,
        *,
        idempotency_key: str = "",
        wait: float = 0,
        outlast_restart: bool = True,
    ) -> Json:
        """Send a repeatable request, in up to three tries. `wait` is how long the server may hold its reply.

        Once the server seems to be restarting, the tries go on for `retry` seconds, unless `outlast_restart` is false.
        """
        headers = self._headers | ({"Idempotency-Key": quote(idempotency_key)} if idempotency_key else {})
        content = None if body is None else encode(body)
        pauses, deadline = list(PAUSES_SECONDS), time.monotonic() + self.retry
        is_restarting = False
        while True:
            retry_after = ""
            try:
                response, reply = self._exchange(method, route, content, headers, wait)
                retry_after = response.getheader("Retry-After", "")
                return self._read(response.status, reply)
            except Unavailable as error:
                asked = int(retry_after) if retry_after.isdecimal() else 0
                # It stays so, because a server that has just come back may be overloaded or fail at first.
                is_restarting |= outlast_restart and _may_be_restarting(error)
                if pauses and asked <= LONGEST_RETRY_AFTER_SECONDS:
                    pause = max(pauses.pop(0), asked)
                elif is_restarting and (left := deadline - time.monotonic()) > 0:
                    pause = min(max(RESTART_PAUSE_SECONDS, asked), left)
                else:
                    raise
                if cancellation.get(Event()).wait(pause):
                    raise

    def _exchange(
        self, method: str, route: str, content: bytes | None, headers: dict[str, str], wait: float
    ) -> tuple[http.client.HTTPResponse, bytes]:
        address, timeout = urlsplit(self.url), self.timeout + wait
        connection = (
            http.client.HTTPSConnection(address.netloc, timeout=timeout, context=_tls_context())
            if address.scheme == "https"
            else http.client.HTTPConnection(address.netloc, timeout=timeout)
        )
        try:
            connection.request(method, f"{address.path}/api/v1/{route}", content, headers)
            response = connection.getresponse()
            return response, response.read()
        except (OSError, http.client.HTTPException) as error:
            raise Unavailable(f"{self.url} did not answer: {error}") from error
        finally:
            connection.close()

    def _read(self, status: int, content: bytes) -> Json:
        try:
            reply = json.loads(content)
        except ValueError:
            reply = None
        if isinstance(reply, dict) and status in WITH_RESULT:
            return reply
        said = reply.get("error") if isinstance(reply, dict) else None
        kind = Unavailable if status == 429 or status >= 500 else SluiceError
        raise kind(f"{self.url} answered {status}: {said or 'that is not a reply of Sluice.'}", status=status)


def _may_be_restarting(error: Unavailable) -> bool:
    """Tell whether nothing answered, or only a gateway did: with 502 to 504, or a CDN's own code above those."""
    if error.status is None:
        # Waiting does not mend a certificate.
        return not isinstance(error.__cause__, SSLCertVerificationError)
    return error.status >= 502


def encode(data: Any) -> bytes:
    try:
        # A lone surrogate has no UTF-8, and `backslashreplace` writes it just as JSON escapes it.
        return json.dumps(data, ensure_ascii=False, allow_nan=False).encode(errors="backslashreplace")
    except (TypeError, ValueError, RecursionError) as error:
        raise SluiceError(f"The request cannot be written as JSON: {error}") from error
