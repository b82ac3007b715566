"""The engine: a request in, a verdict out."""

import time
from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from importlib import import_module

from classification.engine.analysis import default_stops
from classification.engine.analysis.analyser import Analyser
from classification.engine.category.guessing import fit_guesser
from classification.engine.concluding import composing, explanation, ladder_steps
from classification.engine.concluding.decision import decide, decide_call
from classification.engine.deadline import Deadline
from classification.engine.gate import reporting
from classification.engine.gate.targets import Target, analyser_for
from classification.engine.model.cache import ModelCache
from classification.engine.model.trained import Scorer
from classification.engine.operations.calls import ToolCall
from classification.engine.policy.definition import Definition
from classification.engine.policy.loosening import loosened_keys
from classification.engine.risk import house_rules, learned
from classification.engine.risk.house_rules import LookUpTotals, RuleInputs
from classification.engine.terms import Failure, Json, Risk, State
from classification.engine.verdict import AmbiguityReport, Request, Verdict

EXPERT_CPU_SECONDS = 10.0


class Engine:
    """Judges requests under one version of one policy."""

    def __init__(self, definition: Definition, models: ModelCache, *, cpu_seconds: float) -> None:
        # Loading the SQL parser would use up the CPU limit of the first request that has SQL in it.
        import_module("classification.engine.operations.sql")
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
        self._default_stops: default_stops.DefaultStops | None = None
        self._built_in = default_stops.built_in_analyser(definition, models)

    def judge(self, request: Request, totals: LookUpTotals | None = None) -> Verdict:
        """Judge a request. `totals` is called at most once, if the answer of a house rule depends on them."""
        started, call = time.perf_counter(), request.tool_call
        verdict = self._judge_call(request, call, totals) if call else self._judge_words(request, totals)
        ms = round((time.perf_counter() - started) * 1000, 2)
        # The first two tiers run in a single pass, so the whole time is recorded on the last step of the ladder.
        return replace(verdict, ms=ms, ladder=(*verdict.ladder[:-1], replace(verdict.ladder[-1], ms=ms)))

    def read(self, request: Request) -> RuleInputs:
        """Find what the request would do and how risky that is, without asking any house rule."""
        scorer = self.scorer_for(request)
        if not request.tool_call:
            return self._with_default_stops(self.analyser.analyse(request, scorer).rule_inputs, request, scorer)
        risk, timed_out = self.analyser.rater.of_call(request.tool_call, request, self.cpu_seconds)
        return self._with_default_stops(RuleInputs(risk, timed_out=timed_out), request, scorer)

    def _judge_words(self, request: Request, totals: LookUpTotals | None) -> Verdict:
        scorer = self.scorer_for(request)
        analysis = self.analyser.analyse(request, scorer)
        found = self._with_default_stops(analysis.rule_inputs, request, scorer)
        analysis = replace(analysis, risk=found.risk, timed_out=found.timed_out)
        matches = house_rules.apply(self.policy, request, found, totals)
        conclusion = decide(request, matches, analysis, self.policy)
        explained = explanation.of_words(request, analysis, matches, self.analyser.categoriser.cues, self.versions)
        if self._default_stops:
            # The rules of `default` are asked again when the request is relabelled.
            explained["category_in_default"] = found.category_in_default
        ladder = ladder_steps.of_words(analysis, conclusion, self.policy, has_encoder=bool(self.trained.encoder))
        return replace(composing.of_words(conclusion, analysis, matches, explained, self.policy), ladder=ladder)

    def _judge_call(self, request: Request, call: ToolCall, totals: LookUpTotals | None) -> Verdict:
        found = self.read(request)
        matches = house_rules.apply(self.policy, request, found, totals)
        conclusion = decide_call(request, matches, timed_out=found.timed_out)
        explained = explanation.of_risk(request, found.risk, matches, self.versions)
        verdict = composing.of_risk(conclusion, found.risk, matches, explained, call.name)
        if found.timed_out:
            verdict = replace(verdict, failure=Failure.TIMEOUT, risk=Risk.highest([found.risk.level, Risk.MODERATE]))
        change = found.risk.change if verdict.state is State.CLASSIFIED else found.risk.change_if_stopped()
        return replace(verdict, change=change, ladder=ladder_steps.of_call(conclusion))

    def check_ambiguity(
        self, request: Request, *, targets: Sequence[str | Target] = (), threshold: float
    ) -> tuple[AmbiguityReport, list[str]]:
        """Run the ambiguity gate alone. Gives its report, and the rules that a first attempt at one broke."""
        scorer = self.scorer_for(request)
        analyser, names = analyser_for(self.analyser, scorer.model, targets)
        analysis = analyser.analyse(request, scorer, for_gate=True)
        found = self._with_default_stops(analysis.rule_inputs, request, scorer)
        analysis = replace(analysis, risk=found.risk, timed_out=found.timed_out)
        return reporting.report_on(analysis, targets=names, threshold=threshold)

    def scorer_for(self, request: Request) -> Scorer:
        """Make the scorer that runs the models on this request's texts, within its CPU limit."""
        return Scorer(self.trained, Deadline.for_text(request.text, self.cpu_seconds))

    def _with_default_stops(self, own: RuleInputs, request: Request, scorer: Scorer) -> RuleInputs:
        return self._default_stops.add_to(own, request, scorer) if self._default_stops else own

    def under(self, default: "Engine") -> "Engine":
        """A copy that also stops whatever `default` stops."""
        engine = copy(self)
        engine.default, engine.loosened_keys = default, loosened_keys(self.policy, default.policy)
        engine._default_stops = default_stops.binding(
            self.policy, default.analyser, default._built_in, default.cpu_seconds
        )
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
