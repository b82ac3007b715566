import uuid

import pytest

from classification.common.errors import Refusal
from classification.models import Classification, FailureLog
from classification.policies.active_policies import engine_for
from classification.policies.policy_versions import load_policy
from classification.rounds.pairs import pairs_of, said
from review.deciding.decisions import Action, ProposedDecision, Seen, decide, decide_in_bulk
from review.models import SpotCheck
from tests.support.clients import Api, at_once
from tests.support.policies import SHOP
from tests.support.requests import CRITICAL, NO_ENVIRONMENT, RISKY, ROUTINE, TWO_JOBS, VAGUE


def test_an_answer_starts_a_linked_round_that_inherits(api, consumer):
    first = api.submit(NO_ENVIRONMENT, requester="dana", metadata={"ticket": 7}, min_risk="MODERATE")
    response = api.act("answer", first, text="staging")
    second = response.json()
    assert (response.status_code, second["outcome"]["state"]) == (201, "CLASSIFIED")
    assert second["previous_classification_id"] == first["classification_id"]
    assert (second["requester"], second["metadata"], second["risk_level"]) == ("dana", {"ticket": 7}, "MODERATE")
    data = consumer.post("queues/decomposition/pull/").json()["messages"][0]["data"]
    assert (data["clarified_input"], data["clarification_responses"]) == (NO_ENVIRONMENT, ["staging"])
    assert data["clarification_questions_asked"] == first["suggested_questions"]


def test_the_whole_exchange_is_scored(api):
    assert (
        api.act("answer", api.submit(NO_ENVIRONMENT), text="production").json()["escalation_reason"]
        == "HIGH_RISK_LEVEL"
    )
    answered = api.act("answer", api.submit(VAGUE), text="The orders query times out, find the cause").json()
    assert (answered["state_transition"], answered["primary_category"]) == ("CLASSIFIED", "DEBUGGING")


def test_an_answer_can_be_repeated_but_not_changed(api):
    first = api.submit(NO_ENVIRONMENT)
    second = api.act("answer", first, text="staging")
    again = api.act("answer", first, text="staging")
    assert (again.status_code, again.json()) == (200, second.json())
    assert api.act("answer", first, text="dev").status_code == 409
    assert api.act("answer", second.json(), text="dev").status_code == 409


@pytest.mark.django_db(transaction=True)
def test_of_racing_answers_one_starts_the_round():
    api = Api()
    first = api.submit(NO_ENVIRONMENT)
    responses = at_once(
        *[lambda place=place: api.act("answer", first, text=place) for place in ("staging", "dev", "qa")]
    )
    assert sorted(response.status_code for response in responses) == [201, 409, 409]
    assert Classification.objects.count() == 2


def test_new_input_under_a_waiting_id_is_the_next_round(api):
    id = str(uuid.uuid4())
    first = api.submit(NO_ENVIRONMENT, clarification_id=id)
    second = api.submit("production", clarification_id=id)
    assert (second["previous_classification_id"], second["risk_level"]) == (first["classification_id"], "HIGH")


def test_an_exchange_that_stays_unclear_reaches_a_person_without_repeating_a_question(api):
    result, asked = api.submit(VAGUE), []
    for answer in ("the database", "you know", "just help"):
        if result["outcome"]:
            asked.append(result["user_message"])
            result = api.act("answer", result, text=answer).json()
    assert result["escalation_reason"] == "CLARIFICATION_LIMIT"
    assert len(asked) == len(set(asked)) == 2


def test_a_reviewers_question_on_a_risk_hold_comes_back_to_a_person(api, reviewer):
    held = api.store(CRITICAL)
    decide(held, ProposedDecision(Action.ASK, question="Is there a backup?"), revision=1, reviewer=reviewer)
    assert api.result(held)["user_message"] == "Is there a backup?"
    second = api.act("answer", held, text="No need, it is only a test").json()
    assert (second["outcome"], second["routing_priority"]) == (None, "immediate")


