"""The processes that make up a running Sluice."""

import os
import socket
import sys
from pathlib import Path

from django.conf import settings

from classifier_site.background import duties
from classifier_site.serving.supervisor import Child


def web(listener: socket.socket, scratch: Path) -> Child:
    """`serve` keeps the socket, so connections queue and are not refused while gunicorn restarts."""
    (metrics := scratch / "metrics").mkdir()
    command = [sys.executable, "-P", "-m", "gunicorn", "-c", "python:classifier_site.serving.gunicorn"]
    # Requests already run side by side; BLAS threads under each would only fight them for the cores.
    env = _env(SLUICE_PROCESS="web", PROMETHEUS_MULTIPROC_DIR=str(metrics), OPENBLAS_NUM_THREADS="1")
    return Child("web server", [*command, "--bind", f"fd://{listener.fileno()}"], env, pass_fds=[listener.fileno()])


def clusters(scratch: Path) -> list[Child]:
    return [_cluster(f"{queue} cluster", queue, scratch) for queue in duties.clusters()]


def _cluster(name: str, queue: str, scratch: Path) -> Child:
    heartbeat = scratch / f"{queue}.heartbeat"
    command = [sys.executable, "-P", "-m", "classifier_site", "qcluster", "--skip-checks"]
    return Child(name, command, _env(Q_CLUSTER_NAME=queue, SLUICE_HEARTBEAT_FILE=str(heartbeat)), heartbeat=heartbeat)


def _env(**additions: str) -> dict[str, str]:
    # The children must import this very code, wherever `serve` was started from.
    path = os.pathsep.join(filter(None, [str(Path(__file__).parents[2]), os.environ.get("PYTHONPATH")]))
    own = {"PYTHONPATH": path, "SLUICE_HOME": str(settings.HOME), "SLUICE_URL": settings.PUBLIC_URL}
    # Both kinds of child fork, after which macOS would end a process that first uses one of its own frameworks.
    return os.environ | own | {"OBJC_DISABLE_INITIALIZE_FORK_SAFETY": "YES"} | additions
