from datetime import timedelta

import pytest
from django.apps import apps
from django.utils import timezone

from classification.audit import chain
from classification.audit.verify import Tampered, verify
from classification.models import AuditRecord, Classification, Exchange, ExchangeEvent, Message
from classifier_site.background import retention
from review.models import SpotCheck
from tests.support.clients import decide_now
from tests.support.events import story
from tests.support.requests import HARMLESS_CALL, RISKY, RISKY_CALL, ROUTINE, VAGUE


@pytest.fixture
def after(monkeypatch):
    """Runs retention so many days from now."""
    start = timezone.now()

    def after(days):
        chain.seal()
        monkeypatch.setattr(timezone, "now", lambda: start + timedelta(days=days))
        retention.enforce()
        chain.seal()

    return after


def test_a_message_that_nobody_took_expires_with_an_event(api, consumer, after):
    routed = api.submit(ROUTINE)
    after(89)
    assert Message.objects.get().state == "pending"
    after(91)
    assert not Message.objects.exists()
    assert story(api.events(routed))[-1] == "outbox delivery_expired"
    assert api.events(routed)[-1]["details"]["queue"] == "decomposition"


def test_a_request_past_both_retentions_is_deleted_whole_and_the_trail_verifies(api, reviewer, after):
    api.act("answer", api.submit(VAGUE), text="Add an index to the orders table")
    decide_now(api.submit(RISKY), "approve", reviewer, note="Checked.", confirmed=True)
    decide_now(api.call(RISKY_CALL), "approve", reviewer, standing_minutes=5)
    SpotCheck.objects.create(classification=api.store(ROUTINE), decided_by="classifier")
    api.call(HARMLESS_CALL)
    api.submit(" ")
    api.post("ambiguity/", message=VAGUE)
    api.post("uncompletable-tasks/", task_id="t1", failure_reason="Timed out")
    for held in Classification.objects.filter(outcome_state=""):
        api.act("cancel", held)
    after(729)
    assert Classification.objects.count() == 7
    after(731)
    models = [model for app in ("classification", "escalation", "review") for model in apps.all_models[app].values()]
    left = {model.__name__ for model in models if model.objects.exists()}
    assert left <= {"ApiKey", "AuditHead", "AuditKey", "AuditRecord", "Client", "Identity", "Lease"}
    verify()


@pytest.mark.parametrize(("text", "audit"), [(30, 730), (730, 30), (0, 30)])
def test_a_request_stays_while_either_retention_lasts(api, after, settings, text, audit):
    settings.KEEP_TEXT, settings.KEEP_AUDIT = timedelta(days=text), timedelta(days=audit)
    api.submit(ROUTINE)
    after(100)
    assert Classification.objects.exists()


def test_an_exchange_stays_while_any_round_is_recent_or_held(api, after):
    first, held = api.submit(VAGUE), api.submit(RISKY)
    later = api.act("answer", first, text="Add an index to the orders table").json()
    Classification.objects.filter(id=later["classification_id"]).update(created_at=timezone.now() + timedelta(days=9))
    after(731)
    assert Classification.objects.count() == 3
    assert api.result(held)["outcome"] is None


def test_calls_that_passed_go_after_their_own_time_and_a_removed_record_still_shows(api, reviewer, after, settings):
    settings.KEEP_PASSED_CALLS = timedelta(days=7)
    passed, warned_of, approved = api.call(HARMLESS_CALL), api.call(HARMLESS_CALL), api.call(RISKY_CALL)
    api.act("escalate", warned_of, reason="It looks odd")
    for held in (warned_of, approved):
        decide_now(held, "approve", reviewer)
    api.submit(ROUTINE)
    after(8)
    id = passed["classification_id"]
    assert api.get(f"classifications/{id}/").status_code == 404
    assert (Exchange.objects.count(), ExchangeEvent.objects.filter(exchange=id).count()) == (3, 0)
    verify()
    assert AuditRecord.objects.filter(classification_id=id).delete()[0] == 1
    with pytest.raises(Tampered, match="is missing"):
        verify()
