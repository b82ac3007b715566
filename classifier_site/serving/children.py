"""The processes that make up a running Sluice."""

import os
import socket
import sys
from pathlib import Path

from django.conf import settings

from classifier_site.background import duties
from classifier_site.serving.supervisor import Child
from escalation.expert import readiness


def web_workers(listener: socket.socket, scratch: Path) -> list[Child]:
    """Describe the web workers. All accept from `serve`'s socket, so connections queue while one restarts."""
    (metrics := scratch / "metrics").mkdir()
    command = [sys.executable, "-P", "-m", "classifier_site.serving.web_worker", str(listener.fileno())]
    # Requests already run side by side; BLAS threads under each would only fight them for the cores.
    env = _env(SLUICE_PROCESS="web", PROMETHEUS_MULTIPROC_DIR=str(metrics), OPENBLAS_NUM_THREADS="1")
    return [
        Child("web worker", command, env, scratch / f"web-{number}.heartbeat", pass_fds=[listener.fileno()])
        for number in range(settings.WEB_WORKERS)
    ]


def workers(scratch: Path) -> list[Child]:
    return [*_clusters(scratch), _expert()] if readiness.is_on() else _clusters(scratch)


def _expert() -> Child:
    """Describe the expert's process. It has no heartbeat, because its download may take many minutes."""
    command = [sys.executable, "-P", "-m", "classifier_site", "run_expert"]
    return Child("expert", command, _env(OPENBLAS_NUM_THREADS="1", HF_HUB_DISABLE_PROGRESS_BARS="1"))


def _clusters(scratch: Path) -> list[Child]:
    """One django-q2 cluster for each queue of background work."""
    command = [sys.executable, "-P", "-m", "classifier_site", "qcluster", "--skip-checks"]
    return [
        Child(f"{queue} cluster", command, _env(Q_CLUSTER_NAME=queue), scratch / f"{queue}.heartbeat")
        for queue in duties.clusters()
    ]


def _env(**additions: str) -> dict[str, str]:
    # The children must import this very code, wherever `serve` was started from.
    path = os.pathsep.join(filter(None, [str(Path(__file__).parents[2]), os.environ.get("PYTHONPATH")]))
    own = {"PYTHONPATH": path, "SLUICE_HOME": str(settings.HOME), "SLUICE_URL": settings.PUBLIC_URL}
    # The clusters fork, after which macOS would end a process that first uses one of its own frameworks.
    return os.environ | own | {"OBJC_DISABLE_INITIALIZE_FORK_SAFETY": "YES"} | additions
