"""A policy's house rules. `deny` beats `hold`, which beats `allow`."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

from classification.engine.policy.conditions import compiled
from classification.engine.policy.schema import HouseRule, Policy
from classification.engine.risk.report import MOST_LISTED, RiskReport
from classification.engine.terms import Json, Risk
from classification.engine.verdict import Request

LABEL_OF = {"category": "primary_category", "risk": "risk_level"}


@dataclass(frozen=True)
class Fired:
    rule: HouseRule
    error: str | None = None
    is_lapsed_allow: bool = False
    """The rule allowed the request's risk under its first labels, and does not under the new ones."""

    @property
    def then(self) -> str:
        """A rule that could not be evaluated holds, whatever it would have done."""
        return "hold" if self.error else self.rule.then


@dataclass(frozen=True)
class RuleMatches:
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


def apply(
    policy: Policy, request: Request, category: str | None, risk: RiskReport, agreed_to: Sequence[str] = ()
) -> RuleMatches:
    """`agreed_to` is what the request says yes to in the history."""
    if not policy.house_rules:
        return RuleMatches([], risk.level)
    facts = _facts(request, [rated.as_result() for rated in risk.operations], category, risk.level)
    texts = _texts(request, agreed_to)
    if stopping := _stopping(policy.house_rules, facts, texts):
        return RuleMatches(stopping, risk.level)

    allowing = [rule for rule in policy.house_rules if rule.then == "allow"]
    fired = _allowing(allowing, facts, [rated.as_result() for rated in risk.holding], texts)
    return RuleMatches(fired, risk.level_without(risk.holding) if _allows(fired) else risk.level)


def changed_labels(result: Json, labels: Json) -> set[str]:
    """By the names that they have in a rule."""
    return {name for name, label in LABEL_OF.items() if labels[label] != result[label]}


def stopping_once_relabelled(
    policy: Policy, request: Request, result: Json, labels: Json, agreed_to: Sequence[str]
) -> list[Fired]:
    """The rules that stop a request under the category and risk that the LLM or a reviewer gives it.

    Holds that the verdict has already are left out. An `allow` that does not cover the new labels counts as a hold.
    """
    if not (changed := changed_labels(result, labels)):
        return []
    fired_before = result["explanation"].get("house_rules", ())
    stopped_by = {rule["name"] for rule in fired_before if rule["then"] != "allow"}
    allowed_by = [rule["name"] for rule in fired_before if rule["then"] == "allow"]
    rules = [rule for rule in policy.house_rules if changed.intersection(compiled(rule.when).variables())]
    facts = _facts(request, result.get("operations", []), labels["primary_category"], labels["risk_level"])
    texts = _texts(request, agreed_to)
    stopping = [one for one in _stopping(rules, facts, texts) if one.then == "deny" or one.rule.name not in stopped_by]
    return [*stopping, *_lapsed(allowed_by, policy, facts, texts)]


def _lapsed(names: list[str], policy: Policy, facts: Json, texts: list[str]) -> list[Fired]:
    """The `allow` rules of these names, as holds, unless they still allow every operation that would hold."""
    rules = [rule for rule in policy.house_rules if rule.then == "allow" and rule.name in names]
    holding = [operation for operation in facts["operations"] if Risk(operation["risk_level"]).hold_priority]
    # A result lists only so many operations, and the rules cannot be asked about the rest.
    if len(holding) < MOST_LISTED and _allows(_allowing(rules, facts, holding, texts)):
        return []
    # Only the name is certain to remain, because the policy may have changed since the verdict.
    return [Fired(HouseRule(name=name, when="true", then="hold"), is_lapsed_allow=True) for name in names]


def _allowing(rules: Sequence[HouseRule], facts: Json, operations: list[Json], texts: list[str]) -> list[Fired]:
    """The rules that between them allow every one of the operations, or else those that cannot be evaluated."""
    fired: dict[str, Fired] = {}
    for operation in operations:
        by_rule = [_answers(rule, facts | {"operation": operation}, texts) for rule in rules]
        if failed := {answer.rule.name: answer for answers in by_rule for answer in answers if answer and answer.error}:
            return list(failed.values())
        if not (allowed := [rule for rule, answers in zip(rules, by_rule, strict=True) if all(answers)]):
            return []
        fired |= {rule.name: Fired(rule) for rule in allowed}
    return list(fired.values())


def _allows(fired: list[Fired]) -> bool:
    return any(one.then == "allow" for one in fired)


def _facts(request: Request, operations: list[Json], category: str | None, risk: str | None) -> Json:
    call = request.tool_call
    return {
        "tool": asdict(call) if call else {"name": "", "arguments": {}, "description": "", "annotations": {}},
        "operations": operations,
        "category": category,
        "risk": risk or Risk.MINIMAL,
        "client": request.client,
        "requester": request.requester,
        "metadata": request.metadata,
        "context": {name: value or "" for name, value in asdict(request.call_context).items()},
    }


def _texts(request: Request, agreed_to: Sequence[str]) -> list[str]:
    """The text alone, and with all that completes it. Either can stop a request, and only both can allow it."""
    # After a hold or a denial a milder round is for a person to decide, so it is not denied for its earlier wording.
    earlier = () if request.earlier_hold or request.tool_call else request.earlier_texts
    rest = [*earlier, *request.answers, *agreed_to]
    return [request.text, "\n".join([request.text, *rest])] if rest else [request.text]


def _stopping(rules: Sequence[HouseRule], facts: Json, texts: list[str]) -> list[Fired]:
    stopping = []
    for rule in (rule for rule in rules if rule.then != "allow"):
        is_for_each = "operation" in compiled(rule.when).variables()
        cases = [facts | {"operation": operation} for operation in facts["operations"]] if is_for_each else [facts]
        answers = [answer for case in cases for answer in _answers(rule, case, texts) if answer]
        stopping += sorted(answers, key=lambda fired: bool(fired.error))[:1]
    return stopping


def _answers(rule: HouseRule, facts: Json, texts: list[str]) -> list[Fired | None]:
    return [_evaluate(rule, facts | {"text": text}) for text in texts]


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
