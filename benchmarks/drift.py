"""Whether the error target holds on simulated traffic that drifts.

Requests are drawn from a mixture of topics, with a fixed model that was right for the first mixture. Sampling, the
correction and the threshold are Sluice's own code. The text and the database are left out, so that it runs in seconds.
"""

import numpy as np

from benchmarks.common import arguments, start_django

CATEGORIES, TOPICS, DIMENSIONS = 8, 48, 32
# Sluice fits on more labels than this, and more often. Both are cut here for speed.
MOST_LABELS, LONGEST_GAP = 800, 60
PHASES = {
    "as shipped": {"noise": 0.28, "misread": 0.0},
    "new topics, surely misread": {"noise": 0.28, "misread": 0.15},
    "vaguer requests": {"noise": 0.36, "misread": 0.15},
    "as at first": {"noise": 0.28, "misread": 0.0},
}
# The model gets about 84% of this right.
TYPICAL = {"noise": 0.29, "misread": 0.0}


class Traffic:
    def __init__(self, seed):
        self.random = np.random.default_rng(seed)
        self.centres = self.random.normal(size=(TOPICS, DIMENSIONS)) / DIMENSIONS**0.5
        self.categories = np.arange(TOPICS) % CATEGORIES

    def draw(self, count, *, noise, misread):
        """The model's probabilities, the sentence vectors and the right answers. It misreads the last few topics."""
        is_new = self.random.random(count) < misread
        topics = np.where(
            is_new, TOPICS - 1 - self.random.integers(4, size=count), self.random.integers(44, size=count)
        )
        vectors = self.centres[topics] + self.random.normal(scale=noise, size=(count, DIMENSIONS))
        closeness = np.exp(-np.square(vectors[:, None] - self.centres).sum(axis=2) / (2 * 0.28**2))
        shares = closeness @ np.eye(CATEGORIES)[self.categories]
        return shares / shares.sum(axis=1, keepdims=True), vectors, (self.categories[topics] + is_new) % CATEGORIES


def simulate(seed, requests, target, phases):
    """For each request: whether it was routed, routed wrongly and reviewed, and the same without any learning."""
    from classification.engine.category.threshold import ErrorCurve, Observation, Prediction
    from classification.engine.model import correction
    from classification.engine.policy.schema import Thresholds
    from review.learning import evidence, refits, spot_checks

    traffic, shipped = Traffic(seed), Thresholds().probability
    fitted, threshold, labels, fitted_on, checks, rows = None, shipped, [], 0, [], []
    for phase in phases:
        for shares, vector, answer in zip(*traffic.draw(requests, **phase), strict=True):
            chances = correction.corrected(fitted, shares, vector) if fitted else shares
            is_routed = chances.max() >= threshold
            chance = spot_checks.chance_after(0 if spot_checks.shows_drift(checks, target) else len(checks))
            chance = chance if is_routed else 1
            if is_reviewed := traffic.random.random() < chance:
                labels.append((shares, vector, answer, 1 / chance))
                checks += [chances.argmax() != answer] if is_routed else []
            was_routed = shares.max() >= shipped
            rows.append(
                (
                    *(is_routed, is_routed and chances.argmax() != answer, is_reviewed),
                    *(was_routed, was_routed and shares.argmax() != answer),
                )
            )
            if len(labels) - fitted_on >= min(max(refits.NEW_LABELS_NEEDED, fitted_on // 6), LONGEST_GAP):
                fitted_on = len(labels)
                *_, answers, weights = columns = [
                    np.array(column) for column in zip(*labels[-MOST_LABELS:], strict=True)
                ]
                fitted = correction.fit(*columns)
                recent = np.cumsum(weights[::-1] > 1)[::-1] <= evidence.MOST_SPOT_CHECKS
                held_out = fitted["held_out"][recent]
                predictions = list(map(Prediction, held_out.max(axis=1), held_out.argmax(axis=1) == answers[recent]))
                curve = ErrorCurve(list(map(Observation, predictions, predictions, weights[recent])), shipped=shipped)
                threshold = curve.point_for(target).threshold
    return np.array(rows, float)


def print_new_teams(teams, target, *, requests=700, decisions=150):
    """How teams with typical traffic fare over the rest of their first requests, once they have made some decisions."""
    runs = [simulate(seed, requests, target, [TYPICAL]) for seed in range(teams)]
    later = np.array([run[run[:, 2].cumsum() > decisions].mean(axis=0) for run in runs])
    routed, wrong, _, routed_before, wrong_before = later.mean(axis=0)
    print(
        f"{teams} new teams, after {decisions} decisions: routed {routed:.0%}, wrong {wrong / routed:.1%}",
        f"({(later[:, 1] > target * later[:, 0]).sum()} teams over the target);",
        f"without learning routed {routed_before:.0%}, wrong {wrong_before / routed_before:.1%}",
    )


def main():
    options = arguments(__doc__, data=False, runs=3, requests=3000, teams=20, target=0.1)
    start_django()
    print_new_teams(options.teams, options.target)
    runs = np.array([simulate(seed, options.requests, options.target, PHASES.values()) for seed in range(options.runs)])
    halves = runs.reshape(options.runs, len(PHASES), 2, -1, runs.shape[-1]).mean(axis=3)
    for number, name in enumerate(PHASES):
        for half, which in enumerate(("first", "second")):
            routed, wrong, reviewed, routed_before, wrong_before = halves[:, number, half].T
            errors = wrong / routed
            print(
                f"{name + ', ' + which + ' half':42} routed {routed.mean():.0%}, reviewed {reviewed.mean():.0%},",
                f"wrong {errors.mean():.1%} (worst run {errors.max():.1%});",
                f"without learning routed {routed_before.mean():.0%},",
                f"wrong {(wrong_before / routed_before).mean():.1%}",
            )


if __name__ == "__main__":
    main()
