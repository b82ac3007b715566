"""Decisions that are repeated, corrected or abandoned."""

from datetime import timedelta

import pytest
from django.contrib.auth.models import Group, User
from django.test import Client
from django.utils import timezone

from classifier_site.removal import erasing
from escalation import holds
from escalation.llm import tier
from escalation.models import Escalation
from review.deciding import claims
from review.insights.figures import Insights
from review.models import Decision, SpotCheck
from tests.support.clients import decide_now, page_of, signed_in
from tests.support.requests import CRITICAL, NO_ENVIRONMENT, RISKY, ROUTINE


def insights():
    return Insights(timedelta(days=1))


def sampled(classification):
    return SpotCheck.objects.create(classification=classification).classification


@pytest.mark.parametrize(
    ("text", "fields", "told"),
    [
        (RISKY, {"action": "approve"}, "Approved"),
        (RISKY, {"action": "deny", "note": "No", "risk_level": "CRITICAL"}, "Denied"),
        (RISKY, {"action": "ask", "question": "Why?"}, "Asked about"),
        (ROUTINE, {"pick": "PLANNING"}, "Overrode"),
        (ROUTINE, {"action": "approve"}, "Approved"),
    ],
)
def test_a_decision_sent_twice_is_made_once_and_reported_as_made(api, reviewer, text, fields, told):
    item, browser = sampled(api.store(text)), signed_in(reviewer)
    form = {"revision": 1, "version": item.exchange.version, **fields}
    browser.post(page_of(item), form)
    page = browser.post(page_of(item), form, follow=True)
    assert (page.status_code, page.text.count(f"{told} “"), Decision.objects.count()) == (200, 1, 1)


def test_a_bulk_action_sent_twice_is_made_once_and_reported_as_made(api, reviewer):
    form, browser = (
        {"action": "approve", "item": [f"{api.store_uncertain().id}:1:3" for _ in range(2)]},
        signed_in(reviewer),
    )
    pages = [browser.post("/review/bulk/", form, follow=True).text for _ in range(2)]
    assert [("Settled 2 requests." in page, "not settled" in page) for page in pages] == [(True, False)] * 2
    assert Decision.objects.count() == 2


def test_only_the_same_persons_same_decision_that_still_stands_is_a_repeat(api, reviewer, colleague):
    def send(person, **fields):
        return signed_in(person).post(page_of(held), {"revision": 1, "action": "approve", **fields}).status_code

    held = api.store(RISKY)
    assert [send(reviewer), send(colleague), send(reviewer, action="deny", note="No")] == [302, 409, 409]
    api.act("escalate", held, reason="Look again")
    assert send(reviewer) == 409


@pytest.mark.parametrize("how", ["the console", "the admin", "deactivated", "role removed", "deactivated by hand"])
def test_a_claim_ends_when_its_holder_leaves(api, administrator, colleague, how):
    held, browser = api.store(RISKY), signed_in(administrator)
    browser.get(page_of(held))
    assert claims.claim_next(Escalation.objects.queue(), colleague) is None
    if how == "deactivated by hand":
        User.objects.filter(pk=administrator.pk).update(is_active=False)
    elif how in ("the console", "the admin"):
        browser.post("/review/sign-out/" if how == "the console" else "/admin/logout/")
    else:
        User.objects.create_superuser("another-admin", password="one that can sign in")
        role = {"groups": Group.objects.get(name="admin").pk} if how == "deactivated" else {"is_active": "on"}
        person = {"username": "administrator", "identities-TOTAL_FORMS": 0, "identities-INITIAL_FORMS": 0}
        browser.post(f"/admin/auth/user/{administrator.pk}/change/", person | role)
    assert "open with" not in signed_in(colleague).get("/review/").text
    assert claims.claim_next(Escalation.objects.queue(), colleague)


def test_a_form_from_another_site_is_refused_and_kept_nowhere(api):
    response = Client(enforce_csrf_checks=True).post(page_of(api.store(RISKY)), {"action": "approve", "note": "<b>"})
    assert (response.status_code, "sessionid" in response.cookies, "<b>" in response.text) == (403, False, False)


