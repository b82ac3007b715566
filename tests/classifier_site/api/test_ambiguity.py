import pytest

from classification.models import AmbiguityCheck, AuditRecord
from tests.support.requests import ROUTINE


def test_a_check_is_answered_stored_and_audited(api):
    response = api.post("ambiguity/", message="Sort them by date")
    stored = AmbiguityCheck.objects.get(id=response.json()["check_id"])
    assert (response.status_code, response.json()["classification"]) == (200, "AMBIGUOUS_REFERENCE")
    assert (stored.input["message"], stored.violations, stored.action) == ("Sort them by date", [], "clarify")
    assert AuditRecord.objects.filter(event="AMBIGUITY_CHECK").count() == 1


def test_targets_may_be_names_or_objects(api):
    targets = ["CODE_GENERATION", {"name": "travel", "description": "Flights and hotels"}]
    assert (
        api.post("ambiguity/", message="Book me a hotel in Lyon", routing_targets=targets).json()["routing_target"]
        == "travel"
    )


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"message": " "}, "message: must not be blank"),
        ({"confidence_threshold": 2}, "confidence_threshold"),
        ({"routing_targets": ["TRAVEL"]}, "no category 'TRAVEL'"),
        ({"routing_targets": ["TESTING", {"name": "TESTING"}]}, "same name"),
        ({"routing_targets": [{"name": "a", "examples": ["x"] * 301}]}, "300 examples"),
        ({"policy": "nope"}, "No policy is named"),
    ],
)
def test_a_bad_question_is_refused_with_its_cause(api, fields, cause):
    response = api.post("ambiguity/", {"message": ROUTINE} | fields)
    assert response.status_code == 400
    assert cause in response.json()["error"]
