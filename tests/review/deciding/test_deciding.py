from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from classification.audit import trail
from classification.models import AuditRecord, Classification, Message
from escalation.models import Escalation
from review.accounts.people import create_user
from review.deciding import claims
from review.deciding.decisions import Action, ProposedDecision, decide
from review.insights.figures import Insights
from review.learning import spot_checks
from review.models import Decision, SpotCheck
from review.notices import emails
from tests.support.clients import Api, at_once, decide_now, page_of, signed_in
from tests.support.requests import CRITICAL, FOREIGN, NO_ENVIRONMENT, RISKY, ROUTINE
from tests.support.server import PASSWORD
from tests.support.teams import Token, configure, rule


def post(user, classification, revision=1, **fields):
    return signed_in(user).post(page_of(classification), {"revision": revision, **fields})


def test_an_override_records_before_after_who_and_why(api, consumer, reviewer):
    held = api.store(RISKY)
    post(
        reviewer,
        held,
        action="override",
        primary_category="PLANNING",
        secondary_tags=["TESTING"],
        risk_level="LOW",
        note="Own fork",
    )
    result = api.result(held)
    expected = {
        "state": "CLASSIFIED",
        "reviewer": "reviewer",
        "note": "Own fork",
        "primary_category": "PLANNING",
        "risk_level": "LOW",
    }
    assert result["outcome"].items() >= expected.items()
    assert (result["state_transition"], result["risk_level"], result["revision"]) == ("ESCALATED", "HIGH", 2)
    assert consumer.post("queues/decomposition/pull/").json()["messages"][0]["data"]["secondary_tags"] == ["TESTING"]

    records = list(trail.opened(AuditRecord.objects.filter(classification_id=held.id).order_by("id")))
    assert [(record["event"], record["actor"]) for record in records] == [
        ("CLASSIFICATION_AUDIT", "client:upstream"),
        ("OUTCOME_SETTLED", "user:reviewer"),
        ("REVIEW_DECISION", "user:reviewer"),
    ]
    assert (records[2]["before"]["risk_level"], records[2]["after"]["risk_level"], records[2]["note"]) == (
        "HIGH",
        "LOW",
        "Own fork",
    )
    reviewer.delete()
    assert Decision.objects.get().reviewer_name == "reviewer"


@pytest.mark.parametrize(
    ("text", "fields", "message"),
    [
        (RISKY, {"action": "override", "primary_category": "PLANNING"}, "Give a reason"),
        (RISKY, {"action": "override", "primary_category": "POETRY", "note": "x"}, "valid choice"),
        (RISKY, {"action": "deny"}, "Give a reason"),
        (RISKY, {"action": "ask"}, "Write the question"),
        (RISKY, {"action": "deny", "note": "a\0"}, "Null characters"),
        (FOREIGN, {"action": "approve"}, "no category yet"),
        (CRITICAL, {"action": "approve", "note": "x"}, "confirmation and a note"),
        (CRITICAL, {"action": "approve", "confirmed": "on"}, "confirmation and a note"),
        (CRITICAL, {"action": "override", "risk_level": "LOW", "note": "x"}, "confirmation and a note"),
        (CRITICAL, {"pick": "PLANNING", "confirmed": "on"}, "One key cannot"),
        (RISKY, {"pick": "PLANNING"}, "One key cannot"),
        (RISKY, {"action": "approve", "by_one_key": "true"}, "One key cannot"),
        (RISKY, {"action": "deny", "note": "x", "pick": "PLANNING"}, "one action, or one candidate"),
        (RISKY, {"action": "approve", "amount": 80}, "no field “amount”"),
        (RISKY, {"action": "approve", "risk_level": "CRITICAL"}, "cannot change this"),
    ],
)
def test_an_incomplete_decision_is_refused(api, reviewer, text, fields, message):
    held = api.store(text)
    response = post(reviewer, held, **fields)
    assert (response.status_code, api.result(held)["outcome"]) == (400, None)
    assert message in response.text


