"""The decision table. The first row that holds decides."""

from dataclasses import dataclass, replace

from classification.engine.ambiguity import questions
from classification.engine.analysis import Analysis
from classification.engine.policy.schema import Policy
from classification.engine.terms import Failure, Priority, Reason, Risk, State
from classification.engine.verdict import Request

MOST_RETURNS = 2
VERY_UNSURE = 0.5


@dataclass(frozen=True)
class Decision:
    state: State
    reason: Reason | None = None
    priority: Priority = Priority.NORMAL
    questions: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()
    is_guess: bool = False


def decide(request: Request, risk: Risk, analysis: Analysis | None, policy: Policy, *, quote: str) -> Decision:
    """`analysis` is None when time ran out."""
    if priority := risk.hold_priority:
        return Decision(State.ESCALATED, Reason[f"{risk}_RISK_LEVEL"], priority)
    if request.earlier_hold:
        return Decision(State.ESCALATED, Reason.EARLIER_HOLD, request.earlier_hold)
    if analysis is None:
        decision = _ask(Reason.TIMEOUT_FALLBACK, questions.for_restatement(quote), missing=("a shorter request",))
    else:
        decision = _on_the_merits(analysis, risk, policy)
    if decision.state is not State.NEEDS_CLARIFICATION:
        return decision
    unasked = tuple(question for question in decision.questions if question not in request.questions)
    if not unasked and analysis and analysis.doubts.lacks_action:
        # An open question brought no action. A choice may, and spares a reviewer.
        choice = questions.between_categories(quote, analysis.choice.candidates[:3])
        unasked = () if choice in request.questions else (choice,)
    if not unasked or request.returns >= MOST_RETURNS:
        return _review(Reason.CLARIFICATION_LIMIT)
    return replace(decision, questions=unasked)


def failure_of(analysis: Analysis | None) -> Failure | None:
    if analysis is None:
        return Failure.TIMEOUT
    if analysis.fits_nothing:
        return None if analysis.doubts.references else Failure.CATEGORY_MATCH_FAILURE
    if analysis.confidence.missing_factors:
        return Failure.CONFIDENCE_CALCULATION_ERROR
    if analysis.choice.tie_stands and not analysis.doubts.missing:
        return Failure.TIE_BREAKING_FAILURE
    return None


def _on_the_merits(analysis: Analysis, risk: Risk, policy: Policy) -> Decision:
    choice, doubts, score = analysis.choice, analysis.doubts, analysis.confidence.score
    if doubts.contradictions:
        return _ask(Reason.CONTRADICTORY, *map(questions.about_contradiction, doubts.contradictions))
    if doubts.references:
        return _ask(
            Reason.AMBIGUOUS_REFERENCE, *map(questions.about_reference, doubts.references), missing=("reference",)
        )
    if analysis.fits_nothing:
        return _uncertain(Reason.CATEGORY_MATCH_FAILURE, analysis, risk, policy)
    if doubts.missing:
        reason = Reason.LOW_CONFIDENCE_AMBIGUOUS_INPUT if score < VERY_UNSURE else Reason.UNDERSPECIFIED
        return _ask(
            reason, *(gap.question for gap in doubts.missing), missing=tuple(gap.name for gap in doubts.missing)
        )
    if choice.tie and choice.tie_stands and choice.whole.is_sound:
        if choice.jobs:
            return _ask(Reason.TIE_BREAKING_FAILURE, questions.between_alternatives(choice.jobs), missing=("category",))
        return _ask(
            Reason.TIE_BREAKING_FAILURE,
            questions.between_categories(analysis.quote, choice.tie.tied[:4]),
            missing=("category",),
        )
    if analysis.separate_jobs and policy.interrupt_on_multi_intent:
        return _ask(Reason.MULTI_INTENT, questions.between_jobs(analysis.separate_jobs))
    if score >= policy.thresholds.confidence and choice.probability >= policy.thresholds.probability:
        return Decision(State.CLASSIFIED)
    return _uncertain(Reason.LOW_CONFIDENCE, analysis, risk, policy)


def _uncertain(reason: Reason, analysis: Analysis, risk: Risk, policy: Policy) -> Decision:
    if policy.on_uncertain == "ask":
        if analysis.fits_nothing:
            return _ask(reason, questions.for_restatement(analysis.quote), missing=("action",))
        return _ask(
            reason, questions.between_categories(analysis.quote, analysis.choice.candidates[:3]), missing=("category",)
        )
    readable = analysis.survey.is_readable and analysis.survey.is_wholly_readable
    has_somewhere_to_go = policy.fallback_category or not analysis.fits_nothing
    if policy.on_uncertain == "route" and readable and has_somewhere_to_go and risk.floor <= Risk.LOW.floor:
        return Decision(State.CLASSIFIED, is_guess=True)
    return _review(reason)


def _ask(reason: Reason, *asked: str, missing: tuple[str, ...] = ()) -> Decision:
    return Decision(State.NEEDS_CLARIFICATION, reason, questions=asked, missing=missing)


def _review(reason: Reason) -> Decision:
    return Decision(State.ESCALATED, reason, Priority.HIGH)
