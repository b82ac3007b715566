"""An exchange's history: what it says, and that nothing in it is lost to a race."""

import uuid

import pytest

from classification import actions
from classification.common.errors import Conflict
from classification.intake import new_rounds
from classification.models import Classification, ExchangeEvent
from classification.models.exchanges import HistoryRewritten
from classification.rounds import events
from classifier_site.removal import erasing
from escalation.llm import tier
from review.deciding.decisions import Action, ProposedDecision, Seen, decide, decide_in_bulk
from review.models import SpotCheck
from tests.support.clients import Api, decide_now, signed_in
from tests.support.events import assert_events_give_the_stored_state, story
from tests.support.llm import opinion, says
from tests.support.requests import NO_ENVIRONMENT, RISKY, ROUTINE

HELD = ["client:upstream submitted", "classifier judged", "classifier held"]


def timeline(auditor, classification):
    """Who did what, as the admin shows it."""
    page = signed_in(auditor).get(f"/admin/classification/classification/{classification.id}/change/")
    return [f"{entry.who}: {entry.what}" for entry in page.context["entries"]]


def test_any_round_gives_the_whole_exchange_to_its_client_and_to_consumers_alone(api, consumer, reviewer):
    first = api.store(RISKY, requester="dana")
    decide_now(first, "ask", reviewer, question="Which branch?")
    second = api.act("answer", first, text="Mine").json()
    told = api.events(second)
    assert story(told) == [
        *HELD,
        "user:reviewer reviewed",
        "user:reviewer asked",
        "client:upstream submitted",
        "client:upstream answered",
        *HELD[1:],
    ]
    assert told[6] == {
        "at": told[6]["at"],
        "actor": "client:upstream",
        "kind": "answered",
        "classification_id": second["classification_id"],
        "revision": 1,
        "details": {"question": "Which branch?", "answer": "Mine"},
    }
    assert [event["at"] for event in told] == sorted(event["at"] for event in told)
    assert api.events(first) == consumer.events(first) == told
    assert Api("other").get(f"classifications/{first.id}/events/").status_code == 404


def test_an_event_cannot_be_changed_or_removed(api):
    api.submit(ROUTINE)
    event = ExchangeEvent.objects.first()
    for rewrite in (event.save, event.delete, ExchangeEvent.objects.all().delete, ExchangeEvent.objects.update):
        with pytest.raises(HistoryRewritten):
            rewrite()


def test_a_change_made_against_an_older_version_is_refused(api):
    stale = new_rounds.rounds_of(api.client).get(id=api.store(RISKY).id)
    api.submit(RISKY, previous_classification_id=str(stale.id))
    with pytest.raises(events.ExchangeChanged):
        actions.warn(stale, warning="Too late", actor="tests")
    assert api.result(stale)["revision"] == 1


def test_each_new_warning_is_kept_and_refuses_a_decision_made_without_it(api, consumer, reviewer, auditor):
    held = api.store(RISKY)
    warnings = [(api, "Phished"), (consumer, "Phished"), (consumer, "Phished"), (consumer, "Twice now")]
    assert [who.act("escalate", held, reason=why).json()["revision"] for who, why in warnings] == [2, 3, 3, 4]
    with pytest.raises(Conflict, match="changed"):
        decide(held, ProposedDecision(Action.APPROVE), revision=3, reviewer=reviewer)
    assert [event["details"]["warning"] for event in api.events(held)[3:]] == ["Phished", "Phished", "Twice now"]
    assert timeline(auditor, held)[2:4] == ["classifier: Held: high risk, high priority", "upstream: Warned"]


def test_a_warning_about_another_round_refuses_the_decision_too_and_keeps_it_out_of_bulk(api, consumer, reviewer):
    first = api.store_uncertain()
    second = api.store(f"{ROUTINE}.", previous_classification_id=str(first.id))
    version = second.exchange.version
    consumer.act("escalate", first, reason="This sender was phished")
    with pytest.raises(Conflict, match="changed"):
        decide(second, ProposedDecision(Action.APPROVE), revision=1, version=version, reviewer=reviewer)
    assert "This sender was phished" in signed_in(reviewer).get(f"/review/requests/{second.id}/").text
    assert (
        decide_in_bulk({second.id: Seen(1, version + 1)}, ProposedDecision(Action.APPROVE), reviewer=reviewer)[0] == 0
    )


