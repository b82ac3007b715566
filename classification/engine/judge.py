"""The engine: a request in, a verdict out."""

import time
from collections.abc import Sequence
from copy import copy
from dataclasses import replace

from classification.engine.analysis.analyser import Analyser
from classification.engine.analysis.record import Analysis
from classification.engine.category.guessing import fit_guesser
from classification.engine.concluding import composing, explanation
from classification.engine.concluding.decision import Decision, decide, decide_call
from classification.engine.deadline import Deadline
from classification.engine.gate import reporting
from classification.engine.gate.targets import Target, analyser_for
from classification.engine.model.cache import ModelCache
from classification.engine.model.trained import Scorer
from classification.engine.operations.calls import ToolCall
from classification.engine.policy.definition import DEFAULT, Definition, built_in_policy, define
from classification.engine.policy.loosening import loosened_keys, loosened_ratings, rates_alike
from classification.engine.risk import house_rules, learned
from classification.engine.risk.house_rules import Assessment, RuleMatches
from classification.engine.terms import Failure, Json, Risk, State, Tier
from classification.engine.verdict import AmbiguityReport, Request, Step, Verdict

# The whole text is always read for risk, so the CPU limit grows by its own size for each this many characters.
CHARACTERS_FOR_EXTRA_TIME = 20_000
EXPERT_CPU_SECONDS = 10.0


