"""Risk is the highest of the formula, the rules' floors, the learned model and the caller's own minimum."""

from dataclasses import asdict, dataclass, replace
from functools import cached_property

from classification.engine.memory.denials import harms_of
from classification.engine.memory.facts import Change
from classification.engine.operations.describing import describe
from classification.engine.operations.invocations import name_of
from classification.engine.operations.operation import Effect, Operation
from classification.engine.operations.totals import Payment, payment_in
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
    """An operation, with the gravest rule that it sets off and its score by the formula."""

    operation: Operation
    rule: Rule | None
    formula: Formula
    is_held_by_added_rule: bool = False
    """The policy's own risk rule or table holds it, if anything does, though `rule` may be a graver built-in one."""

    @cached_property
    def level(self) -> Risk:
        return Risk.of(max(self.formula.score, self.rule.floor.floor if self.rule else 0))

    @property
    def act(self) -> tuple[object, ...]:
        """What stays the same when another policy reads the same words."""
        return self.operation.effect, self.operation.target, self.operation.evidence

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
            **({"script": asdict(operation.script)} if operation.script else {}),
            **({"earlier_denial": operation.denial} if operation.denial else {}),
        }


@dataclass(frozen=True)
class RiskReport:
    operations: list[Rated]
    """Gravest first."""
    topics: Formula
    minimum: Risk | None
    learned: LearnedRisk | None = None
    is_held_by_default: bool = False
    """Under another policy: something that was added to `default` holds it, so no `allow` can release it."""
    change: Change | None = None
    """What a call adds to its session's facts if it goes ahead."""

    @cached_property
    def level(self) -> Risk:
        return self.level_without([])

    def level_without(self, allowed: list[Rated]) -> Risk:
        left = {id(rated): rated.level for rated in self.operations}
        for rated in allowed:
            del left[id(rated)]
        return Risk.highest([*left.values(), self.minimum, Risk.of(self.topics.score)]) or Risk.MINIMAL

    def covers(self, other: Rated) -> bool:
        """Whether this report rates the same act, from the same words, at least as high."""
        return self._floors.get(other.act, -1) >= other.level.floor

    @cached_property
    def _floors(self) -> dict[tuple[object, ...], int]:
        return {rated.act: rated.level.floor for rated in reversed(self.operations)}

    def with_holds_of(self, default: "RiskReport", *, built_in: "RiskReport", may_be_lower: bool) -> "RiskReport":
        """This report, raised by what `default` holds in the same request.

        With `may_be_lower`, only by what `default` holds through its own additions, and the built-in policy does not.
        """
        added = [rated for rated in default.holding if rated.is_held_by_added_rule or not built_in.covers(rated)]
        missed = [] if may_be_lower else [rated for rated in default.holding if not self.covers(rated)]
        taken = {id(rated): rated for rated in [*added, *missed]}.values()
        levels = {rated.operation: rated.level.floor for rated in taken}
        kept = [rated for rated in self.operations if rated.level.floor > levels.get(rated.operation, -1)]
        topics = [self.topics, *([default.topics] if Risk.of(default.topics.score).hold_priority else [])]
        return replace(
            self,
            operations=gravest_first([*taken, *kept]),
            topics=max(topics, key=lambda formula: formula.score),
            learned=default.learned if any(rated.rule is LEARNED for rated in taken) else self.learned,
            is_held_by_default=bool(added),
            change=self.change and default.change and self.change.with_acts_of(default.change),
        )

    def change_if_stopped(self) -> Change | None:
        """The change, with what a denial would rule out: the operations that hold the call, or else all of them."""
        harms = harms_of([rated.operation for rated in self.holding or self.operations])
        return self.change and self.change.model_copy(update={"harms": harms})

    @cached_property
    def holding(self) -> list[Rated]:
        """The operations that would each hold the request."""
        return [rated for rated in self.operations if rated.level.hold_priority]

    @property
    def payment(self) -> Payment:
        return payment_in(rated.as_result() for rated in self.operations if rated.operation.effect is Effect.PAY)

    @property
    def ruled(self) -> list[tuple[Rule, Operation]]:
        return [(rated.rule, rated.operation) for rated in self.operations if rated.rule][:MOST_RULES]

    @property
    def gravest_program(self) -> str:
        """The program and subcommand of the gravest operation, if a command does it."""
        return " ".join(name_of(self.operations[0].operation)).strip() if self.operations else ""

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


def gravest_first(rated: list[Rated]) -> list[Rated]:
    return sorted(rated, key=lambda one: (-one.level.floor, -sum(one.formula.factors.values())))
