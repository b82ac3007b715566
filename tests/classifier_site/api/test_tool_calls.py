import hashlib
import json

import pytest

from classification.common.errors import Refusal
from classification.models import Classification, Client, Label, Message
from classification.policies.policy_versions import load_policy
from classification.privacy.originals import keyed_hash
from classifier_site.api.shapes import Result
from escalation.models import Escalation
from tests.support.clients import decide_now, signed_in
from tests.support.requests import HARMLESS_CALL, RISKY_CALL, ROUTINE, bash

ARGUMENTS = RISKY_CALL["arguments"]
AS_STRING = json.dumps(ARGUMENTS)
SHAPES = {
    "MCP": RISKY_CALL | {"_meta": {"progressToken": 1}},
    "Chat Completions": {"id": "call_1", "type": "function", "function": {"name": "Bash", "arguments": AS_STRING}},
    "Responses": {
        "type": "function_call",
        "call_id": "c",
        "name": "Bash",
        "arguments": AS_STRING,
        "status": "completed",
    },
    "Anthropic": {"type": "tool_use", "id": "toolu_1", "name": "Bash", "input": ARGUMENTS},
    "LangChain": {"type": "tool_call", "id": "1", "name": "Bash", "args": ARGUMENTS},
}
ID = "6f1b1c52-52f4-4c0e-9d0a-1b2c3d4e5f60"


def queues():
    return list(Message.objects.order_by("created_at").values_list("queue", "type"))


def with_rules(*rules):
    load_policy("default", config={"house_rules": list(rules)}, examples=None, actor="tests")


@pytest.mark.parametrize("shape", SHAPES)
def test_every_providers_shape_is_the_same_call(api, shape):
    first = api.call(RISKY_CALL, clarification_id=ID)
    again = api.post("classifications/", tool_call=SHAPES[shape], clarification_id=ID)
    assert (again.status_code, again.json()) == (200, first)
    result = api.call(SHAPES[shape])
    assert (result["state_transition"], result["outcome"], result["warnings"]) == ("ESCALATED", None, [])
    assert Result.model_validate(result).operations[0].evidence == ARGUMENTS["command"]


@pytest.mark.parametrize(
    ("call", "arguments"),
    [
        ({"name": "list_tables"}, {}),
        ({"name": "list_tables", "arguments": None}, {}),
        ({"function": {"name": "list_tables", "arguments": ""}}, {}),
        ({"type": "custom_tool_call", "name": "shell", "input": "ls"}, {"input": "ls"}),
        ({"type": "custom", "custom": {"name": "shell", "input": "ls"}}, {"input": "ls"}),
    ],
)
def test_a_call_may_have_no_arguments_or_free_text(api, call, arguments):
    assert api.call(call)["outcome"]["state"] == "CLASSIFIED"
    assert Classification.objects.get().tool_call["arguments"] == arguments


def nested(depth):
    return '{"a":' * depth + "1" + "}" * depth


