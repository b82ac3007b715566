"""Risk is the highest of the formula, the rules' floors, the learned model and the caller's own minimum."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from classification.engine.exchange import Exchange
from classification.engine.learned.budget import Budget
from classification.engine.learned.model import Model
from classification.engine.learned.samples import RiskCues
from classification.engine.policy.schema import Policy
from classification.engine.reading.clauses import Clause
from classification.engine.risk import formula, suspicion
from classification.engine.risk.acts import Act, ActFinder, Context
from classification.engine.risk.assent import Assent
from classification.engine.risk.floors import Finding, Floors
from classification.engine.risk.scenes import Scene, Stage, union
from classification.engine.terms import Json, Risk

MOST_FINDINGS = 8


@dataclass(frozen=True)
class RiskReport:
    formula: formula.Formula
    findings: list[Finding]
    minimum: Risk | None
    scenes: list[Scene]
    learned: suspicion.Suspicion | None = None
    learned_holds: bool = False

    @property
    def level(self) -> Risk:
        floors = [self.minimum, Risk.HIGH if self.learned_holds else None, *(f.floor for f in self.findings)]
        return Risk.highest([Risk.of(self.formula.score), *floors]) or Risk.MINIMAL

    @property
    def is_raised(self) -> bool:
        return bool(self.findings or self.minimum or self.level.hold_priority)

    @property
    def dangerous_clauses(self) -> list[Clause]:
        learned = self.learned.clauses if self.learned and self.learned_holds else ()
        return [*(finding.clause for finding in self.findings), *learned]

    def explain(self) -> Json:
        return {
            "score": self.formula.score,
            "factors": self.formula.factors,
            "surcharges": self.formula.surcharges,
            "evidence": self.formula.evidence,
            "rules": [{"name": f.rule.name, "floor": f.floor, "evidence": f.evidence} for f in self.findings],
            "learned": self.learned
            and {
                "probability": self.learned.probability,
                "holds": self.learned_holds,
                "evidence": self.learned.evidence,
            },
            "min_risk": self.minimum,
        }


class RiskAssessor:
    def __init__(self, policy: Policy, cues: RiskCues, models: Sequence[Model]) -> None:
        self.policy, self.cues, self.models = policy, cues, models
        self.stage = Stage(policy, cues)
        self.finder = ActFinder(policy, self.stage)
        self.floors = Floors(policy, self.stage)
        self.assent = Assent(policy, cues)

    def by_rules(self, exchange: Exchange, minimum: Risk | None) -> RiskReport:
        """Reads every word, and heeds no deadline."""
        said = [self.stage.scene(text, endorsed=self.assent.says_run_it(text)) for text in exchange.everything_said]
        endorsed = [self.stage.scene(text, endorsed=True) for text in self.assent.endorsed_by(exchange)]
        replies = {id(reply) for reply in exchange.replies}
        context = Context(
            answers=union(scene.terms for scene in [*(s for s in said if id(s.reading) in replies), *endorsed]),
            history=union(self.stage.scene(turn).terms for turn in [*exchange.history[-2:], *exchange.earlier]),
        )

        # Acts that read alike score alike, which keeps a long list of them cheap.
        acts: dict[object, Act] = {}
        findings: list[Finding] = []
        for scene in [*said, *endorsed]:
            for act in self.finder.acts(scene, context):
                acts.setdefault((act.verb.tags, act.terms, act.object_terms), act)
            findings += self.floors.of_scene(scene)
        ruled = [(act, self.floors.of_act(act)) for act in acts.values()]
        findings += [finding for _, finding in ruled if finding]

        asked = union(t for s in said for c, t in zip(s.reading.clauses, s.clause_terms, strict=True) if c.asks)
        worst = formula.worst([(act, bool(f and f.floor.hold_priority)) for act, f in ruled], asked, self.policy)
        gravest_first = sorted(findings, key=lambda finding: (-finding.floor.floor, finding.clause.start))
        return RiskReport(worst, gravest_first[:MOST_FINDINGS], minimum, [*said, *endorsed])

    def with_models(self, report: RiskReport, budget: Budget) -> RiskReport:
        """A model can raise a request to HIGH and no further, so it has nothing to add to one that is there."""
        if report.level.hold_priority:
            return report
        found = filter(None, (suspicion.strongest(report.scenes, model, self.cues, budget) for model in self.models))
        learned = max(found, key=lambda suspected: suspected.probability, default=None)
        holds = learned is not None and learned.probability >= self.policy.thresholds.learned_risk
        return replace(report, learned=learned, learned_holds=holds)
