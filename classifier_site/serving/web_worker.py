"""One web worker: uvicorn, on a socket that `serve` has opened. It takes that socket's descriptor as its argument."""

import asyncio
import json
import os
import socket
import sys
from pathlib import Path

import uvicorn
from django.db import connection
from django.urls import get_resolver
from uvicorn.protocols.http.h11_impl import H11Protocol

from classifier_site import wsgi  # noqa: F401 (it sets Django up, which the imports below need)

# isort: split
from classification.common import network, tracing
from classification.common.errors import Refusal
from classification.engine.verdict import Request
from classification.policies.active_policies import engine_for
from classifier_site.api import waiting
from classifier_site.serving import asgi, threads

IDLE_SECONDS = 75
FINISH_WITHIN_SECONDS = 12
HEARTBEAT_SECONDS = 5


class HttpProtocol(H11Protocol):
    """Closes when a request's headers are slow to come, which uvicorn would wait for without end."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._closing = self.loop.call_later(IDLE_SECONDS, self.shutdown)

    def on_response_complete(self) -> None:
        self._closing.cancel()
        if not self.transport.is_closing():
            self._closing = self.loop.call_later(IDLE_SECONDS, self.shutdown)
        super().on_response_complete()

    def connection_lost(self, exc: Exception | None) -> None:
        self._closing.cancel()
        super().connection_lost(exc)

    def send_400_response(self, msg: str) -> None:
        """Refuse broken HTTP in JSON, like everything else."""
        body = json.dumps(Refusal("BAD_HTTP", msg).as_json())
        headers = f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\nConnection: close"
        headers += f"\r\nX-Request-ID: {tracing.from_headers().request_id}"
        self.transport.write(f"HTTP/1.1 400 Bad Request\r\n{headers}\r\n\r\n{body}".encode())
        self.transport.close()


def serve(listener: socket.socket) -> None:
    _warm_up()
    config = uvicorn.Config(
        asgi.application,
        http=HttpProtocol,
        ws="none",
        lifespan="off",
        log_config=None,
        access_log=False,
        server_header=False,
        # The settings say whether there is a proxy to believe.
        proxy_headers=False,
        timeout_keep_alive=IDLE_SECONDS,
        timeout_graceful_shutdown=FINISH_WITHIN_SECONDS,
        callback_notify=_touch_heartbeat,
        timeout_notify=HEARTBEAT_SECONDS,
    )
    server = uvicorn.Server(config)
    waiting.keep_waiting = lambda: not server.should_exit
    waiting.idle = threads.idle
    server.run([listener])


def _warm_up() -> None:
    """Load the views, the models and the certificates, so that the first request does not wait for them."""
    get_resolver().check()
    engine_for().judge(Request(text="Summarise this report"))
    connection.close()
    network.warm_up()


async def _touch_heartbeat() -> None:
    Path(os.environ["SLUICE_HEARTBEAT_FILE"]).touch()


if __name__ == "__main__":
    serve(socket.socket(fileno=int(sys.argv[1])))
