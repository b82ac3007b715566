"""Putting a conclusion and what led to it together as a Verdict."""

from dataclasses import replace

from classification.engine.analysis.record import Analysis
from classification.engine.concluding import explanation
from classification.engine.concluding.decision import Conclusion
from classification.engine.gate import reporting
from classification.engine.policy.schema import Policy
from classification.engine.risk.house_rules import RuleMatches
from classification.engine.risk.report import RiskReport
from classification.engine.terms import Failure, Json, State
from classification.engine.verdict import Verdict

TIMEOUT_CONFIDENCE = 0.4


def of_risk(conclusion: Conclusion, risk: RiskReport, matches: RuleMatches, explained: Json, quote: str) -> Verdict:
    """The whole verdict on a tool call, and the start of that on a worded request."""
    details = {}
    if denial := matches.first("deny"):
        cause = f"is denied by the house rule {denial.rule.name!r}"
        details = {
            "error_message": denial.rule.message or f"The request {cause}.",
            "error_details": {"field": "request", "cause": cause},
        }
    is_held = conclusion.state is State.ESCALATED
    return Verdict(
        state=conclusion.state,
        reason=conclusion.reason,
        priority=conclusion.priority,
        risk=risk.level,
        missing=conclusion.missing,
        questions=conclusion.questions,
        review_actions=explanation.review_actions(conclusion.reason, risk, matches, quote) if is_held else (),
        is_confirmable=conclusion.is_confirmable,
        operations=risk.listed(),
        program=risk.gravest_program,
        explanation=explained,
        details=details,
        payment=risk.payment,
    )


def of_words(
    conclusion: Conclusion, analysis: Analysis, matches: RuleMatches, explained: Json, policy: Policy
) -> Verdict:
    """Build the whole verdict on a worded request: its risk, category, complexity and confidence."""
    choice, verdict = analysis.choice, of_risk(conclusion, analysis.risk, matches, explained, analysis.quote)
    is_held_in_doubt = conclusion.state is State.ESCALATED and not verdict.review_actions
    verdict = replace(
        verdict,
        category=choice.category,
        tags=choice.tags,
        complexity=analysis.size.level,
        risk=analysis.reported_risk,
        confidence=analysis.confidence.score,
        probability=choice.probability,
        candidates=choice.candidates,
        agreed_to=analysis.agreed_to,
        # A request that is routed on a guess reports no failure code, unless no category fitted at all.
        failure=None if conclusion.is_guess and not analysis.fits_nothing else analysis.failure,
        ambiguity=reporting.report_on(analysis, targets=policy.categories, threshold=policy.thresholds.confidence)[0],
        review_actions=explanation.review_actions_for_doubt(conclusion.reason, analysis)
        if is_held_in_doubt
        else verdict.review_actions,
        details=verdict.details | _details(analysis) | ({"uncertain": True} if conclusion.is_guess else {}),
    )
    fallback = policy.fallback_category
    if analysis.timed_out:
        guessed = replace(verdict, category=fallback, candidates=(fallback or choice.category,), tags=())
        return replace(guessed, complexity=None, confidence=TIMEOUT_CONFIDENCE, probability=None)
    if verdict.failure is Failure.CATEGORY_MATCH_FAILURE:
        verdict = replace(verdict, confidence=0.0, probability=None, candidates=())
    if analysis.fits_nothing and conclusion.is_guess:
        return replace(verdict, category=fallback, tags=())
    if (analysis.fits_nothing or analysis.lacks_action) and not (analysis.risk.is_raised or matches.fired):
        return replace(verdict, category=None, tags=(), complexity=None, risk=None)
    return replace(verdict, category=None, tags=()) if analysis.fits_nothing else verdict


def _details(analysis: Analysis) -> Json:
    match analysis.failure:
        case Failure.CATEGORY_MATCH_FAILURE:
            return {"suggested_action": "Ask the requester to say in plain English what should be done."}
        case Failure.CONFIDENCE_CALCULATION_ERROR:
            return {
                "confidence_note": "A confidence factor could not be computed, so the confidence is a default.",
                "missing_factors": analysis.confidence.missing_factors,
            }
        case Failure.TIMEOUT:
            return {"note": "Time ran out, so the category is the policy's fallback and the risk may be understated."}
    return {}
