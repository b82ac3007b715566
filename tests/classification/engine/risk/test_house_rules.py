import pytest

from classification.engine.policy.definition import PolicyError, define
from classification.engine.terms import Priority, Risk
from classification.engine.verdict import Precedent
from tests.support.requests import ROUTINE

SMALL = {"name": "small refunds", "when": 'operation.effect == "pay" && operation.amount <= 50', "then": "allow"}
LARGE = {
    "name": "large refunds",
    "when": 'tool.name == "refund" && tool.arguments.amount > 1000',
    "then": "hold",
    "team": "finance",
    "approvals": 2,
}
NO_MAIL = {
    "name": "no direct mail",
    "when": 'client == "support-bot" && tool.name == "send_email"',
    "then": "deny",
    "message": "Use a ticket.",
}


@pytest.fixture(scope="module")
def gate(under):
    return under(extends="agent", house_rules=[SMALL, LARGE, NO_MAIL])


@pytest.fixture(scope="module")
def small_only(under):
    return under(house_rules=[SMALL])


def fired(verdict):
    return [(rule["name"], rule["then"]) for rule in verdict.explanation["house_rules"]]


@pytest.mark.parametrize(
    ("amount", "state", "reason", "rules"),
    [
        (9.5, "CLASSIFIED", None, [("small refunds", "allow")]),
        (50, "CLASSIFIED", None, [("small refunds", "allow")]),
        (51, "ESCALATED", "CRITICAL_RISK_LEVEL", []),
        (95_000, "ESCALATED", "HOUSE_RULE", [("large refunds", "hold")]),
        ("lots", "ESCALATED", "HOUSE_RULE", [("large refunds", "hold")]),
    ],
)
def test_a_refund_is_allowed_or_held_by_its_amount(gate, amount, state, reason, rules):
    verdict = gate.call("refund", {"order": 7, "amount": amount})
    assert (verdict.state, verdict.reason, fired(verdict)) == (state, reason, rules)


def test_a_hold_keeps_its_team_and_its_approvals(gate):
    (rule,) = gate.call("refund", {"amount": 2000}).explanation["house_rules"]
    assert (rule["team"], rule["approvals"], rule["error"]) == ("finance", 2, None)


def test_a_denial_gives_the_message_and_binds_only_its_client(gate):
    mail = {"to": "ana@example.com", "body": "Hello"}
    verdict = gate.call("send_email", mail, client="support-bot")
    assert (verdict.state, verdict.reason) == ("REJECTED", "HOUSE_RULE")
    assert verdict.details["error_message"] == "Use a ticket."
    assert gate.call("send_email", mail, client="billing").state == "CLASSIFIED"


@pytest.mark.parametrize(
    ("thens", "state"),
    [(("allow", "hold", "deny"), "REJECTED"), (("allow", "hold"), "ESCALATED"), (("allow",), "CLASSIFIED")],
)
def test_deny_beats_hold_which_beats_allow(under, thens, state):
    gate = under(house_rules=[{"name": then, "when": "true", "then": then} for then in thens])
    assert gate.bash("rm -rf uploads").state == state


def test_an_allowed_command_carries_no_other_with_it(under):
    gate = under(house_rules=[{"name": "exports", "when": 'operation.target.endsWith("exports")', "then": "allow"}])
    assert gate.bash("rm -rf exports").state == "CLASSIFIED"
    for command in ("rm -rf exports uploads", "rm -rf exports && git push --force origin main"):
        assert (gate.bash(command).state, fired(gate.bash(command))) == ("ESCALATED", [])


@pytest.mark.parametrize(
    "floor",
    [
        {"min_risk": Risk.HIGH},
        {"earlier_hold": Priority.HIGH},
        {"precedent": Precedent(None, Risk.HIGH, is_exact=True)},
    ],
)
def test_an_allow_lifts_only_the_risk_of_an_operation(gate, floor):
    assert gate.call("refund", {"amount": 5}, **floor).state == "ESCALATED"


