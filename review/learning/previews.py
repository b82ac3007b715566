"""What a version of a policy would change, found by replaying stored requests under it and under the active one."""

from dataclasses import dataclass
from functools import cache

from django.db.models import Exists, OuterRef, Q, QuerySet

from classification.engine.judge import Engine
from classification.engine.policy.conditions import compiled
from classification.engine.policy.definition import DEFAULT
from classification.engine.policy.schema import Policy
from classification.engine.terms import RISK_HOLDS, Reason, Risk, State
from classification.engine.verdict import Request, Verdict
from classification.intake.new_rounds import request_of
from classification.models import Classification, PolicyVersion
from classification.policies import active_policies
from classification.privacy import stored_calls
from classification.privacy.masking import MASK
from classification.sessions.totals import DryRun
from review.models import Decision

# Words take some ten times as long to judge.
MOST_WORDED, MOST_CALLS = 200, 500


@dataclass(frozen=True)
class Replayed:
    verdict: Verdict
    approvals: int
    """How many people would have to release it."""

    @property
    def effect(self) -> tuple[object, ...]:
        """All that a caller or a reviewer would notice."""
        verdict, rules = self.verdict, (self.verdict.explanation or {}).get("house_rules")
        return verdict.state, verdict.reason, verdict.priority, verdict.category, verdict.risk, rules, self.approvals


@dataclass(frozen=True)
class ChangedVerdict:
    classification: Classification
    active: Replayed
    previewed: Replayed
    was_denied: bool

    @property
    def releases_a_risk_hold(self) -> bool:
        return self.active.verdict.reason in RISK_HOLDS and self.previewed.verdict.reason not in RISK_HOLDS


@dataclass(frozen=True)
class Preview:
    tried: int
    changes: list[ChangedVerdict]
    """Whatever was once denied comes first, and then what would no longer be held for risk."""
    partial: list[tuple[Classification, str]]
    """The requests that are not stored as they were judged, each with what it lacks."""
    denials: int
    denials_left_out: int

    @property
    def denials_released(self) -> int:
        return sum(each.was_denied and each.previewed.verdict.state is State.CLASSIFIED for each in self.changes)


def preview(version: PolicyVersion) -> Preview:
    """Replay the latest requests, the latest held calls, and whatever was denied. The version may be unsaved."""
    candidate = active_policies.build(active_policies.definition_of(version))
    current = cache(active_policies.engine_for)

    @cache
    def previewing(name: str) -> Engine:
        if version.name != DEFAULT:
            return candidate.under(current(DEFAULT))
        return candidate if name == DEFAULT else current(name).under(candidate)

    # What `default` stops is stopped under every policy.
    names = active_policies.policy_names() if version.name == DEFAULT else [version.name]
    stored = Classification.objects.filter(policy__in=names).select_related("client")
    by_a_reviewer = Exists(Decision.objects.filter(classification=OuterRef("pk"), action=Decision.Action.DENY))
    all_denied = stored.filter(by_a_reviewer | Q(state=State.REJECTED, reason=Reason.HOUSE_RULE))
    denied = _latest(stored.filter(by_a_reviewer)) | _latest(all_denied)
    rounds = denied | _latest(stored) | _latest(stored.filter(is_call=True, state=State.ESCALATED))

    changes, partial, as_it_is, as_it_would_be = [], [], DryRun(), DryRun()
    for round in sorted(rounds, key=lambda each: each.created_at):
        request = request_of(round, stored_calls.replayed(round))
        engines = current(round.policy), previewing(round.policy)
        active = _replay(as_it_is, engines[0], request, round)
        previewed = _replay(as_it_would_be, engines[1], request, round)
        if active.effect != previewed.effect:
            changes.append(ChangedVerdict(round, active, previewed, round in denied))
        if lack := _lack_of(round, active.verdict, engines):
            partial.append((round, lack))
    changes.sort(key=lambda each: (each.was_denied, each.releases_a_risk_hold))
    return Preview(len(rounds), changes[::-1], partial[::-1], len(denied), all_denied.count() - len(denied))


def _latest(rounds: QuerySet[Classification]) -> set[Classification]:
    kept = rounds.filter(erased_at=None).order_by("-created_at")
    return {*kept.filter(is_call=False)[:MOST_WORDED], *kept.filter(is_call=True)[:MOST_CALLS]}


def _replay(run: DryRun, engine: Engine, request: Request, round: Classification) -> Replayed:
    verdict = run.judge(engine, request, at=round.created_at)
    if verdict.state is not State.ESCALATED:
        return Replayed(verdict, approvals=0)
    floor, rules = (verdict.risk or Risk.MINIMAL).floor, (verdict.explanation or {}).get("house_rules", ())
    asked = [
        count for each in _policies(engine) for level, count in each.approvals.items() if Risk(level).floor <= floor
    ]
    asked += [rule["approvals"] for rule in rules if rule["then"] == "hold"]
    return Replayed(verdict, max(asked, default=1))


def _lack_of(round: Classification, replayed: Verdict, engines: tuple[Engine, Engine]) -> str | None:
    """Say what a stored call lacks that its verdict could depend on. A worded request is replayed as it was sent."""
    if not round.tool_call:
        return None
    if "abridged" in round.tool_call:
        return "Only the ends of a long argument were kept."
    if MASK in str(round.tool_call):
        return "A secret in it was masked."
    if round.session and replayed.risk != round.risk:
        return "Its risk may have come from earlier calls in its session."
    rules = (rule for engine in engines for policy in _policies(engine) for rule in policy.house_rules)
    if round.state != State.ESCALATED and any("text" in compiled(rule.when).variables() for rule in rules):
        return "A rule reads what the agent was asked, which is kept only with a held call."
    return None


def _policies(engine: Engine) -> list[Policy]:
    return [engine.policy, engine.default.policy] if engine.default else [engine.policy]
