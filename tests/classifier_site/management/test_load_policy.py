"""What `load_policy` does with the rules that were made in the console."""

import io
import json

import pytest
from django.core.management import CommandError, call_command

from classification.policies import policy_versions
from classification.policies.active_policies import active_version

pytestmark = pytest.mark.django_db

NO_MAIL = {"name": "no mail", "when": 'tool.name == "mail"', "then": "deny"}
NO_WIRES = {"name": "no wires", "when": 'tool.name == "wire"', "then": "deny"}


@pytest.fixture
def load(tmp_path):
    def load(*options, rules=None):
        if rules is not None:
            (config := tmp_path / "config.json").write_text(json.dumps({"house_rules": rules}))
            options += ("--config", str(config))
        call_command("load_policy", "default", *options, stdout=(said := io.StringIO()), stderr=said)
        return said.getvalue()

    return load


def add_in_console(rule):
    version = policy_versions.with_rule(active_version("default"), rule, actor="user:kim")
    policy_versions.store(version)
    policy_versions.activate(version, actor="user:kim")


def rule_names():
    return [rule["name"] for rule in active_version("default").config["house_rules"]]


def test_a_rule_made_in_the_console_outlasts_a_config_until_one_takes_it_over(load, api):
    add_in_console(NO_WIRES)
    said = load(rules=[NO_MAIL])
    assert api.post("classifications/", tool_call={"name": "wire"}).json()["state_transition"] == "REJECTED"
    assert "“no wires” was made in the console" in said
    assert load(rules=[NO_MAIL, NO_WIRES]).startswith("Nothing differs")
    load(rules=[])
    assert rule_names() == []


@pytest.mark.parametrize("rules", [None, [NO_MAIL]])
def test_a_rule_made_in_the_console_is_dropped_by_name(load, rules):
    load(rules=[NO_MAIL])
    add_in_console(NO_WIRES)
    assert "- house_rules.“no wires”" in load("--drop-rule", "no wires", rules=rules)
    assert (rule_names(), active_version("default").console_rules) == (["no mail"], [])


@pytest.mark.parametrize(("name", "rules"), [("no wire", None), ("no mail", None), ("no wires", [NO_WIRES])])
def test_a_misspelt_rule_or_one_that_the_config_has_cannot_be_dropped(load, name, rules):
    load(rules=[NO_MAIL])
    add_in_console(NO_WIRES)
    with pytest.raises(CommandError, match="Only a rule that was made in the console"):
        load("--drop-rule", name, rules=rules)
    assert rule_names() == ["no mail", "no wires"]


def test_a_rule_made_in_the_console_while_a_config_is_being_fitted_is_not_lost(load, monkeypatch):
    monkeypatch.setattr(policy_versions, "fit_and_check", lambda *_, **__: add_in_console(NO_WIRES))
    with pytest.raises(CommandError, match="activated meanwhile"):
        load(rules=[NO_MAIL])
    assert rule_names() == ["no wires"]
