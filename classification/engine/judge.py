"""The engine: a request in, a verdict out."""

import time
from collections.abc import Sequence
from dataclasses import replace

from classification.engine.analysis.analyser import Analyser
from classification.engine.analysis.record import Analysis
from classification.engine.concluding import composing, explanation
from classification.engine.concluding.decision import Decision, decide, decide_call
from classification.engine.deadline import Deadline
from classification.engine.gate.targets import Target, check
from classification.engine.model.cache import ModelCache
from classification.engine.model.trained import Scorer
from classification.engine.operations.calls import ToolCall
from classification.engine.policy.definition import Definition
from classification.engine.risk import house_rules, learned
from classification.engine.terms import Failure, Json, Risk, State, Tier
from classification.engine.verdict import AmbiguityReport, Request, Step, Verdict

# The whole text is always read for risk, so the CPU limit grows by its own size for each this many characters.
CHARACTERS_FOR_EXTRA_TIME = 20_000


class Engine:
    def __init__(self, definition: Definition, models: ModelCache, *, cpu_seconds: float) -> None:
        self.definition, self.policy = definition, definition.policy
        self.trained, self.cpu_seconds = models.trained, cpu_seconds
        fitted = models.fitted(definition.examples, self.policy.model, corrects=definition.has_built_in_categories)
        raised = learned.fit_raised(definition.raised_risks, models)
        self.analyser = Analyser(self.policy, self.trained, fitted, raised)
        self.versions: Json = {
            "policy": definition.name,
            "policy_version": definition.version,
            "category_model": fitted.version,
            "risk_model": (raised or self.trained).version,
            "encoder": self.trained.encoder and self.trained.encoder.version,
        }

    def judge(self, request: Request) -> Verdict:
        started = time.perf_counter()
        verdict = self._judge_call(request, request.tool_call) if request.tool_call else self._judge_words(request)
        ms = round((time.perf_counter() - started) * 1000, 2)
        # The first two tiers run in a single pass, so the whole time is recorded on the last step of the ladder.
        return replace(verdict, ms=ms, ladder=(*verdict.ladder[:-1], replace(verdict.ladder[-1], ms=ms)))

    def check_ambiguity(
        self, request: Request, *, targets: Sequence[str | Target] = (), threshold: float
    ) -> tuple[AmbiguityReport, list[str]]:
        """Run the ambiguity gate alone. Gives its report, and the rules that a first attempt at one broke."""
        return check(self.analyser, request, self.scorer_for(request), targets=targets, threshold=threshold)

    def scorer_for(self, request: Request) -> Scorer:
        return Scorer(self.trained, Deadline(self.cpu_seconds * (1 + len(request.text) / CHARACTERS_FOR_EXTRA_TIME)))

    def _judge_words(self, request: Request) -> Verdict:
        analysis = self.analyser.analyse(request, self.scorer_for(request))
        category = None if analysis.fits_nothing else analysis.choice.category
        matches = house_rules.apply(self.policy, request, category, analysis.risk, analysis.agreed_to)
        decision = decide(request, matches, analysis, self.policy)
        explained = explanation.of_words(request, analysis, matches, self.analyser.categoriser.cues, self.versions)
        verdict = composing.of_words(decision, analysis, matches, explained, self.policy)
        return replace(verdict, ladder=self._ladder(analysis, decision))

    def _judge_call(self, request: Request, call: ToolCall) -> Verdict:
        risk, timed_out = self.analyser.rater.of_call(call, request.call_context, request.least_risk, self.cpu_seconds)
        matches = house_rules.apply(self.policy, request, None, risk)
        decision = decide_call(request, matches, timed_out=timed_out)
        explained = explanation.of_risk(request, risk, matches, self.versions)
        verdict = composing.of_risk(decision, risk, matches, explained, call.name)
        if timed_out:
            verdict = replace(verdict, failure=Failure.TIMEOUT, risk=Risk.highest([risk.level, Risk.MODERATE]))
        return replace(verdict, ladder=(Step(Tier.RULES, None, None, _summary(decision), 0),))

    def _ladder(self, analysis: Analysis, decision: Decision) -> tuple[Step, ...]:
        choice, by_words = analysis.choice, analysis.by_words
        if analysis.timed_out:
            return (Step(Tier.RULES, None, None, "ran out of time", 0),)
        last = Step(Tier.SEMANTIC, choice.category, choice.probability, _summary(decision), 0)
        if analysis.fits_nothing:
            last = Step(Tier.SEMANTIC, None, 0.0, "found no category", 0)
        # The encoder reads every request for risk. It counts as a tier only where the words alone were not enough.
        is_sure = choice.is_named and by_words.probability >= self.policy.thresholds.rules_handoff
        is_settled = decision.state is State.CLASSIFIED and not decision.is_guess
        if not self.trained.encoder or (is_sure and is_settled and by_words.best == choice.category):
            return (replace(last, tier=Tier.RULES),)
        return Step(Tier.RULES, by_words.best, by_words.probability, "passed it on", 0), last


def _summary(decision: Decision) -> str:
    is_settled = decision.state in (State.CLASSIFIED, State.REJECTED) and not decision.is_guess
    return "settled it" if is_settled else "passed it on"
