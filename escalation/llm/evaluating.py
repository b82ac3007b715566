"""`evaluate --llm`: what the LLM tier would have made of a verdict. Only its token use is stored."""

from dataclasses import replace

from classification.engine.judge import Engine
from classification.engine.terms import State, Tier
from classification.evaluation.report import Judged
from escalation import ladder
from escalation.llm import consulting, tier
from escalation.llm.meter import LlmError


def with_llm(judged: Judged, engine: Engine) -> Judged:
    verdict, request, policy = judged.verdict, judged.case.request, engine.policy
    if verdict.state is not State.ESCALATED or not ladder.is_for_llm(verdict.reason):
        return judged
    result = verdict.as_result()
    try:
        said = consulting.consult(request, result, policy)
    except LlmError as error:
        report = ladder.Report(Tier.LLM, tier.TROUBLE[str(error)])
    else:
        default = engine.default.policy if engine.default else None
        report = tier.weigh(said, request, result, policy, verdict.agreed_to, default)
    return replace(judged, verdict=report.applied_to(verdict))
