"""The ways around a second approver, each closed. test_doors.py has the plain rules."""

from datetime import timedelta

import pytest
from django.utils import timezone

from classification.common.errors import Refusal
from classification.engine.policy.definition import PolicyError
from classification.models import Classification, Label, Message
from escalation import holds
from escalation.llm import tier
from escalation.models import Escalation
from review.deciding import claims, comparisons, two_approvals
from tests.support.clients import Api, at_once, decide_now, page_of, signed_in
from tests.support.events import assert_events_give_the_stored_state, story
from tests.support.requests import CRITICAL, FOREIGN, RISKY, ROUTINE, VAGUE
from tests.support.teams import configure, person, rule

SURE = {"note": "Checked", "confirmed": True}


@pytest.fixture
def held(api):
    configure(house_rules=[rule(approvals=2)], approvals={"CRITICAL": 2})
    return api.store(ROUTINE, metadata={"rule": "two"})


def test_the_events_name_both_people_and_a_first_approval_teaches_nothing(api, held, reviewer, colleague):
    decide_now(held, "approve", reviewer)
    assert not Label.objects.exists()
    assert not list(comparisons.decided_since(timezone.now() - timedelta(hours=1)))
    decide_now(held, "approve", colleague)
    assert story(api.events(held))[3:] == [
        "user:reviewer first_approval",
        "user:colleague reviewed",
        "user:colleague routed",
    ]
    assert_events_give_the_stored_state()


def test_the_console_leaves_the_hold_to_a_second_person(held, reviewer, colleague):
    first, second = signed_in(reviewer), signed_in(colleague)
    assert "You would be the first" in first.get(page_of(held)).text
    page = first.post(page_of(held), {"action": "approve", "revision": 1}, follow=True).text
    assert "once a second person approves" in page
    assert "approved by reviewer, needs a second" in page
    assert "You have approved this already" in first.get(page_of(held)).text
    assert second.get("/review/next/").url == page_of(held)
    assert "Your approval releases it" in second.get(page_of(held)).text


def test_lowering_the_risk_still_takes_two_and_the_second_approves_those_labels(api, held, reviewer, colleague):
    critical = api.store(CRITICAL)
    decide_now(critical, "override", reviewer, changes={"risk_level": "LOW"}, **SURE)
    assert api.result(critical)["outcome"] is None
    decide_now(critical, "approve", colleague, **SURE)
    assert api.result(critical)["outcome"]["risk_level"] == "LOW"


def test_raising_the_risk_calls_for_a_second_person(api, held, reviewer, colleague):
    high = api.store(RISKY)
    decide_now(high, "override", reviewer, changes={"risk_level": "CRITICAL"}, **SURE)
    with pytest.raises(Refusal, match="Somebody else"):
        decide_now(high, "override", reviewer, changes={"risk_level": "HIGH"}, note="Not so bad")
    with pytest.raises(Refusal, match="confirmation"):
        decide_now(high, "approve", colleague)
    assert api.result(high)["outcome"] is None


@pytest.mark.parametrize(("action", "fields"), [("deny", {"note": "No"}), ("ask", {"question": "Why?"})])
def test_a_correction_into_a_release_takes_two(api, held, reviewer, colleague, action, fields):
    decide_now(held, action, reviewer, **fields)
    decide_now(held, "approve", reviewer, note="On second thoughts")
    assert api.result(held)["outcome"]["state"] != "CLASSIFIED"
    decide_now(held, "approve", colleague, note="Agreed")
    assert api.result(held)["outcome"]["state"] == "CLASSIFIED"


@pytest.mark.parametrize(("text", "rule_name"), [(ROUTINE, "two"), (CRITICAL, "none")])
def test_a_milder_round_takes_two_as_well(api, held, reviewer, text, rule_name):
    first = api.store(text, metadata={"rule": rule_name})
    later = api.store(ROUTINE, previous_classification_id=str(first.id), metadata={"rule": "none"})
    assert decide_now(later, "approve", reviewer, **SURE).occasion == "first_approval"


def test_the_approval_of_somebody_since_deactivated_does_not_count(api, held, reviewer, colleague):
    decide_now(held, "approve", reviewer)
    reviewer.is_active = False
    reviewer.save()
    decide_now(held, "approve", colleague)
    assert api.result(held)["outcome"] is None


def test_reactivating_somebody_does_not_revive_their_approval_but_they_can_give_it_again(
    api, held, reviewer, colleague
):
    decide_now(held, "approve", reviewer)
    for reviewer.is_active in (False, True):
        reviewer.save()
    assert two_approvals.first_of(held) is None
    decide_now(held, "approve", reviewer)
    decide_now(held, "approve", colleague)
    assert api.result(held)["outcome"]["state"] == "CLASSIFIED"


def test_one_approval_and_silence_is_an_expiry(api, held, reviewer):
    decide_now(held, "approve", reviewer)
    assert claims.claim_next(Escalation.objects.queue(), reviewer) is None
    Escalation.objects.update(expires_at=timezone.now())
    holds.expire()
    assert api.result(held)["outcome"]["reason"] == "REVIEW_EXPIRED"


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize(("names", "releases"), [("aaaa", 0), ("abcd", 1)])
def test_approvals_that_race_release_once_and_only_with_two_people(names, releases):
    configure(house_rules=[rule(approvals=2)])
    held = Api().store(ROUTINE, metadata={"rule": "two"})
    people = {name: person(name) for name in {*names}}
    at_once(*[lambda name=name: decide_now(held, "approve", people[name]) for name in names])
    assert Message.objects.filter(type="request.classified").count() == releases
    assert Classification.objects.get().decisions.filter(occasion="first_approval").count() == 1


@pytest.mark.parametrize("asked", [{"CRITICAL": 3}, {"LOW": 2}, 2])
def test_a_policy_that_asks_for_what_cannot_be_kept_is_refused(db, asked):
    with pytest.raises(PolicyError, match="approvals"):
        configure(approvals=asked)


RAISED = {"changes": {"primary_category": "ANALYSIS", "risk_level": "CRITICAL"}, **SURE}


def test_a_risk_that_the_first_approver_raised_outlasts_a_warning_and_binds_later_rounds(api, held, reviewer):
    high = api.store(RISKY)
    decide_now(high, "override", reviewer, **RAISED)
    api.act("escalate", high, reason="Others have pulled it")
    assert decide_now(high, "approve", reviewer, **SURE).occasion == "first_approval"

    asked = api.store(VAGUE)
    decide_now(asked, "override", reviewer, **RAISED)
    assert api.act("answer", asked, text=ROUTINE).json()["outcome"] is None


def test_the_llm_cannot_release_what_waits_for_a_second_person(api, llm, reviewer):
    configure(approvals={"CRITICAL": 2}, llm_settles_unmatched=True)
    held = api.store(FOREIGN)
    decide_now(held, "override", reviewer, **RAISED)
    tier.run_next()
    assert api.result(held)["hold"]["next_system"] == "human_review"
