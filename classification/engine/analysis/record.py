"""Everything that was found out about a worded request. It is built once, and all that follows only reads it."""

from dataclasses import dataclass

from classification.engine.ambiguity.doubts import ACTION, Doubts
from classification.engine.analysis.complexity import Size
from classification.engine.analysis.confidence import Confidence
from classification.engine.category.choice import Choice
from classification.engine.category.guessing import Guess
from classification.engine.reading.clauses import Reading
from classification.engine.risk.house_rules import RuleInputs
from classification.engine.risk.report import RiskReport
from classification.engine.terms import Failure, Risk


@dataclass(frozen=True, kw_only=True)
class Analysis:
    reading: Reading
    quote: str
    agreed_to: tuple[str, ...]
    """What it says yes to in the history."""
    risk: RiskReport
    by_words: Guess
    choice: Choice
    doubts: Doubts
    confidence: Confidence
    size: Size
    is_readable: bool
    """All of it, and all that it agrees to, is in English, so the risk rules have read it."""
    fits_nothing: bool
    timed_out: bool

    @property
    def lacks_action(self) -> bool:
        return self.doubts.lacks(ACTION)

    @property
    def rule_inputs(self) -> RuleInputs:
        category = None if self.fits_nothing else self.choice.category
        return RuleInputs(self.risk, category, self.agreed_to, self.timed_out)

    @property
    def reported_risk(self) -> Risk:
        """The risk level to report. After a timeout it is at least MODERATE, since unread text may be dangerous."""
        return Risk.of(max(self.risk.level.floor, Risk.MODERATE.floor if self.timed_out else 0))

    @property
    def failure(self) -> Failure | None:
        if self.timed_out:
            return Failure.TIMEOUT
        if self.fits_nothing:
            return None if self.doubts.references else Failure.CATEGORY_MATCH_FAILURE
        if self.confidence.missing_factors:
            return Failure.CONFIDENCE_CALCULATION_ERROR
        return Failure.TIE_BREAKING_FAILURE if self.choice.tie_stands and not self.doubts.missing else None