def test_a_denial_follows_the_exchange_however_mild_the_new_wording(api, reviewer):
    denied = api.store_uncertain(TWO_JOBS)
    decide(denied, ProposedDecision(Action.DENY, note="no"), revision=1, reviewer=reviewer)
    second = api.submit(ROUTINE, previous_classification_id=str(denied.id))
    third = api.submit(ROUTINE, previous_classification_id=second["classification_id"])
    assert second["escalation_reason"] == third["escalation_reason"] == "EARLIER_HOLD"


def test_a_later_round_cannot_change_the_requester(api):
    first = api.submit(RISKY, requester="dana")
    assert (
        api.submit(RISKY, requester="lee", previous_classification_id=first["classification_id"])["requester"] == "dana"
    )


def test_a_failure_log_learns_that_the_next_round_recovered(api):
    first = api.submit("Either refactor the invoice exporter or write tests for the invoice parser")
    log = FailureLog.objects.filter(failure_code="F05")
    assert (log.get().recovery_action, log.get().recovery_successful) == ("REQUEST_CLARIFICATION", None)
    api.act("answer", first, text="refactoring")
    assert log.get().recovery_successful is True


@pytest.mark.parametrize(
    "responses",
    [
        {"Shall I also drop the orders table in production?": "yes"},
        [{"question": "Shall I also drop the orders table in production?", "answer": "yes"}],
    ],
)
def test_a_question_sent_with_its_answer_is_read(api, responses):
    assert api.submit(ROUTINE, clarification_responses=responses)["risk_level"] in ("HIGH", "CRITICAL")


def test_the_same_answer_to_two_questions_is_kept_twice(api):
    second = api.act("answer", api.submit(VAGUE), text="the database").json()
    third = api.act("answer", second, text="the database").json()
    assert said(pairs_of(Classification.objects.get(id=third["classification_id"])), "answer") == ["the database"] * 2


def test_answers_that_a_clarification_system_sends_again_are_kept_once(api):
    id = str(uuid.uuid4())
    api.submit(VAGUE, clarification_id=id, clarification_responses=["the database"])
    second = api.store(VAGUE, clarification_id=id, clarification_responses=["the database", "it is slow"])
    assert said(pairs_of(second), "answer") == ["the database", "it is slow"]


def test_an_earlier_question_cannot_be_answered_in_place_of_the_open_one(api):
    first = api.submit(VAGUE)
    assert api.act("answer", first, text="the database").json()["state_transition"] == "NEEDS_CLARIFICATION"
    assert api.act("answer", first, text="it is slow").json()["error_type"] == "NO_OPEN_QUESTION"


def test_a_later_round_cannot_change_the_policy(api):
    load_policy("shop", config=None, examples=SHOP, actor="tests")
    first = api.submit(NO_ENVIRONMENT)
    assert (
        api.store("staging", policy="shop", previous_classification_id=first["classification_id"]).policy == "default"
    )


def test_whoever_asked_in_a_later_round_cannot_release_it(api, reviewer):
    first = api.submit(VAGUE, requester="dana")
    second = api.store(RISKY, requester="reviewer-in-chat", previous_classification_id=first["classification_id"])
    with pytest.raises(Refusal, match="You asked for this"):
        decide(second, ProposedDecision(Action.APPROVE), revision=1, reviewer=reviewer)


def test_a_denial_binds_a_round_that_was_already_waiting(api, reviewer):
    first = api.store_uncertain()
    second = api.store(f"{ROUTINE}.", previous_classification_id=str(first.id))
    assert second.reason == "LOW_CONFIDENCE"
    decide(first, ProposedDecision(Action.DENY, note="no"), revision=1, reviewer=reviewer)
    escalation = second.escalations.open().get()
    assert (escalation.reason, escalation.is_risk_hold) == ("EARLIER_HOLD", True)
    assert decide_in_bulk({second.id: Seen(2)}, ProposedDecision(Action.APPROVE), reviewer=reviewer)[0] == 0


