"""Gunicorn's configuration."""

import json
from typing import Any

from django.conf import settings
from gunicorn import util

WORKING_THREADS = 8

wsgi_app = "classifier_site.wsgi:application"
worker_class = "gthread"
workers = settings.WEB_WORKERS
# Callers on `?wait=` have threads to themselves, so they cannot crowd out submissions.
threads = settings.MOST_WAITING + WORKING_THREADS
preload_app = True
graceful_timeout = 12
keepalive = 75
timeout = 300
limit_request_line = 8190
loglevel = "warning"
control_socket_disable = True


def when_ready(server: Any) -> None:
    # Imported before the fork, so that the workers share it.
    import classifier_site.urls  # noqa: F401


def post_worker_init(worker: Any) -> None:
    from django.db import connection

    from classification import network
    from classification.engines import engine_for
    from classifier_site.api import waiting

    # The encoder does not survive a fork, so each worker loads its own.
    engine_for()
    connection.close()
    network.warm_up()
    waiting.keep_waiting = lambda: bool(worker.alive)


def _write_json_error(sock: Any, status: int, reason: str, message: str) -> None:
    body = json.dumps({"error": message or reason, "error_type": "BAD_HTTP", "error_details": {}}).encode()
    head = f"HTTP/1.1 {status} {reason}\r\nConnection: close\r\nContent-Type: application/json\r\n"
    util.write_nonblock(sock, f"{head}Content-Length: {len(body)}\r\n\r\n".encode() + body)


# Gunicorn answers an unparsable request itself, in HTML, and has no setting for that.
util.write_error = _write_json_error