def test_the_timeline_credits_the_llm_with_its_raise_and_keeps_its_corrected_release(api, llm, reviewer, auditor):
    llm.script = [says(opinion(risk_level="CRITICAL")), says(opinion())]
    raised, released = api.store_uncertain(), api.store_uncertain()
    tier.run_next()
    tier.run_next()
    decide_now(released, "deny", reviewer, note="Out of scope")
    first_hold = "classifier: Held: low confidence, high priority"
    assert timeline(auditor, raised)[2:] == [
        first_hold,
        "llm: Reported",
        "llm: Held: critical risk, immediate priority",
    ]
    assert timeline(auditor, released)[2:] == [
        first_hold,
        "llm: Reported",
        "llm: Routed",
        "reviewer: Chose to deny (correction)",
        "reviewer: Denied",
    ]
    assert raised.exchange.events.last().at >= raised.llm_calls.get().finished_at
    assert_events_give_the_stored_state()


def test_the_timeline_has_a_question_and_says_who_erased(api, reviewer, auditor):
    first = api.store(RISKY)
    decide_now(first, "ask", reviewer, question="Which branch?")
    api.act("answer", first, text="Mine")
    erasing.erase_exchange(first, actor="user:ops")
    told = timeline(auditor, first)
    assert told[4:7] == ["reviewer: Asked a question", "upstream: Submitted", "upstream: Answered"]
    assert told[-3:] == ["ops: Erased the text", "ops: Stopped, as its text was erased", "ops: Erased the text"]


@pytest.fixture(params=["first_round", "stored_under", "continue_from", "request_of"])
def meanwhile(request, monkeypatch):
    """Has something happen just after one of the steps by which a new round reads its exchange."""
    step = getattr(new_rounds, request.param)

    def meanwhile(happen):
        def step_and_happen(*arguments):
            found = step(*arguments)
            monkeypatch.undo()
            happen()
            return found

        monkeypatch.setattr(new_rounds, request.param, step_and_happen)

    return meanwhile


def test_denying_an_answered_round_holds_the_round_being_judged(api, reviewer, meanwhile):
    first = api.store(NO_ENVIRONMENT)
    SpotCheck.objects.create(classification=first)
    second = api.act("answer", first, text="staging").json()
    decide_now(second, "ask", reviewer, question="Which region?")
    meanwhile(lambda: decide_now(first, "deny", reviewer, note="Not this week"))
    assert api.act("answer", second, text="Frankfurt").json()["escalation_reason"] == "EARLIER_HOLD"


def test_a_round_that_comes_in_and_is_denied_holds_the_round_being_judged(api, reviewer, meanwhile):
    follows = {"previous_classification_id": api.submit(ROUTINE)["classification_id"]}
    meanwhile(lambda: decide_now(api.store(ROUTINE, **follows), "deny", reviewer, note="No"))
    assert api.submit(ROUTINE, **follows)["escalation_reason"] == "EARLIER_HOLD"


@pytest.mark.parametrize("how", ["an answer", "a named round", "the same id"])
def test_text_that_is_erased_while_the_next_round_is_judged_is_not_copied_into_it(api, reviewer, meanwhile, how):
    id = str(uuid.uuid4())
    first = api.store(f"{RISKY} for zebra", clarification_id=id, history=[{"role": "user", "content": "zebra"}])
    decide_now(first, "ask", reviewer, question="Which zebra?")
    meanwhile(lambda: erasing.erase_exchange(first, actor="tests"))
    if how == "an answer":
        assert api.act("answer", first, text="Mine").status_code == 409
    else:
        link = {"clarification_id": id} if how == "the same id" else {"previous_classification_id": str(first.id)}
        assert api.submit(ROUTINE, **link)["escalation_reason"] == "EARLIER_HOLD"
    assert "zebra" not in str([*Classification.objects.values(), *ExchangeEvent.objects.values()])
