"""Fitting a FittedModel.

Kernel ridge regression has a closed form, so a fit is deterministic, and the same factorisation gives every
example's leave-one-out score, from which the probabilities are calibrated at no extra cost.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse
from scipy.linalg import lapack

from classification.engine.arrays import Arrays, Floats, softmax
from classification.engine.model.fitted import closeness
from classification.engine.model.ngrams import Ngrams, Words
from classification.engine.policy.schema import ModelSettings

WORD_RIDGE = 0.7
# A reviewer's label comes from the real traffic, so the fit may miss it by less than a written example.
REVIEWED_SLACK = 0.25
ROWS_AT_ONCE = 500
COMMON_SHARE = 0.015
TEMPERATURES = np.geomspace(0.03, 0.4, 40, dtype=np.float32)
# With fewer examples a label, leaving one out says nothing about new text.
FEWEST_FOR_CALIBRATION = 4
UNCALIBRATED_TEMPERATURE = np.float32(0.05)


def fit(
    passages: Sequence[Words], meanings: Floats | None, targets: Floats, reviewed: list[bool], settings: ModelSettings
) -> Arrays:
    """The arrays of a FittedModel. `targets` has a row for each example and a column for each label."""
    slack = np.where(reviewed, REVIEWED_SLACK, 1).astype(np.float32)
    ngrams = Ngrams.of(passages)
    rows, terms, values = ngrams.vectors(passages)
    matrix = sparse.csr_array((values, (rows, terms)), shape=(len(passages), len(ngrams.idf)))
    blocks = [slice(start, start + ROWS_AT_ONCE) for start in range(0, len(passages), ROWS_AT_ONCE)]

    kernel = _overlaps(matrix, blocks)
    weights, left_out, temperature = _solve(kernel.copy(), targets, WORD_RIDGE * slack)
    arrays = {
        "hashes": ngrams.hashes,
        "idf": ngrams.idf,
        "word_weights": matrix.T @ weights,
        "word_temperature": np.array(temperature or UNCALIBRATED_TEMPERATURE),
        "left_out": left_out[reviewed],
    }
    if meanings is None:
        return arrays

    for block in blocks:
        kernel[block] = settings.ngram_weight * kernel[block] + closeness(meanings[block] @ meanings.T, settings)
    weights, left_out, temperature = _solve(kernel, targets, settings.ridge * slack)
    return arrays | {
        "meanings": meanings,
        "example_weights": weights,
        "left_out": left_out[reviewed],
        "joint_weights": settings.ngram_weight * (matrix.T @ weights),
        **({"joint_temperature": np.array(temperature)} if temperature else {"answers": targets.argmax(axis=1)}),
    }


def _overlaps(matrix: Any, blocks: Sequence[slice]) -> Floats:
    """Each row times every other. The few common terms are most of the work, and multiply far faster dense."""
    is_common = np.bincount(matrix.indices, minlength=matrix.shape[1]) > matrix.shape[0] * COMMON_SHARE
    common, rare = matrix[:, is_common].toarray(), matrix[:, ~is_common]
    kernel: Floats = common @ common.T
    columns = rare.T.tocsr()
    for rows in blocks:
        kernel[rows] += (rare[rows] @ columns).toarray()
    return kernel


def _solve(kernel: Floats, targets: Floats, ridge: Floats) -> tuple[Floats, Floats, np.float32 | None]:
    """Each example's weights and leave-one-out scores, and a softmax temperature if any fits. Overwrites the kernel."""
    kernel[np.diag_indices_from(kernel)] += ridge
    factor, failed = lapack.spotrf(kernel.T, lower=True, overwrite_a=True)
    if failed:
        raise ArithmeticError("the examples' kernel matrix is not positive definite")
    weights = np.ascontiguousarray(lapack.spotrs(factor, targets, lower=True)[0])
    inverse_factor = lapack.strtri(factor, lower=True, overwrite_c=True)[0]
    left_out = targets - weights / np.einsum("ij,ij->j", inverse_factor, inverse_factor)[:, None]
    if np.quantile((targets == 1).sum(axis=0), 0.25, method="lower") < FEWEST_FOR_CALIBRATION:
        return weights, left_out, None
    losses = [-np.log(softmax(left_out / t)[targets == 1] + 1e-9).sum() for t in TEMPERATURES]
    return weights, left_out, TEMPERATURES[np.argmin(losses)]
