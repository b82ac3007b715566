"""Training the heads that read n-grams: the rules tier, and the first reading of every sentence."""

import numpy as np
import torch
from scipy import optimize, sparse

from classification.engine.arrays import Arrays
from classification.engine.model import heads
from classification.engine.model.ngrams import Ngrams
from classification.engine.reading.text import words
from classification.engine.terms import Json
from training.labels import Targets, text_of

MOST_TERMS = 50_000
RIDGE = 0.05
ITERATIONS = 120
# A real row counts for this many of the project's examples, as it does for the encoder by being in every epoch.
REAL_WEIGHT = 3


def train(examples: list[Json], real: list[Json]) -> Arrays:
    texts, targets = [text_of(row) for row in examples + real], Targets.of(examples + real)
    targets.weights[len(examples) :] *= REAL_WEIGHT
    passages = [words(text) for text in texts]
    ngrams = Ngrams.of(passages, most=MOST_TERMS)
    rows, columns, values = ngrams.vectors(passages)
    matrix = sparse.csr_array((values, (rows, columns)), shape=(len(texts), MOST_TERMS))
    # The biases are the last row. A small input for them keeps their steps in scale with the others'.
    inputs = sparse.hstack([matrix, np.full((len(texts), 1), 0.3, np.float32)], format="csr")

    def loss_and_gradient(flat: np.ndarray) -> tuple[float, np.ndarray]:
        weights = flat.reshape(-1, heads.OUTPUTS).astype(np.float32)
        outputs = torch.from_numpy(inputs @ weights).requires_grad_()
        loss = targets.loss(outputs)
        (slopes,) = torch.autograd.grad(loss, outputs)
        return loss.item() + RIDGE / 2 * flat @ flat, (inputs.T @ slopes.numpy()).ravel() + RIDGE * flat

    start = np.zeros(inputs.shape[1] * heads.OUTPUTS)
    options = {"maxiter": ITERATIONS, "maxcor": 5}
    fitted = optimize.minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", options=options).x
    weights, biases = np.split(fitted.reshape(-1, heads.OUTPUTS).astype(np.float32), [MOST_TERMS])
    scales = np.abs(weights).max(axis=0) / 127
    return {
        "hashes": ngrams.hashes.astype(np.int32),
        "idf": ngrams.idf,
        "word_weights": np.round(weights / scales).astype(np.int8),
        "word_scales": scales,
        "word_biases": 0.3 * biases[0],
    }
