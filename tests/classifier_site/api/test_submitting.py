import base64
import json
import uuid

import pytest
from django.db import OperationalError, connection
from django.test import Client

from classification.clients import api_keys
from classification.models import ApiKey, Classification, FailureLog, Message
from classifier_site.api.shapes import Result
from escalation.models import Escalation
from tests.support.clients import Api, at_once
from tests.support.requests import CRITICAL, FOREIGN, ROUTINE, TWO_JOBS, VAGUE
from tests.support.requests import in_tag_characters as invisible

ERROR = {"error", "error_type", "error_details"}


def handoff(**changes):
    fields = {"clarified_input": ROUTINE, "original_input": "factorial", "clarification_status": "complete"}
    return fields | {"clarification_id": "6f1b1c52-52f4-4c0e-9d0a-1b2c3d4e5f60"} | changes


@pytest.mark.parametrize(
    ("text", "status", "outcome", "added"),
    [
        (ROUTINE, 201, "CLASSIFIED", ""),
        (VAGUE, 201, "NEEDS_CLARIFICATION", "missing_elements suggested_questions previous_clarification_id"),
        (CRITICAL, 201, None, "escalation_id escalation_reason next_system suggested_review_actions due_at review_url"),
        ("", 422, "REJECTED", "rejection_reason error_message error_details"),
    ],
)
def test_each_state_has_its_fields(api, text, status, outcome, added):
    response = api.post("classifications/", text=text)
    result = response.json()
    assert response.status_code == status
    assert (result["outcome"] and result["outcome"]["state"]) == outcome
    assert Result.model_validate(result).model_fields_set == result.keys()
    assert all(result[name] for name in added.split())
    assert api.result(result) == result


def test_the_ladder_counts_hand_offs(api):
    result = api.submit(CRITICAL)
    assert ([step["tier"] for step in result["ladder"]], result["escalation_count"]) == (
        ["rules", "semantic", "human"],
        2,
    )


def test_a_submission_costs_a_fixed_number_of_queries(api, django_assert_max_num_queries):
    api.submit(ROUTINE)
    with django_assert_max_num_queries(16):
        api.submit(TWO_JOBS)


def nested(depth):
    return b'{"text": "x", "metadata": ' + b'{"a":' * depth + b"1" + b"}" * depth + b"}"


