"""What stops a request in `default` stops it under every policy."""

import pytest

from classification.engine.gate.targets import Target
from classification.engine.operations.calls import ToolCall
from classification.engine.policy.definition import define
from classification.engine.verdict import Request
from classification.policies.active_policies import build
from tests.support.policies import SHOP

ALLOW_ALL = {"name": "anything", "when": "true", "then": "allow"}
STRICT = {
    "on_unknown_tool": "hold",
    "house_rules": [
        {"name": "no mail", "when": 'tool.name == "send_email"', "then": "deny"},
        {"name": "no conversions", "when": 'category == "CONVERSION"', "then": "deny"},
    ],
    "risk": {
        "terms": {"production": "blue-1"},
        "rules": [{"name": "ledger", "phrases": "general ledger", "unless": "sandbox"}],
        "commands": [{"name": "any rm", "programs": "rm", "pattern": "--no-preserve-root"}],
    },
}
OTHERS = {
    "agent": {"config": {"extends": "agent"}},
    "own categories": {"examples": SHOP},
    "allows": {"config": {"extends": "agent", "house_rules": [ALLOW_ALL]}},
    "exempts": {"config": {"extends": "agent", "risk": {"terms": {"sandbox": "green-9, blue-1"}}}},
}


def call(name, **arguments):
    return Request("", tool_call=ToolCall(name, arguments))


@pytest.fixture(scope="module")
def engines():
    default = build(define(config=STRICT))
    return {name: build(define(name, **parts)).under(default) for name, parts in OTHERS.items()}


@pytest.mark.parametrize("policy", OTHERS)
@pytest.mark.parametrize(
    ("asked", "reason"),
    [
        (call("send_email", to="kim@example.com"), "HOUSE_RULE"),
        (Request("Convert the slides to PDF"), "HOUSE_RULE"),
        (Request("Summarise the general ledger on green-9"), "HIGH_RISK_LEVEL"),
        (call("Bash", command="kubectl --context blue-1 apply -f web.yaml"), "HIGH_RISK_LEVEL"),
        (call("Bash", command="frobnicate --gently"), "HIGH_RISK_LEVEL"),
        (call("Bash", command="rm -rf --no-preserve-root /"), "CRITICAL_RISK_LEVEL"),
        (call("Bash", command="git status"), None),
    ],
)
def test_what_was_added_to_default_stops_a_request_under_any_policy(engines, policy, asked, reason):
    assert engines[policy].judge(asked).reason == reason


def test_another_policy_may_still_lift_what_only_the_built_in_rules_hold(engines):
    in_green = call("Bash", command="kubectl --context green-9 delete deployment web")
    states = {name: engine.judge(in_green).state for name, engine in engines.items()}
    assert {name for name, state in states.items() if state == "CLASSIFIED"} == {"allows", "exempts"}


def test_a_term_that_hides_a_built_in_one_lowers_nothing_in_a_policy_that_is_open_to_all(engine):
    alone = build(define("other", config={"extends": "agent", "risk": {"terms": {"things": "production server"}}}))
    asked, under = Request("Restart the production server"), alone.under(engine)

    def rules(judging):
        return [rule["name"] for rule in judging.judge(asked).explanation["risk"]["rules"]]

    assert not under.loosened_keys
    assert "disrupts production" in {*rules(under)} - {*rules(alone)}


def test_a_rule_that_was_copied_into_the_other_policy_is_named_once(engines):
    copied = build(define("other", config={"extends": "agent", "house_rules": STRICT["house_rules"]}))
    verdict = copied.under(engines["agent"].default).judge(call("send_email"))
    assert [rule["name"] for rule in verdict.explanation["house_rules"]] == ["no mail"]


@pytest.mark.parametrize("policy", OTHERS)
@pytest.mark.parametrize("targets", [(), (Target("books", "Accounts"), Target("post", "Parcels"))])
def test_the_ambiguity_gate_reports_the_risk_that_default_adds(engines, policy, targets):
    def risk_of(text):
        return engines[policy].check_ambiguity(Request(text), targets=targets, threshold=0.5)[0].risk_level

    assert risk_of("Summarise the general ledger") == "HIGH"
    assert not risk_of("Summarise the meeting notes").hold_priority
