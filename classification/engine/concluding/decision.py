"""The decision table. The first row that applies decides."""

from dataclasses import dataclass, replace

from classification.engine.ambiguity import questions
from classification.engine.analysis.record import Analysis
from classification.engine.policy.schema import Policy
from classification.engine.risk.house_rules import RuleMatches
from classification.engine.terms import Priority, Reason, Risk, State
from classification.engine.verdict import Request

MOST_RETURNS = 2
VERY_UNSURE = 0.5


@dataclass(frozen=True)
class Conclusion:
    state: State
    reason: Reason | None = None
    priority: Priority = Priority.NORMAL
    questions: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()
    is_guess: bool = False
    is_confirmable: bool = False


def decide_call(request: Request, matches: RuleMatches, *, timed_out: bool) -> Conclusion:
    """A tool call is decided on risk and house rules alone."""
    return _risk_first(
        request, matches, _review(Reason.TIMEOUT_FALLBACK) if timed_out else Conclusion(State.CLASSIFIED)
    )


def decide(request: Request, matches: RuleMatches, analysis: Analysis, policy: Policy) -> Conclusion:
    conclusion = _risk_first(request, matches, _on_the_merits(analysis, matches.risk_left, policy))
    if conclusion.state is not State.NEEDS_CLARIFICATION:
        return conclusion
    unasked = tuple(question for question in conclusion.questions if question not in request.questions)
    if not unasked and analysis.lacks_action:
        # The open question got no usable answer. Offer a choice of categories before troubling a reviewer.
        choice = questions.between_categories(analysis.quote, analysis.choice.candidates[:3])
        unasked = () if choice in request.questions else (choice,)
    if not unasked or request.returns >= MOST_RETURNS:
        return _review(Reason.CLARIFICATION_LIMIT)
    return replace(conclusion, questions=unasked)


def _risk_first(request: Request, matches: RuleMatches, otherwise: Conclusion) -> Conclusion:
    """Decide on risk, or else as `otherwise`. A hold can be confirmed only if nothing else stands in the way."""
    if not (conclusion := _on_risk(request, matches)):
        return otherwise
    return replace(conclusion, is_confirmable=bool(matches.first("confirm")) and otherwise.state is State.CLASSIFIED)


def _on_risk(request: Request, matches: RuleMatches) -> Conclusion | None:
    # Releasing an immediate hold takes a confirmation, so a milder wording must not lower an earlier round's priority.
    is_urgent = Priority.IMMEDIATE in (matches.risk_left.hold_priority, request.earlier_hold)
    priority = Priority.IMMEDIATE if is_urgent else Priority.HIGH
    if matches.first("deny"):
        return Conclusion(State.REJECTED, Reason.HOUSE_RULE)
    if matches.first("hold"):
        return Conclusion(State.ESCALATED, Reason.HOUSE_RULE, priority)
    if matches.risk_left.hold_priority:
        return Conclusion(State.ESCALATED, Reason[f"{matches.risk_left}_RISK_LEVEL"], priority)
    return Conclusion(State.ESCALATED, Reason.EARLIER_HOLD, priority) if request.earlier_hold else None


def _on_the_merits(analysis: Analysis, risk: Risk, policy: Policy) -> Conclusion:
    """Decide by how clear the request is: route it, ask about it, or hold it as uncertain."""
    choice, doubts, score = analysis.choice, analysis.doubts, analysis.confidence.score
    only_guesses = policy.on_uncertain == "guess"
    is_unread = not analysis.is_readable and not choice.follows_reviewer
    if analysis.timed_out:
        restatement = questions.for_restatement(analysis.quote)
        asking = _ask(Reason.TIMEOUT_FALLBACK, restatement, missing=("a shorter request",))
        return _review(Reason.TIMEOUT_FALLBACK) if only_guesses or is_unread else asking
    # Doubts about text in another language mean nothing, and its writer may not read a question in English.
    if is_unread and analysis.fits_nothing:
        return _review(Reason.CATEGORY_MATCH_FAILURE)
    if is_unread:
        return _uncertain(Reason.LOW_CONFIDENCE, analysis, risk, policy)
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
    if choice.tie and choice.tie_stands and choice.whole.is_sound and not only_guesses:
        between = questions.between_categories(analysis.quote, choice.tie.tied[:4])
        question = questions.between_alternatives(choice.jobs) if choice.jobs else between
        return _ask(Reason.TIE_BREAKING_FAILURE, question, missing=("category",))
    if doubts.jobs and policy.interrupt_on_multi_intent:
        return _ask(Reason.MULTI_INTENT, questions.between_jobs(doubts.jobs))
    is_sure = score >= policy.thresholds.confidence and choice.probability >= policy.thresholds.probability
    if is_sure and not choice.tie_stands:
        return Conclusion(State.CLASSIFIED)
    return _uncertain(Reason.LOW_CONFIDENCE, analysis, risk, policy)


def _uncertain(reason: Reason, analysis: Analysis, risk: Risk, policy: Policy) -> Conclusion:
    if policy.on_uncertain == "ask":
        if analysis.fits_nothing or not analysis.is_readable:
            return _ask(reason, questions.for_restatement(analysis.quote), missing=("action",))
        question = questions.between_categories(analysis.quote, analysis.choice.candidates[:3])
        return _ask(reason, question, missing=("category",))
    has_somewhere_to_go = policy.fallback_category or not analysis.fits_nothing
    may_route = policy.on_uncertain == "route" and has_somewhere_to_go and risk.floor <= Risk.LOW.floor
    # If the model gave no usable category scores, its risk score cannot be trusted either.
    if (may_route or policy.on_uncertain == "guess") and analysis.is_readable and analysis.choice.whole.is_sound:
        return Conclusion(State.CLASSIFIED, is_guess=True)
    return _review(reason)


def _ask(reason: Reason, *asked: str, missing: tuple[str, ...] = ()) -> Conclusion:
    return Conclusion(State.NEEDS_CLARIFICATION, reason, questions=asked, missing=missing)


def _review(reason: Reason) -> Conclusion:
    return Conclusion(State.ESCALATED, reason, Priority.HIGH)
