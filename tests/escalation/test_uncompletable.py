import logging
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from classification.audit import logs
from classification.models import Classification, Message
from escalation import uncompletable
from escalation.models import Escalation, UncompletableTask
from escalation.uncompletable import generate_uncompletable_task_output as generate
from tests.support.clients import Api

KINDS = {
    "timeout": "The request timed out after 30s",
    "bad_state": "Workflow is in an invalid state",
    "loop": "Infinite loop detected",
    "permission": "403 Forbidden",
    "conflict": "Merge conflict in app.py",
    "dependency": "Module requests not found",
    "resources": "Out of memory",
    "unknown": "Something odd happened",
}
PRESCRIPTIVE = re.compile(
    r"\b(you|should|must|try|please|consider|recommend\w*|needs? to|if|then|ensure|retry)\b|[`!]", re.I
)


@pytest.mark.parametrize(("kind", "reason"), KINDS.items())
def test_the_lists_fit_the_kind_of_failure(db, kind, reason):
    assert UncompletableTask.objects.get(pk=generate("t1", reason)["output_id"]).kind == kind


def test_it_is_stored_read_back_and_otherwise_passive(api):
    response = api.post("uncompletable-tasks/", task_id="t1", failure_reason="Timed out")
    output = response.json()
    assert (response.status_code, list(output)) == (
        201,
        ["output_id", "task_id", "reason", "suggestions", "risk_warnings", "generated_at"],
    )
    assert api.get(f"uncompletable-tasks/{output['output_id']}/").json() == output
    assert Api("stranger").get(f"uncompletable-tasks/{output['output_id']}/").status_code == 404
    assert not any(model.objects.exists() for model in (Classification, Escalation, Message))


@given(
    reason=st.sampled_from(list(KINDS.values())),
    advice=st.text() | st.just(". You should restart it; if not, then run `x`!"),
)
def test_no_failure_text_makes_the_lists_prescriptive(db, engine, reason, advice):
    output = generate("t1", f"{reason} {advice}".replace("\0", ""))
    assert output["suggestions"]
    assert output["risk_warnings"]
    for sentence in output["suggestions"] + output["risk_warnings"]:
        assert not PRESCRIPTIVE.search(sentence)
        assert sentence.split()[0].lower() not in engine.policy.language.verbs


@pytest.mark.parametrize(
    ("task_id", "reason"), [("", "x"), ("t", " "), (None, "x"), ("t", 5), (object(), "x"), ("t", "\0")]
)
def test_bad_input_gives_an_error_and_never_raises(db, task_id, reason):
    assert generate(task_id, reason).keys() == {"error", "error_type", "error_details"}
    assert not UncompletableTask.objects.exists()


def test_bad_input_is_a_400(api):
    response = api.post("uncompletable-tasks/", task_id="t1")
    assert (response.status_code, response.json()["error_details"]["field"]) == (400, "failure_reason")


@pytest.mark.parametrize(
    ("body", "cause"),
    [(b"[]", "must be a JSON object"), (b'{"task_id": "a", "task_id": "b", "failure_reason": "x"}', "same key twice")],
)
def test_a_bad_body_is_refused_with_its_cause(api, body, cause):
    response = api.post("uncompletable-tasks/", body)
    assert (response.status_code, cause in response.json()["error"]) == (400, True)


def test_a_storage_failure_is_an_error_too(monkeypatch):
    monkeypatch.setattr(uncompletable, "_store", lambda *arguments: 1 / 0)
    assert generate("t1", "x")["error_type"] == "INTERNAL_ERROR"


def test_it_logs_before_and_after_and_survives_a_logging_failure(db, monkeypatch):
    seen = []

    class Failing(logging.Handler):
        def emit(self, record):
            seen.append(record.args)
            raise OSError

    monkeypatch.setattr(logs.logger, "handlers", [Failing()])
    assert generate("t1", "Timed out")["task_id"] == "t1"
    assert [entry["status"] for entry in seen] == ["started", "success"]
    assert "duration_ms" in seen[1]
