import subprocess
from datetime import timedelta

import pytest
from django.utils import timezone

from classification.audit import chain
from classification.audit.verify import verify
from classification.handoff import push
from classification.models import AmbiguityCheck, Classification
from classifier_site.background import retention
from classifier_site.removal import deleting, erasing
from review.deciding.decisions import Action, ProposedDecision, decide
from tests.support.clients import decide_now
from tests.support.events import story
from tests.support.requests import CRITICAL, RISKY, ROUTINE
from tests.support.secrets import everything_stored
from tests.support.sessions import Session, goes_ahead
from tests.support.teams import configure


def test_erasing_reaches_every_copy_and_leaves_the_trail_whole(api, consumer, reviewer):
    kept = api.store(ROUTINE)
    first = api.store(
        "Deploy the zebra worker", history=[{"role": "user", "content": "about zebra"}], original_input="zebra?"
    )
    second = Classification.objects.get(
        id=api.act("answer", first, text="production, for zebra").json()["classification_id"]
    )
    decide(second, ProposedDecision(Action.APPROVE), revision=1, reviewer=reviewer)
    consumer.act("escalate", second, reason="zebra looks odd")
    api.post("ambiguity/", message="Enable zebra and disable zebra")
    assert "zebra" in everything_stored()

    assert erasing.erase_exchange(first, actor="tests") == 2
    erasing.erase_checks(AmbiguityCheck.objects.all(), actor="tests")
    assert "zebra" not in everything_stored()
    assert (api.result(second)["risk_level"], api.result(second)["outcome"]["state"]) == ("HIGH", "REJECTED")
    assert Classification.objects.get(pk=kept.pk).text == ROUTINE
    assert consumer.post("queues/clarification/pull/").status_code == 200
    chain.seal()
    verify()


@pytest.mark.parametrize(
    "remove",
    [
        lambda round: erasing.erase([round], actor="tests"),
        lambda round: erasing.erase_older_than(timezone.now()),
        lambda round: deleting.delete_requests(before=None, passed_calls_before=timezone.now()),
    ],
    ids=["erased", "expired", "deleted"],
)
def test_a_call_that_is_removed_still_counts_once_towards_its_sessions_limit(api, remove):
    within_200 = 'operation.effect == "pay" && totals.session.amount <= 200'
    configure(house_rules=[{"name": "small", "when": within_200, "then": "allow"}])
    session = Session(api)
    remove(session.refund(150))
    assert [goes_ahead(session.refund(amount)) for amount in (51, 50)] == [False, True]


@pytest.mark.parametrize("value", ["\x00", {"inner": float("nan")}])
def test_the_name_of_a_bad_unknown_field_is_told_to_the_caller_and_erased(api, value):
    result = api.post("classifications/", {"text": ROUTINE, "about zebra": value}).json()
    assert result["failure_code"] == "F02"
    assert "about zebra" in str(result)
    erasing.erase_exchange(Classification.objects.get(), actor="tests")
    assert "zebra" not in everything_stored()


def test_erasing_keeps_every_event_and_is_not_put_down_to_the_caller(api, consumer, reviewer):
    first = api.store(f"{RISKY} for zebra")
    decide_now(first, "ask", reviewer, question="Which zebra?")
    second = api.act("answer", first, text="The old zebra").json()
    consumer.act("escalate", second, reason="zebra again")
    decide_now(second, "deny", reviewer, note="No zebra")
    third = api.submit(RISKY, previous_classification_id=second["classification_id"])
    before = api.events(first)
    erasing.erase_exchange(first, actor="user:ops")
    after = api.events(first)
    assert "zebra" not in str(after)
    assert [{**event, "details": None} for event in after[: len(before)]] == [{**e, "details": None} for e in before]
    assert story(after[len(before) :]) == ["user:ops erased", "user:ops erased", "user:ops rejected", "user:ops erased"]
    assert api.result(third)["outcome"]["decided_by"] == "erasure"


def test_a_warning_about_an_erased_request_takes_its_go_ahead_back_and_brings_no_text(api, consumer):
    routed = api.store(ROUTINE)
    consumer.post(
        "queues/decomposition/ack/", ids=[consumer.post("queues/decomposition/pull/").json()["messages"][0]["id"]]
    )
    erasing.erase_exchange(routed, actor="tests")
    assert consumer.act("escalate", routed, reason="It named zebra").json()["outcome"]["state"] == "REJECTED"
    assert "downstream warned" in str(story(api.events(routed)))
    assert "zebra" not in everything_stored()


def test_retention_erases_old_text_unless_it_is_held(api, consumer, settings):
    delivered = api.store(ROUTINE)
    (message,) = consumer.post("queues/decomposition/pull/").json()["messages"]
    consumer.post("queues/decomposition/ack/", ids=[message["id"]])
    undelivered, held = api.store(ROUTINE), api.store(CRITICAL)
    Classification.objects.update(created_at=timezone.now() - timedelta(days=31))
    recent = api.store("Help")

    settings.KEEP_TEXT = timedelta(days=30)
    retention.enforce()
    assert set(Classification.objects.exclude(text="")) == {held, recent}
    assert story(api.events(undelivered))[-2:] == ["outbox delivery_expired", "system erased"]
    assert api.result(undelivered)["outcome"]["state"] == "CLASSIFIED"
    assert consumer.post("queues/decomposition/pull/").json()["messages"] == []
    assert api.result(delivered)["outcome"]["primary_category"] == "CODE_GENERATION"


def test_an_unread_notice_keeps_no_text_and_an_erased_go_ahead_is_not_replayed(api, consumer, reviewer):
    approved = api.store(RISKY)
    decide(approved, ProposedDecision(Action.APPROVE), revision=1, reviewer=reviewer)
    (message,) = consumer.post("queues/decomposition/pull/").json()["messages"]
    consumer.post("queues/decomposition/ack/", ids=[message["id"]])
    erasing.erase_older_than(timezone.now())
    assert Classification.objects.get().text == ""
    assert push.replay(approved.messages.all(), actor="tests") == 0


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("how", ["an admin", "retention"])
def test_erased_text_is_in_no_file_of_the_data_folder(api, settings, how):
    stored = api.store(f"{RISKY} for the quagga")
    api.act("cancel", stored)
    if how == "an admin":
        erasing.erase([stored], actor="tests")
    else:
        settings.KEEP_TEXT = timedelta(microseconds=1)
        retention.enforce()
    # Read by another process, because closing a file here would drop the locks that SQLite holds on it.
    search = subprocess.run(["grep", "-rl", "quagga", settings.HOME], capture_output=True, text=True)
    assert (search.returncode, search.stdout) == (1, "")
