"""The log entries that operators read. Request text never appears in them."""

import logging
from typing import Any

from classification.audit.entries import VERDICT_FIELDS, entry
from classification.common import tracing
from classification.engine.terms import Failure
from classification.models import Classification

logger = logging.getLogger("sluice.events")


def emit(level: int, event: str, about: Classification | None = None, **fields: Any) -> None:
    """Write one entry, with the trace ids of the round that it is about, or else of the current HTTP request."""
    if logger.isEnabledFor(level):
        ids = about.trace_ids if about else tracing.current.get()
        traced = {"request_id": ids.request_id or None, "traceparent": ids.traceparent}
        logger.log(level, "%(event)s", entry(logging.getLevelName(level), event, about) | traced | fields)


def classified(classification: Classification) -> None:
    """Write a verdict's log entries. Called after commit, so a submission that lost a race logs nothing."""
    explanation = classification.verdict["explanation"]
    if logger.isEnabledFor(logging.DEBUG):
        _log_scoring(classification)
    confidence = explanation and explanation["confidence"]
    if confidence and confidence["score"] < confidence["threshold"]:
        emit(
            logging.WARNING,
            "LOW_CONFIDENCE_WARNING",
            classification,
            threshold=confidence["threshold"],
            contributing_factors={name: factor["value"] for name, factor in confidence["factors"].items()},
        )
    if code := classification.failure_code:
        message = classification.verdict.get("error_message") or Failure(code).name.replace("_", " ").capitalize()
        failed(classification, Failure(code), message)
    if classification.is_held:
        escalated(classification)
    emit(logging.INFO, "CLASSIFICATION_COMPLETE", classification)


def escalated(classification: Classification) -> None:
    assert classification.hold
    emit(
        logging.WARNING,
        "ESCALATION_TRIGGERED",
        classification,
        escalation_reason=classification.hold["escalation_reason"],
        candidate_categories=classification.verdict["candidate_categories"],
    )


def failed(classification: Classification, failure: Failure, message: str) -> None:
    emit(
        logging.ERROR,
        "CLASSIFICATION_FAILED",
        classification,
        failure_type=failure.name,
        failure_code=failure.value,
        error_message=message,
    )


def _log_scoring(classification: Classification) -> None:
    """Write the DEBUG entries that show how a round's category was chosen."""

    def debug(event: str, **fields: Any) -> None:
        emit(logging.DEBUG, event, classification, **dict.fromkeys(VERDICT_FIELDS), **fields)

    debug("CLASSIFICATION_STARTED", input_length=len(classification.text), timestamp=classification.created_at)
    if not (explanation := classification.verdict["explanation"]):
        return
    for category, score in explanation["category_scores"].items():
        # The policy's keyword, not the requester's spelling of it.
        keywords = [match["keyword"] for match in explanation["matches"] if match["category"] == category]
        debug(
            "CATEGORY_EVALUATION",
            category=category,
            keyword_matches=keywords,
            keyword_count=len(keywords),
            match_score=score,
        )
    if tie := explanation["tie_break"]:
        debug("TIE_BREAKING_APPLIED", tied_categories=tie["tied"], tie_breaking_step=tie["step"], winner=tie["winner"])
