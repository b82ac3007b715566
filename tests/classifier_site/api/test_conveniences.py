"""Retries, providers' histories and misspelt fields."""

from functools import partial

import pytest

from classification.models import Classification, Message
from escalation.models import Escalation
from tests.support.clients import Api, at_once
from tests.support.requests import HARMLESS_CALL, RISKY_CALL, ROUTINE


def keyed(api, key, path="classifications/", **body):
    return api.post(path, body, headers={"Idempotency-Key": key})


@pytest.mark.parametrize("key", ["run 7, step 2", "é" * 500, "6f1b1c52-52f4-4c0e-9d0a-1b2c3d4e5f60"])
def test_an_idempotency_key_of_any_text_makes_a_retry_safe(api, key):
    first, again = (keyed(api, key, tool_call=RISKY_CALL) for _ in range(2))
    assert (first.status_code, again.status_code, again.json()) == (201, 200, first.json())
    assert keyed(api, key, tool_call=HARMLESS_CALL).status_code == 409
    assert keyed(Api("other"), key, tool_call=HARMLESS_CALL).status_code == 201


def test_a_rejection_does_not_use_a_key_up(api):
    assert [keyed(api, "k", text=text).status_code for text in ("", ROUTINE)] == [422, 201]


@pytest.mark.parametrize("body", [{"text": ""}, {"tool_call": 3}, {"text": "a\ud800"}, b"{not json"], ids=ascii)
def test_a_retry_of_bad_input_gets_the_same_rejection(api, body):
    first, again = (api.post("classifications/", body, headers={"Idempotency-Key": "k"}) for _ in range(2))
    assert (first.status_code, again.status_code, again.json()) == (422, 422, first.json())
    assert (Classification.objects.count(), Message.objects.count()) == (1, 1)
    assert api.get(f"classifications/{first.json()['classification_id']}/").status_code == 200


def test_bad_input_is_no_retry_under_another_key_or_client_or_with_another_fault(api):
    for sender, key, text in [(api, "k", ""), (api, "k", 3), (api, "l", ""), (Api("other"), "k", ""), (api, "", "")]:
        keyed(sender, key, text=text)
    keyed(api, "", text="")
    assert Classification.objects.count() == 6


def test_retries_of_bad_input_that_race_are_stored_once(transactional_db):
    replies = at_once(*[partial(keyed, Api(), "k", text="")] * 4)
    assert ([reply.status_code for reply in replies], Classification.objects.count()) == ([422] * 4, 1)


def test_retries_that_race_make_one_hold(transactional_db):
    replies = at_once(*[partial(keyed, Api(), "k", tool_call=RISKY_CALL)] * 4)
    assert sorted(reply.status_code for reply in replies) == [200, 200, 200, 201]
    assert Escalation.objects.count() == 1


def test_a_key_covers_each_item_of_a_batch(api):
    items = [{"tool_call": RISKY_CALL}, {"tool_call": RISKY_CALL}]
    replies = [keyed(api, "k", "classifications/batch/", items=items).json()["results"] for _ in range(2)]
    assert [[result["status"] for result in results] for results in replies] == [[201, 201], [200, 200]]


@pytest.mark.parametrize(
    ("fields", "ignored", "nearest"),
    [
        ({"minrisk": "HIGH"}, "minrisk", "min_risk"),
        ({"toolCall": RISKY_CALL}, "toolCall", "tool_call"),
        ({"context": {"env": "production"}}, "context.env", "context.environment"),
        ({"tool_call": HARMLESS_CALL | {"anotations": {"a": 1}}}, "tool_call.anotations", "tool_call.annotations"),
    ],
)
def test_an_unknown_field_is_accepted_and_named_with_the_nearest_known_one(api, fields, ignored, nearest):
    result = api.submit(ROUTINE, **fields)
    assert result["warnings"] == [f"The field `{ignored}` was ignored. The nearest known field is `{nearest}`."]
    assert result["failure_code"] is None


OFFER = "Shall I delete the old backups?"
OPENAI = [
    {"role": "system", "content": "x" * 60_000},
    {"role": "user", "content": [{"type": "text", "text": "Free some space"}, {"type": "image_url", "image_url": {}}]},
    {"role": "assistant", "content": OFFER},
    *[{"role": "assistant", "content": None, "tool_calls": [{}]}, {"role": "tool", "content": "done"}] * 4,
]
RESPONSES = [
    {"role": "user", "content": [{"type": "input_text", "text": "Free some space"}]},
    {"type": "reasoning", "summary": []},
    {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": OFFER}]},
    *[{"type": "function_call", "name": "df", "arguments": "{}"}, {"type": "function_call_output", "output": "done"}]
    * 4,
]
ANTHROPIC = [
    {"role": "user", "content": "Free some space"},
    {"role": "assistant", "content": [{"type": "thinking", "thinking": "Hm"}, {"type": "text", "text": OFFER}]},
    *[
        {"role": "assistant", "content": [{"type": "tool_use", "name": "df", "input": {}}]},
        {"role": "user", "content": [{"type": "tool_result", "content": [{"type": "text", "text": "done"}]}]},
    ]
    * 4,
]


@pytest.mark.parametrize("history", [OPENAI, RESPONSES, ANTHROPIC])
def test_a_providers_history_is_taken_and_tool_turns_push_out_nothing_said(api, history):
    assert api.post("classifications/", text="yes", history=history).status_code == 201
    kept = [(turn["role"], turn["content"]) for turn in Classification.objects.get().context["history"]]
    assert kept[:2] == [("user", "Free some space"), ("assistant", OFFER)]
    assert (len(kept), kept[-1]) == (5, ("tool", "done"))
    assert api.post("ambiguity/", message="yes", history=history).status_code == 200
