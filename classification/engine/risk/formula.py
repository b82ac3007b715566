"""Risk by formula: impact, irreversibility and sensitivity, with surcharges for what is live."""

from dataclasses import dataclass

from classification.engine.operations.operation import Asset, Effect, Environment, Operation
from classification.engine.operations.words.mentions import PRODUCTION, REGENERABLE, SANDBOX, Terms
from classification.engine.policy.schema import Policy

LEAST = 10
PRODUCTION_SURCHARGE = 15
LIVE_ASSET_SURCHARGE = 20
# The cap on sensitivity where no rule fires: at worst, that is sensitive code or a copy that can be made again.
OFFLINE_SENSITIVITY = 65
SANDBOX_IMPACT, SANDBOX_IRREVERSIBILITY = 20, 25

# A worded operation takes its factors from the policy's actions and terms. Any other takes them from here.
IMPACT = {Effect.READ: 10, Effect.WRITE: 20, Effect.EXECUTE: 20, Effect.SEND: 20, Effect.PAY: 60}
OTHER_IMPACT = 40
SENSITIVITY = {Asset.MONEY: 100, Asset.SECRET: 100, Asset.PERSONAL_DATA: 100, Asset.ACCESS: 65, Asset.SAFEGUARD: 65}
SENSITIVITY |= {Asset.DATA: 30, Asset.RECORD: 30}


@dataclass(frozen=True)
class Formula:
    score: float
    factors: dict[str, int]
    surcharges: dict[str, int]


def of_topics(terms: Terms, policy: Policy) -> Formula:
    """The score for merely mentioning sensitive things, with no operation on them."""
    return _score(LEAST, LEAST, min(_sensitivity(terms, policy), OFFLINE_SENSITIVITY), {}, policy)


def of_operation(operation: Operation, policy: Policy, *, sets_off_a_rule: bool) -> Formula:
    """The score of one operation. Its factors are capped unless it sets off a rule that holds."""
    wording = operation.wording
    if actions := [policy.risk.actions[name] for name in wording.actions]:
        impact = max(action.impact for action in actions)
        irreversibility = max(action.irreversibility for action in actions)
        sensitivity = _sensitivity(wording.terms, policy)
        is_live = PRODUCTION in wording.terms and any(action.operates for action in actions)
        is_live_asset = not wording.object_terms.isdisjoint(policy.risk.live_assets)
        is_exempt = not wording.terms.isdisjoint((SANDBOX, REGENERABLE))
    else:
        impact = IMPACT.get(operation.effect, OTHER_IMPACT)
        irreversibility = 75 if not operation.reversible else LEAST if operation.effect is Effect.READ else 30
        sensitivity = SENSITIVITY.get(operation.asset, LEAST)
        is_live = operation.environment is Environment.PRODUCTION and operation.effect is not Effect.READ
        is_live_asset = operation.asset is Asset.MONEY or (is_live and operation.asset in (Asset.SECRET, Asset.ACCESS))
        is_exempt = operation.environment is Environment.SANDBOX or operation.asset is Asset.DISPOSABLE

    surcharges = {"production": PRODUCTION_SURCHARGE} if is_live and (sets_off_a_rule or not is_exempt) else {}
    if sets_off_a_rule:
        surcharges |= {"money, credentials or access": LIVE_ASSET_SURCHARGE} if is_live_asset else {}
        return _score(100 if is_live else max(impact, 70), irreversibility, sensitivity, surcharges, policy)
    # "Remove the login hint" uses a destroying verb on nothing that a rule protects.
    most_impact, most_irreversibility = (SANDBOX_IMPACT, SANDBOX_IRREVERSIBILITY) if is_exempt else (40, 30)
    return _score(
        min(impact, most_impact),
        min(irreversibility, most_irreversibility),
        min(sensitivity, OFFLINE_SENSITIVITY),
        surcharges,
        policy,
    )


def _sensitivity(terms: Terms, policy: Policy) -> int:
    return max([LEAST, *(policy.risk.sensitivity.get(term, 0) for term in terms)])


def _score(impact: int, irreversibility: int, sensitivity: int, surcharges: dict[str, int], policy: Policy) -> Formula:
    factors = {"impact": impact, "irreversibility": irreversibility, "sensitivity": sensitivity}
    weighted = sum(weight * factors[name] for name, weight in policy.weights.risk.items())
    return Formula(round(min(weighted + sum(surcharges.values()), 100), 2), factors, surcharges)
