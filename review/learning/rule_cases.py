"""Sorts a tool call's operations into cases: the narrowest conditions that a house rule could allow or hold them by.

Every value from a call enters a condition through `literal`, so none can change what the condition means.
"""

import re
from dataclasses import dataclass

from classification.engine.operations import invocations
from classification.engine.operations.operation import Asset, Effect, Environment, Operation
from classification.engine.policy.conditions import literal
from classification.engine.risk.report import Rated
from classification.engine.terms import Json, Risk
from classification.engine.verdict import Request
from classification.privacy.masking import MASK

# Beside a command, these say how to show or wait for it, or give its folder, which a case has already.
INCIDENTAL_ARGUMENTS = frozenset(
    {"description", "justification", "explanation", "timeout", "timeout_ms", "run_in_background", "is_background"}
    | {"cwd", "workdir", "working_directory", "directory", "dir_path"}
)
LONGEST_CONDITION = 3000
PLAIN_WORD = re.compile(r"[a-z][a-z:-]*")
FILES, AMOUNT = "size(operation.operands)", "operation.amount"


@dataclass(frozen=True)
class RuleCase:
    conditions: tuple[str, ...]
    """All of them must be true."""
    meaning: str
    measure: str = ""
    """`FILES` or `AMOUNT`, if the rule is to set an upper limit on it."""


def to_allow(rated: Rated, request: Request) -> RuleCase | None:
    """The case of an operation that holds a call. None if no rule could be sure of meeting just the same act again."""
    assert request.tool_call
    operation, call = rated.operation, request.tool_call
    is_payment = operation.effect is Effect.PAY and operation.amount is not None
    if operation.asset is Asset.UNREADABLE or (rated.level is Risk.CRITICAL and not is_payment):
        return None
    if operation.invocation:
        case = _of_command(operation, request)
    elif is_payment:
        currency = f"operation.currency == {literal(operation.currency)}"
        meaning = f"payments to anybody with {call.name}, in {operation.currency or 'no stated currency'}"
        case = RuleCase(("has(operation.amount)", currency), meaning, AMOUNT)
    elif operation.path:
        meaning = f"any call of {call.name} that would {operation.effect} {operation.target}"
        case = _in_place(RuleCase(_equal(target=operation.whole_target), meaning), operation, request)
    else:
        case = RuleCase((f"tool.arguments == {literal(call.arguments)}",), f"{call.name} with just these arguments")
    if not case:
        return None
    same_risk = _equal(
        rule=rated.rule.name if rated.rule else "",
        effect=operation.effect,
        risk_level=rated.level,
        environment=operation.environment,
    )
    conditions = (f"tool.name == {literal(call.name)}", *same_risk, *case.conditions)
    place = ", in production" if operation.environment is Environment.PRODUCTION else ""
    return _if_exact(RuleCase(conditions, case.meaning + place, case.measure))


def to_hold(rated: Rated, request: Request) -> RuleCase | None:
    """The case of an operation that should have been held. It leaves out flags and most operands, which vary."""
    assert request.tool_call
    operation, tool = rated.operation, request.tool_call.name
    if named := list(filter(None, invocations.name_of(operation))):
        # A program that has no table has its subcommands among its operands.
        words = [] if operation.is_known else list(filter(PLAIN_WORD.fullmatch, invocations.operands_of(operation)[:2]))
        conditions = _equal(**dict(zip(("program", "subcommand"), named, strict=False)))
        conditions += tuple(f"{literal(word)} in operation.operands" for word in words)
        return _if_exact(RuleCase(conditions, f"`{' '.join([*named, *words])}`, whatever else it is given"))
    if operation.path:
        conditions = _equal(effect=operation.effect, target=operation.whole_target)
        return _if_exact(RuleCase(conditions, f"whatever would {operation.effect} {operation.target}"))
    return _if_exact(RuleCase((f"tool.name == {literal(tool)}",), f"every call of {tool}"))


def size_of(case: RuleCase, operation: Operation) -> float:
    """The value of the case's `measure` for an operation."""
    return operation.amount or 0.0 if case.measure == AMOUNT else len(invocations.operands_of(operation))


def _of_command(operation: Operation, request: Request) -> RuleCase | None:
    assert request.tool_call
    chain = [each for each in invocations.chain_of(operation) if each.program not in invocations.SHELLS]
    if any(each.has_input or re.search("[$`]", " ".join(each.words)) for each in chain):
        return None
    via, flags = invocations.via_of(operation), invocations.flags_of(operation)
    shared = (*_equal(via=via), *_other_arguments(operation, request.tool_call.arguments))
    if operation.asset is Asset.UNCOMMITTED_WORK and not via and invocations.is_on_project_files(operation):
        program, subcommand = invocations.name_of(operation)
        conditions = (*_equal(program=program, subcommand=subcommand, flags=flags), "operation.on_project_files")
        command = " ".join(filter(None, [program, subcommand, *flags]))
        meaning = f"`{command}` on files in the project, each named in full"
        return RuleCase((*conditions, *shared), meaning, FILES)
    conditions = (*_equal(command=operation.command, target=operation.whole_target), *shared)
    carrier = f", run by `{via[0]}`" if via else ""
    return _in_place(RuleCase(conditions, f"exactly `{operation.command}`{carrier}"), operation, request)


def _in_place(case: RuleCase, operation: Operation, request: Request) -> RuleCase | None:
    """Narrow a case to the call's folder and repository, and to its branch if it changes shared history."""
    cwd, context = invocations.cwd_of(operation), request.call_context
    if re.search("[$`]", cwd + operation.whole_target):
        return None
    places = {"repository": context.repository, "branch": operation.asset is Asset.SHARED_HISTORY and context.branch}
    known = {name: value for name, value in places.items() if value}
    conditions = (*case.conditions, *_equal(cwd=cwd), *(f"context.{name} == {literal(known[name])}" for name in known))
    where = ["the project's top folder" if cwd == "." else cwd, *(f"{name} {value}" for name, value in known.items())]
    return RuleCase(conditions, f"{case.meaning}, in {', '.join(where)}")


def _other_arguments(operation: Operation, arguments: Json) -> tuple[str, ...]:
    """Conditions on what a tool takes beside its command, such as the host to run it on."""
    own = operation.evidence.field.removeprefix("arguments.").partition(".")[0]
    others = {name: value for name, value in sorted(arguments.items()) if name not in {own, *INCIDENTAL_ARGUMENTS}}
    return tuple(
        f"{literal(name)} in tool.arguments && tool.arguments[{literal(name)}] == {literal(value)}"
        for name, value in others.items()
    )


def _equal(**fields: object) -> tuple[str, ...]:
    return tuple(f"operation.{name} == {literal(value)}" for name, value in fields.items())


def _if_exact(case: RuleCase) -> RuleCase | None:
    """Return the case, or None if it is too long to read or rests on a masked secret, which no real call has."""
    text = "".join(case.conditions)
    return None if MASK in text or len(text) > LONGEST_CONDITION else case