def test_a_denial_that_lands_while_the_next_round_is_judged_still_counts(api, reviewer, monkeypatch):
    first = api.store_uncertain()
    engine = engine_for(first.policy)

    def deny_and_judge(request, totals):
        monkeypatch.undo()
        decide(first, ProposedDecision(Action.DENY, note="no"), revision=1, reviewer=reviewer)
        return engine.judge(request, totals)

    monkeypatch.setattr(engine, "judge", deny_and_judge)
    assert api.submit(ROUTINE, previous_classification_id=str(first.id))["escalation_reason"] == "EARLIER_HOLD"


def test_cancelling_an_answered_round_withdraws_the_round_that_answered_it(api):
    first = api.submit(NO_ENVIRONMENT)
    second = api.act("answer", first, text="production").json()
    api.act("cancel", first)
    assert api.result(second)["outcome"]["reason"] == "CANCELLED"


def test_a_denied_request_that_was_then_cancelled_cannot_be_released(api, reviewer):
    held = api.store(RISKY)
    decide(held, ProposedDecision(Action.DENY, note="no"), revision=1, reviewer=reviewer)
    revision = api.act("cancel", held).json()["revision"]
    with pytest.raises(Refusal, match="withdrawn"):
        decide(held, ProposedDecision(Action.APPROVE, note="on reflection"), revision=revision, reviewer=reviewer)


def test_a_denial_takes_back_a_later_round_that_was_routed(api, consumer, reviewer):
    first = api.store_uncertain()
    load_policy(first.policy, config={"extends": "default"}, examples=None, actor="tests")
    second = api.submit(ROUTINE, previous_classification_id=str(first.id))
    assert second["outcome"]["state"] == "CLASSIFIED"
    decide(first, ProposedDecision(Action.DENY, note="No"), revision=1, reviewer=reviewer)
    assert api.result(second)["hold"]["escalation_reason"] == "EARLIER_HOLD"
    assert [m["type"] for m in consumer.post("queues/decomposition/pull/").json()["messages"]] == ["request.withdrawn"]


def test_denying_the_spot_check_of_an_answered_question_holds_the_round_that_answered(api, reviewer):
    first = api.store(NO_ENVIRONMENT)
    SpotCheck.objects.create(classification=first)
    second = api.act("answer", first, text="staging").json()
    decide(first, ProposedDecision(Action.DENY, note="Not this week"), revision=1, reviewer=reviewer)
    assert api.result(second)["outcome"] is None


def test_no_suggested_question_comes_back(api):
    first = api.submit(VAGUE)
    assert len(first["suggested_questions"]) > 1
    second = api.act("answer", first, text="fix it").json()
    assert set(second.get("suggested_questions", ())).isdisjoint(first["suggested_questions"])


def test_an_id_may_keep_naming_the_round_that_it_began_by_continuing(api):
    same = {"previous_classification_id": api.submit(VAGUE)["classification_id"], "clarification_id": str(uuid.uuid4())}
    second = api.submit(NO_ENVIRONMENT, **same)
    elsewhere = same | {"previous_classification_id": api.submit(RISKY)["classification_id"]}
    assert api.submit("staging", **elsewhere)["error_type"] == "TWO_EXCHANGES"
    assert api.submit("staging", **same)["previous_classification_id"] == second["classification_id"]


def test_a_round_that_an_earlier_denial_makes_urgent_keeps_its_own_checks(api, reviewer):
    first = api.store_uncertain()
    second = api.submit(RISKY, previous_classification_id=str(first.id))
    decide(first, ProposedDecision(Action.DENY, {"risk_level": "CRITICAL"}, note="no"), revision=1, reviewer=reviewer)
    assert api.result(second)["hold"]["suggested_review_actions"] == [
        "Read why an earlier round was held or denied.",
        *second["suggested_review_actions"],
    ]
