"""The LLM as a tier of the ladder: taking a waiting request, asking the model, and weighing its answer."""

import time
from collections.abc import Sequence
from datetime import timedelta
from functools import partial

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from classification.engine.concluding.decision import MOST_RETURNS
from classification.engine.policy.schema import Policy
from classification.engine.risk import house_rules
from classification.engine.terms import Clarity, Json, Reason, State, Tier
from classification.engine.verdict import AmbiguityReport, Request
from classification.intake import new_rounds
from classification.policies import labels
from classification.policies.active_policies import default_above, policy_of
from escalation import ladder
from escalation.ladder import Report
from escalation.llm import consulting, meter
from escalation.llm.meter import LlmError
from escalation.models import Escalation

LONGEST_WAIT = timedelta(minutes=2)
TROUBLE = {
    "ALLOWANCE_SPENT": "the token allowance is spent",
    "TIMEOUT": "gave no answer in time",
    "UNAVAILABLE": "could not be reached",
    "KEY_REFUSED": "did not accept Sluice's key",
    "NO_SUCH_MODEL": "was not found under that address and model name",
    "OUT_OF_CREDIT": "has no credit left at its provider",
    "RATE_LIMITED": "is over its provider's rate limit",
    "SERVER_ERROR": "failed with a server error",
    "BAD_REQUEST": "did not accept the request",
    "UNREADABLE": "sent something other than a chat completion",
    "REFUSED": "refused to answer",
    "INVALID": "gave no valid answer",
}


def waiting() -> QuerySet[Escalation]:
    return _with_the_llm().filter(llm_started_at=None)


def run_next() -> None:
    for escalation in waiting().select_related("classification").order_by("created_at")[:10]:
        with transaction.atomic():
            # No tier runs twice: a duplicate task loses here, and after a crash the sweep sends it to a person.
            is_ours = waiting().filter(pk=escalation.pk).update(llm_started_at=timezone.now())
        if is_ours:
            return _run(escalation)
    return None


def sweep() -> None:
    """Pass to a person each request that a dead worker dropped, or that no worker took in time."""
    meter.release_abandoned()
    now = timezone.now()
    dropped = Q(llm_started_at__lt=now - timedelta(seconds=consulting.time_allowed() + 10))
    for escalation in _with_the_llm().filter(dropped | Q(llm_started_at=None, created_at__lt=now - LONGEST_WAIT)):
        ladder.conclude(escalation, Report(Tier.LLM, TROUBLE["TIMEOUT"]))


def weigh(
    ambiguity: AmbiguityReport,
    request: Request,
    result: Json,
    policy: Policy,
    agreed_to: Sequence[str],
    default: Policy | None,
) -> Report:
    """Turn the LLM's answer into a report. Under a policy other than `default`, pass that too: its rules apply."""
    question = ambiguity.clarification_question
    # Where no rule could read the text, the LLM's word alone would stand between it and going through.
    is_unread = result["failure_code"] == "F04" or not result["explanation"]["is_readable"]
    relabelled = ladder.relabelled(result, result, ambiguity.routing_target, ambiguity.risk_level)
    rules = house_rules.stopping_once_relabelled(policy, request, result, relabelled, agreed_to, default)
    report = partial(
        Report, Tier.LLM, category=ambiguity.routing_target, confidence=ambiguity.confidence, risk=ambiguity.risk_level
    )
    if ambiguity.risk_level and ambiguity.risk_level.hold_priority:
        return report("raised the risk", rules=rules)
    if rules:
        return report("set off a house rule", rules=rules)
    if is_unread and not policy.llm_settles_unmatched:
        return report("made a suggestion")
    if ambiguity.confidence < policy.thresholds.llm_handoff:
        return report("was not sure enough")
    if ambiguity.classification is Clarity.CLEAR:
        return report("settled it", State.CLASSIFIED)
    if not question or question in request.questions or request.returns >= MOST_RETURNS:
        return report("had no question left to ask")
    reason = Reason(ambiguity.classification)
    return report("asked a question", State.NEEDS_CLARIFICATION, reason=reason, questions=(question,))


def _with_the_llm() -> QuerySet[Escalation]:
    return Escalation.objects.open().filter(handler=Escalation.Handler.LLM)


def _run(escalation: Escalation) -> None:
    classification, started = escalation.classification, time.monotonic()
    request, policy = new_rounds.request_of(classification), policy_of(classification.policy)
    try:
        examples = labels.nearest_of_same_client(classification)
        ambiguity = consulting.consult(request, classification.verdict, policy, examples=examples, about=classification)
        default = default_above(classification.policy)
        report = weigh(ambiguity, request, classification.verdict, policy, classification.agreed_to, default)
    except LlmError as error:
        report = Report(Tier.LLM, TROUBLE[str(error)])
    ladder.conclude(escalation, report.timed_from(started))