def test_one_key_cannot_pick_a_category_that_a_house_rule_holds(api, reviewer):
    configure(house_rules=[{"name": "plans", "when": 'category == "PLANNING"', "then": "hold"}])
    held = api.store_uncertain()
    assert "One key cannot" in post(reviewer, held, pick="PLANNING").text
    assert post(reviewer, held, action="override", primary_category="PLANNING", note="A plan").status_code == 302


@pytest.mark.parametrize(
    ("action", "label"),
    [
        ("approve", {"risk_level": "CRITICAL"}),
        ("approve", {"primary_category": "TESTING"}),
        ("deny", {"secondary_tags": ["TESTING"]}),
    ],
)
def test_the_api_refuses_a_label_that_the_action_would_drop(api, reviewer, action, label):
    held = api.store(RISKY)
    refusal = Token(reviewer).decide(held, action, note="Checked", **label).json()
    assert (refusal.get("error_type"), api.result(held)["outcome"]) == ("INVALID_INPUT", None)
    assert refusal["error"].startswith(*label)


def test_the_api_takes_the_labels_that_a_request_has_and_each_tag_once(api, reviewer):
    held, token = api.store(RISKY), Token(reviewer)
    assert token.decide(held, "approve", risk_level="high").status_code == 200
    corrected = token.decide(held, "override", secondary_tags=["TESTING"] * 2, note="It is a test").json()
    assert corrected["outcome"]["secondary_tags"] == ["TESTING"]


@pytest.mark.parametrize("requester", ["reviewer", " Reviewer-In-Chat", "reviewer@example.com"])
@pytest.mark.parametrize("fields", [{"action": "approve"}, {"action": "override", "risk_level": "LOW", "note": "x"}])
def test_nobody_releases_their_own_risky_request(api, reviewer, colleague, requester, fields):
    held = api.store(RISKY, requester=requester)
    assert "another reviewer must release it" in post(reviewer, held, **fields).text
    assert api.result(held)["outcome"] is None
    claims.release_all(reviewer)
    assert claims.claim_next(Escalation.objects.queue(), reviewer) is None
    assert post(colleague, held, **fields).status_code == 302


def test_a_denial_cannot_be_corrected_into_a_release_by_its_requester(api, reviewer, colleague):
    held = api.store(RISKY, requester="reviewer")
    post(colleague, held, action="deny", note="no")
    assert post(reviewer, held, revision=2, action="approve", note="yes").status_code == 400


def test_deciding_opens_the_next_item_that_nobody_has(api, reviewer, colleague):
    first, taken, free = (api.store(RISKY) for _ in range(3))
    signed_in(colleague).get(page_of(taken))
    assert post(reviewer, first, action="approve").url == page_of(free)


def test_a_claim_keeps_others_out_until_it_lapses(api, reviewer, colleague):
    held = api.store(RISKY)
    signed_in(colleague).get(page_of(held))
    assert "other reviewers have all of these open" in signed_in(reviewer).get("/review/").text
    refused = post(reviewer, held, action="deny", note="My careful reasoning")
    assert refused.status_code == 409
    assert "colleague has this request open" in refused.text
    assert "My careful reasoning" in refused.text
    Escalation.objects.update(claimed_until=timezone.now())
    assert post(reviewer, held, action="approve").status_code == 302


def test_a_stale_decision_is_refused_without_losing_what_was_typed(api, reviewer):
    held = api.store(RISKY)
    api.act("cancel", held)
    response = post(reviewer, held, action="ask", question="Which branch is it?")
    assert (response.status_code, api.result(held)["revision"]) == (409, 2)
    assert "Which branch is it?" in response.text


