"""A policy's house rules. `deny` beats `hold`, which beats `allow`."""

from dataclasses import asdict, dataclass

from classification.engine.policy.conditions import compiled
from classification.engine.policy.schema import HouseRule, Policy
from classification.engine.risk.report import Rated, RiskReport
from classification.engine.terms import Json, Risk
from classification.engine.verdict import Request


@dataclass(frozen=True)
class Fired:
    rule: HouseRule
    error: str | None = None

    @property
    def then(self) -> str:
        """A rule that could not be evaluated holds, whatever it would have done."""
        return "hold" if self.error else self.rule.then


@dataclass(frozen=True)
class HouseRuling:
    fired: list[Fired]
    risk_left: Risk
    """The request's risk without the operations that are allowed."""

    def first(self, then: str) -> Fired | None:
        return next((fired for fired in self.fired if fired.then == then), None)

    def explain(self) -> list[Json]:
        return [
            fired.rule.model_dump(include={"name", "message", "team", "approvals"})
            | {"then": fired.then, "error": fired.error}
            for fired in self.fired
        ]


def apply(policy: Policy, request: Request, category: str | None, risk: RiskReport) -> HouseRuling:
    if not policy.house_rules:
        return HouseRuling([], risk.level)
    described = {id(rated): rated.as_result() for rated in risk.operations}
    call = request.tool_call
    facts = {
        "tool": asdict(call) if call else {"name": "", "arguments": {}, "description": "", "annotations": {}},
        "operations": list(described.values()),
        "text": request.text,
        "category": category,
        "risk": risk.level,
        "client": request.client,
        "requester": request.requester,
        "metadata": request.metadata,
        "context": {name: value or "" for name, value in asdict(request.call_context).items()},
    }

    def ask(rule: HouseRule, rated: Rated | None) -> Fired | None:
        return _evaluate(rule, facts | ({"operation": described[id(rated)]} if rated else {}))

    stopping = []
    for rule in (rule for rule in policy.house_rules if rule.then != "allow"):
        subjects = risk.operations if "operation" in compiled(rule.when).variables() else [None]
        answers = list(filter(None, (ask(rule, rated) for rated in subjects)))
        stopping += sorted(answers, key=lambda fired: bool(fired.error))[:1]
    if stopping:
        return HouseRuling(stopping, risk.level)

    allowing = [rule for rule in policy.house_rules if rule.then == "allow"]
    fired: dict[str, Fired] = {}
    for rated in risk.holding:
        answers = list(filter(None, (ask(rule, rated) for rule in allowing)))
        if failed := [answer for answer in answers if answer.error]:
            return HouseRuling(failed, risk.level)
        if not answers:
            return HouseRuling([], risk.level)
        fired |= {answer.rule.name: answer for answer in answers}
    return HouseRuling(list(fired.values()), risk.level_without(risk.holding))


def _evaluate(rule: HouseRule, facts: Json) -> Fired | None:
    program = compiled(rule.when)
    try:
        # Each value is converted for CEL on every call, and a tool's arguments may be large.
        answer = program.execute({name: facts[name] for name in program.variables() if name in facts})
    except KeyError as error:
        return Fired(rule, f"there is no {error}" if str(error).strip("'") in rule.when else "a key is missing")
    except Exception as error:  # The library raises a different built-in error for each kind of failure.
        # Its message may quote the request, which an explanation's rules must not.
        return Fired(rule, "a value has the wrong type" if isinstance(error, TypeError) else "it cannot be evaluated")
    if not isinstance(answer, bool):
        return Fired(rule, "it gives neither true nor false")
    return Fired(rule) if answer else None
