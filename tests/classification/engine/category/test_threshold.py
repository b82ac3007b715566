import numpy as np
import pytest

from classification.engine.category.threshold import ErrorCurve, Observation, Prediction
from classification.engine.policy.schema import Thresholds


def seen(probability, *, right, wrong=0, weight=1):
    predictions = [Prediction(probability, True)] * right + [Prediction(probability, False)] * wrong
    return [Observation(prediction, prediction, weight) for prediction in predictions]


def threshold(observations, target=0.1, **options):
    return ErrorCurve(observations, shipped=0.8).point_for(target, **options).threshold


@pytest.mark.parametrize(
    "observations",
    [
        [],
        seen(0.9, right=5) + seen(0.6, right=15),
        seen(0.9, right=2, wrong=3),
        seen(0.9, right=27, wrong=3) + seen(0.6, right=50),
    ],
    ids=["nothing", "few right", "few wrong", "on the target"],
)
def test_the_shipped_threshold_stays_until_the_evidence_is_clear(observations):
    assert threshold(observations) == 0.8


def test_it_falls_as_far_as_the_upper_bound_allows():
    observations = seen(0.9, right=60, wrong=1) + seen(0.6, right=30, wrong=2) + seen(0.5, right=10, wrong=10)
    assert [threshold(observations, target) for target in (0.1, 0.2)] == [0.6, 0.5]
    assert threshold(observations, may_lower=False) == 0.8


def test_it_can_fall_though_little_reaches_the_shipped_threshold():
    assert threshold(seen(0.9, right=5) + seen(0.6, right=50)) == 0.6


def test_it_rises_until_the_error_meets_the_target():
    assert threshold(seen(0.95, right=40, wrong=1) + seen(0.85, right=20, wrong=20)) == 0.86


def test_a_spot_check_counts_for_the_requests_that_it_stands_for():
    held = seen(0.82, right=200)
    assert threshold(held + seen(0.85, right=20, wrong=10, weight=1)) == 0.8
    assert threshold(held + seen(0.85, right=20, wrong=10, weight=50)) == 0.86


def test_below_its_own_threshold_the_first_tier_leaves_the_answer_to_the_expert():
    only_the_expert_is_right = [Observation(Prediction(0.7, False), Prediction(0.6, True))] * 30
    point = ErrorCurve(seen(0.9, right=30) + only_the_expert_is_right, shipped=0.8, first_from=0.8).point_for(0.1)
    assert (point.threshold, point.routed, point.error.value) == (0.6, 1, 0)


def test_a_lowered_threshold_seldom_exceeds_the_target():
    """Probabilities are uniform from 0.4 and calibrated, so the error from threshold t is (1 - t) / 2."""
    random, errors = np.random.default_rng(0), []
    for _ in range(60):
        chances = random.uniform(0.4, 1, 300)
        predictions = list(map(Prediction, chances, random.random(300) < chances))
        errors.append((1 - threshold(list(map(Observation, predictions, predictions)), 0.2)) / 2)
    assert np.mean(np.array(errors) > 0.2) <= 0.25
    assert np.median(errors) > 0.15


@pytest.mark.parametrize(
    ("written", "used"),
    [({}, (0.7, 0.6)), ({"probability": 0.8}, (0.8, 0.8)), ({"expert_handoff": 0.9}, (0.7, 0.9))],
)
def test_a_threshold_that_the_policy_sets_wins(written, used):
    thresholds = Thresholds(**written).with_learned({"probability": 0.7, "expert_handoff": 0.6})
    assert (thresholds.probability, thresholds.expert_handoff) == used
    assert thresholds.is_fixed == ("probability" in written)