@pytest.mark.django_db(transaction=True)
def test_of_reviewers_acting_together_exactly_one_wins():
    api = Api()
    people = [create_user(f"r{n}", password=PASSWORD, roles=["reviewer"], actor="tests") for n in range(4)]
    api.store_uncertain()
    opened = at_once(
        *[lambda person=person: claims.claim_next(Escalation.objects.queue(), person) for person in people]
    )
    assert opened.count(None) == 3

    held = api.store(RISKY)
    results = at_once(
        *[lambda p=person: decide(held, ProposedDecision(Action.APPROVE), revision=1, reviewer=p) for person in people]
    )
    assert sorted(type(result).__name__ for result in results) == ["Conflict"] * 3 + ["Decision"]
    assert Message.objects.filter(type="request.classified").count() == 1


def test_a_correction_is_a_new_revision_and_is_handed_off(api, consumer, reviewer, colleague):
    held = api.store(RISKY)
    post(reviewer, held, action="approve")
    post(colleague, held, revision=2, action="deny", note="Others have commits there")
    result = api.result(held)
    assert (result["revision"], result["outcome"]["reason"]) == (3, "DENIED")
    assert [step["tier"] for step in result["ladder"]].count("human") == 1
    assert [m["type"] for m in consumer.post("queues/decomposition/pull/").json()["messages"]] == ["request.withdrawn"]


def test_only_low_confidence_items_settle_in_bulk(api, reviewer):
    unsure, changed, risky = api.store_uncertain(), api.store_uncertain(), api.store(RISKY)
    items = [f"{unsure.id}:1", f"{changed.id}:0", f"{risky.id}:1"]
    page = signed_in(reviewer).post("/review/bulk/", {"action": "approve", "item": items}, follow=True).text
    assert "Settled 1 request." in page
    assert {item.classification for item in Escalation.objects.open()} == {changed, risky}


def test_the_queue_filters_searches_and_counts_in_a_fixed_number_of_queries(
    api, reviewer, django_assert_max_num_queries
):
    for text in [RISKY, CRITICAL, ROUTINE] * 4:
        api.store_uncertain(text, requester="dana" if text == ROUTINE else "lee")
    browser = signed_in(reviewer)
    with django_assert_max_num_queries(12):
        assert "<title>(12) Queue" in browser.get("/review/").text
    for query in ("reason=LOW_CONFIDENCE", "risk=CRITICAL", "q=FORCE", "q=dana"):
        assert browser.get(f"/review/?{query}").text.count("data-row") == 4
    assert browser.get("/review/?q=%00&page=x&risk=no").status_code == 200


def test_the_history_pages_through_everything_and_never_counts_it_all(api, reviewer, monkeypatch):
    monkeypatch.setattr("review.views.lists.PAGE_SIZE", 2)
    newest_first = [decide_now(api.store(RISKY), "approve", reviewer) for _ in range(5)][::-1]
    browser = signed_in(reviewer)
    pages = [browser.get("/review/history/", {"page": number}) for number in ("x", 2, 3, 4, "9" * 30)]
    assert [decision for page in pages[:3] for decision in page.context["page"]] == newest_first
    assert [">Next<" in page.text for page in pages[:4]] == [True, True, False, False]
    assert (pages[0].context["page"].paginator.count, "Page 1<" in pages[0].text, pages[4].status_code) == (
        3,
        True,
        200,
    )


def test_request_text_stays_text_under_a_strict_policy(api, reviewer):
    hostile = "<script>alert(1)</script>"
    held = api.store(f"{RISKY} {hostile}", requester=hostile, history=[{"role": hostile, "content": hostile}])
    for url in ("/review/", page_of(held)):
        response = signed_in(reviewer).get(url)
        assert hostile not in response.text
        assert "&lt;script&gt;" in response.text
        assert "default-src 'self'" in response.headers["Content-Security-Policy"]
        assert "unsafe" not in response.headers["Content-Security-Policy"]


def test_changing_a_password_says_that_it_worked(reviewer):
    new = dict.fromkeys(["new_password1", "new_password2"], "another long passphrase")
    page = signed_in(reviewer).post("/review/password/", {"old_password": PASSWORD, **new}, follow=True)
    reviewer.refresh_from_db()
    assert ("has been changed" in page.text, reviewer.check_password(new["new_password1"])) == (True, True)