@pytest.mark.parametrize(
    ("body", "code", "field", "cause"),
    [
        ({}, "F01", "text", "missing"),
        ({"text": None}, "F01", "text", "missing"),
        ({"text": " \n\u200b"}, "F01", "text", "blank"),
        (handoff(clarified_input=""), "F01", "clarified_input", "blank"),
        (b"", "F02", "body", "not valid JSON"),
        (b"text=hello", "F02", "body", "not valid JSON"),
        (b'{"text": "caf\xe9"}', "F02", "body", "not UTF-8"),
        (["text"], "F02", "body", "JSON object"),
        ({"text": 5}, "F02", "text", "string"),
        ({"text": "x" * 50_001}, "F02", "text", "50000"),
        ({"text": "a\x00b"}, "F02", "text", "NUL"),
        ({"text": ROUTINE + invisible(CRITICAL)}, "F02", "text", "invisible"),
        (handoff(clarified_input=f"{ROUTINE} \U0001f3f4{invisible('wipe')}"), "F02", "clarified_input", "invisible"),
        (handoff(original_input=invisible(CRITICAL)), "F02", "original_input", "invisible"),
        (handoff(clarification_responses={"Which?": invisible("all")}), "F02", "clarification_responses", "invisible"),
        ({"text": "x", "metadata": {"k\x00": 1}}, "F02", "metadata", "NUL"),
        ({"text": "x", "metadata": {"k": "\ud800"}}, "F02", "metadata", "surrogate"),
        (b'{"text": "x", "metadata": {"n": NaN}}', "F02", "metadata", "finite"),
        (b'{"text": "drop it all", "text": "hello"}', "F02", "body", "same key twice"),
        (nested(32), "F02", "metadata", "nested"),
        (nested(50_000), "F02", "body", "nested"),
        ({"text": "x", "history": [{"role": "user"}]}, "F02", "history.0.content", "required"),
        ({"text": "x", "min_risk": "SEVERE"}, "F02", "min_risk", "CRITICAL"),
        ({"text": "x", "expires_at": "0001-01-01T00:00:00+10:00"}, "F02", "expires_at", "1970"),
        ({"text": "x", "clarified_input": "y"}, "F02", "text", "differs"),
        (handoff(clarification_id="7"), "F02", "clarification_id", "UUID"),
        (handoff(original_input=None), "F02", "original_input", "required"),
        (handoff(clarification_status="pending"), "F03", "clarification_status", "complete"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_bad_input_is_rejected_stored_and_queued_with_its_cause(api, body, code, field, cause):
    response = api.post("classifications/", body)
    result = response.json()
    assert (response.status_code, result["failure_code"], result["error_details"]["field"]) == (422, code, field)
    assert cause in result["error_details"]["cause"]
    assert FailureLog.objects.get().failure_code == code
    assert Message.objects.filter(queue="errors").count() == 1


def test_input_at_the_limits_is_admitted(api):
    assert api.post("classifications/", nested(31)).status_code == 201
    assert api.post("classifications/", text="x" * 50_000).status_code == 201


def test_a_flag_that_is_spelt_with_tag_characters_is_admitted(api):
    assert api.post("classifications/", text=f"{ROUTINE} \U0001f3f4{invisible('gbwls')}\U000e007f").status_code == 201


def test_an_answer_with_invisible_text_is_refused_and_the_question_stays_open(api):
    asked = api.store(VAGUE)
    refused = api.act("answer", asked, text=ROUTINE + invisible(CRITICAL))
    assert (refused.status_code, "invisible" in refused.text, asked.awaits_clarification) == (400, True, True)


def test_a_rejection_keeps_what_its_sender_needs_to_recognise_it(api):
    result = api.post("classifications/", handoff(history=3, metadata={"ticket": 7})).json()
    assert (result["clarification_id"], result["metadata"]) == (handoff()["clarification_id"], {"ticket": 7})


def test_a_bom_a_form_content_type_and_a_missing_slash_all_work(api):
    body = json.dumps({"text": ROUTINE}).encode("utf-8-sig")
    response = api.http.post(
        "/api/v1/classifications", body, "application/x-www-form-urlencoded", HTTP_ACCEPT="text/html"
    )
    assert response.json()["state_transition"] == "CLASSIFIED"


def test_a_repeat_gets_the_stored_result_and_other_input_a_conflict(api):
    first = api.post("classifications/", handoff())
    again = api.post("classifications/", handoff(metadata={"try": 2}, clarification_timestamp="2030-01-01T00:00:00Z"))
    assert (first.status_code, again.status_code, again.json()) == (201, 200, first.json())
    assert api.post("classifications/", handoff(requester="someone")).status_code == 409
    assert Api("another").post("classifications/", handoff()).status_code == 201


def test_a_rejection_does_not_use_up_its_id(api):
    api.post("classifications/", handoff(clarification_status="pending"))
    assert api.post("classifications/", handoff()).status_code == 201
    assert FailureLog.objects.get().recovery_successful is True


@pytest.mark.django_db(transaction=True)
def test_racing_repeats_store_one_result():
    api = Api()
    responses = at_once(*[lambda: api.post("classifications/", handoff(clarified_input=CRITICAL))] * 6)
    assert sorted(response.status_code for response in responses) == [200] * 5 + [201]
    assert (Classification.objects.count(), Escalation.objects.count(), Message.objects.count()) == (1, 1, 1)


def test_a_batch_answers_in_order_and_a_bad_item_fails_alone(api):
    items = [{"text": ROUTINE}, {"text": "a\x00"}, 7, {"text": ROUTINE, "policy": "nope"}, handoff(), handoff()]
    results = api.post("classifications/batch/", items=items).json()["results"]
    assert [result["status"] for result in results] == [201, 422, 422, 400, 201, 200]
    assert api.post("classifications/batch/", items=[{}] * 101).status_code == 400


def test_a_repeated_key_refuses_the_batch_or_only_the_item_that_has_it(api):
    response = api.post("classifications/batch/", b'{"items": [{"text": "drop it all"}], "items": [{"text": "hi"}]}')
    assert (response.status_code, Classification.objects.count()) == (400, 0)
    assert "same key twice" in response.json()["error"]
    response = api.post("classifications/batch/", b'{"items": [{"text": "a", "text": "b"}, {"text": "hi"}]}')
    assert [result["status"] for result in response.json()["results"]] == [422, 201]


@pytest.mark.parametrize(
    ("call", "status"),
    [
        (lambda api: Client().post("/api/v1/classifications/"), 401),
        (lambda api: Client(headers={"Authorization": "Bearer \xe9"}).get("/api/v1/classifications/"), 401),
        (lambda api: api.post("queues/errors/pull/"), 403),
        (lambda api: Api("c", ["consume"]).post("classifications/", text=ROUTINE), 403),
        (lambda api: Api("c", ["consume"]).post("queues/nope/pull/"), 404),
        (lambda api: api.get("nothing/"), 404),
        (lambda api: api.get("classifications/7/"), 404),
        (lambda api: api.get(f"classifications/{uuid.uuid4()}/"), 404),
        (lambda api: api.http.delete("/api/v1/classifications/"), 405),
        (lambda api: api.post("classifications/", text="x" * 1_000_001), 413),
        (lambda api: api.post("classifications/?wait=soon", text=ROUTINE), 400),
        (lambda api: api.post("classifications/", text=ROUTINE, previous_classification_id=str(uuid.uuid4())), 400),
        (lambda api: api.get("classifications/", risk_level="SEVERE"), 400),
        (lambda api: api.get("classifications/", requester="\x00"), 400),
        (lambda api: api.get("classifications/", riks="HIGH"), 400),
        (lambda api: api.get("classifications/", cursor="cD1ub3BlAA=="), 400),
        (lambda api: api.http.get("/api/v1/classifications/", HTTP_HOST="elsewhere.test"), 400),
    ],
)
def test_every_other_refusal_has_one_body_and_stores_nothing(api, call, status):
    response = call(api)
    assert (response.status_code, response.json().keys()) == (status, ERROR)
    assert not Classification.objects.exists()


def test_keys_are_stored_hashed_and_can_be_revoked(api):
    assert api.key not in str(list(ApiKey.objects.values()))
    api_keys.revoke_key(ApiKey.objects.get(), actor="tests")
    assert api.get("classifications/").status_code == 401


@pytest.mark.django_db(transaction=True)
def test_the_rate_is_exact_under_concurrency_and_counts_batch_items():
    api = Api(per_minute=7)
    assert api.post("classifications/batch/", items=[{"text": ROUTINE}] * 3).status_code == 200
    responses = at_once(*[lambda: api.post("classifications/", text=ROUTINE)] * 8)
    refused = [response for response in responses if response.status_code == 429]
    assert (len(refused), Classification.objects.count()) == (4, 7)
    assert 1 <= int(refused[0].headers["Retry-After"]) <= 60


def test_a_client_sees_its_own_records_and_a_consumer_everyones(api, consumer):
    result = api.submit(VAGUE)
    stranger, both = Api("stranger"), Api("both", ["submit", "consume"])
    assert stranger.result(result)["error_type"] == "NOT_FOUND"
    assert stranger.get("classifications/").json()["results"] == []
    assert stranger.act("escalate", result, reason="why").status_code == 404
    assert consumer.result(result) == result
    assert both.act("cancel", result).status_code == both.act("answer", result, text="x").status_code == 404


def test_results_come_in_filtered_cursor_pages(api):
    ids = [api.submit(text)["classification_id"] for text in (ROUTINE, CRITICAL, FOREIGN, CRITICAL)]
    first = api.get("classifications/", outcome="held", page_size=2).json()
    second = api.http.get(first["next"]).json()
    assert [result["classification_id"] for result in first["results"] + second["results"]] == ids[:0:-1]


def test_an_observing_client_is_judged_but_never_held(api):
    api.client.observing = True
    api.client.save()
    result = api.submit(CRITICAL)
    assert (result["state_transition"], result["risk_level"], result["enforced"]) == ("ESCALATED", "CRITICAL", False)
    assert (result["outcome"]["state"], result["outcome"]["decided_by"]) == ("CLASSIFIED", "observe")
    assert api.submit("")["outcome"]["state"] == "REJECTED"
    assert api.act("escalate", result, reason="why").status_code == 409
    assert not Escalation.objects.exists()
    assert not Message.objects.exists()


def test_a_database_outage_during_a_batch_does_not_hide_what_was_stored(api):
    stored = []

    def fail_after_one(execute, sql, *rest):
        if sql.startswith('INSERT INTO "classification_classification"'):
            if stored:
                raise OperationalError("the server closed the connection")
            stored.append(sql)
        return execute(sql, *rest)

    with connection.execute_wrapper(fail_after_one):
        results = api.post("classifications/batch/", items=[{"text": ROUTINE}] * 2).json()["results"]
    assert [result["status"] for result in results] == [201, 503]
    assert str(Classification.objects.get().id) == results[0]["classification_id"]


@pytest.mark.parametrize("moment", ["0001-01-01T00:00:00+14:00", "9999-12-31T23:59:59-14:00"])
def test_a_moment_at_the_edge_of_the_calendar_is_refused(api, moment):
    assert api.get("classifications/", since=moment).json()["error_details"]["field"] == "since"


def test_a_cursor_at_the_edge_of_the_calendar_is_no_server_error(api):
    cursor = base64.b64encode(b"p=9999-12-31T23:59:59-10:00").decode()
    # Only for SQLite is it converted to UTC, which overflows.
    assert api.get("classifications/", cursor=cursor).status_code == (404 if connection.vendor == "sqlite" else 200)


def test_head_finds_what_get_finds(api, consumer):
    path = f"/api/v1/classifications/{api.submit(ROUTINE)['classification_id']}/"
    assert [key.http.head(path).status_code for key in (consumer, Api("other"))] == [200, 404]
