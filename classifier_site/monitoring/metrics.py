"""`/metrics` for Prometheus. What the database knows is read from it, so it is right whichever machine answers."""

import os
from collections.abc import Iterator
from typing import Any

from django.db.models import Count, Min, QuerySet, Sum
from django.http import HttpResponse
from django.utils import timezone
from prometheus_client import CONTENT_TYPE_LATEST, REGISTRY, CollectorRegistry, Metric, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector
from rest_framework.request import Request

from classification.engine.terms import Priority
from classification.models import Attempt, AuditRecord, KeyScope, Message, Queue
from classifier_site.api.base import KeyedView
from escalation.models import Escalation


class Backlogs(Collector):
    """The metrics that are read from the database at each scrape: queues, holds, failed deliveries and the trail."""

    def collect(self) -> Iterator[Metric]:
        # Two queries, so that each is served by its partial index.
        waiting = Message.objects.filter(due_at__isnull=False, state=Message.State.PENDING)
        yield from _backlog("sluice_queue", "Messages not yet delivered", waiting, "queue", Queue.values)
        parked = Message.objects.filter(state=Message.State.PARKED)
        yield from _backlog("sluice_parked", "Parked messages", parked, "queue", Queue.values)
        held = Escalation.objects.queue()
        yield from _backlog(
            "sluice_review", "Requests waiting for a person", held, "priority", [Priority.IMMEDIATE, Priority.HIGH]
        )

        failures = CounterMetricFamily("sluice_delivery_failures", "Failed delivery attempts.", labels=["queue"])
        counts = dict(Attempt.objects.filter(succeeded=False).values_list("message__queue").annotate(Sum("times")))
        for queue in Queue.values:
            failures.add_metric([queue], counts.get(queue, 0))
        yield failures
        unsealed = AuditRecord.objects.filter(sequence=None).count()
        yield GaugeMetricFamily("sluice_audit_unsealed", "Audit records not yet in the chain.", value=unsealed)


def _backlog(name: str, what: str, rows: QuerySet[Any], label: str, groups: list[str]) -> Iterator[Metric]:
    """Yield two gauges, the number of rows and the age of the oldest, for each of `groups` in the column `label`."""
    depth = GaugeMetricFamily(f"{name}_depth", f"{what}.", labels=[label])
    age = GaugeMetricFamily(f"{name}_oldest_seconds", f"{what}: the age of the oldest.", labels=[label])
    now = timezone.now()
    found = {row[0]: row[1:] for row in rows.order_by().values_list(label).annotate(Count("id"), Min("created_at"))}
    for group in groups:
        count, oldest = found.get(group, (0, now))
        depth.add_metric([group], count)
        age.add_metric([group], max((now - oldest).total_seconds(), 0))
    yield from (depth, age)


class MetricsView(KeyedView):
    scopes = {"GET": (KeyScope.METRICS, KeyScope.CONSUME)}
    schema = None

    def get(self, request: Request) -> HttpResponse:
        registry = CollectorRegistry()
        if "PROMETHEUS_MULTIPROC_DIR" in os.environ:
            MultiProcessCollector(registry)
        else:
            registry.register(REGISTRY)
        registry.register(Backlogs())
        return HttpResponse(generate_latest(registry), content_type=CONTENT_TYPE_LATEST)
