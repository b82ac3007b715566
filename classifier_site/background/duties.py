"""The recurring background jobs, called duties. Each is due when Sluice's tables say so, and is safe to run twice."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from pathlib import Path

from django.conf import settings
from django.utils import timezone
from django_q.conf import Conf

from classification.audit import chain
from classification.handoff import push
from classification.models import Lease, Queue
from escalation import holds
from escalation.expert import tier as expert_tier
from escalation.llm import client, tier
from review.learning import refits, spot_checks
from review.models import Channel
from review.notices import emails
from review.notices import outbox as notices
from review.queries import drafts

MAIN, LLM = "sluice", "llm"
LLM_LEASE = timedelta(minutes=2)


@dataclass(frozen=True)
class Duty:
    run: Callable[[], object]
    every: float
    """Seconds between looks."""
    is_due: Callable[[], bool] = lambda: True
    lease: timedelta | None = timedelta(seconds=30)
    """Only one worker anywhere runs the duty, unless it takes longer than this. With None, each cluster does."""
    cluster: str = MAIN


def clusters() -> list[str]:
    """Name the clusters to run. The LLM has its own, so that a slow model never delays a delivery."""
    return [MAIN, LLM] if client.is_configured() else [MAIN]


def heartbeat_names() -> list[str]:
    return [f"heartbeat:{cluster}" for cluster in clusters()]


def ask_the_llm() -> None:
    # A person is watching a draft, so drafts go first.
    (drafts.run_next if drafts.waiting().exists() else tier.run_next)()


def llm_has_work() -> bool:
    return drafts.waiting().exists() or tier.waiting().exists()


def beat() -> None:
    """Record that this cluster is running tasks. `serve` restarts one that falls silent."""
    now = timezone.now()
    Lease.objects.update_or_create(name=f"heartbeat:{Conf.CLUSTER_NAME}", defaults={"until": now, "finished_at": now})
    if path := os.environ.get("SLUICE_HEARTBEAT_FILE"):
        Path(path).touch()


DUTIES = {
    "heartbeat": Duty(beat, every=5, lease=None),
    **{f"deliver:{q}": Duty(partial(push.drain, q), every=0.2, is_due=partial(push.has_due, q)) for q in Queue.values},
    "probe": Duty(push.probe, every=15),
    "seal": Duty(chain.seal, every=1, is_due=chain.has_unsealed),
    "expire": Duty(holds.expire, every=1, is_due=holds.has_expired),
    "alert": Duty(emails.send, every=5, is_due=emails.has_news),
    "queue notices": Duty(notices.queue, every=2, is_due=notices.may_have_news),
    "sweep notices": Duty(notices.sweep, every=30, is_due=notices.has_channels),
    **{
        f"notify:{k}": Duty(partial(notices.send, k), every=1, is_due=partial(notices.has_due, k))
        for k in Channel.Kind.values
    },
    "spot checks": Duty(spot_checks.sample, every=10, is_due=lambda: settings.SPOT_CHECK_SHARE != 0),
    "refit": Duty(refits.refit_due, every=5, is_due=lambda: bool(refits.due_policies()), lease=timedelta(minutes=15)),
    "sweep expert tier": Duty(expert_tier.sweep, every=2, is_due=lambda: expert_tier.waiting().exists()),
    "sweep llm tier": Duty(tier.sweep, every=5),
    "sweep drafts": Duty(drafts.sweep, every=5),
    "llm heartbeat": Duty(beat, every=5, lease=None, cluster=LLM),
    **{
        f"llm:{place}": Duty(ask_the_llm, every=0.2, is_due=llm_has_work, lease=LLM_LEASE, cluster=LLM)
        for place in range(settings.LLM_CONCURRENCY)
    },
}


def perform(name: str) -> None:
    duty = DUTIES[name]
    duty.run()
    # After a failure the lease runs its course, which keeps a broken duty from spinning.
    if duty.lease:
        Lease.objects.release(name)
