"""Counters kept by each web process. `serve` gives the processes a folder in which they add up."""

from prometheus_client import Counter, Histogram

from classification.engine.verdict import Verdict

SECONDS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.2, 0.5, 1, 2.5, 10)

VERDICTS = Counter("sluice_verdicts", "Verdicts given.", ["state", "reason", "risk"])
CLASSIFICATION_SECONDS = Histogram("sluice_classification_seconds", "Time in the engine.", buckets=SECONDS)
SUBMISSION_SECONDS = Histogram(
    "sluice_submission_seconds", "Time from reading a submission to storing it.", buckets=SECONDS
)


def count_verdict(verdict: Verdict) -> None:
    VERDICTS.labels(verdict.state, verdict.reason or "", verdict.risk or "").inc()
    if verdict.ladder:
        CLASSIFICATION_SECONDS.observe(verdict.ms / 1000)
