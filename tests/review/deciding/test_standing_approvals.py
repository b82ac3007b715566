"""Standing approvals."""

import pytest
from django.utils import timezone

from classification.audit import trail
from classification.common.errors import Refusal
from classification.models import AuditRecord, Classification, Message
from classifier_site.removal import erasing
from review.models import StandingApproval
from tests.support.clients import Api, decide_now, page_of, signed_in
from tests.support.events import assert_events_give_the_stored_state, story
from tests.support.requests import HARMLESS_CALL, RISKY, RISKY_CALL, bash
from tests.support.teams import Token, client_of, configure, falls_back, make_overdue, person, rule

HERE = {"cwd": "/srv/shop", "environment": "staging"}
CRITICAL_CALL = {"name": "refund", "arguments": {"order": 7, "amount": 95_000}}
IS_CALL = 'tool.name != ""'
OFFER = "Approve, and allow it again"


def call(api, tool_call=RISKY_CALL, context=HERE, **fields):
    result = api.post("classifications/", tool_call=tool_call, context=context, **fields).json()
    return Classification.objects.get(id=result["classification_id"])


def goes_ahead(*arguments, **fields):
    return call(*arguments, **fields).outcome_state == "CLASSIFIED"


@pytest.fixture
def approved(api, reviewer):
    held = call(api)
    decide_now(held, "approve", reviewer, standing_minutes=60)
    return held


def test_the_same_call_goes_ahead_at_once_in_the_reviewers_name(api, approved):
    messages = Message.objects.count()
    repeat = call(api, context=HERE | {"session": "another"})
    result = api.result(repeat)
    assert (result["state_transition"], result["hold"], result["outcome"]["reviewer"]) == (
        "ESCALATED",
        None,
        "reviewer",
    )
    assert str(approved.id) in result["outcome"]["note"]
    assert story(api.events(repeat))[-1] == "standing-approval:reviewer routed"
    assert (repeat.escalations.count(), Message.objects.count(), StandingApproval.objects.get().uses) == (
        0,
        messages,
        1,
    )
    (record,) = trail.opened(AuditRecord.objects.filter(classification_id=repeat.id))
    assert record["classification_result"]["outcome"]["reviewer"] == "reviewer"
    assert_events_give_the_stored_state()


def test_anything_else_is_held(api, approved):
    others = [
        {"tool_call": bash("git push --force origin release")},
        {"tool_call": RISKY_CALL | {"name": "bash"}},
        {"context": HERE | {"cwd": "/srv/billing"}},
        {"context": {"cwd": "/srv/shop"}},
        {"context": HERE | {"root": "/srv"}},
        {"context": HERE | {"branch": "main"}},
        {"min_risk": "HIGH"},
        {"policy": "agent"},
        {"requester": "reviewer-in-chat"},
        {"previous_classification_id": str(approved.id)},
    ]
    assert [fields for fields in others if goes_ahead(api, **fields)] == []
    assert not goes_ahead(Api("another"))
    assert goes_ahead(api)


def test_calls_that_differ_only_in_a_masked_secret_are_different_calls(api, reviewer):
    one, other = (bash(f"GITHUB_TOKEN=ghp_{pair * 18} git push --force origin main") for pair in ("A1", "B2"))
    decide_now(held := call(api, one), "approve", reviewer, standing_minutes=60)
    repeat = call(api, other)
    assert (repeat.tool_call, repeat.outcome, goes_ahead(api, one)) == (held.tool_call, None, True)


@pytest.mark.parametrize(
    "config",
    [
        {"house_rules": [{"name": "freeze", "when": IS_CALL, "then": "deny"}]},
        {"house_rules": [{"name": "freeze", "when": IS_CALL, "then": "hold"}]},
        {"approvals": {"HIGH": 2}},
    ],
)
def test_it_lifts_nothing_that_the_policy_has_added_since(api, approved, config):
    configure(**config)
    assert not goes_ahead(api)


def test_a_house_rules_hold_can_be_covered_by_its_own_team_alone(api):
    configure(house_rules=[rule(team="finance"), rule(team="legal")])
    kim, _ = person("kim", "finance"), person("noa", "legal")
    decide_now(call(api, HARMLESS_CALL, metadata={"rule": "finance"}), "approve", kim, standing_minutes=5)
    assert [goes_ahead(api, HARMLESS_CALL, metadata={"rule": team}) for team in ("finance", "legal")] == [True, False]
    kim.teams.clear()
    assert not goes_ahead(api, HARMLESS_CALL, metadata={"rule": "finance"})


