"""The expert for `classify` and `evaluate`, which store nothing."""

import time
from dataclasses import replace
from functools import cached_property

from classification.engine.judge import Engine
from classification.engine.model.cache import Progress, silently
from classification.engine.verdict import Request, Verdict
from classification.evaluation.report import Judged
from classification.policies import active_policies
from escalation import ladder
from escalation.expert import readiness, tier
from escalation.ladder import Report


class DryRunExpert:
    """The expert, run inside a command. It is downloaded and loaded only when an unsure request first needs it."""

    def __init__(self, engine: Engine, progress: Progress = silently) -> None:
        self._engine, self._progress = engine, progress

    def report_on(self, request: Request, verdict: Verdict) -> Report | None:
        """Return the expert's report, or None if the request is not for the expert or there is no expert."""
        if not (ladder.is_for_expert(verdict) and readiness.is_on() and self._expert):
            return None
        started = time.monotonic()
        report = tier.weigh(self._expert, request, verdict.as_result())
        return report.timed_from(started)

    def after(self, judged: Judged) -> Judged:
        """A labelled row's verdict, as the expert would leave it."""
        report = self.report_on(judged.case.request, judged.verdict)
        return replace(judged, verdict=report.applied_to(judged.verdict)) if report else judged

    @cached_property
    def _expert(self) -> Engine | None:
        models = active_policies.expert_models(download=True, progress=self._progress)
        return self._engine.with_expert(models) if models else None
