"""The learned side of risk, for dangers that no rule has the words for. It can only raise."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from classification.engine.learned.budget import Budget
from classification.engine.learned.model import Model
from classification.engine.learned.samples import RiskCues
from classification.engine.policy.definition import DANGEROUS
from classification.engine.policy.schema import ModelSettings
from classification.engine.reading.clauses import Clause, Role
from classification.engine.reading.text import shorten
from classification.engine.risk.scenes import Scene

SETTINGS = ModelSettings(ngram_weight=0.4, opening_weight=0.25, sharpness=1.5, ridge=0.4)
MOST_READ = 24
MOST_ENCODED = 3
WORTH_ENCODING = 0.12


@dataclass(frozen=True)
class Suspicion:
    probability: float
    evidence: str
    clauses: Sequence[Clause]


def strongest(scenes: Sequence[Scene], model: Model, cues: RiskCues, budget: Budget) -> Suspicion | None:
    """N-grams sift the likeliest passages, and the encoder reads the few that they doubt."""
    passages = sorted((passage for scene in scenes for passage in _passages(scene)), key=lambda pair: -pair[0])
    column = model.labels.index(DANGEROUS)
    sifted = []
    for _, clauses in passages[:MOST_READ]:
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
    for _, group in groupby(zip(reading.clauses, scene.clause_terms, strict=True), lambda pair: pair[0].sentence):
        pairs = [(clause, terms) for clause, terms in group if clause.role is not Role.CONSTRAINT]
        sentence = [clause for clause, _ in pairs]
        is_mere_output = (
            sentence and sentence[0].role is Role.PASTED and (scene.discussed or (reading.asks and not pairs[0][1]))
        )
        if not sentence or (is_mere_output and not scene.endorsed):
            continue
        yield max(_promise(*pair) for pair in pairs), sentence
        if len(pairs) > 1:
            yield from (
                (_promise(c, terms), [c]) for c, terms in pairs if c.role is Role.ASK and len(c.words) - c.head > 3
            )


def _promise(clause: Clause, terms: frozenset[str]) -> int:
    return len(terms) + 3 * (clause.role is Role.ASK)
