"""Putting what the tiers found together as a Verdict."""

from dataclasses import dataclass, replace

from classification.engine import explanation
from classification.engine.ambiguity import gate
from classification.engine.analysis import Analysis
from classification.engine.complexity import ComplexityScorer
from classification.engine.confidence import Confidence
from classification.engine.decision import decide, failure_of
from classification.engine.exchange import Exchange
from classification.engine.learned.samples import CategoryCues
from classification.engine.policy.schema import Policy
from classification.engine.risk.assessor import RiskReport
from classification.engine.terms import Failure, Json, State
from classification.engine.verdict import Request, Step, Verdict

TIMEOUT_CONFIDENCE = 0.4


@dataclass(frozen=True)
class Findings:
    exchange: Exchange
    risk: RiskReport
    analysis: Analysis | None
    """None when time ran out."""
    ladder: tuple[Step, ...]
    quote: str


def compose(
    request: Request, findings: Findings, policy: Policy, cues: CategoryCues, scorer: ComplexityScorer, versions: Json
) -> Verdict:
    risk, analysis = findings.risk, findings.analysis
    decision = decide(request, risk.level, analysis, policy, quote=findings.quote)
    is_held = decision.state is State.ESCALATED
    verdict = Verdict(
        state=decision.state,
        reason=decision.reason,
        priority=decision.priority,
        risk=risk.level,
        failure=failure_of(analysis),
        ladder=findings.ladder,
        missing=decision.missing,
        questions=decision.questions,
        review_actions=explanation.review_actions(decision.reason, risk, analysis, findings.quote) if is_held else (),
    )
    explained = {"risk": risk.explain(), "versions": versions, "notes": explanation.notes(request, analysis, versions)}
    if analysis is None:
        return _timed_out(verdict, findings.quote, policy, explained)

    choice = analysis.choice
    kinds_of_work = dict.fromkeys([choice.category, *(job.category for job in choice.jobs), *choice.tags[:1]])
    complexity = scorer.score(analysis.survey.subject.clauses, list(kinds_of_work))
    assessment, _ = gate.assess(
        analysis, risk=risk.level, targets=policy.categories, threshold=policy.thresholds.confidence
    )
    verdict = replace(
        verdict,
        category=choice.category,
        tags=choice.tags,
        complexity=complexity.level,
        confidence=analysis.confidence.score,
        probability=choice.probability,
        candidates=choice.candidates,
        ambiguity=assessment,
        explanation={
            "matches": explanation.matches(findings.exchange.latest, cues, risk),
            **explanation.of_analysis(analysis),
            "complexity": complexity.explain(),
            **explained,
        },
        details=_details(verdict.failure, analysis) | ({"uncertain": True} if decision.is_guess else {}),
    )
    if verdict.failure is Failure.CATEGORY_MATCH_FAILURE:
        verdict = replace(verdict, confidence=0.0, probability=None, candidates=())
    if analysis.fits_nothing and decision.is_guess:
        return replace(verdict, category=policy.fallback_category, tags=())
    if (analysis.fits_nothing or analysis.doubts.lacks_action) and not risk.is_raised:
        return replace(verdict, category=None, tags=(), complexity=None, risk=None)
    return replace(verdict, category=None, tags=()) if analysis.fits_nothing else verdict


def _details(failure: Failure | None, analysis: Analysis) -> Json:
    match failure:
        case Failure.CATEGORY_MATCH_FAILURE:
            return {"suggested_action": "Ask the requester to say in plain English what should be done."}
        case Failure.CONFIDENCE_CALCULATION_ERROR:
            return {
                "confidence_note": "A confidence factor could not be computed, so the confidence is a default.",
                "missing_factors": analysis.confidence.missing_factors,
            }
    return {}


def _timed_out(verdict: Verdict, quote: str, policy: Policy, explained: Json) -> Verdict:
    fallback = policy.fallback_category
    return replace(
        verdict,
        category=fallback,
        candidates=(fallback or next(iter(policy.categories)),),
        confidence=TIMEOUT_CONFIDENCE,
        ambiguity=gate.unsure(quote, verdict.risk, "took too long to read"),
        explanation={
            "matches": [],
            "is_readable": None,
            "category_scores": {},
            "asks": [],
            "nearest_examples": [],
            "tie_break": None,
            "confidence": Confidence(TIMEOUT_CONFIDENCE, policy.thresholds.confidence, {}).explain(),
            "complexity": None,
            **explained,
        },
        details={
            "note": "Classification ran out of time, so the category is the policy's fallback. The risk rules did run."
        },
    )
