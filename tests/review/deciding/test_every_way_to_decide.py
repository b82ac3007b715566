"""Each rule about deciding, through each way of deciding."""

from functools import partial

import pytest

from classification.audit import trail
from classification.models import AuditRecord, Message
from review.deciding import claims
from review.models import Decision
from tests.support import teams
from tests.support.clients import page_of, signed_in
from tests.support.requests import CRITICAL, RISKY, ROUTINE
from tests.support.teams import client_of, configure, falls_back, make_overdue, person, revision_of, rule


@pytest.fixture(params=["console", "api", "slack"])
def decide(request, db):
    door = getattr(teams, f"through_{request.param}")
    if request.param == "slack":
        door = partial(door, request.getfixturevalue("slack"))

    def decide(user, classification, action="approve", **fields):
        return door(user, classification, action, **{"revision": revision_of(classification)} | fields)

    return decide


def outcome(classification):
    classification.refresh_from_db()
    return classification.outcome and (classification.outcome["state"], classification.outcome["reviewer"])


@pytest.fixture
def for_two(api):
    configure(house_rules=[rule(approvals=2)])
    return api.store(ROUTINE, metadata={"rule": "two"}, requester="asker")


def test_an_approval_releases_a_hold_in_its_reviewers_name(decide, api, reviewer):
    held = api.store(RISKY)
    assert decide(reviewer, held) is None
    assert outcome(held) == ("CLASSIFIED", "reviewer")


def test_a_denial_needs_a_reason(decide, api, reviewer):
    held = api.store(RISKY)
    assert decide(reviewer, held, "deny") == "Give a reason."
    assert decide(reviewer, held, "deny", note="Shared branch") is None
    assert outcome(held) == ("REJECTED", "reviewer")


def test_only_its_team_decides_a_hold_until_it_is_overdue(decide):
    held = client_of("finance").store(RISKY)
    _, standby, outsider = person("kim", "finance"), person("lee", "leads"), person("max", "support")
    admin = person("root", role="admin")
    falls_back("finance", to="leads")
    assert all(decide(user, held) for user in (standby, outsider))
    assert decide(admin, held) == "This request is for another team to decide."
    make_overdue()
    assert decide(outsider, held)
    assert outcome(held) is None
    assert decide(standby, held) is None
    assert outcome(held) == ("CLASSIFIED", "lee")


def test_an_auditor_decides_nothing(decide, api, auditor):
    held = api.store(RISKY)
    assert "role" in decide(auditor, held)
    assert outcome(held) is None


def test_nobody_releases_their_own_request(decide, api, reviewer):
    held = api.store(RISKY, requester="reviewer-in-chat")
    assert "another reviewer must release it" in decide(reviewer, held)
    assert outcome(held) is None


def test_a_decision_on_an_earlier_revision_is_refused(decide, api, reviewer):
    held = api.store(RISKY)
    api.act("escalate", held, reason="That branch is shared")
    assert "changed" in decide(reviewer, held, revision=1)
    assert outcome(held) is None


def test_a_hold_that_a_colleague_has_open_is_left_to_them(decide, api, reviewer, colleague):
    held = api.store(RISKY)
    claims.claim(held.escalations.get(), colleague)
    assert "colleague has this request open" in decide(reviewer, held)
    assert outcome(held) is None


def test_a_critical_risk_takes_a_note_and_a_confirmation(decide, api, reviewer):
    held = api.store(CRITICAL)
    for half in ({}, {"note": "Rollback rehearsed"}, {"confirm": True}):
        assert "confirmation and a note" in decide(reviewer, held, **half)
    assert decide(reviewer, held, note="Rollback rehearsed", confirm=True) is None
    assert outcome(held) == ("CLASSIFIED", "reviewer")


def test_two_approvals_come_from_two_people_and_neither_asked(decide, for_two, reviewer, colleague):
    asker = person("asker")
    assert "another reviewer" in decide(asker, for_two)
    assert decide(reviewer, for_two) is None
    assert decide(reviewer, for_two) is None, "the same approval again is a double click"
    assert "another reviewer" in decide(asker, for_two)
    assert (outcome(for_two), for_two.revision, Decision.objects.count()) == (None, 1, 1)
    assert not Message.objects.filter(type="request.classified").exists()

    assert decide(colleague, for_two) is None
    assert outcome(for_two) == ("CLASSIFIED", "colleague")
    records = trail.opened(AuditRecord.objects.filter(event="REVIEW_DECISION").order_by("id"))
    assert [(r["actor"], r["occasion"], r["first_approver"]) for r in records] == [
        ("user:reviewer", "first_approval", None),
        ("user:colleague", "hold", "reviewer"),
    ]


def test_a_new_name_does_not_make_a_second_person(decide, for_two, reviewer):
    decide(reviewer, for_two)
    reviewer.username = "somebody-else"
    reviewer.save()
    assert "Somebody else must approve it too" in decide(reviewer, for_two)
    assert outcome(for_two) is None


def test_a_warning_voids_the_first_approval(decide, api, for_two, reviewer, colleague):
    decide(reviewer, for_two)
    api.act("escalate", for_two, reason="The amount has changed")
    assert decide(colleague, for_two) is None
    assert outcome(for_two) is None
    claims.release_all(colleague)
    assert decide(reviewer, for_two) is None
    assert outcome(for_two) == ("CLASSIFIED", "reviewer")


def test_one_denial_ends_it(decide, for_two, reviewer, colleague):
    decide(reviewer, for_two)
    assert decide(colleague, for_two, "deny", note="No invoice") is None
    assert outcome(for_two) == ("REJECTED", "colleague")
    assert "colleague" in signed_in(reviewer).get(page_of(for_two)).text


def test_a_policy_can_ask_for_two_people_from_a_risk_up(decide, api, reviewer, colleague):
    configure(approvals={"CRITICAL": 2})
    high, critical = api.store(RISKY), api.store(CRITICAL)
    for held in (critical, high):
        assert decide(reviewer, held, note="Checked", confirm=True) is None
    assert (outcome(high), outcome(critical)) == (("CLASSIFIED", "reviewer"), None)
    assert decide(colleague, critical, note="Checked too", confirm=True) is None
    assert outcome(critical) == ("CLASSIFIED", "colleague")
