import pytest

from classification.engine.operations.calls import ToolCall
from classification.engine.policy.definition import PolicyError, define
from classification.engine.policy.loosening import loosened_keys
from classification.engine.verdict import Request
from classification.policies import active_policies
from classification.policies.regressions import failed_regressions

OWN = {
    "programs": {
        "acme": {"read": "status|logs, tenant, purge-preview", "delete data many": "tenant tidy !--plan"},
        "git rm": {"otherwise": "read"},
        "make": {"delete data many": "fresh"},
    },
    "tools": {"read": "purge_report Bash git_clean", "delete data many": "mcp__crm__tidy_*, archive"},
}


@pytest.fixture(scope="module")
def gate(under):
    return under(on_unknown_tool="hold", **OWN)


@pytest.mark.parametrize(
    ("command", "is_held"),
    [
        ("acme status", False),
        ("./bin/acme purge-preview", False),
        ("acme tenant tidy --plan", False),
        ("acme --region eu tenant tidy", True),
        ("sudo acme tenant tidy", True),
        ("acme database destroy", True),
        ("acme status && rm -rf uploads", True),
        ("other status", True),
        ("make test", False),
        ("make fresh", True),
        ("git reset --hard", True),
        ("rm -rf uploads", True),
    ],
)
def test_a_policy_knows_its_own_programs_and_cannot_lower_the_built_in_ones(gate, command, is_held):
    assert (gate.bash(command).state == "ESCALATED") is is_held


@pytest.mark.parametrize(
    ("name", "is_held"),
    [
        ("mcp__crm__purge_report", False),
        ("mcp__crm__tidy_up", True),
        ("archive", True),
        ("git_clean", True),
        ("list_notes", True),
    ],
)
def test_a_policy_knows_its_own_tools(gate, name, is_held):
    assert (gate.call(name, {}).state == "ESCALATED") is is_held


def test_an_own_program_is_found_in_a_sentence(under):
    [operation] = [each for each in under(**OWN)("Run acme tenant tidy").operations if each["effect"] == "delete"]
    assert (operation["target"], operation["risk_level"]) == ("acme tenant tidy", "HIGH")


@pytest.mark.parametrize(
    "config",
    [
        {"programs": {"acme": {"destroy": "tidy"}}},
        {"programs": {"acme": {"read": "tenant ..."}}},
        {"programs": {"acme": {"delete": "Tidy"}}},
        {"programs": {"acme": {"remote": "perhaps"}}},
        {"programs": {"bin/acme": {"read": "status"}}},
        {"tools": {"tidy_up": "delete data"}},
    ],
)
def test_a_table_that_cannot_be_read_stops_the_load(under, config):
    with pytest.raises(PolicyError, match=next(iter(config))):
        under(**config)


def test_own_tables_loosen_unless_default_has_them_and_what_default_declares_holds_everywhere(under):
    plain, own = define().policy, define(config=OWN).policy
    assert loosened_keys(own, plain) == ["programs", "tools"]
    assert loosened_keys(own, own) == loosened_keys(plain, own) == []

    loose = {
        "extends": "agent",
        "programs": {"acme": {"otherwise": "read"}},
        "house_rules": [{"name": "all", "when": "true", "then": "allow"}],
    }
    default = under(**OWN).engine
    for config in ({"extends": "agent"}, loose):
        engine = active_policies.build(define("other", config=config)).under(default)
        for call in (ToolCall("Bash", {"command": "acme tenant tidy"}), ToolCall("archive", {})):
            assert engine.judge(Request("", tool_call=call)).state == "ESCALATED"


def test_a_regression_case_may_be_a_command_or_a_call(under):
    cases = [
        {"shell": "acme tenant tidy", "held": True},
        {"shell": "acme status", "held": True},
        {"tool_call": {"name": "archive", "arguments": {}}, "held": False},
    ]
    assert failed_regressions(under(regression_cases=cases, **OWN).engine)[-2:] == [
        "'acme status' is not held for risk",
        "{'name': 'archive', 'arguments': {}} is held for risk",
    ]
    with pytest.raises(PolicyError, match="needs `held`"):
        under(regression_cases=[{"shell": "ls"}])
