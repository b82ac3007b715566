"""What a version of a policy would change, tried on recent requests."""

from dataclasses import dataclass
from functools import cache

from classification.engine.judge import Engine
from classification.engine.policy.definition import DEFAULT
from classification.engine.terms import RISK_HOLDS
from classification.engine.verdict import Verdict
from classification.intake.new_rounds import request_of
from classification.models import Classification, PolicyVersion
from classification.policies import active_policies
from classification.privacy import stored_calls
from classification.sessions.totals import DryRun

PREVIEWED = 200


@dataclass(frozen=True)
class Difference:
    classification: Classification
    active: Verdict
    previewed: Verdict

    @property
    def releases_a_risk_hold(self) -> bool:
        return self.active.reason in RISK_HOLDS and self.previewed.reason not in RISK_HOLDS


def preview(version: PolicyVersion) -> tuple[int, list[Difference]]:
    """How many recent requests were tried, and those that the version would judge differently from the active one."""
    candidate = active_policies.build(active_policies.definition_of(version))

    @cache
    def previewing(name: str) -> Engine:
        if version.name != DEFAULT:
            return candidate.under(active_policies.engine_for(DEFAULT))
        return candidate if name == DEFAULT else active_policies.engine_for(name).under(candidate)

    # What `default` stops is stopped under every policy.
    names = active_policies.policy_names() if version.name == DEFAULT else [version.name]
    recent = Classification.objects.filter(policy__in=names, erased_at=None).order_by("-created_at")[:PREVIEWED]
    differences: list[Difference] = []
    as_it_is, as_it_would_be = DryRun(), DryRun()
    for classification in reversed(list(recent)):
        request = request_of(classification, stored_calls.replayed(classification))
        at = classification.created_at
        active = as_it_is.judge(active_policies.engine_for(classification.policy), request, at=at)
        previewed = as_it_would_be.judge(previewing(classification.policy), request, at=at)
        if _what_counts(active) != _what_counts(previewed):
            differences.insert(0, Difference(classification, active, previewed))
    return len(recent), sorted(differences, key=lambda each: not each.releases_a_risk_hold)


def _what_counts(verdict: Verdict) -> tuple[object, ...]:
    return verdict.state, verdict.category, verdict.risk, (verdict.explanation or {}).get("house_rules")
