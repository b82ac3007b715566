"""The decision API and its tokens. test_every_way_to_decide.py has the rules shared with the console."""

import io
import re

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from classification.audit import trail
from classification.models import AuditRecord
from review import models
from review.accounts import tokens
from review.deciding import claims
from tests.support.clients import signed_in
from tests.support.requests import CRITICAL, RISKY, RISKY_CALL, ROUTINE, VAGUE
from tests.support.teams import Token, client_of, configure, person, rule


@pytest.fixture
def token(reviewer):
    return Token(reviewer)


def test_the_open_holds_come_in_queue_order_with_what_a_reviewer_needs(db):
    configure(house_rules=[rule(approvals=2)])
    finance, token = client_of("finance"), Token(person("kim", "finance"))
    for_two, critical = finance.store(ROUTINE, metadata={"rule": "two"}), finance.store(CRITICAL)
    finance.store(ROUTINE)
    finance.act("escalate", for_two, reason="Look twice")
    assert token.decide(for_two, "approve").json()["outcome"] is None
    assert token.queue() == [str(critical.id), str(for_two.id)]
    page = token.get("reviews/", page=2, page_size=1).json()
    expected = {
        "text": ROUTINE,
        "client": "finance-bot",
        "team": "finance",
        "revision": 2,
        "review_warnings": ["Look twice"],
        "approvals_needed": 2,
        "first_approver": "kim",
    }
    assert ({name: page["results"][0][name] for name in expected}, page["count"]) == (expected, 2)


def test_a_reviewer_is_given_what_led_up_to_a_request(api, token):
    history = [{"role": "assistant", "content": "The branch is behind."}]
    api.call(RISKY_CALL, text="Publish my work", history=history)
    api.submit(RISKY, previous_classification_id=api.submit(VAGUE)["classification_id"])
    reviews = {bool(review["tool_call"]): review for review in token.get("reviews/").json()["results"]}
    assert (reviews[True]["original_input"], reviews[True]["history"]) == ("Publish my work", history)
    assert reviews[False]["earlier_inputs"] == [VAGUE]


def test_a_second_approvers_override_keeps_the_labels_that_the_first_gave(api, token, colleague):
    configure(house_rules=[rule(approvals=2)])
    held = api.store(ROUTINE, metadata={"rule": "two"})
    Token(colleague).decide(held, "override", primary_category="TESTING", note="It is a test helper")
    outcome = token.decide(held, "override", complexity_level="COMPLEX", note="It is more work").json()["outcome"]
    assert (outcome["primary_category"], outcome["complexity_level"]) == ("TESTING", "COMPLEX")


def test_listing_takes_no_more_queries_for_more_holds(api, token):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            token.queue()
        return len(captured)

    api.store(RISKY)
    token.queue()
    few = queries()
    for _ in range(4):
        api.store(RISKY)
    assert queries() == few


def test_an_override_changes_only_what_it_names(api, token):
    held = api.store(CRITICAL)
    before = api.result(held)
    reply = token.decide(held, "override", primary_category="PLANNING", note="Only a plan", confirm=True).json()
    assert reply["outcome"]["primary_category"] == "PLANNING"
    assert [reply["outcome"][name] for name in ("secondary_tags", "risk_level")] == [
        before[name] for name in ("secondary_tags", "risk_level")
    ]


@pytest.mark.parametrize("field", ["question", "note"])
def test_a_question_is_asked(api, token, field):
    assert token.decide(api.store(RISKY), "ask", **{field: "Whose?"}).json()["outcome"]["questions"] == ["Whose?"]


@pytest.mark.parametrize(
    ("fields", "status", "kind", "words"),
    [
        ({"action": "release"}, 400, "INVALID_INPUT", "action"),
        ({"revision": None}, 400, "INVALID_INPUT", "revision"),
        ({"revision": True}, 400, "INVALID_INPUT", "revision"),
        ({"confirm": "no"}, 400, "INVALID_INPUT", "confirm"),
        ({"note": "a\0"}, 400, "INVALID_INPUT", "note"),
        ({"action": "override", "primary_category": "POETRY", "note": "x"}, 400, "INVALID_INPUT", "POETRY"),
        ({"arguments": {"amount": 80}}, 400, "INVALID_INPUT", "arguments"),
        ({"question": "Is there a backup?"}, 400, "INVALID_INPUT", "question"),
        ({"action": "override", "risk_level": "LOW", "note": "x", "question": "?"}, 400, "INVALID_INPUT", "question"),
        ({"revision": 7}, 409, "STALE", "changed"),
    ],
)
def test_a_bad_decision_names_its_fault_and_changes_nothing(api, token, fields, status, kind, words):
    held = api.store(RISKY)
    response = token.post(f"reviews/{held.id}/decision/", {"action": "approve", "revision": 1} | fields)
    assert (response.status_code, response.json()["error_type"]) == (status, kind)
    assert words in response.json()["error"]
    assert api.result(held)["outcome"] is None


