"""`evaluate --llm`: what the LLM tier would have made of a verdict. Only its token use is stored."""

from dataclasses import replace

from classification.engine.judge import Engine
from classification.engine.terms import Reason, State
from classification.evaluation.report import Judged
from escalation.llm import consulting, tier
from escalation.llm.meter import LlmError


def with_llm(judged: Judged, engine: Engine) -> Judged:
    verdict, request, policy = judged.verdict, judged.case.request, engine.policy
    if verdict.state is not State.ESCALATED or not tier.takes(verdict.reason):
        return judged
    result = verdict.as_result()
    try:
        said = consulting.consult(request, result, policy)
    except LlmError as error:
        step = tier.Report(tier.TROUBLE[str(error)]).as_step()
        return replace(judged, verdict=replace(verdict, ladder=(*verdict.ladder, step)))
    report = tier.weigh(
        said, request, result, policy, verdict.agreed_to, engine.default.policy if engine.default else None
    )
    is_risky = said.risk_level and said.risk_level.hold_priority
    verdict = replace(
        verdict,
        state=report.state or State.ESCALATED,
        reason=Reason[f"{said.risk_level}_RISK_LEVEL"] if is_risky else verdict.reason,
        risk=said.risk_level if is_risky else verdict.risk,
        ladder=(*verdict.ladder, report.as_step()),
    )
    if said.routing_target:
        verdict = replace(verdict, candidates=(said.routing_target,), probability=said.confidence)
    return replace(judged, verdict=verdict)
