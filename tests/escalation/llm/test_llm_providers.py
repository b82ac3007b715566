"""What each provider's documentation says that it does, played by a stand-in."""

import json
import time
from itertools import pairwise

import pytest

from classification.engine.verdict import Request
from escalation.llm import client, consulting, meter
from escalation.llm.meter import LlmError
from escalation.models import LlmCall
from review.queries import drafts
from tests.support.llm import calls, fails, opinion, says
from tests.support.server import free_port


@pytest.fixture
def ask(db, llm):
    def ask(*script, seconds=60):
        llm.script = list(script)
        messages = [{"role": "user", "content": "Hello"}]
        return client.complete(messages, purpose="tier", deadline=time.monotonic() + seconds)

    return ask


def test_a_reasoning_model_is_learned_once(ask, llm):
    def reasoning_model():
        request = llm.received[-1].json
        if "max_tokens" in request:
            return fails(400, "'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.")
        if "temperature" in request:
            return fails(400, "'temperature' does not support 0 with this model.")
        if (cap := request["max_completion_tokens"]) < 3000:
            return says("", finish_reason="length", tokens=cap)
        return says("Hi", tokens=3000)

    assert [ask(reasoning_model).text for _ in range(2)] == ["Hi", "Hi"]
    assert list(LlmCall.objects.order_by("id").values_list("tokens", flat=True)) == [0, 0, 800, 3000, 3000]


@pytest.mark.parametrize(
    "cut_off",
    [
        says('{"classification": "CL', finish_reason="length"),
        says("<think>" + "Let me see. " * 300, finish_reason="length"),
        says(None, reasoning_content="Let me see. " * 300, finish_reason="length"),
        (200, {"choices": [{"finish_reason": "length"}]}),
    ],
)
def test_a_reply_spent_on_reasoning_gets_more_room_once(ask, llm, cut_off):
    assert ask(cut_off).is_cut_off
    assert [received.json["max_tokens"] for received in llm.received] == [800, 8800]


def test_the_reasoning_effort_is_passed_on(ask, llm, settings):
    settings.LLM_REASONING_EFFORT = "low"
    ask(says("Hi"))
    assert llm.received[0].json["reasoning_effort"] == "low"


@pytest.mark.parametrize(
    "content",
    [
        [
            {"type": "thinking", "thinking": [{"type": "text", "text": "Perhaps no."}]},
            {"type": "text", "text": "Y"},
            {"type": "text", "text": "es"},
        ],
        "<think>" + "Perhaps no. " * 3000 + "</think>Yes",
        "Perhaps no.</think>Yes",
    ],
    ids=["parts", "tags", "closing tag"],
)
def test_the_answer_is_read_apart_from_the_reasoning(ask, content):
    assert ask(says(content)).text == "Yes"
    assert LlmCall.objects.get().tokens == 100


def test_a_reply_that_cannot_be_read_is_still_metered(ask):
    for usage in ({"prompt_tokens": 70, "completion_tokens": 7}, None):
        with pytest.raises(LlmError, match="UNREADABLE"):
            ask((200, {"choices": [{"message": {"content": 5}}], "usage": usage}))
    reported, estimated = LlmCall.objects.order_by("id")
    assert (reported.tokens, reported.is_estimate, estimated.tokens > 0, estimated.is_estimate) == (
        77,
        False,
        True,
        True,
    )


def test_thought_signatures_and_reasoning_go_back_with_a_tool_result(llm, auditor):
    query, signature = {"dataset": "classifications"}, {"google": {"thought_signature": "c2lnbmVk"}}
    function = {"name": "validate", "arguments": json.dumps({"query": query})}
    call = {"id": "c1", "type": "function", "function": function, "extra_content": signature}
    thought = {"reasoning_content": "First check it.", "reasoning_details": [{"data": "abc", "id": None}]}
    llm.script = [
        says(None, tool_calls=[call], annotations=[], **thought),
        calls("finish", state="accepted", query=query),
    ]
    draft = drafts.ask("All requests", user=auditor)
    drafts.run_next()
    draft.refresh_from_db()
    assert draft.state == "accepted"
    assert llm.prompt(1)[-2] == {"role": "assistant", "content": "", "tool_calls": [call], **thought}


def test_a_rate_limit_is_backed_off_from(ask, llm):
    assert ask(fails(429, headers={"Retry-After": "0.3"}), *[fails(429)] * 3, says("Hi")).text == "Hi"
    waits = [later.at - earlier.at for earlier, later in pairwise(llm.received)]
    assert all(wait >= least for wait, least in zip(waits, [0.3, 0.03, 0.06, 0.12], strict=True))


def test_a_long_retry_after_stops_later_requests_from_calling_too(ask, llm):
    for _ in range(2):
        with pytest.raises(LlmError, match="RATE_LIMITED"):
            ask(fails(429, headers={"Retry-After": "86400"}))
    assert len(llm.received) == 1
    assert 500 < meter.seconds_paused() <= 600


@pytest.mark.parametrize("ending", ["", "/", "/chat/completions"])
def test_azure_gets_its_api_version_and_its_own_header(ask, llm, settings, ending):
    settings.LLM_BASE_URL = f"{llm.url}/openai/deployments/gate{ending}?api-version=2024-10-21"
    settings.LLM_API_KEY = "secret"
    ask(says("Hi"))
    (received,) = llm.received
    assert received.path == "/openai/deployments/gate/chat/completions?api-version=2024-10-21"
    assert received.headers["api-key"] == "secret"


def test_only_a_server_that_does_not_answer_could_not_be_reached(ask, settings):
    settings.LLM_BASE_URL = f"http://127.0.0.1:{free_port()}/v1"
    with pytest.raises(LlmError, match="UNAVAILABLE"):
        ask(says("Hi"))
    assert list(LlmCall.objects.values_list("status", flat=True)) == ["ConnectError"] * 3


@pytest.fixture
def consult(db, llm, engine):
    def consult(*script):
        llm.script, text = list(script), "Compare the two plans"
        result = {"explanation": {"category_scores": {}}, "candidate_categories": [], "risk_level": "LOW"}
        return consulting.consult(Request(text), result, engine.policy)

    return consult


@pytest.mark.parametrize(
    "reply",
    [
        fails(400, "The prompt about temperature was filtered.", code="content_filter"),
        fails(400, code="invalid_prompt"),
        fails(403, code=403, metadata={"reasons": ["violence"], "flagged_input": "..."}),
    ],
)
def test_a_filtered_prompt_is_a_refusal_and_is_sent_once(consult, llm, reply):
    with pytest.raises(LlmError, match=r"^REFUSED$"):
        consult(reply)
    assert len(llm.received) == 1


def test_an_error_that_only_quotes_a_filters_code_is_no_refusal(consult):
    with pytest.raises(LlmError, match="BAD_REQUEST"):
        consult(fails(400, 'Too long: {"code": "content_filter"}'))


def test_null_is_empty_anywhere_in_a_reply(consult, ask, llm):
    report = consult(says(opinion(contradictions=None, detected_intents=None, ambiguous_references=None)))
    assert (report.routing_target, report.contradictions, len(llm.received)) == ("ANALYSIS", (), 1)
    unclear = {"classification": "AMBIGUOUS_REFERENCE", "routing_target": None, "clarification_question": "Which?"}
    report = consult(says(opinion(**unclear, ambiguous_references=[{"reference": "it", "candidates": None}])))
    assert report.ambiguous_references[0].candidates == ()
    call = {"id": None, "function": {"name": "finish", "arguments": None}}
    assert ask(says(None, tool_calls=[call])).tool_calls[0].function.arguments == ""
