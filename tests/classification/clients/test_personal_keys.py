import re
import uuid
from datetime import timedelta
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from classification.clients import api_keys
from classification.clients.bindings import configure_client
from classification.common.errors import Refusal
from classification.models import ApiKey, Classification
from tests.support.clients import Api, decide_now, signed_in
from tests.support.requests import HARMLESS_CALL, RISKY_CALL, ROUTINE


@pytest.fixture
def mine(reviewer):
    return Api(person=reviewer)


@pytest.fixture
def theirs(colleague):
    return Api(person=colleague)


def test_the_person_is_the_requester_whatever_the_body_says(mine):
    bodies = [{"tool_call": HARMLESS_CALL}, {"text": ROUTINE, "requester": "kim"}, {"text": " ", "requester": "kim"}]
    results = [mine.post("classifications/", body).json() for body in [*bodies, b"{"]]
    results += mine.post("classifications/batch/", items=bodies).json()["results"]
    assert [result["requester"] for result in results] == ["reviewer"] * 7
    assert len(mine.get("classifications/").json()["results"]) == 7


def test_nobody_releases_what_their_own_key_sent_even_under_a_new_name(mine, reviewer, colleague):
    held = mine.call(RISKY_CALL, requester="colleague")
    decision = {"action": "approve", "revision": 1}
    assert mine.post(f"reviews/{held['classification_id']}/decision/", decision).status_code == 403
    reviewer.username = "renamed"
    reviewer.save()
    with pytest.raises(Refusal, match="You asked for this"):
        decide_now(held, "approve", reviewer)
    decide_now(held, "approve", colleague)
    assert mine.result(held)["outcome"]["state"] == "CLASSIFIED"


@pytest.mark.parametrize("sender", ["theirs", "api"])
def test_a_personal_key_reaches_nothing_that_another_key_sent(request, sender, mine, administrator):
    body = {"text": ROUTINE, "min_risk": "HIGH", "requester": "reviewer", "clarification_id": str(uuid.uuid4())}
    other = request.getfixturevalue(sender).post("classifications/", body).json()
    decide_now(other, "ask", administrator, question="Which one?")
    id = other["classification_id"]
    replies = [mine.get(f"classifications/{id}/"), mine.get(f"classifications/{id}/events/")]
    replies += [mine.act("answer", other, text="a"), mine.act("escalate", other, reason="b"), mine.act("cancel", other)]
    assert [reply.status_code for reply in replies] == [404] * 5
    assert mine.get("classifications/").json()["results"] == []
    assert mine.submit(ROUTINE, previous_classification_id=id)["error_type"] == "UNKNOWN_PREVIOUS"
    for repeat in (body, body | {"text": "Something else"}):
        refusal = mine.post("classifications/", repeat)
        assert refusal.status_code == 409
        assert id not in refusal.text
    assert Classification.objects.count() == 1


def test_later_rounds_stay_the_persons_and_the_clients_shared_key_still_reads_them(mine, api, colleague):
    first = mine.submit(ROUTINE, min_risk="HIGH")
    decide_now(first, "ask", colleague, question="Which one?")
    second = mine.act("answer", first, text="The first").json()
    third = mine.submit(ROUTINE, previous_classification_id=second["classification_id"], requester="colleague")
    assert [key.result(round)["requester"] for key in (mine, api) for round in (second, third)] == ["reviewer"] * 4


def test_each_person_has_their_own_idempotency_keys(mine, theirs):
    sent = [
        key.post("classifications/", text=ROUTINE, headers={"Idempotency-Key": "1"}) for key in (mine, theirs, mine)
    ]
    assert [reply.status_code for reply in sent] == [201, 201, 200]


def test_a_personal_key_does_not_read_the_clients_failed_tasks(mine, theirs):
    output = theirs.post("uncompletable-tasks/", task_id="7", failure_reason="It timed out").json()
    assert mine.get(f"uncompletable-tasks/{output['output_id']}/").status_code == 404


def test_a_key_expires(reviewer):
    out = StringIO()
    call_command("create_api_key", "bot", "--for", "reviewer", "--days", "2", stdout=out)
    key = api_keys.find_key(secret := out.getvalue().strip())
    assert (key.person, (key.expires_at - timezone.now()).days) == (reviewer, 1)
    ApiKey.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert api_keys.find_key(secret) is None


def test_a_key_ends_for_good_when_its_person_leaves(mine, theirs, reviewer):
    for reviewer.is_active in (False, True):
        reviewer.save()
        assert [key.get("classifications/").status_code for key in (mine, theirs)] == [401, 200]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--for", "nobody"], "Nobody is named 'nobody'"),
        (["--for", ""], "Nobody is named ''"),
        (["--for", "reviewer", "--scope", "consume"], "can only submit"),
    ],
)
def test_a_personal_key_needs_a_person_and_no_scope_that_reaches_others(reviewer, flags, cause):
    with pytest.raises(CommandError, match=cause):
        call_command("create_api_key", "bot", *flags)
    assert not ApiKey.objects.exists()


def test_an_admin_makes_a_personal_key(api, administrator, reviewer):
    admin, page = signed_in(administrator), "/admin/classification/apikey/add/"
    fields = {"client": api.client.pk, "person": reviewer.pk, "per_minute": 60, "days": 7}
    assert "can only submit" in admin.post(page, fields | {"may": ["consume"]}).text
    admin.post(page, fields | {"may": ["submit"]})
    assert reviewer.api_keys.get().expires_at


def test_people_make_and_revoke_their_own_keys_for_clients_that_are_open_to_that(api, reviewer, colleague):
    browser, fields = signed_in(reviewer), {"key-client": api.client.pk, "key-days": 30}
    assert "Make a key" not in browser.get("/review/account/").text
    assert browser.post("/review/account/keys/", fields).status_code == 400
    configure_client(api.client.name, allows_personal_keys=True, actor="tests")
    secret = re.search(r'id="new-key">(\w+)', browser.post("/review/account/keys/", fields).text)[1]
    key = api_keys.find_key(secret)
    assert (key.person, key.scopes) == (reviewer, ["submit"])
    assert secret not in browser.get("/review/account/").text
    assert signed_in(colleague).post(f"/review/account/keys/{key.pk}/revoke/").status_code == 404
    browser.post(f"/review/account/keys/{key.pk}/revoke/")
    assert api_keys.find_key(secret) is None
