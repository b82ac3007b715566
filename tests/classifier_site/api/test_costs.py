"""What a request asks of the database, and that saving a commit on it leaves the rate exact."""

import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from classification.clients import api_keys
from classification.models import ApiKey, AuditRecord, Classification
from classifier_site import submitting
from tests.support.clients import Api, decide_now
from tests.support.requests import HARMLESS_CALL, RISKY_CALL, ROUTINE, bash

KEY = ["SELECT apikey"]
ROUND = ["INSERT exchange", "INSERT classification", "INSERT exchangeevent", "SELECT auditkey", "INSERT auditrecord"]
MESSAGE = ["SELECT destination", "INSERT message"]
RATE = ["UPDATE apikey"]


def statements(call):
    with CaptureQueriesContext(connection) as queries:
        call()
    return [
        " ".join([query["sql"].split()[0], *re.findall(r'(?:FROM|INTO|UPDATE) "?[a-z]+_(\w+)', query["sql"])[:1]])
        for query in queries
    ]


@pytest.mark.parametrize(
    ("body", "reads", "writes"),
    [
        ({"tool_call": HARMLESS_CALL}, [], ROUND),
        ({"tool_call": RISKY_CALL}, [], ["SELECT standingapproval", *ROUND, *MESSAGE, "INSERT escalation"]),
        ({"text": ROUTINE}, ["SELECT labelkey"], [*ROUND, *MESSAGE]),
    ],
)
def test_a_submission_makes_these_statements_and_one_transaction(transactional_db, body, reads, writes):
    api = Api()
    api.submit(ROUTINE)
    made = statements(lambda: api.post("classifications/", body))
    assert made == [*KEY, "SELECT policyversion", *reads, "BEGIN", *writes, *RATE, "COMMIT"]


def test_sqlite_does_no_more_for_a_submission_when_more_is_stored(api, reviewer):
    """Counts the steps of SQLite's own machine, which shows a scan that no query plan does."""
    standing = bash("git push --force origin release")
    decide_now(api.call(standing), "approve", reviewer, standing_minutes=60)
    bodies = [{"text": ROUTINE}, *({"tool_call": call} for call in (HARMLESS_CALL, RISKY_CALL, standing))]

    def steps():
        taken = []
        connection.connection.set_progress_handler(lambda: taken.append(1), 1)
        results = api.post("classifications/batch/", items=bodies).json()["results"]
        connection.connection.set_progress_handler(None, 1)
        assert results[-1]["outcome"]["decided_by"] == "reviewer"
        return len(taken)

    steps()
    few = steps()
    api.post("classifications/batch/", items=[{"tool_call": bash(f"ls {n}")} for n in range(100)])
    assert steps() < few + 100


# Left out on PostgreSQL, and not skipped, so that a skip always means that something is missing.
test_sqlite_does_no_more_for_a_submission_when_more_is_stored.__test__ = connection.vendor == "sqlite"


def test_each_submission_counts_once_however_it_ends(db):
    api, once = Api(per_minute=5), {"Idempotency-Key": "once"}

    def attempts():
        bodies = [{"text": ROUTINE}, {"text": ROUTINE}, {"text": "Something else"}, b"{"]
        answers = [api.post("classifications/", body, headers=once) for body in bodies]
        return [answer.status_code for answer in [*answers, api.post("classifications/?wait=soon", text=ROUTINE)]]

    assert attempts() == [201, 200, 409, 422, 400]
    assert attempts() == [429] * 5
    assert (ApiKey.objects.get().used_in_window, Classification.objects.count()) == (5, 2)


@pytest.mark.parametrize("body", [{"text": ROUTINE}, {"text": " "}])
def test_nothing_is_stored_when_another_request_takes_the_last_of_the_rate_meanwhile(db, monkeypatch, body):
    api, admit = Api(per_minute=1), submitting.admission.admit

    def overtaken(*arguments, **options):
        api_keys.spend(ApiKey.objects.get())
        return admit(*arguments, **options)

    monkeypatch.setattr(submitting.admission, "admit", overtaken)
    refusal = api.post("classifications/", body)
    assert (refusal.status_code, refusal.headers["Retry-After"]) == (429, "60")
    assert not Classification.objects.exists()
    assert not AuditRecord.objects.filter(event="CLASSIFICATION_AUDIT").exists()
