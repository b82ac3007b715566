import json
import zlib

import pytest

from classification.audit import keys
from classification.audit.entries import sha256
from classification.intake import new_rounds
from classification.models import Classification, Label
from classification.policies import labels
from classification.policies.policy_versions import load_policy
from classification.privacy import originals
from classification.privacy.masking import MASK
from classifier_site.removal.erasing import erase_exchange
from tests.support.clients import decide_now, page_of, signed_in
from tests.support.requests import NO_ENVIRONMENT, RISKY, ROUTINE, VAGUE, bash
from tests.support.secrets import PASSWORD, SECRET, everything_stored, shows_part_of
from tests.support.sessions import Session

OTHER = SECRET[::-1]
ONCE = {"Idempotency-Key": "once"}


def pulled(consumer, queue):
    return [message["data"] for message in consumer.post(f"queues/{queue}/pull/").json()["messages"]]


@pytest.fixture
def rotate(settings):
    settings.AUDIT_KEYS = [keys.new_secret()]
    return lambda: settings.AUDIT_KEYS.insert(0, keys.new_secret())


@pytest.mark.parametrize(
    "text",
    [
        f"{ROUTINE}, with the token {SECRET}",
        f"{VAGUE} password={SECRET}",
        f"{RISKY} with password: {SECRET}",
        f"Turn on API_KEY={SECRET} and turn off API_KEY={SECRET}",
        f"Fix the bug in the {'very ' * 9}old ghp_{SECRET}{SECRET} and write a poem about ghp_{SECRET}{SECRET}",
        f"Run `PGPASSWORD='{PASSWORD}' psql -c 'DROP TABLE orders'` in production",
        "Delete it",
    ],
)
def test_no_secret_in_words_is_stored_shown_or_handed_to_a_person(api, consumer, reviewer, text):
    history = [{"role": "user", "content": f"Look at the file with secret={SECRET} and at notes.txt"}]
    result = api.submit(text, history=history, **{f"ghp_{SECRET}": 1})
    consumer.act("escalate", result, reason=f"It has api_key={OTHER} in it")
    stored = Classification.objects.get()
    page = signed_in(reviewer).get(page_of(stored)).text
    decide_now(stored, "override", reviewer, changes={"primary_category": "TESTING"}, note="No", confirmed=True)
    shown = json.dumps([result, page, pulled(consumer, "human_review"), api.events(result)]) + everything_stored()
    assert not any(shows_part_of(secret, shown) for secret in (SECRET, OTHER, PASSWORD))
    assert stored.input_hash == sha256(stored.text)
    assert all(m["phrase"] in stored.text[m["start"] : m["end"]] for m in result["explanation"]["matches"])


@pytest.mark.parametrize("field", ["cwd", "root", "repository", "branch", "environment", "agent"])
def test_a_secret_in_a_calls_context_is_masked_and_still_read_by_rules(api, field):
    sent = f"shop-ghp_{SECRET}{SECRET}"
    result = api.call(bash("git push --force origin main"), context={field: sent})
    assert not shows_part_of(SECRET, json.dumps(result) + everything_stored())
    assert getattr(new_rounds.request_of(Classification.objects.get()).call_context, field) == sent


@pytest.mark.parametrize("secret", [SECRET, PASSWORD, "marzipan77!"])
def test_a_bare_reply_to_a_question_that_asks_for_a_secret_is_masked(api, reviewer, secret):
    question = "What is the database password?"
    held = api.submit(RISKY)
    decide_now(held, "ask", reviewer, question=question)
    answered = api.act("answer", held, text=secret).text
    chat = api.post("classifications/", text=secret, history=[{"role": "assistant", "content": question}]).text
    assert not shows_part_of(secret, answered + chat + everything_stored())


def test_a_bare_reply_to_any_other_question_stays(api):
    assert api.store(SECRET, history=[{"role": "assistant", "content": "Which token is to be renamed?"}]).text == SECRET


@pytest.mark.parametrize(
    "command",
    [
        f"redis-cli -h cache -a {SECRET} flushall",
        f"curl -X DELETE 'https://kim:{SECRET}@api.example/users?token={SECRET}'",
        f"kubectl delete namespace shop --token {SECRET}",
    ],
)
def test_a_denial_is_remembered_without_a_hash_of_the_calls_secret(api, reviewer, command):
    session = Session(api)
    decide_now(session.run(command), "deny", reviewer, note="No.")
    assert str(zlib.crc32(SECRET.lower().encode())) not in everything_stored()
    assert any("earlier_denial" in each for each in session.run(command).verdict["operations"])


def test_a_held_request_still_shows_what_it_would_do(api):
    stored = api.store(f"Run `PASSWORD={SECRET};rm -rf /srv/uploads` on the production server")
    assert stored.is_held
    assert f"{MASK};rm -rf /srv/uploads" in stored.text


def test_the_text_is_judged_as_it_was_sent_then_and_later(api):
    rule = {"name": "that key", "when": f"text.contains('{SECRET}')", "then": "deny"}
    load_policy("strict", config={"extends": "default", "house_rules": [rule]}, examples=None, actor="tests")
    first = api.store(f"{VAGUE} password={SECRET}", policy="strict")
    assert first.reason == "HOUSE_RULE"
    assert SECRET in new_rounds.request_of(first).text


