"""`/healthz`, which tests the database, the model, the workers and the disk by using them."""

import logging
import shutil
from datetime import timedelta

from django.conf import settings
from django.db import Error, connection
from django.http import HttpRequest, JsonResponse
from django.utils import timezone
from django.views.decorators.cache import never_cache

from classification.engine.verdict import Request
from classification.models import Lease
from classification.policies.active_policies import engine_for
from classification.policies.model_files import load_encoder
from classifier_site.background.duties import heartbeat_names
from escalation.expert import readiness

logger = logging.getLogger(__name__)

OK, DOWN = "ok", "down"
SILENCE_ALLOWED = timedelta(seconds=20)
WRITE_EVERY = timedelta(seconds=1)
FULL_BYTES, LOW_BYTES = 10 * 2**20, 100 * 2**20


@never_cache
def healthz(request: HttpRequest) -> JsonResponse:
    """Report each part, with 503 if one is down. `?skip=workers`, for load balancers, ignores the workers."""
    names = heartbeat_names()
    try:
        # A database that is full or read-only still answers queries, so it is made to write.
        Lease.objects.take("health", WRITE_EVERY)
        beating = Lease.objects.filter(name__in=names, finished_at__gte=timezone.now() - SILENCE_ALLOWED).count()
        parts = {"database": OK, "model": _model(), "workers": OK if beating == len(names) else DOWN}
        expert = readiness.status()
    except Error:
        parts = {"database": DOWN, "model": "unknown", "workers": "unknown"}
        expert = "off"
    parts["encoder"] = OK if load_encoder()[0] else "unavailable"
    parts["disk"] = _disk()
    is_down = any(
        state == DOWN and (name, request.GET.get("skip")) != ("workers", "workers") for name, state in parts.items()
    )
    status = DOWN if is_down else OK if set(parts.values()) == {OK} else "degraded"
    # Requests go on up the ladder without the expert, so it has no part in the status.
    return JsonResponse({"status": status, **parts, "expert": expert}, status=503 if is_down else 200)


def _disk() -> str:
    """Check the free space. SQLite can rewrite one row in place long after there is no room for a request."""
    free = shutil.disk_usage(settings.HOME).free
    if free < FULL_BYTES and connection.vendor == "sqlite":
        return DOWN
    return "low" if free < LOW_BYTES else OK


def _model() -> str:
    """Check the default policy's engine by having it judge a request."""
    try:
        verdict = engine_for().judge(Request("Summarise the health of the service"))
    except Exception:
        logger.exception("The model failed its health check")
        return DOWN
    return DOWN if "missing_factors" in verdict.details else OK
