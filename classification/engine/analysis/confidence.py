"""The confidence score: a weighted sum of four factors, each of which moves in steps and comes with its reason."""

from dataclasses import dataclass

from classification.engine.ambiguity.doubts import ACTION, SCOPE, Doubts
from classification.engine.category.choice import Choice
from classification.engine.policy.schema import Policy
from classification.engine.terms import Json

WHEN_INCOMPUTABLE = 0.5
CLOSE_WORDING = 0.5
CLEAR_LEAD = 0.8

Factor = tuple[float | None, str]


@dataclass(frozen=True)
class Confidence:
    score: float
    threshold: float
    factors: dict[str, Factor]

    @property
    def missing_factors(self) -> list[str]:
        return [name for name, (value, _) in self.factors.items() if value is None]

    def explain(self) -> Json:
        factors = {name: {"value": value, "reason": reason} for name, (value, reason) in self.factors.items()}
        return {"score": self.score, "threshold": self.threshold, "factors": factors}


def confidence(choice: Choice, doubts: Doubts, policy: Policy) -> Confidence:
    """Score how sure Sluice is that the request can be routed as it stands, with a reason for each factor."""
    # What reaches a lower routing threshold counts as clear too, or these steps would hold it all the same.
    leads_clearly = choice.probability >= min(CLEAR_LEAD, policy.thresholds.probability)
    factors = {
        "keyword_clarity": _clarity(choice, doubts, leads_clearly),
        "category_match_strength": _strength(choice, doubts, leads_clearly),
        "input_completeness": _completeness(doubts),
        "context_availability": _context(doubts, policy),
    }
    values = {name: value for name, (value, _) in factors.items() if value is not None}
    if len(values) < len(factors):
        score = WHEN_INCOMPUTABLE
    else:
        score = round(sum(weight * values[name] for name, weight in policy.weights.confidence.items()), 3)
    return Confidence(score, policy.thresholds.confidence, factors)


def _clarity(choice: Choice, doubts: Doubts, leads_clearly: bool) -> Factor:
    if doubts.lacks(ACTION):
        return 0.3, "nothing says what to do"
    if choice.is_named:
        return 1.0, "it uses the category's own words"
    is_near = any(example.label == choice.category and near >= CLOSE_WORDING for example, near in choice.whole.nearest)
    if is_near or leads_clearly:
        return 1.0, "its wording is close to known examples"
    if choice.probability >= 0.6:
        return 0.8, "it has no keyword, but reads like the category's examples"
    return 0.4, "it has no keyword and is close to no example"


def _strength(choice: Choice, doubts: Doubts, leads_clearly: bool) -> Factor:
    if not choice.whole.is_sound:
        return None, "the model gave no usable score"
    if doubts.lacks(ACTION) or choice.tie_stands:
        return 0.4, "several categories could fit"
    if leads_clearly:
        return (0.8, "the category won a tie-break") if choice.tie else (1.0, "one category leads clearly")
    if choice.probability >= 0.5:
        return 0.8, "one category leads"
    return 0.3, "no category leads"


def _completeness(doubts: Doubts) -> Factor:
    if doubts.lacks(ACTION):
        return 0.3, "the action is missing"
    if doubts.missing or doubts.references or doubts.contradictions:
        return 0.4, "something is missing or unclear"
    return 1.0, "nothing that the work needs is missing"


def _context(doubts: Doubts, policy: Policy) -> Factor:
    if policy.check_completeness and (doubts.lacks(SCOPE) or not doubts.particulars):
        return 0.4, "it does not say what it is about"
    if policy.check_completeness and doubts.particulars == 1:
        return 0.8, "it gives one particular"
    return 1.0, "it names what it is about"