def test_nothing_sent_with_the_approval_of_a_call_is_dropped_in_silence(api, token):
    held = api.store("Publish my work", tool_call=RISKY_CALL)
    in_query = token.post(f"reviews/{held.id}/decision/?dry_run=true", action="approve", revision=1)
    tagged = token.decide(held, "override", risk_level="LOW", secondary_tags=["TESTING"], note="Own fork")
    assert [reply.json()["error_details"]["field"] for reply in (in_query, tagged)] == ["dry_run", "secondary_tags"]
    repeats = [token.decide(held, "approve", revision=1, standing_minutes=minutes) for minutes in (60, 60, 5)]
    assert [reply.status_code for reply in repeats] == [200, 200, 409]


def test_an_unknown_field_is_refused_even_when_null_and_a_known_one_is_not(api, token):
    held = api.store(RISKY)
    assert token.decide(held, "approve", only_until=None).json()["error_details"]["field"] == "only_until"
    assert token.decide(held, "approve", note=None, confirm=None).status_code == 200


def test_a_key_never_reviews_and_a_token_never_submits(api, consumer, token):
    held = api.store(RISKY)
    for key in (api, consumer):
        assert key.get("reviews/").status_code == 403
        assert key.post(f"reviews/{held.id}/decision/", action="approve", revision=1).status_code == 403
    assert token.post("classifications/", text=ROUTINE).status_code == 401


def test_a_console_session_is_no_token(reviewer):
    assert signed_in(reviewer).get("/api/v1/reviews/").status_code == 401


def test_a_token_expires(reviewer):
    token = Token(reviewer, days=1)
    assert token.get("reviews/").status_code == 200
    models.Token.objects.update(expires_at=timezone.now())
    assert token.get("reviews/").status_code == 401


def test_a_token_is_made_and_revoked_on_its_persons_own_page_and_stored_nowhere(reviewer, colleague):
    browser = signed_in(reviewer)
    secret = re.search(r'id="secret">(\w+)', browser.post("/review/account/", {"name": "bot", "days": 30}).text)[1]
    assert tokens.person_with(secret) == reviewer
    assert secret not in browser.get("/review/account/").text
    assert secret not in str([*models.Token.objects.values(), *trail.opened(AuditRecord.objects.all())])

    revoke = f"/review/account/tokens/{models.Token.objects.get().id}/revoke/"
    assert signed_in(colleague).post(revoke).status_code == 404
    browser.post(revoke)
    assert tokens.person_with(secret) is None
    changes = trail.opened(AuditRecord.objects.filter(event="TOKEN_CHANGED").order_by("id"))
    assert [(r["actor"], r["change"]) for r in changes] == [("user:reviewer", "created"), ("user:reviewer", "revoked")]


def test_the_command_prints_a_token_alone_or_says_why_not(reviewer):
    call_command("create_token", "reviewer", stdout=(printed := io.StringIO()))
    assert tokens.person_with(printed.getvalue().removesuffix("\n")) == reviewer
    for arguments, words in ((["nobody"], "Nobody is named"), (["reviewer", "--days", "0"], "from 1 to")):
        with pytest.raises(CommandError, match=words):
            call_command("create_token", *arguments)


def test_deactivation_ends_tokens_sessions_and_claims_for_good(api, reviewer, colleague, token):
    hold, browser, other = api.store(RISKY).escalations.get(), signed_in(reviewer), signed_in(colleague)
    claims.claim(hold, reviewer)
    for reviewer.is_active in (False, True):
        reviewer.save()
    hold.refresh_from_db()
    assert (token.get("reviews/").status_code, browser.get("/review/").status_code, hold.claimed_by) == (401, 302, None)
    assert other.get("/review/").status_code == 200
