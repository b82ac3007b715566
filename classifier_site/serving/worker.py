"""Gunicorn's asyncio worker, with what it has no setting for."""

import json
from collections.abc import Iterable
from http import HTTPStatus
from typing import Any
from weakref import WeakSet

from gunicorn.asgi.protocol import ASGIProtocol
from gunicorn.workers import gasgi

from classification.common.errors import Refusal

IDLE_SECONDS_WHEN_STOPPING = 1


class Connection(ASGIProtocol):  # type: ignore[misc]
    def connection_made(self, transport: Any) -> None:
        super().connection_made(transport)
        self.worker.connections.add(self)
        # Gunicorn times only the wait for a second request, so a connection that never sent one would stay for ever.
        self._arm_keepalive_timer()

    def close_if_idle(self) -> None:
        if self._awaiting_request:
            self._keepalive_timeout()

    def _send_error_response(self, status: int, message: str, extra_headers: Iterable[tuple[str, str]] = ()) -> None:
        """In JSON, like every other refusal."""
        body = json.dumps(Refusal("BAD_HTTP", message).as_json())
        headers = [("Content-Type", "application/json"), ("Content-Length", len(body)), ("Connection", "close")]
        head = "".join(f"{name}: {value}\r\n" for name, value in [*headers, *extra_headers])
        self._safe_write(f"HTTP/1.1 {status} {HTTPStatus(status).phrase}\r\n{head}\r\n{body}".encode("latin-1"))


class Worker(gasgi.ASGIWorker):  # type: ignore[misc]
    def run(self) -> None:
        gasgi.ASGIProtocol = Connection
        self.connections: WeakSet[Connection] = WeakSet()
        # As it starts to serve, asyncio cuts the queue of new connections to 100.
        for listener in self.sockets:
            self.loop.call_later(0.1, listener.listen, self.cfg.backlog)
        super().run()

    async def _shutdown(self) -> None:
        # Gunicorn waits for every connection, even those that a client only keeps for later.
        for connection in self.connections:
            self.loop.call_later(IDLE_SECONDS_WHEN_STOPPING, connection.close_if_idle)
        await super()._shutdown()
