"""Gunicorn's configuration."""

from typing import Any

from django.conf import settings

wsgi_app = "classifier_site.serving.asgi:application"
worker_class = "classifier_site.serving.worker.Worker"
workers = settings.WEB_WORKERS
asgi_lifespan = "off"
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

    from classification.common import network
    from classification.policies.active_policies import engine_for
    from classifier_site.api import waiting
    from classifier_site.serving import threads

    # The encoder does not survive a fork, so each worker loads its own.
    engine_for()
    connection.close()
    network.warm_up()
    waiting.keep_waiting = lambda: bool(worker.alive)
    waiting.idle = threads.idle
