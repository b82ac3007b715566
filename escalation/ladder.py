"""The background tiers of the ladder, the expert and the LLM: which one gets a request, and what its report does.

A tier may route a request, ask about it or pass it on. It may raise the risk, and never lowers it.
"""

import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from classification import actions
from classification.engine.risk import house_rules
from classification.engine.terms import Complexity, Json, Priority, Reason, Risk, State, Tier
from classification.engine.verdict import Step, Verdict
from classification.intake.new_rounds import request_of
from classification.models import Classification, DecidedBy
from classification.policies.active_policies import default_above, engine_for, policy_of
from classification.privacy import stored_calls
from classification.rounds import events
from classification.rounds.outcomes import Outcome, current_labels
from classification.sessions import agent_sessions, totals
from escalation import holds
from escalation.expert import readiness
from escalation.llm import client
from escalation.models import Escalation

Handler = Escalation.Handler

NAMES = {Tier.EXPERT: "the expert", Tier.LLM: "the LLM"}


@dataclass(frozen=True)
class Report:
    """What a tier made of a request. With no `state`, it passes the request on."""

    tier: Tier
    summary: str
    """In Sluice's words and not a model's, because callers read the ladder."""
    state: State | None = None
    category: str | None = None
    confidence: float | None = None
    risk: Risk | None = None
    reason: Reason | None = None
    """Why it asks its `questions`."""
    questions: tuple[str, ...] = ()
    rules: Sequence[house_rules.Fired] = ()
    """The house rules that stop the request under this category and risk."""
    ms: float = 0

    @property
    def step(self) -> Step:
        return Step(self.tier, self.category, self.confidence, self.summary, self.ms)

    def timed_from(self, started: float) -> "Report":
        """This report, with the time taken since `started` on the monotonic clock."""
        return replace(self, ms=round((time.monotonic() - started) * 1000))

    @property
    def finds_danger(self) -> bool:
        return bool(self.risk and self.risk.hold_priority)

    def outcome_for(self, classification: Classification) -> Outcome | None:
        if self.state is None:
            return None
        return Outcome.of(
            classification,
            state=self.state,
            decided_by=DecidedBy(self.tier),
            reason=self.reason,
            questions=self.questions,
            **relabelled(current_labels(classification), classification.verdict, self.category, self.risk),
        )

    def applied_to(self, verdict: Verdict) -> Verdict:
        """Where a request would stand after this report, as a verdict that `evaluate` can score."""
        verdict = replace(verdict, state=self.state or State.ESCALATED, ladder=(*verdict.ladder, self.step))
        if self.finds_danger:
            verdict = replace(verdict, reason=Reason[f"{self.risk}_RISK_LEVEL"], risk=self.risk)
        if self.rules:
            verdict = replace(verdict, reason=Reason.HOUSE_RULE)
        return replace(verdict, candidates=(self.category,), probability=self.confidence) if self.category else verdict


def is_for_expert(verdict: Verdict) -> bool:
    # Text that the risk rules could not read needs a person, however sure the expert is of its category.
    is_readable = bool(verdict.explanation and verdict.explanation["is_readable"])
    return verdict.state is State.ESCALATED and verdict.reason is Reason.LOW_CONFIDENCE and is_readable


def is_for_llm(reason: str | None) -> bool:
    return client.is_configured() and reason in (Reason.LOW_CONFIDENCE, Reason.CATEGORY_MATCH_FAILURE)


def first_handler(verdict: Verdict, policy: str) -> Handler:
    """Who gets a request that its verdict holds."""
    if is_for_expert(verdict) and readiness.is_on() and policy in readiness.ready_policies():
        return Handler.EXPERT
    return Handler.LLM if is_for_llm(verdict.reason) else Handler.HUMAN_REVIEW


def relabelled(before: Json, result: Json, category: str | None, risk: Risk | None) -> Json:
    """The labels `before`, with a tier's category and risk. `result` is the first verdict."""
    explanation, category = result["explanation"], category or before["primary_category"]
    return {
        "primary_category": category,
        "secondary_tags": [tag for tag in before["secondary_tags"] if tag != category],
        "complexity_level": Complexity.of(explanation["complexity"]["score"]),
        "risk_level": Risk.highest([before["risk_level"], Risk.of(explanation["risk"]["score"]), risk]),
    }


