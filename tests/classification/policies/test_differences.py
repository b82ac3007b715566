import io

import pytest
from django.core.management import CommandError, call_command

from classification.engine.policy.definition import built_in_policy
from classification.importing.configs import read_config
from classification.models import PolicyVersion
from classification.policies.active_policies import active_version, policy_of
from classification.policies.differences import as_yaml, differences
from classification.policies.policy_versions import load_policy
from tests.support.clients import signed_in
from tests.support.requests import HARMLESS_CALL

DENY = {"name": "no mail", "when": 'tool.name == "send_email"', "then": "deny", "message": "Use a ticket."}
HOLD = {"name": "refunds", "when": 'tool.name == "refund"', "then": "hold"}


def between(before, after):
    return list(map(str, differences(*(PolicyVersion(name="default", config=each) for each in (before, after)))))


@pytest.fixture
def load(db, tmp_path):
    def load(name, config):
        (path := tmp_path / "policy.yaml").write_text(config if isinstance(config, str) else as_yaml(config))
        call_command("load_policy", name, "--config", path, stdout=(printed := io.StringIO()), stderr=printed)
        return printed.getvalue()

    return load


@pytest.mark.parametrize(
    ("before", "after", "lines"),
    [
        ({}, {"extends": "default", "currency": "usd", "house_rules": []}, []),
        ({"house_rules": [HOLD]}, {}, ['- house_rules.“refunds”: hold when tool.name == "refund"']),
        (
            {"house_rules": [HOLD]},
            {"house_rules": [HOLD | {"approvals": 2}]},
            ["~ house_rules.“refunds”.approvals: 1 → 2"],
        ),
        ({"house_rules": [HOLD, DENY]}, {"house_rules": [DENY, HOLD]}, ["~ house_rules: their order"]),
        ({}, {"approvals": {"HIGH": 2}}, ["+ approvals.HIGH: 2"]),
        ({}, {"risk": {"terms": {"production": "blue-1"}}}, ["+ risk.terms.production: blue-1"]),
    ],
)
def test_two_versions_differ_by_what_they_mean(before, after, lines):
    assert between(before, after) == lines


def test_fixing_a_threshold_at_its_default_is_a_difference():
    default = built_in_policy().thresholds.probability
    assert f"~ thresholds.probability: learned → {default}" in between({}, {"thresholds": {"probability": default}})


def test_a_load_prints_the_rule_that_it_drops_and_a_repeat_stores_nothing(load):
    load("default", {"house_rules": [DENY, HOLD]})
    assert "- house_rules.“no mail”: deny when" in load("default", {"house_rules": [HOLD]})
    assert "Nothing differs from default v2" in load("default", {"house_rules": [HOLD]})
    assert PolicyVersion.objects.count() == 3


def test_house_rules_alone_add_to_the_built_in_agent_policy(load):
    assert load("agent", {"house_rules": [HOLD]}).startswith(
        '+ house_rules.“refunds”: hold when tool.name == "refund"\nAct'
    )
    assert policy_of("agent").on_uncertain == "guess"


def test_a_download_loads_back_to_no_difference(load, administrator, tmp_path):
    odd = DENY | {"message": "no: 'é' 😀 \x85 \u2028 # null\n  1e3 ", "team": "010"}
    version = load_policy(
        "agent",
        config={"house_rules": [odd, HOLD | {"when": 'false\n  || tool.name == "a"\n'}]},
        examples=None,
        actor="tests",
    )
    downloaded = signed_in(administrator).get(f"/review/policies/{version.id}/download/").getvalue().decode()
    assert "Nothing differs" in load("agent", downloaded)
    assert read_config(tmp_path / "policy.yaml") == version.config


@pytest.mark.parametrize("then", ["hold", "deny", "allow"])
def test_a_rule_that_cannot_run_is_not_loaded_but_a_stored_one_opens_and_holds(load, api, administrator, then):
    config = {"house_rules": [{"name": "typo", "when": "operation.amout <= 50 || text.shout()", "then": then}]}
    with pytest.raises(CommandError, match="'typo' calls shout"):
        load("default", config)
    assert not active_version("default").pk

    stored = PolicyVersion.objects.create(name="default", version=1, config=config, is_active=True)
    call = {"name": "refund", "arguments": {"amount": 5}} if then == "allow" else HARMLESS_CALL
    assert api.call(call)["escalation_reason"] == "HOUSE_RULE"
    assert "stored with a mistake" in signed_in(administrator).get(f"/review/policies/{stored.id}/").text
