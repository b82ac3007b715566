"""Risk is the highest of the formula, the rules' floors, the learned model and the caller's own minimum."""

from dataclasses import dataclass
from functools import cached_property

from classification.engine.operations.describing import describe
from classification.engine.operations.operation import Operation
from classification.engine.risk.formula import Formula
from classification.engine.risk.learned import LearnedRisk
from classification.engine.risk.rules import Rule
from classification.engine.terms import Json, Risk

MOST_LISTED = 50
MOST_RULES = 8
LEARNED = Rule(
    "reads like dangerous requests", Risk.HIGH, "Check what {quote} would affect, and whether it can be undone."
)


@dataclass(frozen=True)
class Rated:
    operation: Operation
    rule: Rule | None
    formula: Formula

    @cached_property
    def level(self) -> Risk:
        return Risk.of(max(self.formula.score, self.rule.floor.floor if self.rule else 0))

    def as_result(self) -> Json:
        operation, evidence = self.operation, self.operation.evidence
        money = {"amount": operation.amount, "currency": operation.currency} if operation.amount is not None else {}
        return {
            "effect": operation.effect,
            "target": operation.target,
            "reversible": operation.reversible,
            "risk_level": self.level,
            "evidence": evidence.quote,
            **money,
            "asset": operation.asset,
            "reach": operation.reach,
            "environment": operation.environment,
            "description": f"Reads like a dangerous request: {operation.target}"
            if self.rule is LEARNED
            else describe(operation),
            "field": evidence.field,
            "span": evidence.span and list(evidence.span),
        }


@dataclass(frozen=True)
class RiskReport:
    operations: list[Rated]
    """Gravest first."""
    topics: Formula
    minimum: Risk | None
    learned: LearnedRisk | None = None

    @cached_property
    def level(self) -> Risk:
        return self.level_without([])

    def level_without(self, allowed: list[Rated]) -> Risk:
        left = {id(rated): rated.level for rated in self.operations}
        for rated in allowed:
            del left[id(rated)]
        return Risk.highest([*left.values(), self.minimum, Risk.of(self.topics.score)]) or Risk.MINIMAL

    @property
    def holding(self) -> list[Rated]:
        """The operations that would each hold the request."""
        return [rated for rated in self.operations if rated.level.hold_priority]

    @property
    def ruled(self) -> list[tuple[Rule, Operation]]:
        return [(rated.rule, rated.operation) for rated in self.operations if rated.rule][:MOST_RULES]

    @property
    def is_raised(self) -> bool:
        return bool(self.ruled or self.minimum or self.level.hold_priority)

    def listed(self) -> tuple[Json, ...]:
        return tuple(rated.as_result() for rated in self.operations[:MOST_LISTED])

    def explain(self) -> Json:
        scored = [(rated.formula, rated.operation.evidence.quote) for rated in self.operations]
        formula, quote = max([*scored, (self.topics, None)], key=lambda pair: pair[0].score)
        return {
            "score": formula.score,
            "factors": formula.factors,
            "surcharges": formula.surcharges,
            "evidence": quote,
            "rules": [
                {"name": rule.name, "floor": rule.floor, "evidence": operation.evidence.quote}
                for rule, operation in self.ruled
                if rule is not LEARNED
            ],
            "learned": self.learned
            and {
                "probability": round(self.learned.probability, 3),
                "holds": any(rated.rule is LEARNED for rated in self.operations),
                "evidence": self.learned.evidence.quote,
            },
            "min_risk": self.minimum,
        }
