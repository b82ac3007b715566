import pytest

from classification.engine.policy.definition import define
from classification.engine.policy.loosening import loosened_keys
from tests.support.policies import SHOP

ALLOW = {"name": "small refunds", "when": "operation.amount <= 50", "then": "allow"}
LOOSER = {
    "house_rules": {"house_rules": [ALLOW]},
    "llm_settles_unmatched": {"llm_settles_unmatched": True},
    "thresholds.learned_risk": {"thresholds": {"learned_risk": 0.9}},
    "weights.risk": {"weights": {"risk": {"impact": 0.1, "irreversibility": 0.1, "sensitivity": 0.8}}},
    "risk.sensitivity.money": {"risk": {"sensitivity": {"money": 0}}},
    "risk.actions.destroy.impact": {"risk": {"actions": {"destroy": {"impact": 1}}}},
    "risk.actions.ship.operates": {"risk": {"actions": {"ship": {"operates": False}}}},
    "risk.terms.sandbox": {"risk": {"terms": {"sandbox": "green-9"}}},
    "risk.terms.regenerable": {"risk": {"terms": {"regenerable": "renders"}}},
    "risk.terms.neutral": {"risk": {"terms": {"neutral": "orders table"}}},
    "risk.terms.artifact": {"risk": {"terms": {"artifact": "ledger"}}},
    "risk.describing_verbs": {"risk": {"describing_verbs": "ponder"}},
    "language.prohibitions": {"language": {"prohibitions": "kindly"}},
}


def loosened(config, *, default=None, examples=()):
    return loosened_keys(define("other", config=config, examples=examples).policy, define(config=default).policy)


@pytest.mark.parametrize("key", LOOSER)
def test_a_key_loosens_unless_default_has_the_same_value(key):
    config = {"extends": "default", **LOOSER[key]}
    assert loosened(config) == [key]
    assert loosened(config, default=LOOSER[key]) == []


def test_the_agent_policy_and_own_categories_loosen_nothing_however_strict_default_is():
    strict = {"on_unknown_tool": "hold", "thresholds": {"learned_risk": 0.2}, "risk": {"sensitivity": {"records": 90}}}
    assert loosened({"extends": "agent"}, default=strict) == loosened({}, examples=SHOP, default=strict) == []


def test_a_stricter_policy_loosens_nothing():
    risk = {"terms": {"production": "blue-1"}, "rules": [{"name": "ledger", "phrases": "general ledger"}]}
    rules = [ALLOW | {"then": "hold"}]
    assert loosened({"extends": "agent", "risk": risk, "house_rules": rules, "thresholds": {"learned_risk": 0.1}}) == []


@pytest.mark.parametrize(("rule", "currency"), [(ALLOW, "BTC"), (ALLOW | {"when": 'category == "DEPLOYMENT"'}, "USD")])
def test_a_copied_allow_loosens_where_it_could_cover_more(rule, currency):
    config = {"extends": "default", "house_rules": [rule], "currency": currency}
    assert loosened(config, default={"house_rules": [rule]}) == ["house_rules"]
