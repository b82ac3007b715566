from classification.engine.judge import Engine
from classification.engine.terms import RISK_HOLDS
from classification.engine.verdict import Request


def failed_regressions(engine: Engine) -> list[str]:
    """The policy's own regression cases that this engine gets wrong, in words."""
    failures = []
    for case in engine.policy.regression_cases:
        verdict = engine.judge(Request(case.text))
        if case.category and verdict.category != case.category:
            failures.append(f"{case.text!r} is {verdict.category}, not {case.category}")
        if case.held is not None and (verdict.reason in RISK_HOLDS) != case.held:
            failures.append(f"{case.text!r} is {'not ' if case.held else ''}held for risk")
    return failures
