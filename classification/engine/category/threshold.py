"""Choosing the probability from which requests are routed, so that no more than a target share is routed wrongly.

The evidence is held-out predictions, each weighted by how many requests it stands for. The method is Learn-then-Test
(Angelopoulos and others, 2021) with a fixed sequence: thresholds are tested one after another, down from the shipped
one, until the upper confidence bound of the error passes the target.
"""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from itertools import takewhile
from statistics import NormalDist, fmean
from typing import NamedTuple

import numpy as np

from classification.engine.terms import Json

THRESHOLDS = [percent / 100 for percent in range(40, 100)]
TARGETS_SHOWN = (0.02, 0.05, 0.1, 0.15, 0.2)
Z_95 = 1.96
# One-sided. Raising takes more confidence, because it is tested at every refit and a false alarm floods the queue.
Z_TO_LOWER, Z_TO_RAISE = NormalDist().inv_cdf(0.8), NormalDist().inv_cdf(0.95)
FEWEST_ROUTED = 12
ERRORS_EXPECTED = 3


class Prediction(NamedTuple):
    probability: float
    is_right: bool


class Observation(NamedTuple):
    """What the tiers predict for one labelled request. `last` is the expert's, or else the same as `first`."""

    first: Prediction
    last: Prediction
    weight: float = 1.0


@dataclass(frozen=True)
class Share:
    """A share that was estimated from a weighted sample."""

    value: float
    size: float
    """Kish's effective size: how many unweighted observations would say as much."""

    @classmethod
    def of(cls, flags: Sequence[bool] | np.ndarray, weights: Sequence[float] | np.ndarray) -> "Share":
        if not len(flags):
            return cls(0.0, 0.0)
        return cls(float(np.average(flags, weights=weights)), float(np.sum(weights) ** 2 / np.square(weights).sum()))

    def interval(self, z: float = Z_95) -> tuple[float, float]:
        """Wilson's score interval."""
        hits = self.value * self.size
        centre = (hits + z**2 / 2) / (self.size + z**2)
        spread = z * math.sqrt(hits * (1 - self.value) + z**2 / 4) / (self.size + z**2)
        return max(centre - spread, 0.0), min(centre + spread, 1.0)

    def as_json(self) -> Json:
        low, high = self.interval()
        return {"value": round(self.value, 4) if self.size else None, "low": round(low, 4), "high": round(high, 4)}


@dataclass(frozen=True)
class Point:
    """What one threshold does."""

    threshold: float
    routed: float
    error: Share
    """Among the routed."""


class ErrorCurve:
    """How much each threshold routes, and how much of that wrongly.

    `shipped` is the threshold to keep while the evidence is thin. `first_from` is the least probability at which the
    first tier routes by itself: below it the expert, which is more often right, has the say.
    """

    def __init__(self, observations: Sequence[Observation], *, shipped: float, first_from: float = 0.0) -> None:
        rows = np.array([(*one.first, *one.last, one.weight) for one in observations], float).reshape(-1, 5)
        first, first_is_right, last, last_is_right, weights = rows.T

        def point_at(threshold: float) -> Point:
            by_first = first >= max(threshold, first_from)
            routed = by_first | (last >= threshold)
            wrong = np.logical_not(np.where(by_first, first_is_right, last_is_right))
            return Point(threshold, Share.of(routed, weights).value, Share.of(wrong[routed], weights[routed]))

        self._shipped = point_at(shipped)
        self._lower = [point_at(threshold) for threshold in reversed(THRESHOLDS) if threshold < shipped]
        self._higher = [point_at(threshold) for threshold in THRESHOLDS if threshold > shipped]

    def point_for(self, target: float, *, may_lower: bool = True) -> Point:
        """The threshold to use. It stays as shipped until the error there is shown to be over or under the target."""
        if self._shipped.error.size >= FEWEST_ROUTED and self._shipped.error.interval(Z_TO_RAISE)[0] > target:
            rising = [self._shipped, *self._higher]
            return next((point for point in rising if point.error.value <= target), rising[-1])
        falling = [self._shipped, *(self._lower if may_lower else ())]
        # The sequence starts where enough is routed for a test to pass, which does not depend on what was right.
        tested = (point for point in falling if point.error.size >= max(FEWEST_ROUTED, ERRORS_EXPECTED / target))
        passed = takewhile(lambda point: point.error.interval(Z_TO_LOWER)[1] <= target, tested)
        # Of thresholds that route the same, this is the highest: nothing was observed below it.
        return max(passed, key=lambda point: point.routed, default=self._shipped)

    def routable_at(self, target: float) -> float:
        """The most that a threshold routes at about the target error, for comparing two models on the same requests.

        It is a mean over targets from half to one and a half times this one, because one point of the curve can turn
        on a single request.
        """
        points = [point for point in (self._shipped, *self._lower, *self._higher) if point.error.size >= FEWEST_ROUTED]
        return fmean(
            max((point.routed for point in points if point.error.value <= nearby), default=0.0)
            for nearby in np.linspace(0.5 * target, 1.5 * target, 11)
        )

    def by_target(self, own: float, *, may_lower: bool = True) -> list[Json]:
        """What the policy's own target and some others would do."""
        points = {target: self.point_for(target, may_lower=may_lower) for target in sorted({own, *TARGETS_SHOWN})}
        return [
            asdict(point) | {"target": target, "routed": round(point.routed, 4), "error": point.error.as_json()}
            for target, point in points.items()
        ]