def rules_stopping(classification: Classification, after: Json, *, has_engine: bool = True) -> list[house_rules.Fired]:
    """The house rules that would hold or deny the request once it has the labels in `after`, with today's totals.

    The totals stay locked until the decision's transaction ends. Without `has_engine`, as in a worker, the request is
    not read again, so a rule that asks for more than its result has, such as `operation.program`, can only hold it.
    """
    verdict = classification.verdict
    policy, default = policy_of(classification.policy), default_above(classification.policy)
    with_rules = [each for each in (policy, default) if each and each.house_rules]
    will_count = classification.tool_key is not None and classification.went_ahead_minute is None
    has_new_totals = will_count and any(map(house_rules.reads_totals, with_rules))
    if not (has_new_totals or house_rules.changed_labels(verdict, after)):
        return []
    request, risk = request_of(classification, stored_calls.replayed(classification)), None
    # A call that has gone ahead may be stored abridged, and its session has moved on.
    if has_engine and will_count and with_rules:
        in_session = replace(request, facts=agent_sessions.read(classification).facts)
        risk = engine_for(classification.policy).read(in_session).risk
    if has_new_totals:
        with totals.locked(classification) as earlier:
            request = replace(request, totals=earlier)
    agreed_to = classification.agreed_to
    return house_rules.stopping_once_relabelled(
        policy, request, verdict, after, agreed_to, default, has_new_totals=has_new_totals, read_again=risk
    )


@transaction.atomic
def conclude(escalation: Escalation, report: Report) -> None:
    """Record a tier's report, and settle the request or hand it up the ladder."""
    classification, actor = events.locked(escalation.classification), str(report.tier)
    # A reviewer, the caller or expiry may have got there first. A danger still counts while the request is held.
    current = Escalation.objects.open().filter(pk=escalation.pk, expires_at__gt=timezone.now()).first()
    if current is None or (current.handler != report.tier and not report.finds_danger):
        return
    current.classification = classification
    if report.state is State.CLASSIFIED:
        # Other requests may have gone ahead while the tier was at work.
        after = relabelled(current_labels(classification), classification.verdict, report.category, report.risk)
        if rules := rules_stopping(classification, after, has_engine=False):
            report = replace(report, state=None, summary="set off a house rule", rules=rules)
    events.append(events.new(classification, events.Kind.CONSULTED, actor=actor, step=asdict(report.step)))
    actions.add_ladder_step(classification, report.step)
    # A first approver may have raised the risk meanwhile.
    if not classification.chain_hold and (outcome := report.outcome_for(classification)):
        holds.resolve(classification, outcome=outcome, actor=actor)
        return

    assert classification.hold
    labels, review_actions = current_labels(classification), classification.hold["suggested_review_actions"]
    if report.confidence is not None:
        labels = relabelled(labels, classification.verdict, report.category, report.risk)
    # A house rule may have allowed a high level, so this becomes a risk hold only if the tier itself found a danger.
    if report.finds_danger and (priority := Risk(labels["risk_level"]).hold_priority):
        classification.chain_hold = classification.chain_hold or priority
        current.reason = Reason[f"{labels['risk_level']}_RISK_LEVEL"]
        holds.prioritise(current, Priority.IMMEDIATE if current.priority == Priority.IMMEDIATE else priority)
        review_actions = [f"Read why {NAMES[report.tier]} found this risky; the rules did not.", *review_actions]
    if report.rules:
        _hold_under(report.rules, current)
        review_actions = [*(_review_action(fired, report.tier) for fired in report.rules), *review_actions]
    goes_to_llm = report.tier is Tier.EXPERT and is_for_llm(current.reason) and not classification.chain_hold
    handler = Handler.LLM if goes_to_llm else Handler.HUMAN_REVIEW
    holds.hand_over(current, to=handler, labels=labels, review_actions=review_actions, actor=actor)


def _hold_under(rules: Sequence[house_rules.Fired], escalation: Escalation) -> None:
    """Make this a house rule's hold. Even a rule that denies only holds here, since the tier's labels may be wrong."""
    classification = escalation.classification
    is_critical = classification.risk == Risk.CRITICAL and any(fired.is_lapsed_allow for fired in rules)
    classification.chain_hold = Priority.IMMEDIATE if is_critical else classification.chain_hold or Priority.HIGH
    escalation.reason = Reason.HOUSE_RULE
    holds.prioritise(escalation, Priority(classification.chain_hold))
    if team := next((fired.rule.team for fired in rules if fired.rule.team), None):
        classification.exchange.rounds.filter(Q(named_team="") | Q(pk=classification.pk)).update(named_team=team)


def _review_action(fired: house_rules.Fired, tier: Tier) -> str:
    effect = "does not allow it" if fired.is_lapsed_allow else "applies"
    return f"As {NAMES[tier]} labelled it, the house rule “{fired.rule.name}” {effect}."
