from datetime import timedelta

import pytest
from django.utils import timezone

from classification.clients.bindings import configure_client
from classification.models import Label
from escalation.models import Escalation
from review.insights import holds
from review.insights.figures import Insights
from review.learning import spot_checks
from review.models import SpotCheck
from tests.support.clients import Api, decide_now, page_of, signed_in
from tests.support.requests import HARMLESS_CALL, bash


def test_holds_are_ranked_by_rule_tool_and_client_with_observed_ones(api, reviewer):
    trial = Api("trial")
    configure_client("trial", observing=True, actor="tests")
    approved, denied = api.call(bash("git restore a.ts")), api.call(bash("git restore ."))
    Escalation.objects.update(created_at=timezone.now() - timedelta(minutes=9))
    decide_now(approved, "approve", reviewer)
    decide_now(denied, "deny", reviewer, note="No.")
    for call in (bash("cd web && git restore b.ts"), {"name": "drop_table", "arguments": {}}, HARMLESS_CALL):
        trial.call(call)

    def ranked(grouping, *columns):
        rows = holds.ranked(timezone.now() - timedelta(hours=1), grouping)
        return [tuple(row[column] for column in columns) for row in rows]

    assert ranked("cause", "stopped_tool", "rule", "holds", "observed", "approved", "denied") == [
        ("git restore", "discards uncommitted work", 3, 1, 1, 1),
        ("drop_table", "destroys stored data", 1, 1, 0, 0),
    ]
    waits = {name: waited // timedelta(minutes=1) for name, waited in ranked("client", "client__name", "waited")}
    assert waits == {"upstream": 18, "trial": 0}
    for grouping in holds.GROUPINGS:
        page = signed_in(reviewer).get("/review/insights/", {"holds": grouping}).text
        assert "18 min" in page
        assert "Make a rule" not in page


def test_a_call_that_passed_is_spot_checked_apart_from_the_evidence_on_categories(api, reviewer, settings):
    settings.SPOT_CHECK_SHARE = 1
    first, second = api.call(HARMLESS_CALL), api.call(bash("acme tenant tidy"))
    spot_checks.sample()
    assert (
        "Should this have been held?" in signed_in(reviewer).get(page_of(SpotCheck.objects.first().classification)).text
    )
    decide_now(first, "approve", reviewer)
    decide_now(second, "deny", reviewer, note="It deletes tenants.")

    insights = Insights(timedelta(days=1))
    assert (insights.missed_holds()["value"], insights.missed_holds()["of"]) == (0.5, 2)
    assert insights.spot_check_errors["of"] == Label.objects.count() == 0
    listed = signed_in(reviewer).get("/review/insights/").context["missed"]
    assert [call.text for call in listed] == ["Bash: acme tenant tidy"]


def test_the_more_calls_pass_the_fewer_are_sampled(api, monkeypatch):
    monkeypatch.setattr(spot_checks, "CALLS_A_DAY", 1)
    assert spot_checks.chance_for_calls("default") == 0.25
    for _ in range(10):
        api.call(HARMLESS_CALL)
    assert spot_checks.chance_for_calls("default") == pytest.approx(0.1)
