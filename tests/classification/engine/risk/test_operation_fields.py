import pytest

from classification.engine.operations.calls import CallContext, ToolCall
from classification.engine.policy.schema import HouseRule
from classification.engine.risk import house_rules, operation_fields
from classification.engine.verdict import Request

LONG = "a/" * 200
MANY = " ".join(f"old{number}" for number in range(80))


def fields_of(engine, command):
    call = ToolCall("Bash", {"command": command})
    report, _ = engine.analyser.rater.of_call(call, Request("", call_context=CallContext(cwd="/srv/shop")), 1)
    rule = HouseRule(name="all", when=f"true // {' '.join(operation_fields.SAMPLE)}", then="hold")
    return operation_fields.of_all(report.operations, [rule])[0]


def test_a_rule_sees_the_parts_of_a_command(engine):
    fields = fields_of(engine, "cd web && sudo git -C api push -f -- -x main")
    assert fields.keys() <= operation_fields.SAMPLE.keys()
    assert {name: fields[name] for name in ("program", "subcommand", "flags", "operands", "via", "cwd", "rule")} == {
        "program": "git",
        "subcommand": "push",
        "flags": ["--", "-C", "-f"],
        "operands": ["api", "-x", "main"],
        "via": ["sudo git -C api push -f -- -x main"],
        "cwd": "web",
        "rule": "rewrites shared history",
    }


@pytest.mark.parametrize("field", ["target", "evidence"])
def test_a_deny_sees_past_what_the_result_quotes(under, field):
    gate = under(house_rules=[{"name": "r", "when": f'operation.{field}.contains("ledger")', "then": "deny"}])
    assert gate.bash(f"rm {LONG}ledger").state == "REJECTED"
    assert gate.bash(f"rm {LONG}notes").state == "CLASSIFIED"
    assert gate.bash(f"rm -rf {MANY}; cat ledger").state == "REJECTED"
    assert gate(f"Delete the {'quarterly' * 12} ledger").state == "REJECTED"


def test_an_allow_covers_only_what_is_true_of_the_whole_target(under):
    when = 'operation.target.startsWith("a/") && !operation.target.contains("..")'
    gate = under(house_rules=[{"name": "r", "when": when, "then": "allow"}])
    assert [gate.bash(f"rm -rf {LONG}{end}").state for end in ("b", "../b")] == ["CLASSIFIED", "ESCALATED"]


@pytest.mark.parametrize("command", [f"rm -rf {LONG}ledger", f"rm -rf {MANY}; cat ledger"])
def test_a_rule_that_is_asked_again_holds_what_the_result_leaves_out(under, command):
    when = 'risk == "LOW" && operation.target.contains("ledger")'
    gate = under(house_rules=[{"name": "r", "when": when, "then": "deny"}])
    result = gate.bash(command).as_result()

    def stops(risk):
        labels = {"primary_category": None, "risk_level": risk}
        return house_rules.stopping_once_relabelled(gate.engine.policy, Request(""), result, labels, (), None)

    assert [fired.then for fired in stops("LOW")] == ["hold"]
    assert stops("MINIMAL") == []


def test_rules_that_run_out_of_time_hold(under, monkeypatch):
    gate = under(house_rules=[{"name": "r", "when": "true", "then": "allow"}])
    monkeypatch.setattr(house_rules, "CPU_SECONDS", -1)
    assert gate.bash("rm -rf uploads").state == "ESCALATED"
