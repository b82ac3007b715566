"""What the expert does with a request. It chooses the category again, and the same decision table decides."""

import logging
import time
from datetime import timedelta

from django.db.models import Q, QuerySet
from django.utils import timezone

from classification.common.compiled_sql import compiled
from classification.engine.judge import Engine
from classification.engine.risk import house_rules
from classification.engine.terms import Json, Reason, State, Tier
from classification.engine.verdict import Request
from classification.intake import new_rounds
from escalation import ladder
from escalation.expert import readiness
from escalation.ladder import Report
from escalation.models import Escalation

logger = logging.getLogger(__name__)

LONGEST_WAIT = timedelta(minutes=1)


def waiting() -> QuerySet[Escalation]:
    return Escalation.objects.open().filter(handler=Escalation.Handler.EXPERT).order_by("created_at")


@compiled
def oldest_waiting(*policies: str) -> QuerySet[Escalation]:
    """The hold that has waited longest under any of these policies. The worker asks many times a second."""
    return waiting().filter(classification__policy__in=policies).select_related("classification")[:1]


def run(escalation: Escalation, expert: Engine) -> None:
    """Judge one waiting request, and settle it or pass it on. `expert` comes from `Engine.with_expert`."""
    classification, started = escalation.classification, time.monotonic()
    try:
        report = weigh(expert, new_rounds.request_of(classification), classification.verdict)
    except Exception:
        logger.exception("The expert failed on %s", classification.id)
        report = Report(Tier.EXPERT, "failed")
    ladder.conclude(escalation, report.timed_from(started))


def sweep() -> None:
    """Pass on what has waited for a minute, and what the expert is no longer ready for."""
    is_late = Q(created_at__lt=timezone.now() - LONGEST_WAIT)
    for escalation in waiting().filter(is_late | ~Q(classification__policy__in=readiness.ready_policies())):
        ladder.conclude(escalation, Report(Tier.EXPERT, "gave no answer in time"))


def weigh(expert: Engine, request: Request, result: Json) -> Report:
    """The expert's report on a request whose first verdict was `result`."""
    verdict = expert.judge(request)
    # Its risk rules are the first verdict's, so they find more only if the policy has changed since.
    risk = verdict.risk if verdict.reason in (Reason.HIGH_RISK_LEVEL, Reason.CRITICAL_RISK_LEVEL) else None
    labels = ladder.relabelled(result, result, verdict.category, risk)
    default = expert.default.policy if expert.default else None
    rules = house_rules.stopping_once_relabelled(expert.policy, request, result, labels, verdict.agreed_to, default)
    is_settled = verdict.state is State.CLASSIFIED and not verdict.details.get("uncertain") and not rules
    summaries = {
        "raised the risk": risk,
        "set off a house rule": rules,
        "settled it": is_settled,
        "found something missing": verdict.state is State.NEEDS_CLARIFICATION,
    }
    return Report(
        Tier.EXPERT,
        next((summary for summary, applies in summaries.items() if applies), "was not sure enough"),
        state=State.CLASSIFIED if is_settled else None,
        category=verdict.category,
        confidence=verdict.probability,
        risk=risk,
        rules=rules,
    )