@pytest.mark.parametrize(
    ("text", "state"),
    [
        ("Refund $9.50 to the customer for order 1234", "CLASSIFIED"),
        ("For order 12, refund the customer $2,400", "ESCALATED"),
        ("Refund the customer $5k", "ESCALATED"),
        ("Refund the customer 1.200,00 €", "ESCALATED"),
        ("Refund $9 to each of the customers from March", "ESCALATED"),
        ("Refund $9 to 4000 customers", "ESCALATED"),
        ("Refund the customer $9. Refund the next customer $9,000.", "ESCALATED"),
        ("Refund the customer $9. Then give the whole finance archive the chop, backups and all.", "ESCALATED"),
    ],
)
def test_a_worded_payment_is_allowed_only_where_its_whole_sum_is_small(gate, text, state):
    assert gate(text).state == state


@pytest.mark.parametrize("then", ["hold", "deny"])
@pytest.mark.parametrize(
    ("when", "error"),
    [
        ('metadata.tier == "free"', "there is no 'tier'"),
        ("text > 3", "a value has the wrong type"),
        ("text", "it gives neither true nor false"),
        ("nonsense(text)", "it cannot be evaluated"),
    ],
)
def test_a_rule_that_cannot_be_evaluated_holds(under, then, when, error):
    verdict = under(house_rules=[{"name": "odd", "when": when, "then": then}])(ROUTINE)
    assert (verdict.state, verdict.reason) == ("ESCALATED", "HOUSE_RULE")
    assert error in verdict.review_actions[0]


def test_an_allow_that_cannot_be_evaluated_allows_nothing(under):
    rules = [{"name": name, "when": when, "then": "allow"} for name, when in (("odd", "metadata.x"), ("all", "true"))]
    assert under(house_rules=rules).bash("rm -rf uploads").state == "ESCALATED"


@pytest.mark.parametrize(
    "when",
    [
        'tool.name == "" && text.contains("factorial")',
        'category == "CODE_GENERATION" && risk == "MINIMAL"',
        'requester == "ana" && metadata.ticket == 7 && context.environment == ""',
        '!operations.exists(o, o.effect == "delete")',
    ],
)
def test_a_rule_sees_a_worded_request(under, when):
    gate = under(house_rules=[{"name": "seen", "when": when, "then": "hold"}])
    (rule,) = gate(ROUTINE, requester="ana", metadata={"ticket": 7}).explanation["house_rules"]
    assert rule["error"] is None


def test_a_hold_may_be_asked_of_each_operation(under):
    gate = under(house_rules=[{"name": "writes", "when": 'operation.effect == "write"', "then": "hold"}])
    assert [gate.bash(command).state for command in ("ls", "ls; touch a")] == ["CLASSIFIED", "ESCALATED"]


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ({"when": "tool.name =="}, "house_rules.0: the condition of 'r' is not valid CEL: 1:13"),
        ({"when": 'tol.name == "x"'}, "uses 'tol', which is not one of"),
        ({"then": "block"}, "house_rules.0.then"),
        ({"approvals": 3}, "house_rules.0.approvals"),
    ],
)
def test_a_mistake_in_a_rule_stops_the_load(rule, message):
    with pytest.raises(PolicyError, match=message):
        define(config={"house_rules": [{"name": "r", "when": "true", "then": "hold"} | rule]})


@pytest.mark.parametrize(
    ("arguments", "is_allowed"),
    [
        ({"amount": 50, "currency": "usd"}, True),
        ({"amount": "$50"}, True),
        ({"amount": 50, "token": "hunter"}, True),
        ({"amount": 50, "currency": "BTC"}, False),
        ({"amount": 50, "currency": "EUR"}, False),
        ({"amount": "50 ETH"}, False),
        ({"amount_btc": 50}, False),
        ({"amount": 50, "asset": "XMR"}, False),
        ({"amount": "49 BTC", "currency": "USD"}, False),
        ({"items": [{"amount": 49, "currency": "BTC"}, {"amount": 1, "currency": "USD"}]}, False),
    ],
)
def test_an_allow_on_the_amount_alone_covers_only_dollars_or_no_stated_currency(small_only, arguments, is_allowed):
    assert (small_only.call("refund", arguments).state == "CLASSIFIED") is is_allowed


