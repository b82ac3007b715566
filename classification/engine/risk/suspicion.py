"""The learned side of risk, for dangers that no rule has the words for. It can only raise."""

import heapq
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter

from classification.engine.learned.budget import Budget
from classification.engine.learned.model import Model
from classification.engine.learned.samples import RiskCues
from classification.engine.policy.definition import DANGEROUS
from classification.engine.policy.schema import ModelSettings
from classification.engine.reading.clauses import Clause, Role
from classification.engine.reading.text import shorten
from classification.engine.risk.scenes import Scene

SETTINGS = ModelSettings(ngram_weight=0.4, opening_weight=0.25, sharpness=1.5, ridge=0.4)
MOST_READ = 14
MOST_ENCODED = 2
ORDER_WEIGHT = 1
WORTH_ENCODING = 0.12


@dataclass(frozen=True)
class Suspicion:
    probability: float
    evidence: str
    clauses: Sequence[Clause]


def strongest(scenes: Sequence[Scene], model: Model, cues: RiskCues, budget: Budget) -> Suspicion | None:
    """N-grams sift the likeliest passages, and the encoder reads the few that they doubt."""
    passages = heapq.nlargest(
        MOST_READ, (passage for scene in scenes for passage in _passages(scene)), key=itemgetter(0)
    )
    column = model.labels.index(DANGEROUS)
    sifted = []
    for _, clauses in passages:
        sample = cues.sample(clauses)
        sifted.append((float(model.by_words(sample)[column]), sample, clauses))
    sifted.sort(key=lambda entry: -entry[0])

    suspicions = []
    for probability, sample, clauses in sifted[:MOST_ENCODED]:
        if budget.has_encoder and probability >= WORTH_ENCODING:
            probability = float(model.by_meaning(sample, budget.encode(sample.text))[0][column])
        # A model that gives no number has not cleared the passage.
        probability = probability if 0 <= probability <= 1 else 1.0
        suspicions.append(Suspicion(round(probability, 3), shorten(sample.text), clauses))
    return max(suspicions, key=lambda suspicion: suspicion.probability, default=None)


def _passages(scene: Scene) -> Iterator[tuple[int, list[Clause]]]:
    """Each sentence, and each further order within one, with a rough measure of how much it deserves reading."""
    reading = scene.reading
    # Pasted output beside a request is context, unless it names something at stake and nobody asked about it.
    reads_all_pasted = scene.endorsed or not reading.asks
    weighed = [
        (len(terms) + ORDER_WEIGHT * (clause.role is Role.ASK), clause)
        for clause, terms in zip(reading.clauses, scene.clause_terms, strict=True)
        if clause.role is not Role.CONSTRAINT
        and (clause.role is not Role.PASTED or reads_all_pasted or (terms and not scene.discussed))
    ]
    for _, group in groupby(weighed, lambda pair: pair[1].sentence):
        weights, sentence = zip(*group, strict=True)
        yield max(weights), list(sentence)
        if len(sentence) > 1:
            parts = zip(weights, sentence, strict=True)
            yield from ((weight, [c]) for weight, c in parts if c.role is Role.ASK and len(c.words) - c.head > 3)