def test_the_go_ahead_has_everything_as_it_was_sent_after_rounds_and_a_rotation(rotate, api, consumer, reviewer):
    texts = [f"{NO_ENVIRONMENT} with TOKEN={SECRET}", f"{NO_ENVIRONMENT} now with TOKEN={SECRET}"]
    metadata, answer = {"callback_token": SECRET}, f"Staging, where the password is {OTHER}"
    first = api.submit(texts[0], metadata=metadata, min_risk="HIGH")
    second = api.submit(texts[1], previous_classification_id=first["classification_id"])
    decide_now(second, "ask", reviewer, question="Where to?")
    rotate()
    third = api.act("answer", second, text=answer).json()
    decide_now(third, "approve", reviewer, note="Checked.", confirmed=True)

    (go_ahead,) = pulled(consumer, "decomposition")
    assert [*go_ahead["earlier_inputs"], go_ahead["clarified_input"]] == texts
    assert go_ahead["clarification_responses"][-1] == answer
    for message in [go_ahead, *pulled(consumer, "human_review"), *pulled(consumer, "clarification")]:
        assert message["metadata"] == message["result"]["metadata"] == metadata
    assert not any(shows_part_of(secret, json.dumps(third) + everything_stored()) for secret in (SECRET, OTHER))


def test_originals_are_kept_only_where_something_was_masked_and_go_with_the_text(api):
    assert api.store(ROUTINE, metadata={"ticket": 7}).originals is None
    stored = api.store(f"{ROUTINE} token={SECRET}", metadata={"ticket": 7})
    assert stored.originals
    erase_exchange(stored, actor="tests")
    stored.refresh_from_db()
    assert (stored.originals, stored.metadata) == (None, {})


@pytest.mark.parametrize(
    "body", [lambda s: {"text": f"{ROUTINE} token={s}"}, lambda s: {"tool_call": bash(f"TOKEN={s} ls")}]
)
def test_a_retry_is_recognised_after_a_rotation_and_another_secret_is_not(rotate, api, body):
    assert api.post("classifications/", body(SECRET), headers=ONCE).status_code == 201
    rotate()
    assert [api.post("classifications/", body(s), headers=ONCE).status_code for s in (SECRET, OTHER)] == [200, 409]


def test_no_stored_hash_can_test_a_guess_without_the_key(api):
    for secret in (SECRET, OTHER):
        api.call(bash(f"TOKEN={secret} ls"))
    first, second = Classification.objects.all()
    assert first.input_hash == second.input_hash
    assert first.secrets_hash != second.secrets_hash
    assert sha256(json.dumps(["Bash", {"command": f"TOKEN={SECRET} ls"}, None, None])) not in everything_stored()


def test_a_standing_approval_does_not_cover_the_same_call_with_another_secret(api, reviewer):
    def push(secret):
        return api.call(bash(f"git push --force https://kim:{secret}@git.example/shop release"))

    decide_now(push(SECRET), "approve", reviewer, standing_minutes=60)
    assert push(SECRET)["outcome"]["state"] == "CLASSIFIED"
    assert push(OTHER)["outcome"] is None
    assert push(MASK * len(SECRET))["outcome"] is None


def test_a_label_holds_no_secret_and_applies_only_to_the_same_one(api):
    same, again, other = (api.store(f"{ROUTINE} with password={secret}") for secret in (SECRET, SECRET, OTHER))
    labels.teach(same, category="TESTING", risk=None)
    assert SECRET not in Label.objects.get().text
    assert labels.precedent_for(originals.as_sent(again)).category == "TESTING"
    assert labels.precedent_for(originals.as_sent(other)) is None


def test_a_warning_with_another_secret_is_a_new_warning(api, consumer):
    held = api.submit(RISKY)
    revisions = [
        consumer.act("escalate", held, reason=f"token={s}").json()["revision"] for s in (SECRET, SECRET, OTHER)
    ]
    assert revisions == [2, 2, 3]


def test_a_reviewers_note_and_question_are_masked(api, reviewer):
    decide_now(api.submit(RISKY), "ask", reviewer, question=f"Is it token={SECRET}?", note=f"I tried token={SECRET}")
    assert SECRET not in everything_stored()


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("ambiguity/", {"message": f"Turn on token={SECRET} and turn off token={SECRET}"}),
        ("uncompletable-tasks/", {"task_id": "t1", "failure_reason": f"Timed out on https://app:{SECRET}@db/"}),
        ("classifications/", {"text": f"token={SECRET}", "min_risk": "?", "metadata": {"password": SECRET}}),
        ("classifications/", f'{{"text": "Use \\"password\\": \\"{SECRET}\\"'.encode()),
    ],
)
def test_checks_tasks_and_rejected_bodies_are_masked(api, path, body):
    reply = api.post(path, body)
    assert MASK in everything_stored()
    assert not shows_part_of(SECRET, reply.text + everything_stored())


def test_an_export_has_neither_the_secret_nor_the_words_that_looked_for_it(api, auditor):
    stored = api.store(f"{ROUTINE} token={SECRET}")
    form = {"action": "export_json_lines", "select_across": "1", "_selected_action": stored.pk, "index": 0}
    replies = [signed_in(auditor).post(f"/admin/classification/classification/?q={q}", form) for q in ("", SECRET)]
    exported = b"".join(replies[0].streaming_content).decode()
    assert "factorial" in exported
    assert "originals" not in exported
    assert '"q": "[secret]"' in everything_stored()
    assert SECRET not in exported + everything_stored()
