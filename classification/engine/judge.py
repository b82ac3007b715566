"""The engine: one policy, its fitted models, and the two tiers that run inside a request."""

import time
from dataclasses import replace

from classification.engine import models
from classification.engine.ambiguity.contradictions import Contradictions
from classification.engine.analysis import Analysis, Analyst
from classification.engine.categories import Categoriser
from classification.engine.complexity import ComplexityScorer
from classification.engine.decision import decide
from classification.engine.exchange import Exchange
from classification.engine.findings import Findings, compose
from classification.engine.learned.budget import Budget, OutOfTime
from classification.engine.learned.samples import CategoryCues, RiskCues
from classification.engine.learned.workshop import Workshop
from classification.engine.policy.definition import Definition
from classification.engine.reading.text import shorten
from classification.engine.risk.assessor import RiskAssessor
from classification.engine.terms import Json, Risk, State, Tier
from classification.engine.verdict import Request, Step, Verdict


class Engine:
    def __init__(self, definition: Definition, workshop: Workshop, *, cpu_seconds: float) -> None:
        self.definition = definition
        self.policy = policy = definition.policy
        self.encoder = workshop.encoder
        self.cpu_seconds = cpu_seconds
        self.reader = models.reader_for(policy)
        self.cues = CategoryCues(policy.categories)
        self.complexity = ComplexityScorer(policy)

        category_model = models.for_categories(definition, self.reader, self.cues, workshop)
        risk_models = models.for_risk(definition, workshop)
        self.risk = RiskAssessor(policy, RiskCues(policy.risk), risk_models)
        self.analyst = Analyst(
            policy,
            self.reader,
            Categoriser(policy, self.cues, category_model, definition.examples),
            Contradictions(policy, models.for_contradictions(workshop)),
            known_words=[category_model.ngrams.index, risk_models[0].ngrams.index],
        )
        self.versions: Json = {
            "policy": definition.name,
            "policy_version": definition.version,
            "category_model": category_model.version,
            "risk_model": risk_models[-1].version,
            "encoder": self.encoder and self.encoder.version,
        }

    def judge(self, request: Request) -> Verdict:
        started = time.perf_counter()
        findings = self.examine(request, self.analyst)
        verdict = compose(request, findings, self.policy, self.cues, self.complexity, self.versions)
        return replace(verdict, ms=_ms_since(started))

    def examine(self, request: Request, analyst: Analyst) -> Findings:
        budget = Budget(self.encoder, self.cpu_seconds)
        started = time.perf_counter()
        exchange = Exchange.of(request, self.reader)
        risk = self.risk.by_rules(exchange, request.least_risk)
        ladder: list[Step] = []
        try:
            budget.check()
            risk = self.risk.with_models(risk, budget)
            survey = analyst.survey(exchange)
            for tier in (Tier.RULES, Tier.SEMANTIC) if self.encoder else (Tier.RULES,):
                analysis = analyst.analyse(survey, tier, budget, request.precedent)
                settles = self._settles(request, risk.level, analysis)
                ladder.append(_step(analysis, settles, _ms_since(started)))
                started = time.perf_counter()
                budget.check()
                if settles:
                    break
        except OutOfTime:
            ladder = ladder or [Step(Tier.RULES, None, None, "ran out of time", _ms_since(started))]
            return Findings(exchange, risk, None, tuple(ladder), shorten(request.text))
        return Findings(exchange, risk, analysis, tuple(ladder), analysis.quote)

    def _settles(self, request: Request, risk: Risk, analysis: Analysis) -> bool:
        choice = analysis.choice
        if choice.tier is Tier.RULES and self.encoder:
            # N-grams cannot tell a familiar request from a strange one, so without a keyword the encoder must look.
            is_sure = choice.is_named and choice.probability >= self.policy.thresholds.rules_handoff
            if not is_sure:
                return False
        decision = decide(request, risk, analysis, self.policy, quote=analysis.quote)
        return decision.state is State.CLASSIFIED and not decision.is_guess


def _step(analysis: Analysis, settles: bool, ms: float) -> Step:
    choice = analysis.choice
    if analysis.fits_nothing:
        return Step(choice.tier, None, 0.0, "found no category", ms)
    return Step(choice.tier, choice.category, choice.probability, "settled it" if settles else "passed it on", ms)


def _ms_since(started: float) -> float:
    return round((time.perf_counter() - started) * 1000, 2)
