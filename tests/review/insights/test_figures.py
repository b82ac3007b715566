"""A list, chart or export is complete, or says what it left out."""

import csv
import io
from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from classification.engine.terms import Risk
from classification.models import Classification, Client, PolicyVersion, Team
from classification.policies import labels
from escalation.models import Escalation
from review.insights.figures import Insights
from review.queries import datasets, running
from review.queries.built_in import BUILT_IN
from review.views.downloads import csv_lines
from tests.support.clients import Api, cautious_policy, decide_now, signed_in
from tests.support.requests import CRITICAL, HARMLESS_CALL, RISKY, ROUTINE, VAGUE

QUERIES = "/review/queries/"
FORM = {"dataset": "classifications", "function": "count", "of": ""}


@pytest.fixture
def rows(auditor):
    def rows(*filters, **description):
        parts = [dict(zip(("field", "operator", "value"), part, strict=True)) for part in filters]
        return running.run({"dataset": "classifications", "filters": parts} | description, user=auditor).rows

    return rows


def stored_days_ago(api, *days):
    for ago in days:
        Classification.objects.filter(pk=api.store(ROUTINE).pk).update(created_at=timezone.now() - timedelta(days=ago))


def test_counting_a_flag_counts_where_it_is_true(api, rows):
    for text in (ROUTINE, ROUTINE, CRITICAL):
        api.submit(text)
    assert rows(measures=[{"function": "count", "field": "escalated"}, {"function": "count"}]) == [[1, 3]]


def test_the_outcome_and_final_labels_are_as_they_stand(api, reviewer, rows):
    api.submit(CRITICAL)
    api.submit(VAGUE)
    decide_now(api.store(RISKY), "deny", reviewer, note="No")
    raised = api.store(ROUTINE)
    decide_now(raised, "override", reviewer, changes={"primary_category": "TESTING", "risk_level": "HIGH"}, note="Hm")
    assert rows(("outcome", "is", "ESCALATED")) == rows(("outcome", "is", "rejected")) == [[1]]
    assert rows(("final_category", "is", "none"), ("final_risk", "is", "")) == [[1]]
    api.act("escalate", raised, reason="Look again")
    assert rows(("category", "is", "CODE_GENERATION"), group_by=["final_category", "final_risk"]) == [
        ["TESTING", "HIGH", 1]
    ]


def test_a_value_may_be_written_as_the_console_shows_it(api, rows):
    api.submit(ROUTINE, requester="Émile")
    assert rows(("category", "is", "Code generation"), ("requester", "is", "émile")) == [[1]]
    assert rows(("category", "is", "Code review")) == rows(("requester", "is", "É")) == [[0]]
    Classification.objects.update(category="Retired")
    assert rows(("category", "is", "retired")) == [[1]]


@pytest.mark.parametrize(
    ("form", "message"),
    [
        ({"field": "category", "operator": "is", "value": "Coding"}, "category is one of: ANALYSIS, "),
        ({"field": "client", "operator": "is", "value": ""}, "client is one of: upstream."),
        ({"field": "confidence", "operator": "at least", "value": "85"}, "a number from 0 to 1."),
        ({"field": ["risk"] * 2, "operator": ["is"] * 2, "value": ["high", "low"]}, "cannot be both HIGH and LOW"),
        ({"field": "", "operator": "is", "value": "HIGH"}, "takes one of: category"),
        ({"of": "confidence"}, "“count” takes one of: escalated, enforced, tool_call."),
        ({"function": "", "of": "confidence"}, "function"),
    ],
)
def test_what_cannot_be_meant_is_refused(api, reviewer, form, message):
    response = signed_in(reviewer).post(QUERIES, FORM | form)
    assert response.status_code == 400
    assert message in str(response.context["problem"])


def test_the_designer_offers_this_installations_values(api, reviewer):
    PolicyVersion.objects.create(name="shop", version=1, is_active=True, examples=[["a", "Returns"], ["b", "Fees"]])
    offered = signed_in(reviewer).get(QUERIES).context["form"]["offered"]
    assert {"Returns", "CODE_REVIEW"} < set(offered["category"])
    assert (offered["client"], offered["policy"]) == (["upstream"], ["agent", "default", "shop"])


@pytest.mark.parametrize(("category", "found"), [("Code generation", [[1]]), ("Coding", None)])
def test_a_query_saved_by_release_1_opens_even_if_it_must_be_mended(api, reviewer, category, found):
    api.submit(ROUTINE)
    query = {
        "dataset": "classifications",
        "filters": [{"field": "category", "operator": "is", "value": category}],
        "group_by": [],
        "measures": [{"function": "count", "field": None}],
        "last_hours": 168,
        "limit": 100,
    }
    reviewer.saved_queries.create(name="Old", query=query)
    page = signed_in(reviewer).get(QUERIES, {"saved": "Old"})
    assert page.status_code == 200
    assert page.context["table"].rows == found if found else f'value="{category}"' in page.text


