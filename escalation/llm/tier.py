"""The third rung of the ladder. It may classify, ask or pass on, and may raise risk but never lower it."""

import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import timedelta

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from classification import actions
from classification.engine.concluding.decision import MOST_RETURNS
from classification.engine.policy.schema import Policy
from classification.engine.risk import house_rules
from classification.engine.terms import Clarity, Complexity, Json, Priority, Reason, Risk, State, Tier
from classification.engine.verdict import AmbiguityReport, Request, Step
from classification.intake import new_rounds
from classification.models import DecidedBy
from classification.policies import labels
from classification.policies.active_policies import default_above, policy_of
from classification.rounds import events
from classification.rounds.outcomes import Outcome, current_labels
from escalation import holds
from escalation.llm import client, consulting, meter
from escalation.llm.meter import LlmError
from escalation.models import Escalation

REASONS = (Reason.LOW_CONFIDENCE, Reason.CATEGORY_MATCH_FAILURE)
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


@dataclass(frozen=True)
class Report:
    """What the policy makes of the LLM's answer. With no state, a person decides."""

    summary: str
    state: State | None = None
    ambiguity: AmbiguityReport | None = None
    rules: Sequence[house_rules.Fired] = ()
    """Those that stop the request under the LLM's labels."""

    def as_step(self, ms: float = 0) -> Step:
        """In Sluice's words and not the model's, because callers read the ladder."""
        category, confidence = (
            (self.ambiguity.routing_target, self.ambiguity.confidence) if self.ambiguity else (None, None)
        )
        return Step(Tier.LLM, category, confidence, self.summary, ms)


def takes(reason: Reason | None) -> bool:
    return client.is_configured() and reason in REASONS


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
    """Work that a dead worker dropped, or that no worker took, goes to a person."""
    meter.release_abandoned()
    now = timezone.now()
    dropped = Q(llm_started_at__lt=now - timedelta(seconds=consulting.time_allowed() + 10))
    for escalation in _with_the_llm().filter(dropped | Q(llm_started_at=None, created_at__lt=now - LONGEST_WAIT)):
        _conclude(escalation, Report(TROUBLE["TIMEOUT"]), ms=0)


def weigh(
    ambiguity: AmbiguityReport,
    request: Request,
    result: Json,
    policy: Policy,
    agreed_to: Sequence[str],
    default: Policy | None,
) -> Report:
    """What to do with the LLM's answer. Under any other policy, pass `default`, whose rules apply too."""
    question = ambiguity.clarification_question
    # Where no rule could read the text, the LLM's word alone would stand between it and going through.
    is_unread = result["failure_code"] == "F04" or not result["explanation"]["is_readable"]
    relabelled = _labels(result, result, ambiguity)
    rules = house_rules.stopping_once_relabelled(policy, request, result, relabelled, agreed_to, default)
    if ambiguity.risk_level and ambiguity.risk_level.hold_priority:
        return Report("raised the risk", None, ambiguity, rules)
    if rules:
        return Report("set off a house rule", None, ambiguity, rules)
    if is_unread and not policy.llm_settles_unmatched:
        return Report("made a suggestion", None, ambiguity)
    if ambiguity.confidence < policy.thresholds.llm_handoff:
        return Report("was not sure enough", None, ambiguity)
    if ambiguity.classification is Clarity.CLEAR:
        return Report("settled it", State.CLASSIFIED, ambiguity)
    if question in request.questions or request.returns >= MOST_RETURNS:
        return Report("had no question left to ask", None, ambiguity)
    return Report("asked a question", State.NEEDS_CLARIFICATION, ambiguity)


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
        report = Report(TROUBLE[str(error)])
    _conclude(escalation, report, ms=round((time.monotonic() - started) * 1000))


@transaction.atomic
def _conclude(escalation: Escalation, report: Report, *, ms: float) -> None:
    classification = events.locked(escalation.classification)
    # A reviewer, the caller or expiry may have got there first.
    current = Escalation.objects.open().filter(pk=escalation.pk, expires_at__gt=timezone.now()).first()
    said = report.ambiguity
    warns = said and said.risk_level and said.risk_level.hold_priority
    if current is None or (current.handler != Escalation.Handler.LLM and not warns):
        return
    current.classification = classification
    step = report.as_step(ms)
    events.append(events.new(classification, events.Kind.CONSULTED, actor=events.LLM, step=asdict(step)))
    actions.climb(classification, step)
    final = current_labels(classification)
    final = _labels(final, classification.verdict, said) if said else final
    # A first approver may have raised the risk meanwhile.
    if said and report.state and not classification.chain_hold:
        outcome = Outcome.of(
            classification,
            state=report.state,
            decided_by=DecidedBy.LLM,
            reason=None if report.state is State.CLASSIFIED else Reason(said.classification),
            questions=tuple(filter(None, [said.clarification_question])),
            **final,
        )
        holds.resolve(classification, outcome=outcome, actor=events.LLM)
        return
    assert classification.hold
    review_actions = classification.hold["suggested_review_actions"]
    # A house rule may have allowed a high level, so this becomes a risk hold only if the LLM itself warned.
    if warns and (priority := Risk(final["risk_level"]).hold_priority):
        classification.chain_hold = classification.chain_hold or priority
        current.reason = Reason[f"{final['risk_level']}_RISK_LEVEL"]
        holds.prioritise(current, Priority.IMMEDIATE if current.priority == Priority.IMMEDIATE else priority)
        review_actions = ["Read why the LLM found this risky; the rules did not.", *review_actions]
    if report.rules:
        _hold_under(report.rules, current)
        review_actions = [*map(_review_action, report.rules), *review_actions]
    holds.hand_to_person(current, labels=final, review_actions=review_actions, actor=events.LLM)


def _hold_under(rules: Sequence[house_rules.Fired], escalation: Escalation) -> None:
    """Even a rule that denies only holds here, since the LLM's labels may be wrong."""
    classification = escalation.classification
    is_critical = classification.risk == Risk.CRITICAL and any(fired.is_lapsed_allow for fired in rules)
    classification.chain_hold = Priority.IMMEDIATE if is_critical else classification.chain_hold or Priority.HIGH
    escalation.reason = Reason.HOUSE_RULE
    holds.prioritise(escalation, Priority(classification.chain_hold))
    if team := next((fired.rule.team for fired in rules if fired.rule.team), None):
        classification.exchange.rounds.filter(Q(named_team="") | Q(pk=classification.pk)).update(named_team=team)


def _review_action(fired: house_rules.Fired) -> str:
    effect = "does not allow it" if fired.is_lapsed_allow else "applies"
    return f"As the LLM labelled it, the house rule “{fired.rule.name}” {effect}."


def _labels(before: Json, result: Json, said: AmbiguityReport) -> Json:
    explanation = result["explanation"]
    category = said.routing_target or before["primary_category"]
    return {
        "primary_category": category,
        "secondary_tags": [tag for tag in before["secondary_tags"] if tag != category],
        "complexity_level": Complexity.of(explanation["complexity"]["score"]),
        "risk_level": Risk.highest([before["risk_level"], Risk.of(explanation["risk"]["score"]), said.risk_level]),
    }
