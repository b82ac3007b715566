import json
from io import StringIO

import pytest
from django.core.management import call_command

from classification.clients.bindings import configure_client
from classification.common.errors import Refusal
from classification.engine.policy.definition import PolicyError
from classification.engine.risk.rating import RiskRater
from classification.engine.terms import State, Tier
from classification.models import Classification, Tally
from classification.policies.policy_versions import load_policy
from classification.sessions import totals
from classifier_site.removal import erasing
from escalation import ladder
from review.learning.previews import preview
from tests.classifier_site.api.test_costs import statements
from tests.support.clients import Api, at_once, decide_now, page_of, signed_in
from tests.support.requests import FOREIGN, HARMLESS_CALL, ROUTINE
from tests.support.sessions import Session, goes_ahead, let_pass
from tests.support.teams import configure

ANY_PAYMENT = {"name": "payments", "when": 'operation.effect == "pay"', "then": "allow"}
WITHIN_200 = {"name": "daily", "when": 'operation.effect == "pay" && totals.day.amount <= 200', "then": "allow"}
OVER_200 = {"name": "cap", "when": 'tool.name == "refund" && totals.day.amount > 200', "then": "deny"}


@pytest.fixture(autouse=True)
def tallied_early(monkeypatch):
    """So that a few calls reach the tallies, and a backlog takes several batches."""
    monkeypatch.setattr(totals, "FEWEST_TALLIED", 2)
    monkeypatch.setattr(totals, "MOST_TALLIED", 3)


@pytest.fixture
def session(api):
    return Session(api)


def seen(round, period="day"):
    """The calls and the amount that had gone ahead before a round."""
    return round.context["totals"][period]["calls"], round.context["totals"][period]["amount"]


@pytest.mark.parametrize("rules", [[WITHIN_200], [ANY_PAYMENT, OVER_200]])
def test_of_twelve_parallel_refunds_exactly_four_fit_the_limit(transactional_db, rules):
    configure(house_rules=rules)
    session = Session(Api())
    rounds = at_once(*[lambda: session.refund(49)] * 12)
    assert sum(map(goes_ahead, rounds)) == 4
    assert sorted(seen(round)[0] for round in rounds) == [0, 1, 2, 3, *[4] * 8]


def test_a_new_rule_of_default_counts_earlier_calls_under_another_policy(api):
    load_policy("refunds", config={"extends": "agent", "house_rules": [ANY_PAYMENT]}, examples=None, actor="tests")
    configure_client("upstream", policies=["refunds"], actor="tests")
    session = Session(api)
    assert all(goes_ahead(session.refund(25)) for _ in range(7))
    configure(house_rules=[OVER_200])
    assert [session.refund(amount).outcome_state for amount in (26, 25, 1)] == ["REJECTED", "CLASSIFIED", "REJECTED"]


def test_periods_roll_and_each_client_tool_and_session_has_its_own(api, session, monkeypatch):
    configure(house_rules=[ANY_PAYMENT, {"name": "busy", "when": "totals.hour.calls > 99", "then": "hold"}])
    for other in (session, session, Session(api, "s-2"), Session(api, requester="lee"), Session(Api("other"))):
        other.refund(10)
    session.call("pay_invoice", {"amount": 10})

    def by_period():
        round = session.refund(1)
        return [seen(round, period) for period in ("session", "hour", "day")]

    assert by_period() == [(2, 20), (4, 40), (4, 40)]
    let_pass(monkeypatch, minutes=62)
    assert by_period() == [(3, 21), (0, 0), (5, 41)]
    let_pass(monkeypatch, hours=23)
    totals.prune()
    assert by_period() == [(4, 22), (0, 0), (1, 1)]
    let_pass(monkeypatch, days=8)
    totals.prune()
    assert not Tally.objects.exists()


def test_a_call_with_no_session_is_held_to_the_days_totals(api):
    configure(house_rules=[{"name": "long", "when": "totals.session.calls > 2", "then": "deny"}])
    assert [api.call(HARMLESS_CALL)["state_transition"] for _ in range(3)] == ["CLASSIFIED", "CLASSIFIED", "REJECTED"]


def test_amounts_are_left_out_only_where_both_currencies_are_named_and_differ(session):
    configure(house_rules=[ANY_PAYMENT, OVER_200])
    session.refund(1)
    session.refund(10, currency="usd")
    session.refund(-20, currency="EUR")
    assert [seen(session.refund(0, **named))[1] for named in ({"currency": "USD"}, {"currency": "EUR"}, {})] == [
        11,
        21,
        31,
    ]


def test_all_of_a_calls_payments_count_and_one_that_is_not_plain_holds(session):
    configure(house_rules=[WITHIN_200])
    refund = "stripe refunds create --amount 110"
    assert not goes_ahead(session.run(f"{refund} && {refund}"))
    assert not goes_ahead(session.refund("all of it"))
    assert [goes_ahead(session.run(refund)) for _ in range(2)] == [True, False]


def test_sums_are_not_upset_by_binary_fractions(session):
    configure(house_rules=[WITHIN_200 | {"when": WITHIN_200["when"].replace("200", "0.3")}])
    assert [goes_ahead(session.refund(0.1)) for _ in range(4)] == [True, True, True, False]


def test_a_call_counts_once_from_its_approval_whatever_becomes_of_it(api, session, reviewer):
    configure(house_rules=[WITHIN_200])
    held = session.refund(300)
    assert seen(session.refund(1)) == (0, 0)
    for action in ("approve", "deny", "approve"):
        decide_now(held, action, reviewer, note="Checked", confirmed=True)
        assert seen(session.refund(1)) == (2, 301)
    api.act("cancel", held)
    erasing.erase([held], actor="tests")
    latest = session.refund(1)
    assert seen(latest) == (2, 301)
    assert "2 calls, for 301" in signed_in(reviewer).get(page_of(latest)).text


