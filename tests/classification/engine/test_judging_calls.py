"""A tool call through the whole engine. The readers have their own tests, in `operations`."""

import pytest

from classification.engine.terms import Risk


@pytest.fixture(scope="module")
def gate(under):
    return under()


def test_a_call_is_decided_on_risk_alone(gate):
    verdict = gate.bash("git status")
    assert (verdict.state, verdict.category, verdict.questions, verdict.risk) == ("CLASSIFIED", None, (), "MINIMAL")
    assert gate.bash("git status", min_risk=Risk.HIGH).reason == "HIGH_RISK_LEVEL"


def test_the_riskiest_operation_comes_first_and_sets_the_floor(gate):
    verdict = gate.bash("rm -rf build uploads")
    assert (verdict.reason, verdict.explanation["risk"]["rules"][0]["name"]) == (
        "HIGH_RISK_LEVEL",
        "deletes files in bulk",
    )
    assert [(o["effect"], o["target"].rpartition("/")[2], o["risk_level"]) for o in verdict.operations] == [
        ("delete", "uploads", "HIGH"),
        ("delete", "build", "MINIMAL"),
    ]


def test_production_makes_destruction_critical(gate):
    query = {"query": "DROP TABLE orders"}
    assert gate.call("run_sql", query).risk == "HIGH"
    assert gate.call("run_sql", query, environment="production").priority == "immediate"


def test_a_policy_can_hold_what_has_no_entry(gate, under):
    strict = under(on_unknown_tool="hold")
    assert gate.call("frobnicate", {}).state == strict.bash("ls").state == "CLASSIFIED"
    assert strict.call("frobnicate", {}).state == strict.bash("ls && frobnicate").state == "ESCALATED"


@pytest.mark.parametrize(
    ("risk", "command"),
    [
        ({"commands": [{"name": "own", "programs": "shipit", "pattern": r"shipit\s+(?!--dry)"}]}, "shipit now"),
        ({"rules": [{"name": "own", "phrases": "general ledger"}]}, "cat general_ledger.csv"),
        (
            {"terms": {"books": "journal"}, "rules": [{"name": "own", "actions": "destroy", "with": ["books"]}]},
            "rm journal.csv",
        ),
        ({"terms": {"production": "blue-1"}}, "kubectl --context blue-1 rollout restart deploy/api"),
    ],
)
def test_a_policys_own_risk_section_reaches_calls_and_text_alike(gate, under, risk, command):
    assert gate.bash(command).state == "CLASSIFIED"
    own = under(risk=risk)
    assert own.bash(f"sudo {command}").state == "ESCALATED"
    assert own(f"Run `{command}`").explanation["risk"]["rules"]


@pytest.mark.parametrize(
    "config",
    [
        {"risk": {"commands": [{"name": "slow", "programs": "echo", "pattern": r"(a|aa|a?a)+\1$"}]}},
        {
            "categories": {
                name: {"required_details": [{"name": "d", "question": "Which?", "pattern": r"(a|aa|a?a)+\1$"}]}
                for name in ("CODE_GENERATION",)
            }
        },
    ],
)
def test_a_pattern_that_backtracks_without_end_is_stopped_and_nothing_is_routed(under, config):
    gate, trap = under(**config), f"echo {'a' * 200}!"
    verdict = gate(f"Write a Python function that prints the greeting {trap}")
    assert (verdict.failure, verdict.state, verdict.risk) == ("F07", "NEEDS_CLARIFICATION", "MODERATE")
    if "risk" in config:
        assert (gate.bash(trap).failure, gate.bash(trap).state) == ("F07", "ESCALATED")