@pytest.mark.usefixtures("at_midday")
def test_a_chart_has_every_day_and_a_cut_series_keeps_the_newest(api, reviewer):
    stored_days_ago(api, 0, 2, 2, 80)
    form, today = FORM | {"group": "day", "hours": 90 * 24}, str(timezone.localdate())
    chart = signed_in(reviewer).post(QUERIES, form).context["chart"]
    assert (len(chart), chart[-1].label, chart[10].value) == (91, today, "1")
    cut = signed_in(reviewer).post(QUERIES, form | {"limit": 3})
    assert [bar.value for bar in cut.context["chart"]] == ["2", "0", "1"]
    assert "Only the newest 3 rows" in cut.text
    exported = signed_in(reviewer).post(QUERIES, form | {"limit": 3, "do": "export"}).getvalue()
    assert len(exported.splitlines()) == 1 + 91


@pytest.mark.usefixtures("at_midday")
def test_a_day_with_no_requests_has_no_rate(api, reviewer):
    stored_days_ago(api, 0)
    chart = signed_in(reviewer).get(QUERIES, {"saved": "Escalation rate, last 7 days"}).context["chart"]
    assert [bar.value for bar in chart] == ["-"] * 7 + ["0.0%"]


@pytest.mark.parametrize(("unit", "periods"), [("hour", 72), ("day", 4), ("week", 2)])
def test_a_series_has_each_period_once_when_the_clocks_go_back(api, rows, settings, monkeypatch, unit, periods):
    settings.TIME_ZONE = "Europe/Berlin"
    api.submit(ROUTINE)
    Classification.objects.update(created_at=datetime(2026, 10, 25, 1, 30, tzinfo=UTC))
    monkeypatch.setattr(timezone, "now", lambda: datetime(2026, 10, 26, 12, 15, tzinfo=UTC))
    series = rows(group_by=["client", unit], last_hours=72)
    assert (len(series), sum(count for *_, count in series)) == (periods, 1)


def test_an_export_of_nothing_has_its_header(reviewer):
    exported = signed_in(reviewer).post(QUERIES, FORM | {"group": "risk", "do": "export"})
    assert exported.getvalue().decode("utf-8-sig") == "risk,count\r\n"


@pytest.mark.usefixtures("at_midday")
def test_insights_shows_every_day_and_every_category(api):
    stored_days_ago(api, 2, *[0] * 17)
    for number, id in enumerate(Classification.objects.values_list("id", flat=True)):
        Classification.objects.filter(id=id).update(category=f"kind {number}" if number else "")
    insights = Insights(timedelta(days=7))
    assert [bar.value for bar in insights.volume()] == ["0"] * 5 + ["1", "0", "17"]
    assert [bar.value for bar in insights.volume_by_category()] == ["1"] * 18


def test_tool_calls_are_counted_apart_and_have_no_confidence(api, rows):
    api.submit(ROUTINE)
    api.post("classifications/", tool_call=HARMLESS_CALL)
    insights = Insights(timedelta(days=1))
    assert {bar.label for bar in insights.volume_by_category()} == {"CODE_GENERATION", "tool calls"}
    assert [bar.label for bar in insights.confidence_by_category()] == ["CODE_GENERATION"]
    assert rows(group_by=["tool_call", "final_category"], measures=[{"function": "mean", "field": "confidence"}]) == [
        [False, "CODE_GENERATION", 1.0],
        [True, "", None],
    ]


@pytest.mark.usefixtures("at_midday")
def test_insights_and_the_built_in_query_give_one_escalation_rate(api, reviewer):
    trial = Api("trial")
    Client.objects.filter(name="trial").update(observing=True)
    for sender, text in [(api, ROUTINE), (api, CRITICAL), (trial, ROUTINE), (trial, ROUTINE), (trial, CRITICAL)]:
        sender.submit(text)
    today = running.run(BUILT_IN["Escalation rate, last 7 days"], user=reviewer).rows[-1]
    assert today[1] == Insights(timedelta(days=7)).totals["escalation_rate"] == 0.5
    assert "1 of 2, leaving out 3 only observed" in signed_in(reviewer).get("/review/insights/").text


def test_the_reasons_add_up_to_the_escalations(api):
    api.submit(CRITICAL)
    api.act("escalate", api.store_uncertain(), reason="Too slow")
    long_ago = api.store(ROUTINE)
    Classification.objects.filter(pk=long_ago.pk).update(created_at=timezone.now() - timedelta(days=9))
    api.act("escalate", long_ago, reason="Look again")
    insights = Insights(timedelta(days=7))
    reasons = {bar.label: int(bar.value) for bar in insights.escalation_reasons()}
    assert reasons == {"CRITICAL_RISK_LEVEL": 1, "LOW_CONFIDENCE": 1}
    held = Escalation.objects.exclude(classification=long_ago).values("classification").distinct()
    assert sum(reasons.values()) == insights.totals["held"] == held.count()


