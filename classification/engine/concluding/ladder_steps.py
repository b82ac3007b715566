"""The steps that a verdict's ladder starts with: those of the tiers that ran in the request."""

from dataclasses import replace

from classification.engine.analysis.record import Analysis
from classification.engine.concluding.decision import Conclusion
from classification.engine.policy.schema import Policy
from classification.engine.terms import State, Tier
from classification.engine.verdict import Step


def of_words(analysis: Analysis, conclusion: Conclusion, policy: Policy, *, has_encoder: bool) -> tuple[Step, ...]:
    choice, by_words = analysis.choice, analysis.by_words
    if analysis.timed_out:
        return (Step(Tier.RULES, None, None, "ran out of time", 0),)
    last = Step(Tier.SEMANTIC, choice.category, choice.probability, _summary(conclusion), 0)
    if analysis.fits_nothing:
        last = Step(Tier.SEMANTIC, None, 0.0, "found no category", 0)
    # The encoder reads every request for risk. It counts as a tier only where the words alone were not enough.
    is_sure = choice.is_named and by_words.probability >= policy.thresholds.rules_handoff
    is_settled = conclusion.state is State.CLASSIFIED and not conclusion.is_guess
    if not has_encoder or (is_sure and is_settled and by_words.best == choice.category):
        return (replace(last, tier=Tier.RULES),)
    return Step(Tier.RULES, by_words.best, by_words.probability, "passed it on", 0), last


def of_call(conclusion: Conclusion) -> tuple[Step, ...]:
    return (Step(Tier.RULES, None, None, _summary(conclusion), 0),)


def _summary(conclusion: Conclusion) -> str:
    is_settled = conclusion.state in (State.CLASSIFIED, State.REJECTED) and not conclusion.is_guess
    return "settled it" if is_settled else "passed it on"
