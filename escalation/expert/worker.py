"""The process that runs the expert. It is not a django-q2 cluster, whose every worker would load the model."""

import logging
import os
import time
from concurrent.futures import Future, ThreadPoolExecutor, wait
from datetime import timedelta
from typing import NoReturn

from django.db import Error, connection

from classification.engine.judge import Engine
from classification.engine.model.cache import ModelCache
from classification.policies import active_policies
from escalation.expert import readiness, tier

logger = logging.getLogger(__name__)

NICENESS = 10
POLL_SECONDS = 0.02
CACHED_FIT_SECONDS = 0.1
RENEW_SECONDS = 3
RETRY_AFTER = timedelta(minutes=10)


def run() -> NoReturn:
    """Download and load the expert, then serve requests until the process is ended."""
    os.nice(NICENESS)
    readiness.mark_failed(timedelta(0))
    while not (models := active_policies.expert_models(download=True)):
        readiness.mark_failed(RETRY_AFTER)
        time.sleep(RETRY_AFTER.total_seconds())
    worker = Worker(models)
    while True:
        try:
            if not worker.step():
                time.sleep(POLL_SECONDS)
        except Error as error:
            logger.warning("The database is unavailable: %s", error)
            connection.close()
            time.sleep(1)


class Worker:
    """Judges waiting requests one at a time. Policies are fitted on another thread, since a large one takes minutes."""

    def __init__(self, models: ModelCache) -> None:
        self._models, self._fitting = models, ThreadPoolExecutor(1)
        self._experts: dict[str, tuple[Engine, Future[Engine | None]]] = {}
        self._ready: list[str] = []
        self._renew_at = 0.0

    def step(self) -> bool:
        """Judge the oldest waiting request whose policy is fitted. Returns whether there was one."""
        if time.monotonic() >= self._renew_at:
            self._ready = [name for name in active_policies.active_names() if self._expert_for(name)]
            readiness.mark_ready(self._ready)
            self._renew_at = time.monotonic() + RENEW_SECONDS
        escalation = next(iter(tier.oldest_waiting(*self._ready)), None) if self._ready else None
        if escalation is None or not (expert := self._expert_for(escalation.classification.policy)):
            return False
        tier.run(escalation, expert)
        return True

    def _expert_for(self, policy: str) -> Engine | None:
        """The expert for the policy's active version, or None while that is being fitted."""
        engine = active_policies.engine_for(policy)
        if policy not in self._experts or self._experts[policy][0] is not engine:
            self._experts[policy] = engine, self._fitting.submit(self._fit, engine)
        fitting = self._experts[policy][1]
        # Most fits come from the cache, and are worth a moment's wait.
        return fitting.result() if wait([fitting], timeout=CACHED_FIT_SECONDS).done else None

    def _fit(self, engine: Engine) -> Engine | None:
        try:
            return engine.with_expert(self._models)
        except Exception:
            logger.exception("The expert could not be fitted to the policy %r", engine.definition.name)
            return None
