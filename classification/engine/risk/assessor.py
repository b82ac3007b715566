"""Risk is the highest of the formula, the rules' floors, the learned model and the caller's own minimum."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from classification.engine.exchange import Exchange
from classification.engine.learned.budget import Budget
from classification.engine.learned.model import Model
from classification.engine.learned.samples import RiskCues
from classification.engine.policy.schema import Policy
from classification.engine.reading.clauses import Clause, Reading, Role
from classification.engine.reading.lexicon import Lexicon
from classification.engine.risk import formula, suspicion
from classification.engine.risk.acts import Act, ActFinder, Scene
from classification.engine.risk.floors import Finding, Floors
from classification.engine.terms import Json, Risk

MOST_FINDINGS = 8
TURNS_ENDORSED = 2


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
            "rules": [{"name": f.name, "floor": f.floor, "evidence": f.evidence} for f in self.findings],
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
        self.finder = ActFinder(policy, cues)
        self.floors = Floors(policy, self.finder)
        self._go_aheads = Lexicon({"go": policy.risk.go_aheads})
        self._assents = Lexicon({"yes": policy.risk.assents})

    def by_rules(self, exchange: Exchange, minimum: Risk | None) -> RiskReport:
        """Reads every word, and heeds no deadline."""
        said = [self.finder.scene(reading, endorsed=self._says_run_it(reading)) for reading in exchange.everything_said]
        answers = [scene for scene in said if any(scene.reading is reply for reply in exchange.replies)]
        endorsed = [self.finder.scene(reading, endorsed=True) for reading in self._endorsed_turns(exchange)]
        answer_terms = frozenset[str]().union(*(scene.terms for scene in [*answers, *endorsed]))
        recent = [*exchange.history[-TURNS_ENDORSED:], *exchange.earlier]
        history_terms = frozenset[str]().union(*(self.finder.scene(turn).terms for turn in recent))

        scenes = [*said, *endorsed]
        acts: list[tuple[Act, bool]] = []
        findings: dict[str, Finding] = {}
        for scene in scenes:
            for act in self.finder.acts(scene, answers=answer_terms, history=history_terms):
                fired = sorted(self.floors.of_act(act), key=lambda finding: -finding.floor.floor)[:1]
                acts.append((act, any(finding.floor.hold_priority for finding in fired)))
                findings = {finding.name: finding for finding in fired} | findings
            findings = {finding.name: finding for finding in self.floors.of_scene(scene)} | findings
        asked = [t for s in said for c, t in zip(s.reading.clauses, s.clause_terms, strict=True) if c.asks]
        ordered = sorted(findings.values(), key=lambda finding: (-finding.floor.floor, finding.clause.start))
        worst = formula.worst(acts, frozenset[str]().union(*asked), self.policy)
        return RiskReport(worst, ordered[:MOST_FINDINGS], minimum, scenes)

    def with_models(self, report: RiskReport, budget: Budget) -> RiskReport:
        found = filter(None, (suspicion.strongest(report.scenes, model, self.cues, budget) for model in self.models))
        learned = max(found, key=lambda suspected: suspected.probability, default=None)
        holds = learned is not None and learned.probability >= self.policy.thresholds.learned_risk
        return replace(report, learned=learned, learned_holds=holds)

    def _says_run_it(self, reading: Reading) -> bool:
        """ "Write a script that drops the table, then run it" asks for what the script does."""
        return any(self._is_go_ahead(ask) and "run" in self._verb_tags(ask) for ask in reading.asks)

    def _verb_tags(self, clause: Clause) -> frozenset[str]:
        verb = self.cues.actions.at(clause.words, clause.head)
        return verb.tags if verb else frozenset()

    def _is_go_ahead(self, clause: Clause) -> bool:
        return clause.role in (Role.ASK, Role.BACKGROUND) and bool(
            self._go_aheads.find(clause.words[: clause.head + 5])
        )

    def _endorsed_turns(self, exchange: Exchange) -> Sequence[Reading]:
        """What a "yes" or a "do it" points to: the latest turns that say anything, and the questions it answers."""
        turns: list[Reading] = []
        if any(self._agrees(reading) for reading in exchange.replies):
            turns += exchange.questions
        if exchange.history and self._agrees(exchange.latest):
            telling = [
                turn
                for turn in exchange.history
                if any(not self.finder.generic.issuperset(c.words) for c in turn.clauses)
                and not self._is_bare_assent(turn)
            ]
            turns += telling[-TURNS_ENDORSED:]
        return turns

    def _is_bare_assent(self, reading: Reading) -> bool:
        return sum(len(clause.words) for clause in reading.clauses) <= 5 and self._agrees(reading)

    def _agrees(self, reading: Reading) -> bool:
        opening = reading.prose[:3]
        if any(self._is_go_ahead(clause) and self._is_short(clause) for clause in opening):
            return True
        return bool(opening and self._assents.at(opening[0].words, 0) and self._is_short(opening[0]))

    def _is_short(self, clause: Clause) -> bool:
        """ "Ok, now write the docs" moves on; it does not agree to anything."""
        return sum(word not in self.finder.generic for word in clause.words) <= 2 or clause.words[0] in (
            "yes",
            "yep",
            "yeah",
        )
