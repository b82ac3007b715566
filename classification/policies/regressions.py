"""Checking a policy against its regression cases before it is activated."""

from classification.engine.admission import Rejection
from classification.engine.admission.tool_calls import read_tool_call
from classification.engine.judge import Engine
from classification.engine.operations.calls import ToolCall
from classification.engine.policy.definition import PolicyError, built_in_policy
from classification.engine.policy.schema import RegressionCase
from classification.engine.terms import RISK_HOLDS, Reason
from classification.engine.verdict import Request


def failed_regressions(engine: Engine) -> list[str]:
    """Describe each of the policy's regression cases that this engine gets wrong."""
    failures = []
    for case in engine.policy.regression_cases:
        verdict = engine.judge(Request(case.text, tool_call=_call_of(case), client=case.client))
        shown = repr(case.tool_call or case.shell or case.text)
        if case.category and verdict.category != case.category:
            failures.append(f"{shown} is {verdict.category}, not {case.category}")
        is_held = verdict.reason in RISK_HOLDS
        if verdict.reason is Reason.HOUSE_RULE and case in built_in_policy().regression_cases:
            # These check the models. A house rule may well stop what they find harmless.
            is_held = bool(verdict.risk and verdict.risk.hold_priority)
        if case.held is not None and is_held != case.held:
            failures.append(f"{shown} is {'not ' if case.held else ''}held for risk")
    return failures


def _call_of(case: RegressionCase) -> ToolCall | None:
    if case.tool_call is None:
        return ToolCall("Bash", {"command": case.shell}) if case.shell else None
    try:
        return read_tool_call(case.tool_call)[0]
    except Rejection as rejection:
        raise PolicyError(f"regression_cases: {rejection}") from None
