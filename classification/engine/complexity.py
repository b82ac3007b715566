"""How big the work is, from the clauses that ask for it."""

from collections.abc import Sequence
from dataclasses import dataclass

from classification.engine.learned.samples import MOST_WORDS
from classification.engine.policy.schema import Policy
from classification.engine.reading.clauses import Clause, Role
from classification.engine.reading.lexicon import Lexicon, as_either, as_noun
from classification.engine.terms import Complexity, Json

# Points for a count of 0, 1, 2…; the last holds for any more.
OPERATIONS = (10, 10, 45, 65, 80, 90, 100)
DEPENDENCIES = (10, 30, 55, 70, 80, 90, 100)
DOMAINS = (20, 20, 40, 60, 80, 100)
LEAST_TIME = 10
HEAVY = 80
MOST_ASKS = 30


@dataclass(frozen=True)
class ComplexityReport:
    score: float
    factors: dict[str, int]
    evidence: dict[str, list[str]]

    @property
    def level(self) -> Complexity:
        return Complexity.of(self.score)

    def explain(self) -> Json:
        factors = {name: {"value": value, "evidence": self.evidence[name]} for name, value in self.factors.items()}
        return {"score": self.score, "factors": factors}


class ComplexityScorer:
    def __init__(self, policy: Policy) -> None:
        self._weights = policy.weights.complexity
        self._effort = Lexicon(
            {str(points): phrases for points, phrases in policy.complexity.effort.items()}, as_either
        )
        self._systems = Lexicon(policy.complexity.systems, as_noun)

    def score(self, clauses: Sequence[Clause], categories: Sequence[str]) -> ComplexityReport:
        asks = ([c for c in clauses if c.asks] or [c for c in clauses if c.role is not Role.PASTED][:1])[:MOST_ASKS]
        tokens = [word for ask in asks for word in (*ask.words[ask.head : ask.head + MOST_WORDS], "")]
        efforts = {hit.phrase: max(map(int, hit.tags)) for hit in self._effort.find(tokens)}
        systems = sorted(self._systems.tags(tokens))
        heavy = [phrase for phrase, points in efforts.items() if points >= HEAVY]
        orders = [ask for ask in asks if ask.verb] or asks[:1]
        # "With search, billing and alerts" lists work as surely as further verbs do.
        operations = len(orders) + len(heavy) + sum(ask.words[ask.head : -1].count(",") for ask in orders) // 2
        time = max([LEAST_TIME, *efforts.values()])
        factors = {
            "operations": _points(OPERATIONS, operations),
            "time": min(time + 10 * max(operations - 3, 0), 100),
            "dependencies": _points(DEPENDENCIES, len(systems)),
            "domains": _points(DOMAINS, max(len(categories), 1) + max(len(systems) - 2, 0)),
        }
        evidence = {
            "operations": [ask.quote for ask in orders[:5]],
            "time": [phrase for phrase, points in efforts.items() if points == time],
            "dependencies": systems,
            "domains": list(categories),
        }
        score = round(sum(weight * factors[name] for name, weight in self._weights.items()), 2)
        return ComplexityReport(score, factors, evidence)


def _points(scale: Sequence[int], count: int) -> int:
    return scale[min(count, len(scale) - 1)]
