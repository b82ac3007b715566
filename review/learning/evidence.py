"""A policy's recent labels as a sample of its traffic, for measuring a version on requests that it has not learned."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from django.db.models import Q

from classification.engine.category.guessing import fit_guesser
from classification.engine.category.threshold import ErrorCurve, Observation, Prediction, Share
from classification.engine.model.cache import ModelCache
from classification.engine.policy.definition import Definition
from classification.engine.policy.schema import Thresholds
from classification.engine.terms import Json, Reason, State
from classification.models import Classification, DecidedBy
from classification.policies import labels

# Traffic changes, so the sample reaches back only as far as it takes to have this many spot checks.
MOST_SPOT_CHECKS = 100
MOST_LABELS = 2000
FEWEST_UNSURE = 10
FEWEST_CATEGORISED = 12


@dataclass(frozen=True)
class Measurement:
    routable: float
    """The share that the version could route at its target error."""
    right: float
    """The share of the labelled categories that it would give, or 0 if there are too few to tell."""
    calibration: Json
    """As `PolicyVersion.calibration`."""


class Reviewed(NamedTuple):
    """A label, and how its request came to a reviewer."""

    text: str
    category: str
    """Empty if the request was not to be routed at all."""
    chance: float | None
    received_at: datetime
    checked_at: datetime | None
    """When it was decided as a spot check, if it was."""
    reason: str


class TrafficSample:
    """Measures versions of a policy on its recent labels. `tiers` has the small model, then the expert if any."""

    def __init__(self, policy: str, categories: Sequence[str], tiers: Sequence[ModelCache]) -> None:
        self._tiers = tiers
        self.labels = _recent_labels(policy, categories)
        self._weights = [1 / (label.chance or 1) for label in self.labels]
        self._scores = [models.scores([label.text for label in self.labels]) for models in tiers]

        # Reviewers do not get to every spot check or hold, so each kind is scaled up to the requests that it samples.
        since = min((label.received_at for label in self.labels), default=None)
        routed, unsure = _traffic(policy, since) if since else (0, 0)
        sampled = {at: label for at, label in enumerate(self.labels) if label.chance}
        checked = [at for at, label in sampled.items() if label.checked_at]
        held = [at for at, one in sampled.items() if one.reason == Reason.LOW_CONFIDENCE and not one.checked_at]
        for rows, requests in ((checked, routed), (held, unsure)):
            total = sum(self._weights[at] for at in rows)
            for at in rows:
                self._weights[at] *= max(requests, len(rows)) / total
        # Where nobody decides the unsure requests, as for an observing client, nothing speaks for routing them.
        self._may_lower = len(held) >= min(unsure, FEWEST_UNSURE)

    def measure(self, definition: Definition) -> Measurement:
        predictions = [self._predictions(definition, tier) for tier in range(len(self._tiers))]
        everything = list(map(Observation, predictions[0], predictions[-1], self._weights))
        # A person corrects a settled request only when it is wrong, so corrections say nothing about the error rate.
        sampled = [one for one, label in zip(everything, self.labels, strict=True) if label.chance]

        shipped, target, has_expert = Thresholds(), definition.policy.target_error, len(self._tiers) > 1
        start, first_from = (shipped.expert_handoff, shipped.probability) if has_expert else (shipped.probability, 0)
        curve = ErrorCurve(sampled, shipped=start, first_from=first_from)
        threshold = curve.point_for(target, may_lower=self._may_lower).threshold
        categorised = [one for one, label in zip(everything, self.labels, strict=True) if label.category]
        right = Share.of([one.last.is_right for one in categorised], [one.weight for one in categorised])
        return Measurement(
            routable=round(ErrorCurve(everything, shipped=start, first_from=first_from).routable_at(target), 4),
            right=round(right.value, 4) if len(categorised) >= FEWEST_CATEGORISED else 0,
            calibration={
                "thresholds": {
                    "probability": max(threshold, first_from),
                    "expert_handoff": threshold if has_expert else max(threshold, shipped.expert_handoff),
                },
                "decisions": len(sampled),
                "targets": curve.by_target(target, may_lower=self._may_lower),
            },
        )

    def _predictions(self, definition: Definition, tier: int) -> list[Prediction]:
        guesser = fit_guesser(definition, self._tiers[tier], quotes_samples=tier == 0)
        guesses = map(guesser.held_out, (label.text for label in self.labels), self._scores[tier])
        return [
            Prediction(guess.probability, guess.best == label.category)
            for guess, label in zip(guesses, self.labels, strict=True)
        ]


def _recent_labels(policy: str, categories: Sequence[str]) -> list[Reviewed]:
    """The latest label of each text, oldest first."""
    usable = labels.teaching(policy).filter(Q(category__in=categories) | Q(category="", chance__isnull=False))
    of_request = [f"classification__{name}" for name in ("created_at", "spot_check__closed_at", "reason")]
    newest = usable.order_by("-id").values_list("text", "category", "chance", *of_request)[:MOST_LABELS]
    by_text: dict[str, Reviewed] = {}
    spot_checks = 0
    for label in map(Reviewed._make, newest):
        if by_text.setdefault(label.text, label) is label and label.checked_at:
            spot_checks += 1
        if spot_checks == MOST_SPOT_CHECKS:
            break
    return list(by_text.values())[::-1]


def _traffic(policy: str, since: datetime) -> tuple[int, int]:
    """Count a policy's worded requests since then: those that were routed, and those left to a person as unsure.

    An unsure request counts as routed if the expert or the LLM settled it, or if it was drawn for a spot check.
    """
    requests = Classification.objects.filter(policy=policy, created_at__gte=since, is_call=False)
    unsure = Q(reason=Reason.LOW_CONFIDENCE)
    settled = Q(decided_by__in=[DecidedBy.EXPERT, DecidedBy.LLM]) | Q(spot_check__isnull=False)
    routed = Q(state=State.CLASSIFIED) | (unsure & settled)
    return requests.filter(routed).count(), requests.filter(unsure & ~settled).count()
