"""A policy's house rules. `deny` beats `hold`, which beats `allow`, which beats `confirm`."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace

from classification.engine.deadline import Deadline
from classification.engine.operations import totals
from classification.engine.policy.conditions import compiled, evaluate, ignores_currency
from classification.engine.policy.schema import HouseRule, Policy
from classification.engine.risk import operation_fields
from classification.engine.risk.report import MOST_LISTED, RiskReport
from classification.engine.terms import STOPS, Json, Risk
from classification.engine.verdict import Request

# A rule that loops over `operations` for each `operation` takes time by the square of their number.
CPU_SECONDS = 1.0
LABEL_OF = {"category": "primary_category", "risk": "risk_level"}
NO_TOTALS = "its totals were not looked up"

LookUpTotals = Callable[[str], totals.Totals]
"""Gives what went ahead before a request, in the request's currency."""


@dataclass(frozen=True)
class Fired:
    """A rule whose condition is true, or could not be evaluated."""

    rule: HouseRule
    error: str | None = None
    is_lapsed_allow: bool = False
    """The rule allowed the request's risk under its first labels, and does not under the new ones."""

    @property
    def then(self) -> str:
        """What the rule does to the request. One that could not be evaluated holds it."""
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


@dataclass(frozen=True)
class RuleInputs:
    """What was found in a request, for the house rules to be asked about."""

    risk: RiskReport
    category: str | None = None
    agreed_to: Sequence[str] = ()
    """What the request says yes to in the history."""
    timed_out: bool = False
    category_in_default: str | None = None
    stops_in_default: Callable[[Request], list[Fired]] | None = None
    """Under another policy: asks the `deny` and `hold` rules of `default`, about what that found in the request."""


def apply(policy: Policy, request: Request, found: RuleInputs, look_up: LookUpTotals | None = None) -> RuleMatches:
    """Ask the policy's rules. `look_up` replaces the request's totals, and is called only if an answer needs them."""
    matches = _matches(policy, replace(request, totals=None) if look_up else request, found)
    if look_up and any(fired.error == NO_TOTALS for fired in matches.fired):
        return _matches(policy, replace(request, totals=look_up(found.risk.payment.currency)), found)
    return matches


def _matches(policy: Policy, request: Request, found: RuleInputs) -> RuleMatches:
    """Ask the rules once. Those of `default` that stop the request come first."""
    risk, by_default = found.risk, found.stops_in_default(request) if found.stops_in_default else []
    own = [fired for fired in stopping(policy, request, found) if fired not in by_default]
    if stops := [*by_default, *own]:
        return RuleMatches(stops, risk.level)
    loosening = [rule for rule in policy.house_rules if not rule.stops]
    if not loosening or risk.is_held_by_default or any(rated.operation.denial for rated in risk.holding):
        return RuleMatches([], risk.level)
    holding = operation_fields.of_all(risk.holding, loosening)
    views = _views_of(request, found, [found.category], loosening)
    if request.tool_call:
        # What the agent was asked goes with every call that it then makes, so it must not earn one an `allow`.
        views += [view | {"text": ""} for view in views if view["text"]]
    fired = _allowing([rule for rule in loosening if rule.then == "allow"], views, holding, policy.currency)
    if not fired and _may_be_confirmed(request, risk):
        # The operations that are allowed need no confirming, but nothing is released until the rest are confirmed.
        fired = [one for one in _allowing(loosening, views, holding, policy.currency) if one.then != "allow"]
    return RuleMatches(fired, risk.level_without(risk.holding) if _allows(fired) else risk.level)


def _may_be_confirmed(request: Request, risk: RiskReport) -> bool:
    """Whether only operations of high risk hold the request, and no earlier round was stopped."""
    is_held_anyway = request.earlier_hold or risk.level_without(risk.holding).hold_priority
    return risk.level is Risk.HIGH and not is_held_anyway


def stopping(policy: Policy, request: Request, found: RuleInputs, *, also_as: str | None = None) -> list[Fired]:
    """The policy's `deny` and `hold` rules that fire.

    `also_as` is the category that another policy gives the request. It counts too, if this policy has one of that name.
    """
    if not (rules := [rule for rule in policy.house_rules if rule.stops]):
        return []
    categories = [found.category, *([also_as] if also_as in policy.categories else [])]
    return _stopping(rules, _views_of(request, found, categories, rules))


