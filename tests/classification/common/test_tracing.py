import json
import logging
import uuid

import pytest
from django.utils import timezone

from classification.audit import log_files, logs
from classification.common import tracing
from classification.handoff import push
from classification.handoff.destinations import set_destination
from classification.models import Classification, Message
from classifier_site.api import classifications
from classifier_site.removal import erasing
from tests.support.clients import decide_now
from tests.support.requests import HARMLESS_CALL, RISKY, ROUTINE, VAGUE

TRACE, PARENT = "5d1e8c0a94b7423fa6c2e0917b3d48f5", "9c40e7a1b2d3f658"
TRACEPARENT = f"00-{TRACE}-{PARENT}-01"
REQUEST_ID = 'order/7:"%(x)s"{0}<b>'
HEADERS = {"X-Request-ID": REQUEST_ID, "traceparent": TRACEPARENT}


@pytest.mark.parametrize(
    ("sent", "kept"),
    [
        (TRACEPARENT, TRACEPARENT),
        (f"00-{TRACE}-{PARENT}-02", f"00-{TRACE}-{PARENT}-02"),
        (f"cc-{TRACE}-{PARENT}-09", TRACEPARENT),
        (f"cc-{TRACE}-{PARENT}-01-a-later-field", TRACEPARENT),
        (f"cc-{TRACE}-{PARENT}-01x", None),
        (f"ff-{TRACE}-{PARENT}-01", None),
        (f"00-{'0' * 32}-{PARENT}-01", None),
        (f"00-{TRACE}-{'0' * 16}-01", None),
        (f"{TRACEPARENT}-a-later-field", None),
        (f"{TRACEPARENT},{TRACEPARENT}", None),
        (f"{TRACEPARENT}\n", None),
        (TRACEPARENT.upper(), None),
        (TRACEPARENT[:-1], None),
    ],
)
def test_a_traceparent_is_read_as_the_standard_says(sent, kept):
    assert tracing.from_headers(traceparent=sent).traceparent == kept


@pytest.mark.parametrize("sent", ["", "x" * 201, "two words", "line\nbreak", "\x1b[31m", "caf\xe9"])
def test_an_unusable_request_id_is_replaced(client, sent):
    assert uuid.UUID(client.get("/api/v1/nowhere/", headers={"X-Request-ID": sent})["X-Request-ID"])


def test_every_kind_of_response_echoes_the_request_id(api, client):
    responses = [
        api.post("classifications/", text=ROUTINE, headers=HEADERS),
        api.post("classifications/", b" " * 1_000_001, headers=HEADERS),
        *(client.get(path, headers=HEADERS) for path in ("/metrics", "/nowhere", "/", "/static/review/icon.svg")),
        client.get("/healthz", headers=HEADERS | {"Host": "elsewhere.example"}),
    ]
    assert [response.status_code for response in responses] == [201, 413, 401, 404, 302, 200, 400]
    assert {response["X-Request-ID"] for response in responses} == {REQUEST_ID}


def test_a_fault_is_answered_and_logged_under_the_ids(api, monkeypatch, caplog):
    monkeypatch.setattr(classifications, "submit_body", lambda *args, **kwargs: 1 / 0)
    monkeypatch.setattr(caplog.handler, "formatter", tracing.PlainFormatter())
    http = api.http
    http.raise_request_exception = False
    response = http.post("/api/v1/classifications/", headers=HEADERS)
    logging.getLogger("later").error("Unrelated")
    assert (response.status_code, response["X-Request-ID"]) == (500, REQUEST_ID)
    assert caplog.text.splitlines()[0].endswith(f" [{REQUEST_ID} {TRACEPARENT}]")
    assert caplog.text.splitlines()[-1] == "Unrelated"


@pytest.mark.parametrize("headers", [HEADERS, {}])
def test_the_ids_reach_log_entries_retried_webhooks_and_a_later_outcome(
    api, reviewer, receiver, headers, tmp_path, monkeypatch, django_capture_on_commit_callbacks
):
    monkeypatch.setattr(logs.logger, "handlers", [log_files.JsonLinesHandler(tmp_path)])
    with django_capture_on_commit_callbacks(execute=True):
        response = api.post("classifications/", text=RISKY, headers=headers)
    decide_now(response.json(), "approve", reviewer)
    for queue in ("human_review", "decomposition"):
        set_destination(queue, receiver.url, actor="tests")
        for receiver.status in (500, 200):
            Message.objects.filter(queue=queue).update(due_at=timezone.now())
            with django_capture_on_commit_callbacks(execute=True):
                push.drain(queue)

    ids = response["X-Request-ID"], headers.get("traceparent")
    assert [(each.headers["x-request-id"], each.headers.get("traceparent")) for each in receiver.received] == [ids] * 4
    entries = [json.loads(line) for path in tmp_path.iterdir() for line in path.read_text().splitlines()]
    assert {"CLASSIFICATION_COMPLETE", "CLASSIFICATION_FAILED"} <= {entry["event"] for entry in entries}
    records = [*entries, *(each.json["data"] for each in receiver.received)]
    assert {(record["request_id"], record["traceparent"]) for record in records} == {ids}


def test_batch_items_rejections_and_answers_carry_the_ids_that_they_came_with(api, consumer):
    asking = api.post("classifications/batch/", items=[{"text": VAGUE}, {"text": " "}], headers=HEADERS).json()
    answer = api.act("answer", asking["results"][0], text=ROUTINE, headers={"X-Request-ID": "second"}).json()
    assert consumer.post("queues/errors/pull/").json()["messages"][0]["data"]["request_id"] == REQUEST_ID
    assert Classification.objects.get(id=answer["classification_id"]).trace_ids[:2] == ("second", None)


def test_only_what_the_caller_sent_is_stored_and_erasure_removes_it(api):
    plain = api.call(HARMLESS_CALL)
    assert "trace_ids" not in Classification.objects.get(id=plain["classification_id"]).context
    traced = api.call(HARMLESS_CALL, headers=HEADERS)
    erasing.erase(list(Classification.objects.all()), actor="tests")
    id = traced["classification_id"]
    assert Classification.objects.get(id=id).trace_ids[:2] == (id, None)
