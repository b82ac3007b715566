"""`/healthz`: each part is made to do its job, not just asked whether it is there."""

import logging
from datetime import timedelta

from django.db import Error
from django.http import HttpRequest, JsonResponse
from django.utils import timezone
from django.views.decorators.cache import never_cache

from classification.engine.verdict import Request
from classification.engines import engine_for, load_encoder
from classification.models import Lease
from classifier_site.background.duties import heartbeat_names

logger = logging.getLogger(__name__)

OK, DOWN = "ok", "down"
SILENCE_ALLOWED = timedelta(seconds=20)


@never_cache
def healthz(request: HttpRequest) -> JsonResponse:
    """A load balancer passes `?skip=workers`: web machines can take requests while the workers are away."""
    names = heartbeat_names()
    try:
        beating = Lease.objects.filter(name__in=names, finished_at__gte=timezone.now() - SILENCE_ALLOWED).count()
        parts = {"database": OK, "model": _model(), "workers": OK if beating == len(names) else DOWN}
    except Error:
        parts = {"database": DOWN, "model": "unknown", "workers": "unknown"}
    parts["encoder"] = OK if load_encoder()[0] else "unavailable"
    is_down = any(
        state == DOWN and (name, request.GET.get("skip")) != ("workers", "workers") for name, state in parts.items()
    )
    status = DOWN if is_down else OK if set(parts.values()) == {OK} else "degraded"
    return JsonResponse({"status": status, **parts}, status=503 if is_down else 200)


def _model() -> str:
    try:
        verdict = engine_for().judge(Request("Summarise the health of the service"))
    except Exception:
        logger.exception("The model failed its health check")
        return DOWN
    return DOWN if "missing_factors" in verdict.details else OK
