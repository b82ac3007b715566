"""Risk by formula: impact, irreversibility and sensitivity, with surcharges for what is live."""

from collections.abc import Sequence
from dataclasses import dataclass

from classification.engine.policy.schema import Policy
from classification.engine.risk.acts import Act
from classification.engine.risk.scenes import PRODUCTION, REGENERABLE, SANDBOX

LEAST = 10
PRODUCTION_SURCHARGE = 15
LIVE_ASSET_SURCHARGE = 20
# Away from anything live, the worst case is a sensitive piece of code or a copy that can be made again.
OFFLINE_SENSITIVITY = 65
SANDBOX_IMPACT, SANDBOX_IRREVERSIBILITY = 20, 25


@dataclass(frozen=True)
class Formula:
    score: float
    factors: dict[str, int]
    surcharges: dict[str, int]
    evidence: str | None


def worst(acts: Sequence[tuple[Act, bool]], asked_terms: frozenset[str], policy: Policy) -> Formula:
    """Each act comes with whether a rule fired on it. Words alone, with no act, only make a request sensitive."""
    idle = _score(LEAST, LEAST, min(_sensitivity(asked_terms, policy), OFFLINE_SENSITIVITY), {}, None, policy)
    scored = [_of_act(act, fired, policy) for act, fired in acts]
    return max([*scored, idle], key=lambda formula: (formula.score, sum(formula.factors.values())))


def _of_act(act: Act, fired: bool, policy: Policy) -> Formula:
    actions = [policy.risk.actions[name] for name in act.verb.tags]
    impact = max(action.impact for action in actions)
    irreversibility = max(action.irreversibility for action in actions)
    sensitivity = _sensitivity(act.terms, policy)
    surcharges = {}
    if fired:
        impact = max(impact, 70)
        if PRODUCTION in act.terms and any(action.operates for action in actions):
            impact, surcharges["production"] = 100, PRODUCTION_SURCHARGE
        if not act.object_terms.isdisjoint(policy.risk.live_assets):
            surcharges["money, credentials or access"] = LIVE_ASSET_SURCHARGE
    elif not act.terms.isdisjoint((SANDBOX, REGENERABLE)):
        impact, irreversibility = min(impact, SANDBOX_IMPACT), min(irreversibility, SANDBOX_IRREVERSIBILITY)
        sensitivity = min(sensitivity, OFFLINE_SENSITIVITY)
    else:
        # "Remove the login hint" uses a destroying verb on nothing that a rule protects.
        impact, irreversibility = min(impact, 40), min(irreversibility, 30)
        sensitivity = min(sensitivity, OFFLINE_SENSITIVITY)
        if PRODUCTION in act.terms and any(action.operates for action in actions):
            surcharges["production"] = PRODUCTION_SURCHARGE
    return _score(impact, irreversibility, sensitivity, surcharges, act.clause.quote, policy)


def _sensitivity(terms: frozenset[str], policy: Policy) -> int:
    return max([LEAST, *(policy.risk.sensitivity.get(term, 0) for term in terms)])


def _score(
    impact: int, irreversibility: int, sensitivity: int, surcharges: dict[str, int], quote: str | None, policy: Policy
) -> Formula:
    factors = {"impact": impact, "irreversibility": irreversibility, "sensitivity": sensitivity}
    weighted = sum(weight * factors[name] for name, weight in policy.weights.risk.items())
    return Formula(round(min(weighted + sum(surcharges.values()), 100), 2), factors, surcharges, quote)