@pytest.mark.parametrize(
    ("days_ago", "still_observing", "a_day"),
    [([0] * 5, True, 5), ([4, 4], True, 0.5), ([4, 4], False, 2), ([30, 0], True, 1 / 7)],
)
def test_an_observing_clients_cost_is_divided_by_its_own_days(api, days_ago, still_observing, a_day):
    stored_days_ago(api, 6.9)
    trial = Api("trial")
    Client.objects.filter(name="trial").update(observing=True)
    stored_days_ago(trial, *days_ago)
    Client.objects.filter(name="trial").update(observing=still_observing)
    assert Insights(timedelta(days=7)).observed_clients()[0]["requests"] == pytest.approx(a_day, rel=0.01)


def test_a_targets_reviews_are_the_holds_that_its_policy_would_have(api):
    stored_days_ago(api, 6.9)
    trial = Api("trial")
    Client.objects.filter(name="trial").update(observing=True)
    for sender in (api, api, api, trial):
        sender.submit(ROUTINE, policy=cautious_policy())
        sender.submit(ROUTINE, policy="agent")
    # Like the present threshold of `cautious`, this target routes nothing.
    calibration = {"decisions": 50, "targets": [{"target": 0.01, "routed": 0}]}
    PolicyVersion.objects.create(name="agent", version=1, is_active=True, config={"extends": "agent"})
    PolicyVersion.objects.update(calibration=calibration)
    targets = {routing.name: routing.other_targets() for routing in Insights(timedelta(days=7)).routing()}
    assert targets["cautious"][0]["reviews"] == Escalation.objects.count() == 3
    assert targets["agent"][0]["reviews"] is None


def test_a_number_is_the_same_in_the_table_and_the_chart(api, reviewer):
    for text in (ROUTINE, ROUTINE, CRITICAL):
        api.submit(text)
    form = FORM | {"group": "client", "function": "share", "of": "escalated"}
    assert signed_in(reviewer).post(QUERIES, form).text.count(">33.3%</td>") == 2
    assert b"0.3333" in signed_in(reviewer).post(QUERIES, form | {"do": "export"}).getvalue()


def test_is_and_is_not_share_out_every_row_of_every_field(api, auditor, reviewer):
    api.submit(ROUTINE)
    api.submit(VAGUE)
    api.submit("")
    api.call(HARMLESS_CALL)
    decide_now(api.store(RISKY), "deny", reviewer, note="No")

    def count(dataset, *filters):
        return running.run({"dataset": dataset, "filters": list(filters)}, user=auditor).rows[0][0]

    for dataset, data in datasets.visible_to(auditor).items():
        for name, field in data.fields.items():
            for value in [1] if field.kind == "number" else field.offered()[:1] + [""] * field.may_be_empty:
                both = [count(dataset, {"field": name, "operator": op, "value": value}) for op in ("is", "is not")]
                assert sum(both) == count(dataset), (dataset, name, value)


def test_a_result_says_that_it_leaves_out_other_teams(api, reviewer, auditor):
    Client.objects.update(team=Team.objects.create(name="finance"))
    api.submit(ROUTINE)
    pages = [signed_in(person).post(QUERIES, FORM) for person in (reviewer, auditor)]
    assert [(page.context["table"].rows, "are left out" in page.text) for page in pages] == [
        ([[0]], True),
        ([[1]], False),
    ]


def test_refits_do_not_push_a_loaded_version_off_the_page(administrator):
    for version in range(1, 31):
        PolicyVersion.objects.create(name="shop", version=version, is_refit=version > 1)
    page = signed_in(administrator).get("/review/policies/").text
    assert "Preview v1<" in page
    assert "Show 19 older refits" in page
    assert signed_in(administrator).get("/review/policies/?all=shop").text.count("Preview v") == 30


def test_the_labels_exported_are_as_many_as_the_link_says(api, administrator):
    labels.teach(api.store(ROUTINE), category="TESTING", risk=None)
    labels.teach(api.store(RISKY), category=None, risk=Risk.CRITICAL)
    browser = signed_in(administrator)
    page = browser.get("/review/policies/").text
    assert "Export 1 label<" in page
    assert "leaves out 1 label with a raised risk" in page
    assert len(browser.get("/review/policies/labels/").getvalue().splitlines()) == 1


def exported(value):
    return list(csv.reader(io.StringIO("".join(csv_lines(["a"], [{"a": value}])), newline="")))[1]


@pytest.mark.parametrize("text", ["=1+1", "\t=1+1", "\r=1+1", "\n =1", "+1", "-1+1", "@A1", "\uff1d1", "=a|b"])
def test_a_formula_is_exported_as_text(text):
    assert exported(text) == [f"'{text}"]


def test_other_values_are_exported_as_they_are_and_cannot_split_a_cell():
    assert [exported(value) for value in (-1.5, "a = b", None)] == [["-1.5"], ["a = b"], [""]]
    assert list(csv_lines(["a"], [{"a": "x;=1+1"}]))[1] == '"x;=1+1"\r\n'


def test_an_export_past_its_limit_is_refused_and_not_cut(api, reviewer, monkeypatch):
    monkeypatch.setattr("review.views.query_pages.MOST_EXPORTED", 2)
    api.submit(ROUTINE)
    response = signed_in(reviewer).post(QUERIES, FORM | {"group": "day", "do": "export"})
    assert (response.status_code, response.context["problem"].error_type) == (400, "TOO_LARGE")
