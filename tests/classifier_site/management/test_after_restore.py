"""The step between restoring a backup and serving it."""

import io
from datetime import timedelta

import pytest
from django.core.management import call_command
from django.utils import timezone

from classification.handoff import push
from classification.handoff.destinations import remove_destination, set_destination
from classification.models import Destination, Message
from tests.support.clients import decide_now, signed_in
from tests.support.requests import CRITICAL, RISKY_CALL, ROUTINE
from tests.support.teams import configure

MESSAGES = "/admin/classification/message/"


def after_restore():
    call_command("after_restore", stdout=(out := io.StringIO()))
    return out.getvalue()


def pulled(consumer):
    return [each["type"] for each in consumer.post("queues/decomposition/pull/").json()["messages"]]


def act_on_all(user, action):
    signed_in(user).post(MESSAGES, {"action": action, "_selected_action": Message.objects.values_list("id", flat=True)})


def test_only_a_person_sends_a_go_ahead_that_was_unsent_at_the_backup(api, consumer, receiver, administrator):
    old = api.store(ROUTINE)
    old.messages.update(attempted_at=timezone.now() - timedelta(hours=1))
    assert "Go-aheads parked: 1" in after_restore()
    assert (api.result(old)["delivery"][0]["state"], pulled(consumer)) == ("parked", [])

    # A new destination, a probe, the destination's recovery and its removal each send other parked messages.
    destination = set_destination("decomposition", receiver.url, actor="tests")
    Destination.objects.update(failing_since=timezone.now())
    new = api.store(ROUTINE)
    new.messages.update(due_at=timezone.now())
    push.probe()
    push.drain("decomposition")
    push.drain("decomposition")
    assert (new.messages.get().state, old.messages.get().attempts.count()) == ("delivered", 0)
    remove_destination(destination, actor="tests")
    new.messages.all().delete()
    act_on_all(administrator, "replay")
    assert pulled(consumer) == []

    act_on_all(administrator, "release")
    assert pulled(consumer) == ["request.classified"]


@pytest.mark.parametrize("ending", ["denied", "cancelled"])
def test_a_withheld_go_ahead_that_is_taken_back_can_no_longer_be_sent(api, consumer, administrator, ending):
    routed = api.store(ROUTINE)
    after_restore()
    if ending == "denied":
        decide_now(routed, "deny", administrator, note="Cancelled since the backup")
    else:
        api.act("cancel", routed)
    act_on_all(administrator, "release")
    assert (api.result(routed)["outcome"]["state"], pulled(consumer)) == ("REJECTED", ["request.withdrawn"])


def test_approvals_that_could_release_something_new_are_ended(api, reviewer, colleague):
    configure(approvals={"CRITICAL": 2})
    decide_now(api.call(RISKY_CALL), "approve", reviewer, standing_minutes=60)
    decide_now(held := api.store(CRITICAL), "approve", reviewer, note="Checked", confirmed=True)
    assert after_restore().startswith("Go-aheads parked: 1\nStanding approvals revoked: 1\nFirst approvals voided: 1")
    assert api.call(RISKY_CALL)["outcome"] is None
    assert decide_now(held, "approve", colleague, note="Checked", confirmed=True).occasion == "first_approval"
    assert "Go-aheads parked: 0" in after_restore()