def test_reviewers_cannot_approve_past_a_limit_that_denies_even_at_once(transactional_db, reviewer):
    configure(house_rules=[OVER_200])
    session = Session(Api())
    held = [session.refund(90) for _ in range(4)]
    answers = at_once(
        *(lambda r=round: decide_now(r, "approve", reviewer, note="Ok", confirmed=True) for round in held)
    )
    refusals = [str(answer) for answer in answers if isinstance(answer, Refusal)]
    assert refusals == ["With what has gone ahead by now, the house rule “cap” denies it."] * 2
    assert Classification.objects.filter(outcome_state="CLASSIFIED").count() == 2


@pytest.mark.parametrize("way", ["typed", "in a script", "in words", "as sixty payments"])
def test_a_limit_on_a_programs_payments_stops_an_approval_of_those_alone(api, session, reviewer, way):
    limit = "calls > 1" if way == "in words" else "amount > 200"
    configure(house_rules=[OVER_200 | {"when": f'operation.program == "stripe" && totals.day.{limit}'}])
    refund = "stripe refunds create --amount 120"
    session.write("pay.sh", refund)
    send = {
        "typed": lambda: session.run(refund),
        "in a script": lambda: session.run("sh pay.sh"),
        "in words": lambda: api.store(f"Run `{refund}`"),
        "as sixty payments": lambda: session.run(" && ".join(f"{refund[:-3]}2 --charge c{n}" for n in range(60))),
    }[way]
    first, second, other = send(), send(), session.run("acme pay --amount 300")
    for round in (first, other):
        decide_now(round, "approve", reviewer, note="Ok", confirmed=True)
    with pytest.raises(Refusal, match="“cap” denies it"):
        decide_now(second, "approve", reviewer, note="Ok", confirmed=True)


def test_a_call_is_read_once_and_before_its_totals_are_locked(session, monkeypatch):
    configure(house_rules=[WITHIN_200])
    order, read, locked = [], RiskRater.of_call, totals.locked
    monkeypatch.setattr(RiskRater, "of_call", lambda *given: order.append("read") or read(*given))
    monkeypatch.setattr(totals, "locked", lambda round: order.append("lock") or locked(round))
    assert goes_ahead(session.refund(10))
    assert order == ["read", "lock"]


def test_a_rule_costs_nothing_for_a_tool_that_it_is_not_about(api):
    def cost():
        api.call(HARMLESS_CALL)
        return statements(lambda: api.call(HARMLESS_CALL))

    without = cost()
    configure(house_rules=[OVER_200])
    assert cost() == without


def test_worded_requests_count_as_one_tool(api):
    configure(house_rules=[{"name": "busy", "when": "totals.hour.calls > 1", "then": "deny"}])
    assert goes_ahead(Session(api).run("ls"))
    assert [api.store(ROUTINE).reason == "HOUSE_RULE" for _ in range(2)] == [False, True]


def test_a_preview_and_a_dry_run_count_their_own_series(session, tmp_path):
    configure(house_rules=[ANY_PAYMENT])
    rounds = [session.refund(90) for _ in range(3)]
    version = load_policy("default", config={"house_rules": [ANY_PAYMENT, OVER_200]}, examples=None, actor="tests")
    configure(house_rules=[ANY_PAYMENT])
    assert [each.classification for each in preview(version).changes] == rounds[2:]

    configure(house_rules=[WITHIN_200])
    (file := tmp_path / "calls.jsonl").write_text((json.dumps({"tool_call": rounds[0].tool_call}) + "\n") * 3)
    call_command("classify", "--json", file=file, stdout=(out := StringIO()))
    states = [json.loads(line)["state_transition"] for line in out.getvalue().splitlines()]
    assert states == ["CLASSIFIED", "CLASSIFIED", "ESCALATED"]


@pytest.mark.parametrize("misspelt", ["totals.week.calls", "totals.day.sum"])
def test_a_misspelt_total_stops_the_policy_from_loading(db, misspelt):
    with pytest.raises(PolicyError, match=r"week|sum"):
        configure(house_rules=[{"name": "cap", "when": f"{misspelt} > 1", "then": "hold"}])


def test_a_tier_cannot_settle_a_request_past_a_limit_that_was_reached_meanwhile(api):
    configure(house_rules=[{"name": "one a day", "when": "totals.day.calls > 1", "then": "deny"}])
    rounds = [Classification.objects.get(id=api.submit(FOREIGN)["classification_id"]) for _ in range(2)]
    for round in rounds:
        round.escalations.update(handler=Tier.LLM)
        report = ladder.Report(Tier.LLM, "settled it", State.CLASSIFIED, category="DEBUGGING", confidence=0.9)
        ladder.conclude(round.escalations.get(), report)
        round.refresh_from_db()
    assert [goes_ahead(round) for round in rounds] == [True, False]
    assert rounds[1].escalations.get().reason == "HOUSE_RULE"


def test_the_page_of_a_call_with_no_session_has_no_totals_for_one(api, session, reviewer):
    configure(house_rules=[WITHIN_200])
    rounds = [session.refund(300), Session(api, context={}).refund(300)]
    pages = [signed_in(reviewer).get(page_of(round)).text for round in rounds]
    assert [("In the session" in page, "In the last day" in page) for page in pages] == [(True, True), (False, True)]
