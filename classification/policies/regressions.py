"""Checking a policy against its regression cases before it is activated."""

from classification.engine.judge import Engine
from classification.engine.policy.definition import built_in_policy
from classification.engine.terms import RISK_HOLDS, Reason
from classification.engine.verdict import Request


def failed_regressions(engine: Engine) -> list[str]:
    """The policy's own regression cases that this engine gets wrong, in words."""
    failures = []
    for case in engine.policy.regression_cases:
        verdict = engine.judge(Request(case.text))
        if case.category and verdict.category != case.category:
            failures.append(f"{case.text!r} is {verdict.category}, not {case.category}")
        is_held = verdict.reason in RISK_HOLDS
        if verdict.reason is Reason.HOUSE_RULE and case in built_in_policy().regression_cases:
            # These check the models. A house rule may well stop what they find harmless.
            is_held = bool(verdict.risk and verdict.risk.hold_priority)
        if case.held is not None and is_held != case.held:
            failures.append(f"{case.text!r} is {'not ' if case.held else ''}held for risk")
    return failures
