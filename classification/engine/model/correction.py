"""What reviewers' labels change in a model's category probabilities.

The correction is a logistic regression, `softmax(a · log p + W · x + b)`, on the model's probabilities `p` and the
sentence vector `x`. `a` says how far to trust the model, `b` which categories are common here, and `W` where it errs.
Ridge penalties pull all three towards no change, so a few labels move little.
"""

import numpy as np
from numpy.typing import NDArray

from classification.engine.arrays import Arrays, Floats, Indices, softmax

FOLDS = 5
TRUST_PENALTY, BIAS_PENALTY, WEIGHT_PENALTY = 5.0, 1.5, 0.4
# Cross-validation chooses which of these multiplies the last two penalties.
STRENGTHS = (10.0, 1.0, 0.25)
# Labels can lift a category that the model all but rules out.
LEAST_PROBABILITY = 1e-4
MOST_STEPS = 60


def corrected(correction: Arrays, shares: Floats, meanings: Floats) -> Floats:
    """Apply a correction to one text's category probabilities, or to a row of them for each of several texts."""
    by_meaning = (meanings - correction["centre"]) @ correction["weights"]
    return softmax(correction["trust"] * np.log(shares + LEAST_PROBABILITY) + by_meaning + correction["biases"])


def fit(shares: Floats, meanings: Floats, answers: Indices, weights: Floats) -> Arrays:
    """Fit a correction to labelled texts, a row each. `answers` are columns of `shares`.

    The result's `held_out` has each text's corrected probabilities from a fit that did not see it.
    """
    rows = np.arange(len(answers))
    weights = weights / weights.mean()

    def cross_validated(strength: float) -> Floats:
        held_out = shares.copy()
        for fold in (rows % FOLDS == number for number in range(FOLDS)):
            if fold.any() and not fold.all():
                rest = _fit(shares[~fold], meanings[~fold], answers[~fold], weights[~fold], strength)
                held_out[fold] = corrected(rest, shares[fold], meanings[fold])
        return held_out

    tried = {strength: cross_validated(strength) for strength in STRENGTHS}
    best = max(tried, key=lambda strength: weights @ np.log(tried[strength][rows, answers] + 1e-9))
    return {**_fit(shares, meanings, answers, weights, best), "held_out": tried[best]}


def _fit(shares: Floats, meanings: Floats, answers: Indices, weights: Floats, strength: float) -> Arrays:
    # Imported late: a process that only loads cached models is spared SciPy's start-up time and memory.
    from scipy.optimize import minimize

    categories, centre = shares.shape[1], meanings.mean(axis=0)
    spread = max(float(np.linalg.norm(meanings - centre)) / len(answers) ** 0.5, 0.1)
    # The last input is always 1, so the last row of coefficients is the biases.
    inputs = np.column_stack([(meanings - centre) / spread, np.ones(len(answers))])
    logs, targets = np.log(shares + LEAST_PROBABILITY), np.eye(categories)[answers]
    penalties = np.full((inputs.shape[1], categories), strength * WEIGHT_PENALTY)
    penalties[-1] = strength * BIAS_PENALTY
    ridge = np.append(penalties, TRUST_PENALTY)

    def loss_and_gradient(values: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        chances = softmax((1 + values[-1]) * logs + inputs @ values[:-1].reshape(-1, categories))
        misses = (chances - targets) * weights[:, None]
        loss = -weights @ np.log((chances * targets).sum(axis=1) + 1e-300) + ridge @ values**2 / 2
        return loss, np.append(inputs.T @ misses, (misses * logs).sum()) + ridge * values

    start = np.zeros(len(ridge))
    found = minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", options={"maxiter": MOST_STEPS}).x
    coefficients = found[:-1].reshape(-1, categories).astype(np.float32)
    trust = np.array(1 + found[-1], np.float32)
    return {"trust": trust, "centre": centre, "weights": coefficients[:-1] / spread, "biases": coefficients[-1]}