def test_the_page_says_how_a_rejected_request_ended(api, reviewer):
    denied, withdrawn, erased = (api.store(RISKY) for _ in range(3))
    expired = api.store(RISKY, expires_at=timezone.now().isoformat())
    decide_now(denied, "deny", reviewer, note="No")
    api.act("cancel", withdrawn)
    erasing.erase_exchange(erased, actor="tests")
    holds.expire()
    for ended, heading in {
        denied: "Denied by reviewer",
        withdrawn: "Withdrawn by the client",
        expired: "Expired without a decision",
        erased: "Stopped, as its text was erased",
        api.store(" "): "Rejected as it came in",
    }.items():
        assert f"<h1>{heading}</h1>" in signed_in(reviewer).get(page_of(ended)).text


def test_search_reaches_answers_warnings_history_and_earlier_rounds(api, reviewer, auditor):
    first = api.store(CRITICAL, history=[{"role": "user", "content": "For the giraffe"}])
    decide_now(first, "ask", reviewer, question="Where?")
    second = api.store(RISKY, previous_classification_id=str(first.id), clarification_responses=["In Zürich"])
    api.act("escalate", second, reason="An okapi")
    api.store(RISKY, history=[{"role": "user", "content": "Hello"}])
    for words, found in {"zürich": 1, "okapi": 1, "giraffe": 1, "payment": 1, "answer": 0, "content": 0}.items():
        assert signed_in(reviewer).get("/review/", {"q": words}).text.count("data-row") == found, words
    listed = signed_in(auditor).get("/admin/classification/classification/", {"q": "okapi"}).context["cl"].result_list
    assert set(listed) == {first, second}


def test_overrides_set_sluices_own_category_against_the_last_decision(api, reviewer):
    twice, restored = api.store(ROUTINE), api.store(ROUTINE)
    for item, categories in ((twice, ["TESTING", "PLANNING"]), (restored, ["TESTING", "CODE_GENERATION"])):
        for category in categories:
            decide_now(item, "override", reviewer, changes={"primary_category": category}, note="Rather")
    assert insights().confusion() == {"columns": ["PLANNING"], "rows": [("CODE_GENERATION", [1])]}


def test_a_corrected_spot_check_counts_by_its_correction(api, reviewer):
    wrong_after_all, right_after_all = sampled(api.store(ROUTINE)), sampled(api.store(ROUTINE))
    decide_now(wrong_after_all, "approve", reviewer)
    decide_now(wrong_after_all, "deny", reviewer, note="I misread it")
    assert [insights().spot_check_errors[name] for name in ("count", "of")] == [1, 1]
    for category in ("TESTING", "CODE_GENERATION"):
        decide_now(right_after_all, "override", reviewer, changes={"primary_category": category}, note="Rather")
    assert [insights().spot_check_errors[name] for name in ("count", "of")] == [1, 2]


def test_the_llms_release_is_what_sluice_said(api, llm, reviewer):
    released = sampled(api.store_uncertain())
    tier.run_next()
    decide_now(released, "override", reviewer, changes={"primary_category": "TESTING"}, note="Rather")
    assert insights().confusion() == {"columns": ["TESTING"], "rows": [("ANALYSIS", [1])]}
    assert [insights().llm()["spot_checks"][name] for name in ("count", "of")] == [0, 1]


def test_only_sluices_own_questions_can_be_false_interruptions(api, reviewer):
    held, routed, questioned = api.store(RISKY), api.store(ROUTINE), api.store(NO_ENVIRONMENT)
    for item in (held, routed):
        decide_now(item, "ask", reviewer, question="Sure?")
        decide_now(item, "approve", reviewer, note="No need to ask")
    assert insights().marks() == {"false_interruption": 0, "missed_ambiguity": 0}
    assert not Decision.objects.filter(mark="false_interruption").exists()
    decide_now(questioned, "approve", reviewer, note="There is only one environment")
    assert insights().marks() == {"false_interruption": 1, "missed_ambiguity": 0}


def test_a_later_reason_for_a_hold_does_not_replace_the_first(api, llm):
    api.act("escalate", api.store_uncertain(), reason="Too slow")
    assert {bar.label: bar.value for bar in insights().escalation_reasons()} == {"LOW_CONFIDENCE": "1"}
