"""Counters kept by each web process. `serve` gives the processes a folder in which they add up.

`policy` and `client` are the names of stored ones, never a caller's own text, so no caller can add series at will.
"""

from prometheus_client import Counter, Histogram

from classification.engine.verdict import Verdict
from classification.models import Classification

SECONDS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.2, 0.5, 1, 2.5, 10)
SOURCE = ("policy", "client")

VERDICTS = Counter("sluice_verdicts", "Verdicts given.", [*SOURCE, "state", "reason", "risk"])
CLASSIFICATION_SECONDS = Histogram("sluice_classification_seconds", "Time in the engine.", SOURCE, buckets=SECONDS)
SUBMISSION_SECONDS = Histogram(
    "sluice_submission_seconds", "Time from reading a submission to storing it.", SOURCE, buckets=SECONDS
)


def count_verdict(classification: Classification, verdict: Verdict) -> None:
    source = classification.policy, classification.client.name
    VERDICTS.labels(*source, verdict.state, verdict.reason or "", verdict.risk or "").inc()
    if verdict.ladder:
        CLASSIFICATION_SECONDS.labels(*source).observe(verdict.ms / 1000)
