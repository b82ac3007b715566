"""Scores a request's complexity: the model estimates four factors, and the policy weighs them."""

from dataclasses import dataclass

from classification.engine.conversation.subject import Subject
from classification.engine.model.trained import Scorer
from classification.engine.policy.schema import Policy
from classification.engine.reading.particulars import Particulars
from classification.engine.terms import Complexity, Json

LEAST, STEP = 10, 5
LARGE = 0.4
WORDS_WEIGHED, WORDS_SHOWN = 40, 3


@dataclass(frozen=True)
class Size:
    score: float
    factors: dict[str, int]
    evidence: dict[str, list[str]]

    @property
    def level(self) -> Complexity:
        return Complexity.of(self.score)

    def explain(self) -> Json:
        factors = {name: {"value": value, "evidence": self.evidence[name]} for name, value in self.factors.items()}
        return {"score": self.score, "factors": factors}


def size_of(subject: Subject, scorer: Scorer, policy: Policy, particulars: Particulars) -> Size:
    scores, lead = scorer.in_full(subject.text), subject.lead
    # A pasted log can name large systems without asking for work on them, so a high score is checked without it.
    if lead.asks and len(lead.prose) < len(lead.clauses) and max(scores.complexity.values()) >= LARGE:
        scores = scorer.in_full(" ".join(clause.text for clause in lead.prose))
    # A broken model gives NaN, which counts as middling.
    shares = {name: share if 0 <= share <= 1 else 0.5 for name, share in scores.complexity.items()}
    factors = {name: _factor(share) for name, share in shares.items()}
    score = round(sum(weight * factors[name] for name, weight in policy.weights.complexity.items()), 2)
    named = list(dict.fromkeys(particulars.among(scores.words)))[:WORDS_WEIGHED]
    return Size(score, factors, scorer.model.words_that_enlarge(named, WORDS_SHOWN))


def _factor(share: float) -> int:
    return max(STEP * round(100 * share / STEP), LEAST)
