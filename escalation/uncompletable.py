"""Describing a task that could not be completed. Passive: nothing here retries, escalates or notifies."""

import contextlib
import logging
import time
from functools import cache
from pathlib import Path
from typing import Annotated, Any

import yaml
from django.db import transaction
from pydantic import Field

from classification.audit import logs
from classification.common.errors import Refusal
from classification.engine.admission import Body, FilledText, Rejection, parse
from classification.engine.policy.language import as_list
from classification.engine.reading.lexicon import Lexicon, as_either
from classification.engine.reading.text import plain, words
from classification.engine.terms import Json
from classification.models import Client
from classification.privacy.masking import masked
from classification.rounds.outcomes import timestamp
from escalation.models import UncompletableTask

logger = logging.getLogger(__name__)

INVALID_INPUT, INTERNAL_ERROR = "INVALID_INPUT", "INTERNAL_ERROR"


class FailedTask(Body):
    task_id: Annotated[FilledText, Field(max_length=200)]
    failure_reason: FilledText


def generate_uncompletable_task_output(
    task_id: object, failure_reason: object, *, client: Client | None = None
) -> Json:
    """Store and return the description. Never raises: a failure gives `error`, `error_type` and `error_details`."""
    started = time.perf_counter()
    _log("UNCOMPLETABLE_TASK_STARTED", status="started")
    try:
        task = parse(FailedTask, {"task_id": task_id, "failure_reason": failure_reason})
        output = as_output(_store(task, client))
    except Rejection as rejection:
        output = Refusal(INVALID_INPUT, str(rejection), **rejection.details).as_json()
    except Exception as error:
        with contextlib.suppress(Exception):
            logger.exception("Could not store an uncompletable task")
        output = Refusal(INTERNAL_ERROR, "The output could not be stored.", cause=type(error).__name__).as_json()
    _log(
        "UNCOMPLETABLE_TASK_FINISHED",
        status="error" if "error" in output else "success",
        task_id=output.get("task_id"),
        output_id=output.get("output_id"),
        duration_ms=round((time.perf_counter() - started) * 1000, 2),
    )
    return output


def as_output(task: UncompletableTask) -> Json:
    return {
        "output_id": str(task.output_id),
        "task_id": task.task_id,
        "reason": task.reason,
        "suggestions": task.suggestions,
        "risk_warnings": task.risk_warnings,
        "generated_at": timestamp(task.generated_at),
    }


@transaction.atomic
def _store(task: FailedTask, client: Client | None) -> UncompletableTask:
    # The failure text only selects among fixed sentences. None of it is quoted, so it cannot make them prescriptive.
    kinds, signs = _kinds()
    found = signs.tags(words(plain(task.failure_reason).text))
    kind = next((name for name in kinds if name in found), "unknown")
    return UncompletableTask.objects.create(
        client=client,
        task_id=task.task_id,
        reason=masked(task.failure_reason),
        kind=kind,
        suggestions=list(kinds[kind]["suggestions"]),
        risk_warnings=list(kinds[kind]["risk_warnings"]),
    )


@cache
def _kinds() -> tuple[Json, Lexicon]:
    """Load the kinds of failure, and a lexicon of the words that point to each."""
    kinds = yaml.safe_load(Path(__file__).with_name("failure_kinds.yaml").read_bytes())
    return kinds, Lexicon({name: as_list(kind["signs"]) for name, kind in kinds.items()}, as_either)


def _log(event: str, **fields: Any) -> None:
    with contextlib.suppress(Exception):
        logs.emit(logging.INFO, event, **fields)