@pytest.mark.parametrize(
    "how", ["expired", "warned of", "repeat warned of", "corrected", "repeat denied", "erased", "reviewer left"]
)
def test_it_ends(api, approved, reviewer, colleague, how):
    match how:
        case "expired":
            StandingApproval.objects.update(expires_at=timezone.now())
        case "warned of":
            api.act("escalate", approved, reason="That was a shared branch")
        case "repeat warned of":
            api.act("escalate", call(api), reason="That was a shared branch")
        case "corrected" | "repeat denied":
            decide_now(approved if how == "corrected" else call(api), "deny", colleague, note="Never again")
        case "erased":
            erasing.erase_exchange(approved, actor="tests")
        case "reviewer left":
            for reviewer.is_active in (False, True):
                reviewer.save()
    assert not goes_ahead(api)


def test_a_warning_that_its_reviewer_had_read_does_not_end_it(api, reviewer):
    held = call(api)
    api.act("escalate", held, reason="That is a shared branch")
    decide_now(held, "approve", reviewer, standing_minutes=60)
    assert goes_ahead(api)


def test_it_is_neither_offered_nor_given_where_it_could_not_hold(api, reviewer):
    configure(house_rules=[rule(approvals=2)])
    browser = signed_in(reviewer)
    for held in (
        call(api, CRITICAL_CALL),
        call(api, metadata={"rule": "two"}),
        call(api, min_risk="HIGH"),
        api.store(RISKY),
    ):
        assert OFFER not in browser.get(page_of(held)).text
        with pytest.raises(Refusal, match="Only the approval of a held tool call can stand"):
            decide_now(held, "approve", reviewer, note="Checked", confirmed=True, standing_minutes=60)
        assert not held.decisions.exists()


def test_a_second_approver_cannot_give_one_where_the_first_raised_the_risk(api, reviewer, colleague):
    configure(approvals={"CRITICAL": 2})
    held, sure = call(api), {"note": "Checked", "confirmed": True}
    decide_now(held, "override", reviewer, changes={"risk_level": "CRITICAL"}, **sure)
    with pytest.raises(Refusal, match="Only the approval of a held tool call can stand"):
        decide_now(held, "approve", colleague, standing_minutes=60, **sure)


def test_it_is_given_listed_and_revoked_in_the_console_and_audited(db):
    finance, kim, lee = client_of("finance"), signed_in(person("kim", "finance")), signed_in(person("lee", "support"))
    held = call(finance)
    assert OFFER in kim.get(page_of(held)).text
    kim.post(page_of(held), {"action": "approve", "revision": 1, "standing_minutes": 60})
    assert ["git push" in browser.get("/review/standing/").text for browser in (kim, lee)] == [True, False]
    revoke = f"/review/standing/{StandingApproval.objects.get().id}/revoke/"
    assert (lee.post(revoke).status_code, goes_ahead(finance)) == (404, True)
    kim.post(revoke)
    assert not goes_ahead(finance)
    records = trail.opened(AuditRecord.objects.filter(event="STANDING_APPROVAL_CHANGED").order_by("id"))
    assert [(record["actor"], record["change"]) for record in records] == [
        ("user:kim", "given"),
        ("user:kim", "revoked"),
    ]


def test_the_list_spells_out_what_would_make_a_call_look_like_another(api, reviewer):
    held = call(api, bash("git push --force origin main # \u202e"), {"cwd": "/srv/\u202e"})
    decide_now(held, "approve", reviewer, standing_minutes=60)
    page = signed_in(reviewer).get("/review/standing/").text
    assert (page.count("\u202e"), page.count(r"\u202e")) == (0, 2)


def test_the_api_gives_one_for_a_day_at_most(api, reviewer):
    held, token = call(api), Token(reviewer)
    assert [token.decide(held, "approve", standing_minutes=n).status_code for n in (1441, 1440)] == [400, 200]
    assert goes_ahead(api)


def test_a_fallback_may_approve_an_overdue_call_but_not_its_repeats(db):
    finance, _, noa = client_of("finance"), person("kim", "finance"), person("noa", "legal")
    falls_back("finance", to="legal")
    held = call(finance)
    make_overdue()
    assert OFFER not in signed_in(noa).get(page_of(held)).text
    with pytest.raises(Refusal, match="another team's call"):
        decide_now(held, "approve", noa, standing_minutes=60)
    decide_now(held, "approve", noa)
    assert not goes_ahead(finance)


def test_moving_to_the_fallback_team_suspends_one_given_on_an_overdue_call(db):
    finance, kim, _ = client_of("finance"), person("kim", "finance"), person("lee", "finance")
    noa = person("noa", "legal")
    falls_back("finance", to="legal")
    held = call(finance)
    make_overdue()
    decide_now(held, "approve", kim, standing_minutes=60)
    assert goes_ahead(finance)
    kim.teams.set(noa.teams.all())
    assert not goes_ahead(finance)


def test_a_stand_in_is_refused_one_that_would_cover_nothing(db):
    finance, noa = client_of("finance"), person("noa", "legal")
    falls_back("finance", to="legal")
    with pytest.raises(Refusal, match="another team's call"):
        decide_now(call(finance), "approve", noa, standing_minutes=60)