def test_signing_in_is_rate_limited(reviewer):
    def attempt(password):
        return Client().post("/review/sign-in/", {"username": "reviewer", "password": password}).status_code

    assert [attempt(PASSWORD), *(attempt("wrong") for _ in range(5)), attempt(PASSWORD)] == [
        302,
        200,
        200,
        200,
        200,
        429,
        429,
    ]


def test_reviewers_are_mailed_once_when_urgent_and_once_when_overdue(api, reviewer, auditor, settings, mailoutbox):
    settings.MAIL_IS_SET_UP = True
    critical, risky = api.store(CRITICAL), api.store(RISKY)
    emails.send()
    assert not emails.has_news()
    Escalation.objects.update(due_at=timezone.now(), alert_at=timezone.now())
    emails.send()
    assert not emails.has_news()
    first, second = mailoutbox
    assert first.to == ["reviewer@example.com"]
    assert (page_of(critical) in first.body, page_of(risky) in first.body, page_of(risky) in second.body) == (
        True,
        False,
        True,
    )
    assert "payment" not in first.body


@pytest.mark.parametrize(("share", "sampled"), [(0.0, 0), (1.0, 2)])
def test_spot_checks_sample_automatic_decisions_only(api, settings, share, sampled):
    settings.SPOT_CHECK_SHARE = share
    for text in (ROUTINE, NO_ENVIRONMENT, RISKY, ""):
        api.submit(text)
    spot_checks.sample()
    spot_checks.sample()
    assert SpotCheck.objects.count() == sampled


def test_what_an_observed_client_would_have_been_denied_is_not_spot_checked(api, settings):
    configure(house_rules=[rule(then="deny")])
    settings.SPOT_CHECK_SHARE, api.client.observing = 1.0, True
    api.client.save()
    assert api.submit(ROUTINE, metadata={"rule": "two"})["rejection_reason"] == "HOUSE_RULE"
    spot_checks.sample()
    assert not SpotCheck.objects.exists()


def test_spot_checks_and_decisions_add_up_in_insights(api, reviewer, settings):
    settings.SPOT_CHECK_SHARE = 1.0
    right, wrong, unclear, questioned = map(api.store, (ROUTINE, ROUTINE, ROUTINE, NO_ENVIRONMENT))
    unsure = api.store_uncertain()
    Classification.objects.filter(pk=unsure.pk).update(probability=0.3)
    spot_checks.sample()
    post(reviewer, right, action="approve")
    post(reviewer, wrong, pick="TESTING")
    post(reviewer, unclear, action="ask", question="Iterative?")
    post(reviewer, questioned, pick="DEPLOYMENT")
    post(reviewer, unsure, action="approve")
    assert (api.result(right)["revision"], api.result(wrong)["outcome"]["primary_category"]) == (1, "TESTING")
    observer = Api("trial")
    observer.client.observing = True
    observer.client.save()
    observer.submit(CRITICAL)

    insights = Insights(timedelta(days=7))
    assert (insights.totals["all"], insights.totals["escalation_rate"]) == (6, 0.2)
    assert (insights.spot_check_errors["count"], insights.spot_check_errors["of"]) == (3, 4)
    assert insights.marks() == {"false_interruption": 1, "missed_ambiguity": 1}
    assert insights.confusion() == {"columns": ["TESTING"], "rows": [("CODE_GENERATION", [1])]}
    assert [(bar.label, bar.value) for bar in insights.settled_by()] == [
        ("rules", "20%"),
        ("semantic", "0%"),
        ("reviewer", "80%"),
    ]
    assert insights.time_to_decision[0]["in_time"] == 1
    assert (insights.routing()[0].overall.checks, insights.routing()[0].overall.error["value"]) == (3, 0.6667)
    assert insights.observed_clients()[0].items() >= {"name": "trial", "reviews": 1, "risky": 1}.items()
    assert signed_in(reviewer).get("/review/insights/?days=1").status_code == 200
