import pytest
from hypothesis import given
from hypothesis import strategies as st

from classification.engine.policy import conditions
from classification.engine.policy.definition import built_in_policy
from classification.engine.policy.schema import HouseRule
from classification.engine.risk.rule_checks import FUNCTIONS, mistakes_in


def mistakes(when):
    rules = (HouseRule(name="r", when=when, then="deny"),)
    return mistakes_in(built_in_policy().model_copy(update={"house_rules": rules}))


@pytest.mark.parametrize(
    ("when", "message"),
    [
        ('text.toLowerCase() == "a"', "calls toLowerCase()"),
        ("false && nonsense(text)", "calls nonsense()"),
        ("operation.amout <= 50", "uses 'operation.amout', but operation has effect"),
        ('operation["amout"] <= 50', "uses 'operation.amout'"),
        ("has(operation.amout)", "uses 'operation.amout'"),
        ('operations.exists(o, o.efect == "pay")', "uses 'operation.efect'"),
        ('operations[0].efect == "pay"', "uses 'operation.efect'"),
        ('operations.effect == "pay"', "operations has no fields"),
        ('tool.args.path == "a"', "uses 'tool.args'"),
        ('context.enviroment == "eu"', "uses 'context.enviroment'"),
        ("text.length > 3", "text has no fields"),
        ("totals.week.calls > 3", "uses 'totals.week'"),
        ('operation.effect == "remove"', "with 'remove', which is not one of read, write"),
        ('risk in ["HIGH", "critical"]', "with 'critical'"),
        ("category != 'DEPLOY'", "with 'DEPLOY'"),
        ('tool == "wire"', "compares tool with 'wire', but it is a map of name, arguments"),
        ('tool in ["wire", "mail"]', "compares tool with 'wire'"),
        ('operations.exists(o, o != "read")', "but it is a map of effect"),
        ('operation.flags == "-f"', "but it is a list"),
        ('operation.reversible == "false"', "but it is true or false"),
        ('totals.day.calls == "3"', "but it is a number"),
        ('client == ["a", "b"]', "but it is text"),
        ('risk >= "HIGH"', "by the alphabet"),
        ('tool.arguments.sql.matches("(drop")', "not a regular expression"),
        ('client == "a" && (text > 3 || true)', "cannot run `text > 3`"),
        ('startsWith(text, "a")', "cannot run"),
        ('operation.script.path == "a.sh"', "Put `has(operation.script) &&` before it"),
        ("has(operation.script.path)", "Put `has(operation.script) &&` before it"),
        ('operations.exists(o, o.earlier_denial != "")', "reads operation.earlier_denial, which most operations lack"),
        ("operation.amount > 100", "reads operation.amount"),
        ('client == "a" && text', "`text`, which gives neither true nor false"),
    ],
)
def test_a_rule_that_cannot_work_is_found_before_any_request(when, message):
    [mistake] = mistakes(when)
    assert message in mistake


@pytest.mark.parametrize(
    "when",
    [
        'operation.effect == "pay" && operation.amount <= 50',
        'has(operation.script) && operation.script.path == "a.sh" || metadata.amount > 3',
        "!has(operation.script) && metadata.tier > 1",
        'has(metadata.tier) && metadata["tier"].name == "free" || tool.arguments.items[3].price > 10',
        'text.contains("operation.amout && (") // operation.amout || it\'s a comment',
        r'text.matches(r"\d+\\") || text.matches("\\bdrop\\b")',
        'operations.exists(o, o.effect == "pay") && tool.arguments.items.exists(o, o.price > 3)',
        'operations.exists(o, o.effect == "pay") && [{"a": 1}].exists(o, o.a > 0)',
        'operations.filter(o, o.effect == "pay").all(p, p.amount < 5)',
        'category == null ? risk == "LOW" && true : int(requester) > 3',
        'operations[7].effect == "pay" || text.split(" ")[9] == "a" || text.substring(50) == "a"',
        "timestamp(metadata.at).getHours() > 17 && tool.annotations.readOnlyHint != true",
        'operation.flags == ["-f"] || operation.via != [] || operation.operands.exists(o, o in ["a"])',
        'metadata.tags == ["a"] || tool.arguments.to == "a" || operation.flags[0] == "-f" || client in []',
        'risk == "HI" + "GH" && totals.day.amount > 100',
    ],
)
def test_a_sound_rule_passes(when):
    assert mistakes(when) == []


def test_every_function_that_a_rule_may_call_exists():
    on = {"text": "a", "metadata": {}}
    for name in FUNCTIONS:
        receiver = 'timestamp("2026-01-01T00:00:00Z")' if name.startswith("get") else "text"
        errors = []
        for call in (f"{name}({receiver})", f"{receiver}.{name}()", f'{receiver}.{name}("a")'):
            try:
                conditions.evaluate(call, on)
            except Exception as error:
                errors.append(str(error))
        assert sum(error.startswith("Undefined") for error in errors) < 3, name


def test_a_rule_has_the_usual_string_functions(under):
    when = 'tool.arguments.command.trim().lowerAscii().split(" ")[0] == "terraform"'
    gate = under(house_rules=[{"name": "r", "when": when, "then": "deny"}])
    assert [gate.bash(command).state for command in ("ls", " Terraform plan")] == ["CLASSIFIED", "REJECTED"]


@given(st.text(st.characters(codec="utf-8")) | st.text("\"'\\ \n&|()/rb"))
def test_any_text_becomes_a_literal_of_just_that_text(text):
    condition = f"text == {conditions.literal(text)} && true"
    assert conditions.evaluate(condition, {"text": text}) is True
    assert conditions.evaluate(condition, {"text": f"{text}."}) is False
    assert len(conditions.parts_of(condition, "&&")) == 2


@pytest.mark.parametrize(
    ("when", "is_named"),
    [
        ('client == "a"', True),
        ("risk == 'HIGH' && (client in ['a', \"b\"] && (true || false))", True),
        ('client == "a" || true', False),
        ('client == "a" && false || true', False),
        ('client == "a" && false ? true : true', False),
        ('!(client == "a" && true)', False),
        ('(client == "a" && true) == (false)', False),
        ('client != "a"', False),
        ("client in [requester]", False),
        ("text == \"x && client == 'a' && y\"", False),
        ('true // && client == "a"', False),
    ],
)
def test_a_rule_names_its_clients_only_if_no_other_can_meet_it(when, is_named):
    assert conditions.names_its_clients(when) is is_named