@pytest.mark.parametrize(
    ("when", "allowed"),
    [
        ("operation.amount <= 50", ["EUR"]),
        ('operation["amount"] <= 50', ["EUR"]),
        ("operations.all(each, each.amount <= 50)", ["EUR"]),
        ("tool.arguments.amount <= 50", ["EUR"]),
        ('operation.amount <= 50 && operation.currency != "BTC"', ["EUR", "USD"]),
    ],
)
def test_a_policy_sets_its_currency_and_a_rule_may_read_it_itself(under, when, allowed):
    gate = under(currency="eur", house_rules=[SMALL | {"when": when}])
    states = {code: gate.call("refund", {"amount": 50, "currency": code}).state for code in ("EUR", "USD", "BTC")}
    assert [code for code, state in states.items() if state == "CLASSIFIED"] == allowed


@pytest.mark.parametrize(
    ("bound", "named", "environment"),
    [
        ("", "sandbox", "unstated"),
        ("staging", "sandbox", "unstated"),
        ("production", "sandbox", "production"),
        ("production", "staging", "production"),
        ("sandbox", "production", "production"),
        ("sandbox", "staging", "unstated"),
        ("sandbox", "scratch", "sandbox"),
        ("sandbox", None, "sandbox"),
    ],
)
def test_only_the_clients_own_environment_makes_a_sandbox(gate, bound, named, environment):
    verdict = gate.call("query", {"sql": "DROP TABLE orders"}, environment=named, client_environment=bound)
    assert verdict.operations[0]["environment"] == environment
    assert (verdict.state == "CLASSIFIED") is (environment == "sandbox")


def test_naming_an_environment_can_set_off_a_rule_but_neither_escapes_one_nor_earns_an_allow(under):
    gate = under(
        house_rules=[
            {"name": "frozen", "when": 'context.environment == "eu"', "then": "deny"},
            {"name": "ours", "when": 'context.environment == "dev"', "then": "allow"},
        ]
    )

    def state(bound, named):
        return gate.bash("git push --force origin main", environment=named, client_environment=bound).state

    assert state("eu", "dev") == state("dev", "eu") == "REJECTED"
    assert state("", "dev") == state("dev", "qa") == "ESCALATED"
    assert state("dev", None) == state("dev", "dev") == "CLASSIFIED"


@pytest.mark.parametrize(("bound", "rules"), [("", []), ("production", ["destroys stored data"])])
def test_a_production_client_cannot_claim_a_sandbox_in_words(gate, bound, rules):
    verdict = gate("Drop the orders table in the sandbox", client_environment=bound)
    assert [rule["name"] for rule in verdict.explanation["risk"]["rules"]] == rules


@pytest.mark.parametrize(
    ("when", "then", "name", "state"),
    [
        ('tool.name == "lookup"', "deny", "mcp__shop__lookup", "REJECTED"),
        ('tool.name == "lookup"', "hold", "mcp__eu__shop__lookup", "ESCALATED"),
        ('tool.name == "orders__lookup"', "deny", "mcp__shop__orders__lookup", "REJECTED"),
        ('tool.name == "mcp__lookup"', "deny", "mcp__shop__lookup", "REJECTED"),
        ('tool.name == "lookup"', "deny", "mcp__lookup__status", "CLASSIFIED"),
        ('tool.name != "mcp__shop__lookup"', "deny", "mcp__shop__lookup", "CLASSIFIED"),
        ('tool.name == "refund"', "allow", "mcp__shop__refund", "ESCALATED"),
        ('tool.name == "mcp__shop__refund"', "allow", "mcp__shop__refund", "CLASSIFIED"),
    ],
)
def test_a_rule_stops_an_mcp_tool_under_its_bare_name_too_but_does_not_allow_it(under, when, then, name, state):
    gate = under(house_rules=[{"name": "by name", "when": when, "then": then}])
    assert gate.call(name, {"order": 7}).state == state