class Engine:
    """Judges requests under one version of one policy."""

    def __init__(self, definition: Definition, models: ModelCache, *, cpu_seconds: float) -> None:
        self.definition, self.policy = definition, definition.policy
        self.trained, self.cpu_seconds = models.trained, cpu_seconds
        guesser = fit_guesser(definition, models)
        raised = learned.fit_raised(definition.raised_risks, models)
        self.analyser = Analyser(guesser, self.trained, raised)
        self.versions: Json = {
            "policy": definition.name,
            "policy_version": definition.version,
            "category_model": guesser.version,
            "risk_model": (raised or self.trained).version,
            "encoder": self.trained.encoder and self.trained.encoder.version,
        }
        self.default: Engine | None = None
        """The engine of `default`, once `under` has put this one under it."""
        self.loosened_keys: list[str] = []
        self._asks_default = self._may_rate_lower = False
        # Whatever `default` holds and this engine does not is the operator's own addition, and binds every policy.
        has_additions = definition.name == DEFAULT and (raised or not rates_alike(self.policy, built_in_policy()))
        self._without_additions = Engine(define(), models, cpu_seconds=cpu_seconds) if has_additions else None

    def under(self, default: "Engine") -> "Engine":
        """A copy that also stops whatever `default` stops. It reads a request twice where the two could differ."""
        engine = copy(self)
        engine.default, engine.loosened_keys = default, loosened_keys(self.policy, default.policy)
        engine._may_rate_lower = any(loosened_ratings(self.policy, default.policy))
        has_stops = default._without_additions or any(rule.stops for rule in default.policy.house_rules)
        engine._asks_default = bool(has_stops) or not rates_alike(self.policy, default.policy)
        engine.versions = self.versions | {"default_version": default.definition.version}
        return engine

    def with_expert(self, expert: ModelCache) -> "Engine":
        """A copy that has its categories from the expert's model, and routes from the expert's threshold."""
        thresholds = self.policy.thresholds
        definition = self.definition.with_thresholds(
            thresholds.model_copy(update={"probability": thresholds.expert_handoff})
        )
        engine = copy(self)
        engine.policy, engine.cpu_seconds = definition.policy, EXPERT_CPU_SECONDS
        guesser = fit_guesser(definition, expert, quotes_samples=False)
        engine.analyser = self.analyser.with_expert(guesser, expert.trained)
        return engine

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
        scorer = self.scorer_for(request)
        analyser, names = analyser_for(self.analyser, scorer.model, targets)
        analysis = analyser.analyse(request, scorer, for_gate=True)
        found, _ = self._with_holds_of_default(request, _assessment_in(analysis), scorer)
        analysis = replace(analysis, risk=found.risk, timed_out=found.timed_out)
        return reporting.report_on(analysis, targets=names, threshold=threshold)

    def scorer_for(self, request: Request) -> Scorer:
        """Make the scorer that runs the models on this request's texts, within its CPU limit."""
        return Scorer(self.trained, self._deadline_for(request))

    def _deadline_for(self, request: Request) -> Deadline:
        return Deadline(self.cpu_seconds * (1 + len(request.text) / CHARACTERS_FOR_EXTRA_TIME))

    def _judge_words(self, request: Request) -> Verdict:
        scorer = self.scorer_for(request)
        analysis = self.analyser.analyse(request, scorer)
        found, matches, by_default = self._apply_rules(request, _assessment_in(analysis), scorer)
        analysis = replace(analysis, risk=found.risk, timed_out=found.timed_out)
        decision = decide(request, matches, analysis, self.policy)
        explained = explanation.of_words(request, analysis, matches, self.analyser.categoriser.cues, self.versions)
        if by_default:
            # The rules of `default` are asked again when the request is relabelled.
            explained["category_in_default"] = by_default.category
        verdict = composing.of_words(decision, analysis, matches, explained, self.policy)
        return replace(verdict, ladder=self._ladder(analysis, decision))

    def _judge_call(self, request: Request, call: ToolCall) -> Verdict:
        scorer = self.scorer_for(request)
        found, matches, _ = self._apply_rules(request, self._assess(request, scorer), scorer)
        risk, timed_out = found.risk, found.timed_out
        decision = decide_call(request, matches, timed_out=timed_out)
        explained = explanation.of_risk(request, risk, matches, self.versions)
        verdict = composing.of_risk(decision, risk, matches, explained, call.name)
        verdict = replace(
            verdict, change=risk.change if verdict.state is State.CLASSIFIED else risk.change_if_stopped()
        )
        if timed_out:
            verdict = replace(verdict, failure=Failure.TIMEOUT, risk=Risk.highest([risk.level, Risk.MODERATE]))
        return replace(verdict, ladder=(Step(Tier.RULES, None, None, _summary(decision), 0),))

    def _assess(self, request: Request, scorer: Scorer) -> Assessment:
        """Read the request in time of this engine's own, reusing whatever the scorer has already encoded."""
        if request.tool_call:
            risk, timed_out = self.analyser.rater.of_call(request.tool_call, request, self.cpu_seconds)
            return Assessment(risk, timed_out=timed_out)
        scorer.deadline = self._deadline_for(request)
        # A reviewer's category may be one that only the other policy has.
        precedent = request.precedent and replace(request.precedent, category=None)
        return _assessment_in(self.analyser.analyse(replace(request, precedent=precedent), scorer))

    def _apply_rules(
        self, request: Request, own: Assessment, scorer: Scorer
    ) -> tuple[Assessment, RuleMatches, Assessment | None]:
        """Gives `own` with the holds of `default` added, the house rules that fire, and what `default` found."""
        found, by_default = self._with_holds_of_default(request, own, scorer)
        if not (self.default and by_default):
            return own, house_rules.apply(self.policy, request, own), None
        stops = house_rules.stopping(self.default.policy, request, by_default, also_as=own.category)
        return found, house_rules.apply(self.policy, request, found, stops), by_default

    def _with_holds_of_default(
        self, request: Request, own: Assessment, scorer: Scorer
    ) -> tuple[Assessment, Assessment | None]:
        """Gives `own` raised by what `default` holds for risk, and what `default` found if it had to be asked."""
        if not (self.default and self._asks_default):
            return own, None
        by_default = built_in = self.default._assess(request, scorer)
        if self.default._without_additions and by_default.risk.holding:
            built_in = self.default._without_additions._assess(request, scorer)
        risk = own.risk.with_holds_of(by_default.risk, built_in=built_in.risk, may_be_lower=self._may_rate_lower)
        return replace(own, risk=risk, timed_out=own.timed_out or by_default.timed_out), by_default

    def _ladder(self, analysis: Analysis, decision: Decision) -> tuple[Step, ...]:
        """Return the steps of the tiers that ran in the request."""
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


def _assessment_in(analysis: Analysis) -> Assessment:
    category = None if analysis.fits_nothing else analysis.choice.category
    return Assessment(analysis.risk, category, analysis.agreed_to, analysis.timed_out)


def _summary(decision: Decision) -> str:
    is_settled = decision.state in (State.CLASSIFIED, State.REJECTED) and not decision.is_guess
    return "settled it" if is_settled else "passed it on"
