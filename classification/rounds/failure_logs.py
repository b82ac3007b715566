"""Failure logs: what went wrong, what Sluice did about it, and whether that worked."""

from classification.engine.terms import Failure, State
from classification.models import Classification, FailureLog

RECOVERY_BY_STATE = {
    State.CLASSIFIED: "ROUTE_BEST_GUESS",
    State.NEEDS_CLARIFICATION: "REQUEST_CLARIFICATION",
    State.ESCALATED: "ESCALATE",
    State.REJECTED: "REJECT",
}


def log_failure(classification: Classification, failure: Failure) -> FailureLog:
    match failure:
        case Failure.SYSTEM_OVERLOAD:
            action, worked = "QUEUE_AND_RETRY", None
        case Failure.UNCLARIFIED_INPUT:
            action, worked = RECOVERY_BY_STATE[State.NEEDS_CLARIFICATION], None
        case _:
            action, worked = RECOVERY_BY_STATE[State(classification.state)], _has_recovered(classification)
    return classification.failures.create(
        failure_code=failure.value,
        failure_type=failure.name,
        input_hash=classification.input_hash,
        recovery_action=action,
        recovery_successful=worked,
    )


def note_recovery(classification: Classification) -> None:
    """Record on an exchange's open failures whether it recovered, going by how this round ended."""
    if (worked := _has_recovered(classification)) is not None:
        open_logs = FailureLog.objects.filter(recovery_successful=None).exclude(failure_code=Failure.SYSTEM_OVERLOAD)
        open_logs.filter(classification__exchange=classification.exchange_id).update(recovery_successful=worked)


def note_clarified(classification: Classification) -> None:
    """Mark the F03 failures under this clarification id as recovered, now that it has come back complete."""
    FailureLog.objects.filter(
        failure_code=Failure.UNCLARIFIED_INPUT,
        classification__client=classification.client,
        classification__clarification_id=classification.clarification_id,
    ).update(recovery_successful=True)


def _has_recovered(classification: Classification) -> bool | None:
    return {State.CLASSIFIED.value: True, State.REJECTED.value: False}.get(classification.outcome_state)
