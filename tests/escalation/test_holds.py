from datetime import timedelta
from functools import partial

import pytest
from django.utils import timezone

from classification.audit import chain
from classification.audit.verify import verify
from classification.common.errors import Conflict
from classification.models import Classification, Message
from escalation import holds
from escalation.models import Escalation
from review.accounts.people import create_user
from review.deciding.decisions import Action, ProposedDecision, decide
from tests.support.clients import Api, at_once
from tests.support.events import assert_events_give_the_stored_state
from tests.support.requests import CRITICAL, RISKY, ROUTINE
from tests.support.server import PASSWORD


def test_the_queue_runs_immediate_then_risk_holds_then_by_age(api):
    unsure, risky, later_unsure, critical = map(api.store_uncertain, (ROUTINE, RISKY, ROUTINE, CRITICAL))
    queue = Escalation.objects.queue()
    assert [item.classification for item in queue] == [critical, risky, unsure, later_unsure]
    assert [item.due_at - item.created_at for item in queue[:2]] == [timedelta(minutes=15), timedelta(hours=4)]
    assert {item.expires_at - item.created_at for item in queue} == {timedelta(hours=72)}


def test_asking_for_a_person_takes_the_outcome_away_once(api, consumer, reviewer):
    routed = api.store(ROUTINE)
    held = consumer.act("escalate", routed, reason="It looks odd").json()
    assert (held["state_transition"], held["outcome"], held["revision"]) == ("CLASSIFIED", None, 2)
    assert held["escalation_reason"] == held["hold"]["escalation_reason"] == "REQUESTED"
    assert [m.type for m in Message.objects.filter(state="pending").order_by("created_at")] == [
        "request.withdrawn",
        "request.escalated",
    ]
    assert consumer.act("escalate", routed, reason="It looks odd").json() == held

    decide(routed, ProposedDecision(Action.APPROVE), revision=2, reviewer=reviewer)
    assert consumer.act("escalate", routed, reason="It looks odd").json()["outcome"]["state"] == "CLASSIFIED"


def test_cancelling_closes_the_hold_for_good(api):
    held = api.submit(CRITICAL)
    cancelled = api.act("cancel", held).json()
    assert [cancelled["outcome"][name] for name in ("state", "reason", "decided_by")] == [
        "REJECTED",
        "CANCELLED",
        "caller",
    ]
    assert not Escalation.objects.open().exists()
    assert api.act("cancel", held).json() == cancelled
    assert api.act("escalate", held, reason="undo").status_code == 409


def test_silence_never_approves(api, reviewer):
    waiting = api.store(RISKY)
    late = api.store(RISKY, expires_at=(timezone.now() - timedelta(seconds=1)).isoformat())
    with pytest.raises(Conflict, match="expired"):
        decide(late, ProposedDecision(Action.APPROVE), revision=1, reviewer=reviewer)
    assert holds.has_expired()
    holds.expire()
    outcome = api.result(late)["outcome"]
    assert (outcome["state"], outcome["reason"], outcome["decided_by"]) == ("REJECTED", "REVIEW_EXPIRED", "expiry")
    assert api.result(waiting)["outcome"] is None


@pytest.mark.django_db(transaction=True)
def test_a_cancellation_racing_an_approval_always_ends_cancelled():
    api, reviewer = Api(), create_user("reviewer", password=PASSWORD, roles=["reviewer"], actor="tests")
    for _ in range(5):
        held = api.store(RISKY)
        cancelled, _ = at_once(
            lambda held=held: api.act("cancel", held),
            lambda held=held: decide(held, ProposedDecision(Action.APPROVE), revision=1, reviewer=reviewer),
        )
        assert cancelled.status_code == 200
    assert set(Classification.objects.values_list("decided_by", flat=True)) == {"caller"}
    assert not Message.objects.filter(type="request.classified", state="pending").exists()
    chain.seal()
    verify()


@pytest.mark.django_db(transaction=True)
def test_of_two_sweeps_and_a_cancellation_racing_for_an_expired_hold_one_ends_it():
    api = Api()
    for _ in range(5):
        held = api.store(RISKY, expires_at=timezone.now().isoformat())
        ended = at_once(holds.expire, holds.expire, partial(holds.cancel, held, client=api.client))
        assert ended[:2] == [None, None]
        assert [event["kind"] for event in api.events(held)[3:]] in (["expired"], ["withdrawn"])
    assert_events_give_the_stored_state()