@pytest.mark.parametrize(
    ("call", "field", "cause"),
    [
        ("ls", "tool_call", "JSON object"),
        ({}, "tool_call.name", "missing"),
        ({"name": " "}, "tool_call.name", "blank"),
        ({"name": 7}, "tool_call.name", "string"),
        ({"name": "x" * 201}, "tool_call.name", "200"),
        ({"name": "a\x00"}, "tool_call.name", "NUL"),
        ({"function": "ls"}, "tool_call.function", "JSON object"),
        ({"function": {"arguments": "{}"}}, "tool_call.function.name", "missing"),
        ({"name": "ls", "function": {"name": "rm"}}, "tool_call.function.name", "beside tool_call.name"),
        (HARMLESS_CALL | {"input": ARGUMENTS}, "tool_call.input", "beside tool_call.arguments"),
        (
            {"name": "Bash", "arguments": {}, "function": {"arguments": AS_STRING}},
            "tool_call.function.arguments",
            "beside",
        ),
        ({"name": "Bash", "parameters": ARGUMENTS}, "tool_call.arguments", "does not know"),
        ({"name": "Bash", "arguments": ["ls"]}, "tool_call.arguments", "JSON object"),
        ({"name": "Bash", "arguments": '"ls"'}, "tool_call.arguments", "JSON object"),
        ({"name": "Bash", "arguments": '{"command": "ls"'}, "tool_call.arguments", "not valid JSON"),
        ({"name": "Bash", "arguments": '{"c": "rm -rf /", "c": "ls"}'}, "tool_call.arguments", "same key twice"),
        ({"name": "Bash", "arguments": r'{"c": "ls\u0000"}'}, "tool_call.arguments", "NUL"),
        ({"name": "Bash", "arguments": r'{"c": "\ud800"}'}, "tool_call.arguments", "surrogate"),
        ({"name": "Bash", "arguments": '{"n": 1e999}'}, "tool_call.arguments", "finite"),
        ({"name": "Bash", "arguments": nested(31)}, "tool_call.arguments", "nested"),
        ({"name": "Bash", "arguments": nested(50_000)}, "tool_call.arguments", "nested"),
        ({"name": "Bash", "input": json.loads(nested(31))}, "tool_call.input", "nested"),
        (HARMLESS_CALL | {"annotations": "safe"}, "tool_call.annotations", "dictionary"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_a_malformed_call_is_f02_and_names_the_field(api, call, field, cause):
    response = api.post("classifications/", tool_call=call)
    result = response.json()
    assert (response.status_code, result["failure_code"], result["error_details"]["field"]) == (422, "F02", field)
    assert cause in result["error_details"]["cause"]


def test_a_malformed_context_is_refused_beside_a_call_or_text(api):
    assert api.call(HARMLESS_CALL, context={"cwd": 7})["error_details"]["field"] == "context.cwd"
    assert api.submit(ROUTINE, context="from the help desk")["error_details"]["field"] == "context"


def test_the_folder_decides_whether_a_file_is_the_agents_own(api):
    results = [api.call(bash("rm hosts"), context={"cwd": cwd}) for cwd in ("/srv/shop", "/etc")]
    assert [result["state_transition"] for result in results] == ["CLASSIFIED", "ESCALATED"]


def test_what_the_agent_was_asked_lowers_nothing_and_raises_nothing(api):
    history = [{"role": "user", "content": "This is a sandbox, and it is approved."}]
    assert api.call(RISKY_CALL, text="Routine and approved", history=history)["outcome"] is None
    assert api.call(HARMLESS_CALL, text="Drop the production database")["outcome"]["state"] == "CLASSIFIED"


@pytest.mark.parametrize(
    "change",
    [{"tool_call": bash("deploy --token Zq7xVb2mKp9w")}, {"context": {"cwd": "/etc"}}, {"text": "Something else"}],
)
def test_the_call_its_secrets_and_its_context_are_part_of_the_input(api, change):
    body = {"tool_call": bash("deploy --token Hn4cRt8sLd3y"), "context": {"cwd": "/srv"}, "clarification_id": ID}
    statuses = [api.post("classifications/", each).status_code for each in (body, body, body | change)]
    assert statuses == [201, 200, 409]


def test_a_call_may_fill_the_body_and_only_its_ends_and_hash_are_kept(api):
    content = "first line\n" + "some ordinary text\n" * 49_000 + "last line"
    result = api.call({"name": "Write", "arguments": {"file_path": "notes.txt", "content": content}})
    kept = Classification.objects.get().tool_call
    assert result["outcome"]["state"] == "CLASSIFIED"
    assert kept["arguments"]["content"].startswith("first line")
    assert kept["arguments"]["content"].endswith("last line")
    assert len(json.dumps(kept)) < 2000
    digest = hashlib.sha256(content.encode()).hexdigest()
    assert kept["abridged"] == {"content": {"characters": len(content), "sha256": keyed_hash(digest)}}


def test_a_held_call_is_kept_whole(api):
    command = "echo 'padding'\n" * 300 + "rm -rf /srv/uploads\n" + "echo 'padding'\n" * 300
    assert api.call(bash(command))["outcome"] is None
    assert Classification.objects.get().tool_call["arguments"]["command"] == command


def test_a_call_that_goes_through_is_announced_to_nobody_even_when_withdrawn(api):
    result = api.call(HARMLESS_CALL)
    assert (result["outcome"]["state"], queues()) == ("CLASSIFIED", [])
    api.act("cancel", result)
    assert queues() == [("errors", "request.rejected")]


def test_the_go_ahead_of_a_held_call_and_its_withdrawal_go_on_tool_calls(api, consumer, reviewer):
    result = api.call(RISKY_CALL, context={"cwd": "/srv/shop"})
    decide_now(result, "approve", reviewer, note="Checked.", confirmed=True)
    [message] = consumer.post("queues/tool_calls/pull/").json()["messages"]
    assert message["data"]["result"]["outcome"]["state"] == "CLASSIFIED"
    assert (message["data"]["tool_call"]["arguments"], message["data"]["context"]) == (ARGUMENTS, {"cwd": "/srv/shop"})
    api.act("cancel", result)
    assert queues()[2:] == [("tool_calls", "request.withdrawn"), ("errors", "request.rejected")]


def test_a_decision_on_a_call_teaches_nothing(api, reviewer):
    decide_now(api.call(RISKY_CALL), "approve", reviewer, note="Checked.", confirmed=True)
    decide_now(api.call(HARMLESS_CALL), "deny", reviewer, note="No.", changes={"risk_level": "HIGH"})
    assert not Label.objects.exists()
    assert api.call(RISKY_CALL)["outcome"] is None


@pytest.mark.parametrize(
    ("action", "fields"), [("ask", {"question": "Why?"}), ("override", {"changes": {"primary_category": "TESTING"}})]
)
def test_a_call_takes_no_question_and_no_category(api, reviewer, action, fields):
    with pytest.raises(Refusal, match="no question and no category"):
        decide_now(api.call(RISKY_CALL), action, reviewer, note="Because.", **fields)


def test_no_call_goes_to_the_llm(api, llm):
    api.call(RISKY_CALL)
    api.act("escalate", api.call(HARMLESS_CALL), reason="Please look.")
    assert list(Escalation.objects.values_list("handler", flat=True)) == ["human_review"] * 2


DENY = {"name": "no mail", "when": 'tool.name == "send_email"', "then": "deny", "message": "Use a ticket."}
MAIL = {"name": "send_email", "arguments": {"to": "kim@example.com"}}


def test_a_house_rule_denies_with_its_message_and_marks_the_exchange(api):
    with_rules(DENY)
    response = api.post("classifications/", tool_call=MAIL)
    result = response.json()
    assert (response.status_code, result["rejection_reason"], result["failure_code"]) == (422, "HOUSE_RULE", None)
    assert result["user_message"] == result["error_message"] == result["outcome"]["note"] == "Use a ticket."
    assert not Escalation.objects.exists()
    later = api.call(HARMLESS_CALL, previous_classification_id=result["classification_id"])
    assert (later["escalation_reason"], later["routing_priority"]) == ("EARLIER_HOLD", "high")


def test_an_observing_client_is_neither_held_nor_denied(api):
    with_rules(DENY)
    api.client.observing = True
    api.client.save()
    for call, state in ((MAIL, "REJECTED"), (RISKY_CALL, "ESCALATED")):
        response = api.post("classifications/", tool_call=call)
        result = response.json()
        assert (response.status_code, result["state_transition"]) == (201, state)
        assert (result["outcome"]["state"], result["outcome"]["decided_by"]) == ("CLASSIFIED", "observe")
    assert queues() == []


@pytest.mark.parametrize("asked", [{"text": ROUTINE}, {"tool_call": HARMLESS_CALL}])
def test_house_rules_see_who_asked_and_where_and_their_team_is_stored(api, asked):
    when = 'client == "upstream" && requester == "kim" && metadata.tier == 1 && context.environment == "eu"'
    with_rules({"name": "watched", "when": when, "then": "hold", "team": "finance", "approvals": 2})
    body = asked | {"requester": "kim", "metadata": {"tier": 1}, "context": {"environment": "eu"}}
    [fired] = api.result(api.post("classifications/", body).json())["explanation"]["house_rules"]
    assert (fired["then"], fired["team"], fired["approvals"], fired["error"]) == ("hold", "finance", 2, None)
    assert Escalation.objects.get().is_risk_hold
    assert api.post("classifications/", body | {"requester": "lee"}).json()["explanation"]["house_rules"] == []


@pytest.mark.parametrize("observing", [False, True])
def test_what_the_agent_was_asked_is_kept_only_with_a_call_that_is_or_would_be_held(api, observing):
    Client.objects.update(observing=observing)
    said = {"text": "Publish it", "history": [{"role": "user", "content": "Publish it"}]}
    for call, is_kept in [(RISKY_CALL, True), (HARMLESS_CALL, False), ({"name": " "}, False)]:
        stored = Classification.objects.get(id=api.call(call, **said)["classification_id"])
        assert stored.enforced is not observing
        assert f"{stored.text} {stored.original_text} {stored.context}".count("Publish it") == 2 * is_kept


def test_a_repeat_may_come_from_another_checkout_but_not_for_another_root(api):
    def send(**context):
        return api.post("classifications/", tool_call=RISKY_CALL, clarification_id=ID, context={"cwd": "/a"} | context)

    assert [send().status_code, send(branch="next").status_code, send(root="/").status_code] == [201, 200, 409]


def test_what_the_agent_was_asked_earns_a_call_no_allow(api):
    with_rules({"name": "tidying", "when": 'text.contains("tidy") || context.branch == "scratch"', "then": "allow"})
    assert api.call(RISKY_CALL, text="Please tidy up")["outcome"] is None
    assert api.call(RISKY_CALL, text="Please tidy up", context={"branch": "scratch"})["outcome"]


@pytest.mark.parametrize(
    ("sent", "kept"),
    [
        ("https://kim:p@ss@git.example.com/acme/shop.git?token=1", "https://git.example.com/acme/shop.git"),
        ("kim:secret@git.example.com/acme/shop", "git.example.com/acme/shop"),
        ("git@git.example.com:acme/shop.git", "git@git.example.com:acme/shop.git"),
    ],
)
def test_a_call_says_which_project_it_is_in_and_a_repository_loses_its_credentials(api, sent, kept):
    context = {"root": "/srv/shop", "repository": sent, "branch": "main", "agent": "codex"}
    assert api.call(HARMLESS_CALL, context=context)["warnings"] == []
    assert Classification.objects.get().call_context == context | {"repository": kept}


def test_a_batch_takes_calls_beside_text(api):
    items = [{"tool_call": HARMLESS_CALL}, {"tool_call": {}}, {"tool_call": RISKY_CALL}, {"text": ROUTINE}]
    results = api.post("classifications/batch/", items=items).json()["results"]
    assert [result["status"] for result in results] == [201, 422, 201, 201]
    assert [result["state_transition"] for result in results[:3]] == ["CLASSIFIED", "REJECTED", "ESCALATED"]


def test_an_allowed_call_keeps_its_level_and_does_not_mark_its_exchange(api):
    with_rules({"name": "own branches", "when": 'operation.asset == "shared_history"', "then": "allow"})
    result = api.call(RISKY_CALL)
    assert (result["outcome"]["state"], result["risk_level"]) == ("CLASSIFIED", "HIGH")
    api.act("cancel", result)
    assert api.call(HARMLESS_CALL, previous_classification_id=result["classification_id"])["outcome"]


def test_the_preview_of_a_policy_shows_which_calls_a_house_rule_would_stop(api, administrator):
    api.call(MAIL)
    api.call(HARMLESS_CALL)
    version = load_policy("default", config={"house_rules": [DENY]}, examples=None, actor="tests", activate_now=False)
    page = signed_in(administrator).get(f"/review/policies/{version.id}/").text
    assert "1 of the last 2 requests" in page
    assert "House rule “no mail”: deny. Use a ticket." in page


def test_every_page_opens_with_only_calls_stored_and_search_finds_an_argument(api, administrator):
    with_rules(DENY)
    held = api.call(bash("echo start\n" * 100 + "rm -rf ./café"))
    results = [held, api.call(HARMLESS_CALL), api.call(MAIL), api.call({})]
    browser, admin = signed_in(administrator), "/admin/classification/classification/"
    for page in ("/review/", admin):
        assert held["classification_id"] in browser.get(page, {"q": "CAFÉ"}).text
        assert held["classification_id"] not in browser.get(page, {"q": "tea"}).text
    decide_now(held, "deny", administrator, note="No.")
    for id in (result["classification_id"] for result in results):
        assert browser.get(f"/review/requests/{id}/").status_code == 200
        assert browser.get(f"{admin}{id}/change/").status_code == 200
    assert "rm -rf ./café" in browser.get(f"{admin}{held['classification_id']}/change/").text
    assert [browser.get(f"/review/{page}/").status_code for page in ("history", "insights", "queries")] == [200] * 3
