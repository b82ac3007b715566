"""Turning the findings into the ambiguity gate's verdict."""

from collections.abc import Collection
from functools import partial

from classification.engine.ambiguity import questions
from classification.engine.assessment import Assessment, violations
from classification.engine.findings import Findings
from classification.engine.terms import Clarity, Risk


def assess(findings: Findings, *, targets: Collection[str], threshold: float) -> tuple[Assessment, list[str]]:
    """The assessment, and what the validator found wrong with the first attempt at it."""
    risk = findings.risk.level
    if findings.timed_out:
        return unsure(findings.quote, findings.reported_risk, "took too long to read"), []
    attempt = _assess(findings, risk, targets, threshold)
    if broken := violations(attempt, targets):
        return unsure(findings.quote, risk, "could not be assessed reliably"), broken
    return attempt, []


def unsure(quote: str, risk: Risk | None, why: str) -> Assessment:
    return Assessment(
        classification=Clarity.UNDERSPECIFIED,
        is_ambiguous=True,
        ambiguity_reason=f"“{quote}” {why}.",
        confidence=0.0,
        risk_level=risk,
        clarification_question=questions.for_restatement(quote),
    )


def _assess(findings: Findings, risk: Risk | None, targets: Collection[str], threshold: float) -> Assessment:
    choice, doubts, quote = findings.choice, findings.doubts, findings.quote
    jobs = [job for job in doubts.jobs if job.category in targets]
    in_scope = not findings.fits_nothing and (choice.category in targets or bool(jobs))
    target = choice.category if choice.category in targets or not jobs else jobs[0].category
    intents = (
        tuple(dict.fromkeys([target, *(job.category for job in jobs)]))
        if in_scope and not findings.lacks_action
        else ()
    )
    found = partial(
        Assessment,
        confidence=0.0 if findings.fits_nothing else findings.confidence.score,
        risk_level=risk,
        detected_intents=intents,
        missing_parameters=tuple(missing.name for missing in doubts.missing),
        contradictions=tuple(doubts.contradictions),
        ambiguous_references=tuple(doubts.references),
    )

    def unclear(kind: Clarity, reason: str, question: str, *, out_of_scope: bool = False) -> Assessment:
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
    if findings.fits_nothing or not (in_scope or findings.lacks_action):
        reason = f"“{quote}” fits none of the routing targets."
        return unclear(Clarity.UNDERSPECIFIED, reason, questions.for_restatement(quote), out_of_scope=True)
    if len(intents) > 1 and jobs:
        reason = f"It asks for separate things: {' and '.join(f'“{job.quote}”' for job in jobs)}."
        ask = questions.between_alternatives if choice.tie_stands else questions.between_jobs
        return unclear(Clarity.MULTI_INTENT, reason, ask(jobs))
    if doubts.missing:
        reason = f"“{quote}” does not give the {' or the '.join(missing.name for missing in doubts.missing)}."
        return unclear(Clarity.UNDERSPECIFIED, reason, doubts.missing[0].question)
    if not findings.is_readable and not choice.follows_reviewer:
        reason = f"“{quote}” comes with text in another language, whose risk could not be read."
        return unclear(Clarity.UNDERSPECIFIED, reason, questions.for_restatement(quote))
    if findings.confidence.score < threshold:
        offered = [name for name in choice.scores if name in targets][:3]
        return unclear(
            Clarity.UNDERSPECIFIED,
            f"“{quote}” could be routed in more than one way.",
            questions.between_categories(quote, offered),
        )
    return found(classification=Clarity.CLEAR, is_ambiguous=False, routing_target=target)
