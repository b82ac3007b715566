import uuid

import pytest

from classification.rounds.pairs import pairs_of
from tests.support.clients import decide_now, signed_in
from tests.support.requests import RISKY

BACKUP, OWNER = "Is there a backup?", "Has the owner agreed?"


def pairs(classification):
    return [(pair["question"], pair["answer"]) for pair in pairs_of(classification)]


def hand_off(consumer, id):
    messages = consumer.post("queues/human_review/pull/").json()["messages"]
    return next(message["data"] for message in messages if message["data"]["classification_id"] == str(id))


def test_a_question_asked_twice_keeps_each_answer_with_its_own_question(api, consumer, reviewer):
    told = [(BACKUP, "Not sure"), (BACKUP, "Yes"), (OWNER, "No")]
    result = api.submit(RISKY)
    for question, answer in told:
        decide_now(result, "ask", reviewer, question=question)
        result = api.act("answer", result, text=answer).json()

    as_json = [{"question": question, "answer": answer} for question, answer in told]
    data = hand_off(consumer, result["classification_id"])
    assert list(zip(data["clarification_questions_asked"], data["clarification_responses"], strict=True)) == told
    assert data["questions_and_answers"] == as_json
    assert [event["details"] for event in api.events(result) if event["kind"] == "answered"] == as_json
    shown = signed_in(reviewer).get(result["review_url"]).context["said"]["pairs"]
    assert [(question[0].text, answer[0].text) for question, answer in shown] == told


@pytest.mark.parametrize(
    ("asked", "responses", "expected", "lists"),
    [
        ([BACKUP, BACKUP], ["No", "Yes"], [(BACKUP, "No"), (BACKUP, "Yes")], ([BACKUP, BACKUP], ["No", "Yes"])),
        ([BACKUP, OWNER], {OWNER: "No"}, [(OWNER, "No"), (BACKUP, None)], ([OWNER, BACKUP], ["No"])),
        ([], [{"question": OWNER, "answer": "No"}], [(OWNER, "No")], ([OWNER], ["No"])),
        ([BACKUP, OWNER], ["Yes"], [(BACKUP, "Yes"), (OWNER, None)], ([BACKUP, OWNER], ["Yes"])),
        (1, ["Yes"], [(None, "Yes")], ([], ["Yes"])),
    ],
)
def test_what_was_asked_upstream_is_paired_in_every_shape(api, consumer, asked, responses, expected, lists):
    held = api.store(RISKY, clarification_questions_asked=asked, clarification_responses=responses)
    data = hand_off(consumer, held.id)
    assert (pairs(held), (data["clarification_questions_asked"], data["clarification_responses"])) == (expected, lists)


@pytest.mark.parametrize(
    ("text", "asked", "responses", "added"),
    [
        (RISKY, [], ["No"], (OWNER, "No")),
        (RISKY, [], ["Yes", "No"], (OWNER, "No")),
        (RISKY, [BACKUP, OWNER], ["Yes", "Yes"], (OWNER, "Yes")),
        (RISKY, [BACKUP, OWNER], ["No"], (OWNER, "No")),
        (RISKY, [], {"Is it Friday?": "Yes"}, ("Is it Friday?", "Yes")),
        (f"{RISKY} today", [BACKUP], ["Yes"], (OWNER, None)),
    ],
)
def test_a_next_round_adds_only_what_is_new(api, reviewer, text, asked, responses, added):
    id = str(uuid.uuid4())
    decide_now(
        api.store(RISKY, clarification_id=id, clarification_responses={BACKUP: "Yes"}), "ask", reviewer, question=OWNER
    )
    second = api.store(
        text, clarification_id=id, clarification_questions_asked=asked, clarification_responses=responses
    )
    assert pairs(second) == [(BACKUP, "Yes"), added]


def test_an_answer_that_came_without_its_question_does_not_shift_the_next(api, consumer, reviewer):
    first = api.store(RISKY, clarification_responses=["Yes"])
    decide_now(first, "ask", reviewer, question=OWNER)
    data = hand_off(consumer, api.act("answer", first, text="No").json()["classification_id"])
    assert (data["clarification_questions_asked"], data["clarification_responses"]) == (["", OWNER], ["Yes", "No"])
