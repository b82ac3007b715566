"""Fitting a policy to its reviewers' labels, and setting its routing threshold from them. Each refit is a version."""

from collections.abc import Collection

from django.db import transaction
from django.db.models import Max

from classification.audit.trail import SYSTEM
from classification.models import Label, PolicyVersion
from classification.policies import active_policies, labels, policy_versions
from classification.policies.active_policies import definition_of
from classification.policies.regressions import failed_regressions
from escalation.expert import readiness
from review.learning.evidence import Measurement, TrafficSample

NEW_LABELS_NEEDED = 20
MOST_LABELS = 5000
# Two equally good models differ by about this much, and then the one that has learned more is the better bet.
MARGIN = 0.05
# Below this share, what is routable turns on one or two spot checks.
LEAST_COMPARABLE = 0.3


def due_policies() -> list[str]:
    names = Label.objects.order_by().values_list("policy", flat=True).distinct()
    return [name for name in names if _needs_recalibrating(name) or _has_enough_new_labels(name)]


def refit_due() -> None:
    for name in due_policies():
        if _needs_recalibrating(name):
            current = active_policies.active_version(name)
            standing = definition_of(current).label_ids
            _store(_calibrated(current, standing, _evidence_for(current)), replacing=current, activate=True)
        else:
            refit(name)


def refit(name: str) -> PolicyVersion:
    """Store a version that has learned the labels. It is activated unless it does worse on held-out labels."""
    current = active_policies.active_version(name)
    newest = labels.teaching(name).aggregate(id=Max("id"))["id"] or 0
    teaching = labels.teaching(name).filter(id__lte=newest).exclude(category="", risk="")
    latest = teaching.order_by("-id").values_list("id", flat=True)[:MOST_LABELS]
    # No number of later decisions may push a danger out of the fit.
    dangerous = {label.id for label in teaching.exclude(risk="") if label.is_dangerous}
    candidate = _successor(current, sorted({*latest, *dangerous}))
    candidate.newest_label = newest
    engine, evidence = active_policies.build(definition_of(candidate)), _evidence_for(current)
    before, after = evidence.measure(definition_of(current)), evidence.measure(engine.definition)
    regressions = failed_regressions(engine)
    candidate.calibration = after.calibration
    candidate.trial = {
        "refit_of": current.version,
        "held_out": len(evidence.labels),
        "routable_before": before.routable,
        "routable_after": after.routable,
        "right_before": before.right,
        "right_after": after.right,
        "regressions": regressions,
        "passed": is_no_worse(after, than=before) and not regressions,
    }
    is_automatic = engine.policy.promote_refits == "automatically"
    _store(candidate, replacing=current, activate=is_automatic and candidate.trial["passed"])

    if is_automatic and not candidate.trial["passed"]:
        # The version that stays still has to meet the error target, and to learn which requests are dangerous.
        kept = definition_of(current)
        raised = set() if regressions else dangerous
        thresholds = kept.policy.thresholds
        if raised - kept.label_ids or thresholds.with_learned(before.calibration["thresholds"]) != thresholds:
            _store(_calibrated(current, kept.label_ids | raised, evidence), replacing=current, activate=True)
    return candidate


def is_no_worse(after: Measurement, *, than: Measurement) -> bool:
    """Compare by what is routable at the target error or, on traffic too hard for that, by the categories got right."""
    if max(than.routable, after.routable) >= LEAST_COMPARABLE:
        return after.routable >= than.routable - MARGIN
    return after.right > 0 and after.right >= than.right - MARGIN


def _calibrated(current: PolicyVersion, label_ids: Collection[int], evidence: TrafficSample) -> PolicyVersion:
    """A successor with these labels and a threshold from the evidence. It has no trial."""
    version = _successor(current, sorted(label_ids))
    # Building it leaves its models in the cache, for the processes that will load it.
    version.calibration = evidence.measure(active_policies.build(definition_of(version)).definition).calibration
    return version


def _evidence_for(version: PolicyVersion) -> TrafficSample:
    expert = active_policies.expert_models() if readiness.is_on() else None
    tiers = [active_policies.models(), *filter(None, [expert])]
    return TrafficSample(version.name, active_policies.categories_of(version.name), tiers)


@transaction.atomic
def _store(version: PolicyVersion, *, replacing: PolicyVersion, activate: bool) -> None:
    policy_versions.store(version)
    # An admin may have loaded or rolled back a version while this one was being fitted.
    if activate and policy_versions.lock(version.name).version == replacing.version:
        policy_versions.activate(version, actor=SYSTEM)


def _successor(current: PolicyVersion, label_ids: list[int]) -> PolicyVersion:
    return PolicyVersion(
        name=current.name,
        version=0,
        config=current.config,
        examples=current.examples,
        console_rules=current.console_rules,
        label_ids=label_ids,
        is_refit=True,
        created_by=SYSTEM,
    )


def _has_enough_new_labels(name: str) -> bool:
    # Counted from the last attempt and not the active version, so a rollback is not undone by the next look.
    tried = PolicyVersion.objects.filter(name=name).aggregate(newest=Max("newest_label"))["newest"] or 0
    return labels.teaching(name).filter(id__gt=tried).count() >= NEW_LABELS_NEEDED


def _needs_recalibrating(name: str) -> bool:
    """Whether the active version has lost a label, or was loaded with labels and has no threshold from them yet."""
    active = PolicyVersion.objects.filter(name=name, is_active=True).only("label_ids", "calibration").first()
    if not active or not active.label_ids:
        return False
    withdrawn = Label.objects.filter(policy=name, withdrawn_at__isnull=False, id__gte=min(active.label_ids))
    return not active.calibration or not set(active.label_ids).isdisjoint(withdrawn.values_list("id", flat=True))
