import io
from contextlib import contextmanager
from unittest.mock import patch

from django.core.management import call_command

from classification.models import Classification
from classification.privacy import originals
from classification.privacy.masking import Masker
from classifier_site.removal.erasing import erase_exchange
from tests.support.clients import decide_now
from tests.support.requests import RISKY, ROUTINE, bash
from tests.support.secrets import SECRET, everything_stored

BODY = {"text": f"{ROUTINE} with token={SECRET}", "metadata": {"password": SECRET}}
ONCE = {"Idempotency-Key": "once"}


@contextmanager
def as_an_earlier_release():
    """Nothing is masked, and no hash is keyed."""
    with (
        patch.object(Masker, "_spans", lambda self, text: []),
        patch.object(Masker, "_mask_and_remember", lambda self, text, name: text),
        patch.object(originals, "keyed_hash", lambda digest: digest),
    ):
        yield


def mask_secrets():
    call_command("mask_secrets", stdout=io.StringIO())


def test_one_command_masks_earlier_rows_and_a_second_run_changes_nothing(api, consumer, reviewer):
    with as_an_earlier_release():
        held = api.submit(f"{RISKY} with token={SECRET}")
        consumer.act("escalate", held, reason=f"It has token={SECRET}")
        decide_now(held, "ask", reviewer, question="Why?")
        answered = api.act("answer", held, text=f"For token={SECRET}").json()
        decide_now(answered, "override", reviewer, changes={"primary_category": "TESTING"}, confirmed=True, note="Ok")
        api.call(bash(f"ENCRYPTION_KEY={SECRET} ./deploy --force"))
        api.submit(f"token={SECRET}", min_risk="?")
        api.post("ambiguity/", message=f"Turn on token={SECRET} and turn off token={SECRET}")
        api.post("uncompletable-tasks/", task_id="t1", failure_reason=f"token={SECRET} was refused")
        erased = api.store(ROUTINE)
        erase_exchange(erased, actor="tests")
        Classification.objects.filter(pk=erased.pk).update(metadata={"mail": SECRET})
    hashes = {round.input_hash for round in Classification.objects.filter(text__contains=SECRET)}
    mask_secrets()
    assert SECRET not in everything_stored()
    assert hashes.isdisjoint(Classification.objects.values_list("input_hash", flat=True))
    once = list(Classification.objects.order_by("pk").values())
    mask_secrets()
    assert list(Classification.objects.order_by("pk").values()) == once


def test_an_earlier_request_is_recognised_before_and_after_and_its_go_ahead_is_whole(api, consumer):
    with as_an_earlier_release():
        api.post("classifications/", BODY, headers=ONCE)
    assert api.post("classifications/", BODY, headers=ONCE).status_code == 200
    mask_secrets()
    assert api.post("classifications/", BODY, headers=ONCE).status_code == 200
    (message,) = consumer.post("queues/decomposition/pull/").json()["messages"]
    assert (message["data"]["clarified_input"], message["data"]["metadata"]) == (BODY["text"], BODY["metadata"])