def changed_labels(result: Json, labels: Json) -> set[str]:
    """The labels that differ from the result's, by the names that they have in a rule."""
    return {name for name, label in LABEL_OF.items() if labels[label] != result[label]}


def reads_totals(policy: Policy) -> bool:
    return any("totals" in compiled(rule.when).variables() for rule in policy.house_rules)


def stopping_once_relabelled(
    policy: Policy,
    request: Request,
    result: Json,
    labels: Json,
    agreed_to: Sequence[str],
    default: Policy | None,
    *,
    has_new_totals: bool = False,
    read_again: RiskReport | None = None,
) -> list[Fired]:
    """The rules that stop a request under the category and risk that the LLM or a reviewer gives it.

    Under any other policy, pass `default`, whose rules stop it too. Holds that the verdict has already are left out.
    An `allow` that does not cover the new labels counts as a hold. With `has_new_totals`, the rules that read totals
    are asked again whatever the labels. Without `read_again`, a rule that needs more than the result has is a hold.
    """
    if not (changed := changed_labels(result, labels) | ({"totals"} if has_new_totals else set())):
        return []

    rules = [*policy.house_rules, *(default.house_rules if default else ())]
    listed = operation_fields.of_all(read_again.operations, rules) if read_again else operation_fields.of_result(result)

    def views_as(category: str | None) -> list[Json]:
        return views_for(request, listed, [category], labels["risk_level"], agreed_to)

    def asked_again(of: Policy, views: list[Json]) -> list[Fired]:
        return _stopping([rule for rule in of.house_rules if changed & {*compiled(rule.when).variables()}], views)

    category, explanation = labels["primary_category"], result["explanation"]
    views = views_as(category)
    stops = asked_again(policy, views)
    if default:
        known = category if category in default.categories else explanation.get("category_in_default")
        by_default = asked_again(default, views_as(known))
        stops = [*by_default, *(fired for fired in stops if fired not in by_default)]
    before = explanation.get("house_rules", ())
    held = {(rule["name"], rule["team"], rule["approvals"]) for rule in before if rule["then"] in STOPS}
    new = [one for one in stops if one.then == "deny" or (one.rule.name, one.rule.team, one.rule.approvals) not in held]
    return [*new, *_lapsed([rule["name"] for rule in before if rule["then"] == "allow"], policy, views)]


def _lapsed(names: list[str], policy: Policy, views: list[Json]) -> list[Fired]:
    """Turn the `allow` rules of these names into holds, unless they still allow every operation that would hold."""
    rules = [rule for rule in policy.house_rules if rule.then == "allow" and rule.name in names]
    listed = views[0]["operations"][:MOST_LISTED]
    holding = [operation for operation in listed if Risk(operation["risk_level"]).hold_priority]
    # A result lists only so many operations, and the rules cannot be asked about the rest.
    if len(holding) < MOST_LISTED and _allows(_allowing(rules, views, holding, policy.currency)):
        return []
    # Only the name is certain to remain, because the policy may have changed since the verdict.
    return [Fired(HouseRule(name=name, when="true", then="hold"), is_lapsed_allow=True) for name in names]


def _allowing(rules: Sequence[HouseRule], views: list[Json], operations: list[Json], currency: str) -> list[Fired]:
    """The rules that between them allow every one of the operations, or else those that cannot be evaluated."""
    fired: dict[str, Fired] = {}
    deadline = Deadline(CPU_SECONDS)
    for operation in operations:
        is_foreign = operation.get("currency") not in (None, currency)
        asked = [rule for rule in rules if not (is_foreign and ignores_currency(rule.when))]
        by_rule = [[_evaluate(rule, view | {"operation": operation}, deadline) for view in views] for rule in asked]
        if failed := {answer.rule.name: answer for answers in by_rule for answer in answers if answer and answer.error}:
            return list(failed.values())
        if not (allowed := [rule for rule, answers in zip(asked, by_rule, strict=True) if all(answers)]):
            return []
        fired |= {rule.name: Fired(rule) for rule in allowed}
    return list(fired.values())


def _allows(fired: list[Fired]) -> bool:
    return any(one.then == "allow" for one in fired)


def _views_of(request: Request, found: RuleInputs, categories: list[str | None], rules: list[HouseRule]) -> list[Json]:
    operations = operation_fields.of_all(found.risk.operations, rules)
    return views_for(request, operations, categories, found.risk.level, found.agreed_to)


