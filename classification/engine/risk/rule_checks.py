"""Finds the mistakes in a house rule that can be known before it meets a request.

The CEL library has no type checker and shows no syntax tree, so a rule's names are read from its text, and each of its
parts is tried on sample values. Only a policy that is being loaded is checked: one that is already stored must open.
"""

import re
from collections.abc import Collection, Iterator
from typing import Any

from classification.engine.operations.operation import Asset, Effect, Environment, Reach
from classification.engine.policy import conditions
from classification.engine.policy.schema import HouseRule, Policy
from classification.engine.risk.house_rules import views_for
from classification.engine.risk.operation_fields import SAMPLE
from classification.engine.terms import Json, Risk
from classification.engine.verdict import Request

FUNCTIONS = (
    {"bytes", "double", "duration", "dyn", "int", "size", "string", "timestamp", "type", "uint"}
    | {"contains", "endsWith", "matches", "startsWith"}
    | {f"get{part}" for part in ("Date", "DayOfMonth", "DayOfWeek", "DayOfYear", "FullYear", "Month")}
    | {f"get{part}" for part in ("Hours", "Minutes", "Seconds", "Milliseconds")}
    | conditions.STRING_FUNCTIONS
)
CHOICES: dict[str, Collection[str]] = {
    "risk": list(Risk),
    "operation.risk_level": list(Risk),
    "operation.effect": list(Effect),
    "operation.asset": list(Asset),
    "operation.reach": list(Reach),
    "operation.environment": list(Environment),
}
KINDS = {str: "text", list: "a list", bool: "true or false", int: "a number", float: "a number"}
STEP = re.compile(r'\s*(?:\.\s*(?P<field>\w++)(?!\s*\()|\[\s*(?:(?P<key>"+)|\d+)\s*\])')
PATH = re.compile(rf"(?<![\w.])(?P<root>[A-Za-z_]\w*+)(?!\s*\()(?:{STEP.pattern})*")
COMPARISON = re.compile(r'\s*(?P<sign>[=!]=|[<>]=?|in)\s*(?P<values>"++|\[[\s",]*\])(?!\s*[.+\[])')
PATTERN = re.compile(r'\.\s*matches\s*\(\s*("+)\s*\)')


def mistakes_in(policy: Policy) -> list[str]:
    """Describe the first mistake of each house rule that has one."""
    found = ((rule, next(_mistakes(rule, policy), None)) for rule in policy.house_rules)
    return [f"the condition of {rule.name!r} {mistake}" for rule, mistake in found if mistake]


def _mistakes(rule: HouseRule, policy: Policy) -> Iterator[str]:
    condition = rule.when
    [sample] = views_for(Request("text"), [SAMPLE], ["category"], Risk.HIGH, ())
    sample |= {"operation": SAMPLE}
    for name in conditions.compiled(condition).functions():
        if name[0].isalpha() and name not in FUNCTIONS:
            yield f"calls {name}(), which is not one of {', '.join(sorted(FUNCTIONS))}"
    yield from _wrong_names(condition, sample, CHOICES | {"category": policy.categories})
    for found in PATTERN.finditer(conditions.without_text(condition)):
        pattern = condition[slice(*found.span(1))]
        if _failure_of(f'"".matches({pattern})', {}):
            yield f"has {pattern}, which is not a regular expression that CEL takes"
    yield from _wrong_types(condition, sample)
    # An `allow` is asked only about what would be held anyway, so `operation.amount <= 50` alone does no harm.
    for field in ("script", "earlier_denial", *(("amount", "currency") if rule.stops else ())):
        plain = {name: value for name, value in SAMPLE.items() if name != field}
        failure = _failure_of(condition, sample | {"operation": plain, "operations": [plain]})
        if failure and failure.args == (field,) and not _failure_of(condition, sample):
            yield f"reads operation.{field}, which most operations lack. Put `has(operation.{field}) &&` before it"


def _wrong_names(condition: str, sample: Json, choices: dict[str, Collection[str]]) -> Iterator[str]:
    """Find fields that do not exist, and comparisons with a value that a field never has."""
    code = conditions.without_text(condition)
    known = {name: (name, value) for name, value in sample.items()}
    for found in PATH.finditer(code):
        path, value = known.get(found["root"], ("", {}))
        for step in STEP.finditer(code, found.end("root"), found.end()):
            key = step["field"] or (step["key"] and _value_of(condition[slice(*step.span("key"))]))
            if value == {}:
                break  # The keys of `metadata` and `tool.arguments` are the caller's own.
            if not key:
                path, value = _item_of(path, value)
            elif isinstance(value, dict) and key in value:
                path, value = f"{path}.{key}", value[key]
            else:
                fields = ", ".join(value) if isinstance(value, dict) else "no fields"
                yield f"uses {f'{path}.{key}'!r}, but {path} has {fields}"
                return
        if loop := conditions.LOOP.search(code, found.end()):
            is_over_this = not code[found.end() : loop.start()].strip()
            known[loop[1]] = _item_of(path, value) if is_over_this else ("", {})
        if value != {} and (compared := COMPARISON.match(code, found.end())):
            values = _value_of(condition[slice(*compared.span("values"))])
            # In CEL, values of two types are simply unequal, so `tool == "wire"` would never stop anything.
            for other in values if compared["sign"] == "in" else [values]:
                if not isinstance(value, type(other)):
                    yield f"compares {path} with {other!r}, but it is {_kind_of(value)}"
            if path in choices:
                yield from _wrong_comparisons(path, compared["sign"], values, choices[path])


def _item_of(path: str, value: object) -> tuple[str, Any]:
    """The name and a sample of what a list holds. An empty map stands for a value of which nothing is known."""
    if not isinstance(value, list):
        return "", {}
    return "operation" if path == "operations" else f"{path}[]", value[0]


def _kind_of(value: object) -> str:
    if isinstance(value, dict):
        return f"a map of {', '.join(value)}"
    return next(name for kind, name in KINDS.items() if isinstance(value, kind))


def _wrong_comparisons(path: str, sign: str, values: Any, choices: Collection[str]) -> Iterator[str]:
    if sign[0] in "<>":
        yield f"compares {path} by the alphabet. List the values that you mean, with `in`"
    for value in values if isinstance(values, list) else [values]:
        if value not in choices:
            yield f"compares {path} with {value!r}, which is not one of {', '.join(choices)}"


def _wrong_types(condition: str, sample: Json) -> Iterator[str]:
    """Try each part alone, because `false && anything` is false."""
    for operator in ("||", "&&"):
        if len(parts := conditions.parts_of(condition, operator)) > 1:
            yield from (mistake for part in parts for mistake in _wrong_types(part, sample))
            return
    failure = _failure_of(condition, sample)
    # Any other failure may be the sample's fault, as a missing key is.
    if isinstance(failure, TypeError) or str(failure).startswith("Undefined variable or function"):
        yield f"cannot run `{condition.strip()}`: a value has the wrong type, or a function the wrong arguments"
    elif not failure and not isinstance(conditions.evaluate(condition, sample), bool):
        yield f"has `{condition.strip()}`, which gives neither true nor false"


def _failure_of(condition: str, sample: Json) -> Exception | None:
    try:
        conditions.evaluate(condition, sample)
    except Exception as error:
        return error
    return None


def _value_of(literal: str) -> Any:
    return conditions.evaluate(literal, {})
