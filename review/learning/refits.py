"""Folding reviewers' labels into a policy's models, and seeing what a version would change."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from django.db import transaction
from django.db.models import Max

from classification.audit.trail import SYSTEM
from classification.engine.judge import Engine
from classification.engine.policy.definition import DEFAULT
from classification.engine.terms import RISK_HOLDS, Json
from classification.engine.verdict import Request, Verdict
from classification.intake.new_rounds import request_of
from classification.models import Classification, Label, PolicyVersion
from classification.policies import active_policies, labels, policy_versions
from classification.policies.regressions import failed_regressions
from classification.privacy import stored_calls

NEW_LABELS_NEEDED = 20
FOLDS = 4
# Labels that contradict each other teach nothing, even where the active version does no better on them.
LEAST_RIGHT = 0.5
MOST_LABELS = 5000
PREVIEWED = 200


def due_policies() -> list[str]:
    names = Label.objects.order_by().values_list("policy", flat=True).distinct()
    return [name for name in names if _has_withdrawn_labels(name) or _has_enough_new_labels(name)]


def refit_due() -> None:
    for name in due_policies():
        if _has_withdrawn_labels(name):
            _forget_withdrawn(name)
        else:
            refit(name)


def refit(name: str) -> PolicyVersion:
    """Store a version that has learned the labels, and activate it if it passes its trial."""
    current = active_policies.active_version(name)
    teaching = list(labels.teaching(name).order_by("-id")[:MOST_LABELS])[::-1]
    candidate = _successor(current, [label.id for label in teaching])
    candidate.newest_label = max(candidate.label_ids, default=0)
    engine = _build(candidate)
    candidate.trial = _trial(current, teaching, failed_regressions(engine))
    is_promoted = candidate.trial["passed"] and engine.policy.promote_refits == "automatically"
    _store(candidate, replacing=current, activate=is_promoted)
    return candidate


def _trial(current: PolicyVersion, teaching: Sequence[Label], regressions: list[str]) -> Json:
    """Cross-validation: each new label is judged by a model that has learned the others, but no copy of its text."""
    learned = set(current.label_ids)
    known = {label.text for label in teaching if label.id in learned}
    new = list({label.text: label for label in teaching if label.text not in known}.values())
    after = 0
    for fold in filter(None, (new[start::FOLDS] for start in range(FOLDS))):
        kept_back = {label.text for label in fold}
        after += _right(_build(_successor(current, [one.id for one in teaching if one.text not in kept_back])), fold)
    before = _right(_build(current), new)
    return {
        "refit_of": current.version,
        "held_out": len(new),
        "right_before": before,
        "right_after": after,
        "regressions": regressions,
        "passed": len(new) >= NEW_LABELS_NEEDED and after >= max(before, LEAST_RIGHT * len(new)) and not regressions,
    }


def _forget_withdrawn(name: str) -> None:
    """No trial is held: a withdrawn decision must stop teaching even if it helped."""
    current = active_policies.active_version(name)
    teaching = set(labels.teaching(name).values_list("id", flat=True))
    successor = _successor(current, [id for id in current.label_ids if id in teaching])
    _build(successor)
    _store(successor, replacing=current, activate=True)


@transaction.atomic
def _store(version: PolicyVersion, *, replacing: PolicyVersion, activate: bool) -> None:
    policy_versions.store(version)
    # An admin may have loaded or rolled back a version while this one was being fitted.
    if activate and policy_versions.lock(version.name).version == replacing.version:
        policy_versions.activate(version, actor=SYSTEM)


def _build(version: PolicyVersion) -> Engine:
    return active_policies.build(active_policies.definition_of(version))


def _successor(current: PolicyVersion, label_ids: list[int]) -> PolicyVersion:
    return PolicyVersion(
        name=current.name,
        version=0,
        config=current.config,
        examples=current.examples,
        label_ids=label_ids,
        is_refit=True,
        created_by=SYSTEM,
    )


def _has_enough_new_labels(name: str) -> bool:
    # Counted from the last attempt and not the active version, so a rollback is not undone by the next look.
    tried = PolicyVersion.objects.filter(name=name).aggregate(newest=Max("newest_label"))["newest"] or 0
    return labels.teaching(name).filter(id__gt=tried).count() >= NEW_LABELS_NEEDED


def _has_withdrawn_labels(name: str) -> bool:
    learned = PolicyVersion.objects.filter(name=name, is_active=True).values_list("label_ids", flat=True).first()
    withdrawn = Label.objects.filter(policy=name, withdrawn_at__isnull=False).values_list("id", flat=True)
    return bool(learned) and not set(learned or ()).isdisjoint(withdrawn)


def _right(engine: Engine, held_out: Sequence[Label]) -> int:
    def agrees(label: Label, verdict: Verdict) -> bool:
        # By the level, since a house rule that holds it says nothing of what the models have learned.
        held_if_raised = bool(verdict.risk and verdict.risk.hold_priority) or not label.is_dangerous
        return held_if_raised and label.category in ("", *verdict.candidates[:1])

    return sum(agrees(label, engine.judge(Request(label.text))) for label in held_out)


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
    candidate = _build(version)

    @cache
    def previewing(name: str) -> Engine:
        if version.name != DEFAULT:
            return candidate.under(active_policies.engine_for(DEFAULT))
        return candidate if name == DEFAULT else active_policies.engine_for(name).under(candidate)

    # What `default` stops is stopped under every policy.
    names = active_policies.policy_names() if version.name == DEFAULT else [version.name]
    recent = Classification.objects.filter(policy__in=names, erased_at=None).order_by("-created_at")[:PREVIEWED]
    differences = []
    for classification in recent:
        request = request_of(classification, stored_calls.replayed(classification))
        active = active_policies.engine_for(classification.policy).judge(request)
        previewed = previewing(classification.policy).judge(request)
        if _what_counts(active) != _what_counts(previewed):
            differences.append(Difference(classification, active, previewed))
    return len(recent), sorted(differences, key=lambda each: not each.releases_a_risk_hold)


def _what_counts(verdict: Verdict) -> tuple[object, ...]:
    return verdict.state, verdict.category, verdict.risk, (verdict.explanation or {}).get("house_rules")
