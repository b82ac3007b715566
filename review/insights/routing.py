"""How much of a policy's traffic is routed without a person, how often wrongly, and how both have moved."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from itertools import pairwise

from django.db.models import Count, Q
from django.utils import timezone

from classification.engine.category.threshold import Share
from classification.engine.terms import Json, Reason, State
from classification.models import Classification, DecidedBy
from classification.policies import active_policies
from escalation.expert import readiness
from escalation.models import Escalation
from review.deciding.comparisons import Comparison
from review.insights.charts import LineChart, line
from review.insights.daily import days_covered
from review.learning import spot_checks
from review.models import SpotCheck

MOST_SLICES = 8
FEWEST_IN_A_SLICE = 40
BACKGROUND_TIERS = (DecidedBy.EXPERT, DecidedBy.LLM)


@dataclass(frozen=True)
class Slice:
    """A run of consecutive requests."""

    start: datetime
    requests: int
    routed: float
    """The share that was routed without a person."""
    reviewed: float
    """The share that was handed to a person."""
    error: Json
    """Among the routed, from spot checks, with its 95% interval."""
    checks: int


class Routing:
    """One policy's worded requests in a period. `checked` has the period's decided spot checks."""

    def __init__(self, name: str, *, since: datetime, checked: list[Comparison]) -> None:
        self.name, self._since = name, since
        self.policy = active_policies.policy_of(name)
        self._requests = Classification.objects.filter(policy=name, is_call=False, created_at__gte=since)
        self._routed = {check.round_id: check for check in checked if check.said["state"] == State.CLASSIFIED}

    @property
    def has_expert(self) -> bool:
        return self.name in readiness.ready_policies()

    @property
    def spot_check_chance(self) -> float:
        return spot_checks.chance_for(self.name)

    @cached_property
    def overall(self) -> Slice:
        return self._slices([self._since])[0]

    @cached_property
    def over_time(self) -> list[Slice]:
        """Split the period into slices of equally many requests, so that an afternoon's trial shows a trend too."""
        total = self.overall.requests
        count = min(total // FEWEST_IN_A_SLICE, MOST_SLICES)
        times = self._requests.filter(enforced=True).order_by("created_at").values_list("created_at", flat=True)
        return self._slices(sorted({times[total * at // count] for at in range(count)})) if count > 1 else []

    def lines(self) -> dict[str, LineChart]:
        slices = self.over_time
        return {
            "routed": line([each.routed for each in slices]),
            "reviewed": line([each.reviewed for each in slices]),
            "error": line(
                [each.error["value"] for each in slices], [(each.error["low"], each.error["high"]) for each in slices]
            ),
            "target": line([self.policy.target_error] * len(slices)),
        }

    @cached_property
    def calibration(self) -> Json | None:
        calibration: Json | None = active_policies.active_version(self.name).calibration
        return calibration

    def other_targets(self) -> list[Json]:
        """What each target would route, and the unsure requests a day that it would leave to reviewers."""
        enforced = Classification.objects.filter(policy=self.name, is_call=False, enforced=True)
        by_threshold = Q(state=State.CLASSIFIED) | Q(reason=Reason.LOW_CONFIDENCE)
        a_day = enforced.filter(by_threshold, created_at__gte=self._since).count() / days_covered(
            enforced, since=self._since
        )
        # Any other policy guesses or asks below its threshold.
        is_reviewed = self.policy.on_uncertain == "review"
        rows = self.calibration["targets"] if self.calibration and self.calibration["decisions"] else []
        return [row | {"reviews": (1 - row["routed"]) * a_day if is_reviewed else None} for row in rows]

    def _slices(self, starts: list[datetime]) -> list[Slice]:
        # A spot check remembers who routed a request, after a reviewer's correction has overwritten that.
        by_a_tier = Q(decided_by__in=BACKGROUND_TIERS) | Q(spot_check__decided_by__in=BACKGROUND_TIERS)
        is_routed = Q(state=State.CLASSIFIED) | Q(by_a_tier, outcome_state=State.CLASSIFIED)
        is_reviewed = Q(hold__next_system=Escalation.Handler.HUMAN_REVIEW)
        slices = []
        for start, end in pairwise([*starts, timezone.now()]):
            requests = self._requests.filter(enforced=True, created_at__gte=start, created_at__lt=end)
            counts = requests.aggregate(all=Count("id"), routed=Count("id", is_routed), held=Count("id", is_reviewed))
            routed, reviewed = (counts[name] / max(counts["all"], 1) for name in ("routed", "held"))
            checks = [(is_wrong, weight) for at, is_wrong, weight in self._checks if start <= at < end]
            error = Share.of([is_wrong for is_wrong, _ in checks], [weight for _, weight in checks])
            slices.append(Slice(start, counts["all"], routed, reviewed, error.as_json(), len(checks)))
        return slices

    @cached_property
    def _checks(self) -> list[tuple[datetime, bool, float]]:
        """For each checked routing: when it came in, whether it was wrong, and how many requests it stands for."""
        decided = SpotCheck.objects.filter(classification__in=self._requests).exclude(closed_at=None)
        return [
            (received_at, self._routed[id].was_misrouted, 1 / chance)
            for id, received_at, chance in decided.values_list("classification", "classification__created_at", "chance")
            if id in self._routed
        ]
