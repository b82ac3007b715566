"""Fitting a Model.

Kernel ridge regression has a closed form, so a fit is deterministic, and the same factorisation gives every
example's leave-one-out score, from which the probabilities are calibrated at no extra cost.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from scipy import sparse
from scipy.linalg import lapack

from classification.engine.learned import sketch
from classification.engine.learned.encoder import Floats
from classification.engine.learned.model import softmax
from classification.engine.learned.ngrams import Ngrams, Sample
from classification.engine.learned.sketch import Arrays
from classification.engine.policy.schema import Example, ModelSettings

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
    samples: Sequence[Sample],
    examples: Sequence[Example],
    await_vectors: Callable[[], Floats | None],
    settings: ModelSettings,
) -> Arrays:
    """The vectors are asked for last, so that the encoder can work while the words are fitted."""
    names, answers = np.unique([example.label for example in examples], return_inverse=True)
    slack = np.array([REVIEWED_SLACK if example.is_private else 1 for example in examples], np.float32)
    ngrams = Ngrams.of(samples)
    matrix = _matrix(ngrams, samples)
    blocks = [slice(start, start + ROWS_AT_ONCE) for start in range(0, len(samples), ROWS_AT_ONCE)]

    kernel, columns = _overlaps(matrix, blocks), matrix.T.tocsr()
    weights, temperature = _solve(kernel.copy(), answers, WORD_RIDGE * slack)
    arrays = {
        "labels": names,
        "terms": np.frombuffer("\n".join(ngrams.index).encode(), np.uint8),
        "idf": ngrams.idf,
        "word_weights": columns @ weights,
        "word_temperature": temperature,
    }
    if (vectors := await_vectors()) is None:
        return arrays

    if _are_few(answers):
        return arrays | {"vectors": vectors, "answers": answers}
    joined = sketch.joined(vectors, settings)
    for rows in blocks:
        kernel[rows] = settings.ngram_weight * kernel[rows] + sketch.closeness(joined[rows] @ joined.T, settings)
    weights, temperature = _solve(kernel, answers, settings.ridge * slack)
    return arrays | {
        **sketch.make(vectors, weights, settings),
        "joint_weights": settings.ngram_weight * (columns @ weights),
        "joint_temperature": temperature,
    }


def _are_few(answers: Any) -> bool:
    return bool(np.quantile(np.bincount(answers), 0.25, method="lower") < FEWEST_FOR_CALIBRATION)


def _matrix(ngrams: Ngrams, samples: Sequence[Sample]) -> Any:
    indices, values = zip(*map(ngrams.vector, samples), strict=True)
    row_starts = np.cumsum([0, *map(len, indices)])
    shape = (len(samples), len(ngrams.idf))
    return sparse.csr_array((np.concatenate(values), np.concatenate(indices), row_starts), shape=shape)


def _overlaps(matrix: Any, blocks: Sequence[slice]) -> Floats:
    """Each row times every other. The few common terms are most of the work, and multiply far faster dense."""
    is_common = np.bincount(matrix.indices, minlength=matrix.shape[1]) > matrix.shape[0] * COMMON_SHARE
    common, rare = matrix[:, is_common].toarray(), matrix[:, ~is_common]
    kernel: Floats = common @ common.T
    columns = rare.T.tocsr()
    for rows in blocks:
        kernel[rows] += (rare[rows] @ columns).toarray()
    return kernel


def _solve(kernel: Floats, answers: Any, ridge: Floats) -> tuple[Floats, Any]:
    """Each example's weight for each label, and the softmax temperature. Overwrites the kernel."""
    targets = np.eye(answers.max() + 1, dtype=np.float32)[answers]
    kernel[np.diag_indices_from(kernel)] += ridge
    factor, failed = lapack.spotrf(kernel.T, lower=True, overwrite_a=True)
    if failed:
        raise ArithmeticError("the examples' kernel matrix is not positive definite")
    weights = np.ascontiguousarray(lapack.spotrs(factor, targets, lower=True)[0])
    if _are_few(answers):
        return weights, np.array(UNCALIBRATED_TEMPERATURE)

    inverse_factor = lapack.strtri(factor, lower=True, overwrite_c=True)[0]
    left_out = targets - weights / np.einsum("ij,ij->j", inverse_factor, inverse_factor)[:, None]
    losses = [-np.log(softmax(left_out / t)[targets > 0] + 1e-9).sum() for t in TEMPERATURES]
    return weights, np.array(TEMPERATURES[np.argmin(losses)])
