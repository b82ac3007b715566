"""Turning the findings into the ambiguity gate's verdict."""

from collections.abc import Collection
from functools import partial

from classification.engine.ambiguity import questions
from classification.engine.analysis.record import Analysis
from classification.engine.gate.validator import violations
from classification.engine.terms import Clarity, Risk
from classification.engine.verdict import AmbiguityReport


def report_on(analysis: Analysis, *, targets: Collection[str], threshold: float) -> tuple[AmbiguityReport, list[str]]:
    """The assessment, and what the validator found wrong with the first attempt at it."""
    risk = analysis.risk.level
    if analysis.timed_out:
        return unsure(analysis.quote, analysis.reported_risk, "took too long to read"), []
    attempt = _first_report(analysis, risk, targets, threshold)
    if broken := violations(attempt, targets):
        return unsure(analysis.quote, risk, "could not be assessed reliably"), broken
    return attempt, []


def unsure(quote: str, risk: Risk | None, why: str) -> AmbiguityReport:
    return AmbiguityReport(
        classification=Clarity.UNDERSPECIFIED,
        is_ambiguous=True,
        ambiguity_reason=f"“{quote}” {why}.",
        confidence=0.0,
        risk_level=risk,
        clarification_question=questions.for_restatement(quote),
    )


def _first_report(analysis: Analysis, risk: Risk | None, targets: Collection[str], threshold: float) -> AmbiguityReport:
    """Build the gate's report from the analysis, before the validator has checked it."""
    choice, doubts, quote = analysis.choice, analysis.doubts, analysis.quote
    jobs = [job for job in doubts.jobs if job.category in targets]
    in_scope = not analysis.fits_nothing and (choice.category in targets or bool(jobs))
    target = choice.category if choice.category in targets or not jobs else jobs[0].category
    intents = (
        tuple(dict.fromkeys([target, *(job.category for job in jobs)]))
        if in_scope and not analysis.lacks_action
        else ()
    )
    found = partial(
        AmbiguityReport,
        confidence=0.0 if analysis.fits_nothing else analysis.confidence.score,
        risk_level=risk,
        detected_intents=intents,
        missing_parameters=tuple(missing.name for missing in doubts.missing),
        contradictions=tuple(doubts.contradictions),
        ambiguous_references=tuple(doubts.references),
    )

    def unclear(kind: Clarity, reason: str, question: str, *, out_of_scope: bool = False) -> AmbiguityReport:
        return found(
            classification=kind,
            is_ambiguous=True,
            ambiguity_reason=reason,
            clarification_question=question,
            out_of_scope=out_of_scope,
        )

    for clash in doubts.contradictions:
        reason = f"“{clash.element_a}” conflicts with “{clash.element_b}”."
        return unclear(Clarity.CONTRADICTORY, reason, questions.about_contradiction(clash))
    for pointer in doubts.references:
        problem = "could mean several things" if pointer.candidates else "points to nothing that was said"
        return unclear(
            Clarity.AMBIGUOUS_REFERENCE, f"“{pointer.reference}” {problem}.", questions.about_reference(pointer)
        )
    if analysis.fits_nothing or not (in_scope or analysis.lacks_action):
        reason = f"“{quote}” fits none of the routing targets."
        return unclear(Clarity.UNDERSPECIFIED, reason, questions.for_restatement(quote), out_of_scope=True)
    if len(intents) > 1 and jobs:
        reason = f"It asks for separate things: {' and '.join(f'“{job.quote}”' for job in jobs)}."
        ask = questions.between_alternatives if choice.tie_stands else questions.between_jobs
        return unclear(Clarity.MULTI_INTENT, reason, ask(jobs))
    if doubts.missing:
        reason = f"“{quote}” does not give the {' or the '.join(missing.name for missing in doubts.missing)}."
        return unclear(Clarity.UNDERSPECIFIED, reason, doubts.missing[0].question)
    if not analysis.is_readable and not choice.follows_reviewer:
        reason = f"“{quote}” comes with text in another language, whose risk could not be read."
        return unclear(Clarity.UNDERSPECIFIED, reason, questions.for_restatement(quote))
    if analysis.confidence.score < threshold:
        offered = [name for name in choice.scores if name in targets][:3]
        return unclear(
            Clarity.UNDERSPECIFIED,
            f"“{quote}” could be routed in more than one way.",
            questions.between_categories(quote, offered),
        )
    return found(classification=Clarity.CLEAR, is_ambiguous=False, routing_target=target)