def views_for(
    request: Request, operations: list[Json], categories: list[str | None], risk: str | None, agreed_to: Sequence[str]
) -> list[Json]:
    """The values of a rule's variables, for each way of seeing the request.

    Any one view can stop the request, and only all of them can allow it. That is why a caller who names an environment
    can set off a `hold`, but can neither escape one nor earn an `allow`.
    """
    call, context = request.tool_call, {name: value or "" for name, value in asdict(request.call_context).items()}
    facts = {
        "tool": asdict(call) if call else {"name": "", "arguments": {}, "description": "", "annotations": {}},
        "operations": operations,
        "risk": risk or Risk.MINIMAL,
        "client": request.client,
        "requester": request.requester,
        "metadata": request.metadata,
    }
    if request.totals:
        facts["totals"] = totals.including(totals.payment_in(filter(None, operations)), request.totals)
    environments = [request.client_environment, context["environment"] or request.client_environment]
    return [
        facts | {"text": text, "category": category, "context": context | {"environment": environment}}
        for text in _texts(request, agreed_to)
        for category in dict.fromkeys(categories)
        for environment in dict.fromkeys(environments)
    ]


def _texts(request: Request, agreed_to: Sequence[str]) -> list[str]:
    """The text alone, and with the earlier rounds, answers and accepted offers that complete it."""
    # After a hold or a denial a milder round is for a person to decide, so it is not denied for its earlier wording.
    earlier = () if request.earlier_hold or request.tool_call else request.earlier_texts
    rest = [*earlier, *request.answers, *agreed_to]
    return [request.text, "\n".join([request.text, *rest])] if rest else [request.text]


def _stopping(rules: Sequence[HouseRule], views: list[Json]) -> list[Fired]:
    stops, deadline = [], Deadline(CPU_SECONDS)
    for rule in (rule for rule in rules if rule.stops):
        cases = [view | {"tool": view["tool"] | {"name": name}} for view in views for name in _tool_names(rule, view)]
        if "operation" in compiled(rule.when).variables():
            cases = [case | {"operation": each} for case in cases for each in case["operations"]]
        answers = [answer for case in cases if (answer := _evaluate(rule, case, deadline))]
        stops += sorted(answers, key=lambda fired: bool(fired.error))[:1]
    return stops


def _tool_names(rule: HouseRule, view: Json) -> list[str]:
    """The names under which a rule may stop a tool: `mcp__shop__refund` is also `refund` and `mcp__refund`.

    Callers differ in whether they name the server. A rule that spells out the whole name is asked under that alone.
    """
    name = view["tool"]["name"]
    if not name.startswith("mcp__") or "tool" not in compiled(rule.when).variables():
        return [name]
    if f'"{name}"' in rule.when or f"'{name}'" in rule.when:
        return [name]
    # The server's name and the tool's may each have `__` in them.
    bare = [name[at + 2 :] for at in range(len("mcp__"), len(name)) if name.startswith("__", at)]
    return [name, *bare, *(f"mcp__{each}" for each in bare)]


def _evaluate(rule: HouseRule, facts: Json, deadline: Deadline) -> Fired | None:
    if not deadline.allows_more():
        return Fired(rule, "the rules take too long on this request")
    try:
        answer = evaluate(rule.when, facts)
    except Exception as error:  # The library raises a different built-in error for each kind of failure.
        # CEL fails only on what decides the answer, so `tool.name == "refund" && totals…` needs none for other tools.
        lacks_totals = "totals" in compiled(rule.when).variables() and "totals" not in facts
        return Fired(rule, NO_TOTALS if lacks_totals else _cause_of(error, rule, facts))
    if not isinstance(answer, bool):
        return Fired(rule, "it gives neither true nor false")
    return Fired(rule) if answer else None


def _cause_of(error: Exception, rule: HouseRule, facts: Json) -> str:
    """Say why a rule failed. The error's own message may quote the request, which an explanation's rules must not."""
    if "amount" in rule.when and not totals.payment_in(filter(None, facts["operations"])).is_complete:
        return "the amount to pay could not be read"
    if isinstance(error, KeyError):
        return f"there is no {error}" if str(error).strip("'") in rule.when else "a key is missing"
    return "a value has the wrong type" if isinstance(error, TypeError) else "it cannot be evaluated"
