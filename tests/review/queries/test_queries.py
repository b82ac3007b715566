import uuid
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from classification.common.errors import Refusal
from classification.models import Classification, Client
from escalation.llm.consulting import last_object
from escalation.models import LlmCall
from review.accounts.people import create_user
from review.models import Draft
from review.queries import datasets, drafts, running
from review.queries.built_in import BUILT_IN
from tests.support.clients import signed_in
from tests.support.llm import calls, fails, says
from tests.support.requests import CRITICAL, ROUTINE
from tests.support.server import PASSWORD

BY_CATEGORY = {"dataset": "classifications", "group_by": ["category"]}
BY_REQUESTER = {"dataset": "classifications", "group_by": ["requester"]}
FORM = {"dataset": "classifications", "group": ["requester"], "function": ["count"], "of": [""], "hours": "24"}


@pytest.fixture
def traffic(api):
    for text in (ROUTINE, ROUTINE, ROUTINE, CRITICAL):
        api.submit(text, requester="=cmd()")


@pytest.mark.usefixtures("at_midday")
def test_the_built_in_queries(traffic, reviewer):
    commonest, confidence, rate = (running.run(query, user=reviewer).rows for query in BUILT_IN.values())
    assert commonest == [["CODE_GENERATION", 3], ["DEPLOYMENT", 1]]
    assert confidence == [["CODE_GENERATION", 1.0, 3], ["DEPLOYMENT", 1.0, 1]]
    assert rate[-1] == [str(timezone.localdate()), 0.25, 4]


def test_filters_periods_and_the_row_limit(traffic, reviewer):
    def rows(**description):
        return running.run({"dataset": "classifications"} | description, user=reviewer).rows

    assert rows(filters=[{"field": "risk", "value": "critical"}, {"field": "escalated", "value": "true"}]) == [[1]]
    assert rows(filters=[{"field": "confidence", "operator": "at most", "value": 0.5}]) == [[0]]
    with pytest.raises(Refusal, match="client is one of: upstream"):
        rows(filters=[{"field": "client", "value": "x' OR 1=1 --"}])
    assert running.run(BY_CATEGORY | {"limit": 1}, user=reviewer).is_cut_short
    Classification.objects.update(created_at=timezone.now() - timedelta(hours=2))
    assert (rows(last_hours=1), rows(last_hours=3)) == ([[0]], [[4]])


def test_every_field_of_every_data_set_compiles(traffic, auditor):
    for name, data in datasets.visible_to(auditor).items():
        for key, field in data.fields.items():
            functions = {"number": ["mean"], "flag": ["share", "count"]}.get(field.kind, [])
            description = {"dataset": name, "measures": [{}, *({"function": f, "field": key} for f in functions)]}
            description["filters"] = [{"field": key, "value": value} for value in field.offered()[:1]]
            description |= {} if field.kind == "number" else {"group_by": [key]}
            assert running.run(description, user=auditor).columns


@pytest.mark.parametrize(
    "description",
    [
        BY_REQUESTER,
        {"dataset": "failures"},
        {"dataset": "classifications", "group_by": ["text"]},
        {"dataset": "classifications", "filters": [{"field": "requester", "value": "dana"}]},
        {"dataset": "classifications", "filters": [{"field": "client__keys__digest", "value": "a"}]},
        {"dataset": "classifications", "filters": [{"field": "confidence", "value": "nan"}]},
        {"dataset": "classifications", "measures": [{"function": "max", "field": "category"}]},
        {"dataset": "classifications", "limit": 5000},
        {"dataset": "classifications", "sql": "SELECT 1"},
    ],
)
def test_a_query_reaches_nothing_that_its_person_may_not_see(reviewer, description):
    with pytest.raises(Refusal):
        running.run(description, user=reviewer)


def test_a_slow_query_is_stopped(db):
    endless = (
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1000000000) SELECT count(*) FROM n"
    )
    with pytest.raises(Refusal, match="stopped"), running._time_limit(0.05), connection.cursor() as cursor:
        cursor.execute(endless)


def test_the_designer_runs_saves_and_exports_without_an_llm(traffic, auditor, reviewer):
    browser = signed_in(auditor)
    page = browser.post("/review/queries/", FORM | {"do": "save", "name": "Mine"}).text
    assert "<rect" in page
    assert "SLUICE_LLM_BASE_URL" in page
    assert "=cmd()" in browser.get("/review/queries/?saved=Mine").text
    assert "=cmd()" not in signed_in(reviewer).get("/review/queries/?saved=Mine").text
    exported = browser.post("/review/queries/", FORM | {"do": "export"}).getvalue().decode("utf-8-sig")
    assert exported.splitlines() == ["requester,count", '"\'=cmd()",4']


def test_a_used_name_is_replaced_only_when_asked(reviewer):
    def save(group, **fields):
        return signed_in(reviewer).post("/review/queries/", FORM | {"group": group, "do": "save", "name": "A"} | fields)

    assert save("risk").status_code == save("risk").status_code == 200
    assert "Replace “A”" in save("state").text
    assert save("state", do="replace", replacing="B").status_code == 400
    assert save("state", name=next(iter(BUILT_IN))).status_code == 400
    assert reviewer.saved_queries.get().query["group_by"] == ["risk"]
    save("state", do="replace", replacing="A")
    assert reviewer.saved_queries.get().query["group_by"] == ["state"]


@pytest.fixture
def draft(llm, reviewer):
    def draft(*script, **options):
        llm.script = list(script)
        asked = drafts.ask("How many of each kind?", user=reviewer, **options)
        drafts.run_next()
        asked.refresh_from_db()
        return asked

    return draft


def test_a_draft_is_tested_given_defaults_and_loaded_but_not_run(traffic, draft, llm, reviewer, colleague):
    done = draft(
        calls("validate", query=BY_CATEGORY),
        calls("test_run", query=BY_CATEGORY),
        calls("finish", state="accepted", query=BY_CATEGORY),
    )
    assert (done.state, done.query["limit"], LlmCall.objects.count()) == ("accepted", 100, 3)
    assert "CODE_GENERATION" in llm.prompt(2)[-1]["content"]
    page = signed_in(reviewer).get(f"/review/queries/drafts/{done.id}/").text
    assert "<option selected>category</option>" in page
    assert "<h2>Result</h2>" not in page
    assert signed_in(colleague).get(f"/review/queries/drafts/{done.id}/").status_code == 404


def test_the_model_is_told_of_and_reaches_only_what_the_person_may_see(traffic, draft, llm):
    done = draft(calls("test_run", query=BY_REQUESTER), calls("finish", state="accepted", query=BY_REQUESTER))
    assert (done.state, done.code, done.query) == ("failed", "INVALID", None)
    # With its colon, because `requester` is also a value of `decided_by`.
    told = [
        word for word in ('"category":', '"requester":', "failures", "deliveries") if word in llm.prompt()[0]["content"]
    ]
    assert told == ['"category":']
    assert "cmd()" not in llm.received[-1].body.decode()


@pytest.mark.parametrize(
    ("reply", "state", "code"),
    [
        (calls("finish", state="clarification", message="Which period?"), "clarification", ""),
        (calls("finish", state="unsupported", message="No costs are stored."), "unsupported", ""),
        (calls("validate", query=BY_CATEGORY), "failed", "LIMIT_REACHED"),
        (calls("drop_tables"), "failed", "INVALID"),
        (says("SELECT 1"), "failed", "INVALID"),
        (fails(500, "internal detail"), "failed", "SERVER_ERROR"),
    ],
)
def test_a_draft_settles_and_the_designer_still_works(draft, llm, reviewer, reply, state, code):
    done = draft(reply)
    assert (done.state, done.code) == (state, code)
    assert len(llm.received) <= 8
    page = signed_in(reviewer).get(f"/review/queries/drafts/{done.id}/").text
    assert (drafts.MESSAGES[code] if code else done.message) in page
    assert 'value="run"' in page
    assert "internal detail" not in page


def test_refining_shows_the_model_the_earlier_exchange(draft, llm):
    first = draft(calls("finish", state="clarification", message="Which period?"), query=BY_CATEGORY)
    draft(calls("finish", state="accepted", query=BY_CATEGORY), query=BY_CATEGORY, refining=first.id)
    assert "Which period?" in llm.prompt(1)[1]["content"]
    assert '"group_by": ["category"]' in llm.prompt(1)[1]["content"]


def test_the_model_is_shown_every_earlier_turn(llm, reviewer):
    earlier = None
    for text, question in [("Holds by reason", "Which period?"), ("A month", "Which client?"), ("All", "Sure?")]:
        llm.script = [calls("finish", state="clarification", message=question)]
        earlier = drafts.ask(text, user=reviewer, refining=earlier).id
        drafts.run_next()
    assert last_object(llm.prompt(2)[1]["content"])["earlier"] == [
        {"request": "Holds by reason", "your_reply": "Which period?"},
        {"request": "A month", "your_reply": "Which client?"},
    ]


def test_the_model_is_told_the_categories_and_clients_that_fit(api, draft, llm):
    reply = calls("finish", state="accepted", query=BY_CATEGORY | {"measures": [{"function": None}]}, message=None)
    assert draft(reply).state == "accepted"
    assert last_object(llm.prompt()[1]["content"])["values"]["client"] == ["upstream"]
    Client.objects.bulk_create(Client(name=f"client number {number}") for number in range(500))
    assert draft(reply).state == "accepted"
    assert ["CODE_REVIEW" in (told := llm.prompt(1)[1]["content"]), "client number" in told] == [True, False]


def test_only_a_draft_with_a_query_reloads_the_designer(draft, reviewer):
    failed, accepted = draft(fails(500)), draft(calls("finish", state="accepted", query=BY_CATEGORY))
    polls = [
        signed_in(reviewer).get(f"/review/queries/drafts/{each.id}/", headers={"HX-Request": "true"})
        for each in (failed, accepted)
    ]
    assert [poll.get("HX-Refresh") for poll in polls] == [None, "true"]
    assert drafts.MESSAGES["SERVER_ERROR"] in polls[0].text


def test_a_draft_that_gives_no_query_leaves_the_one_being_built(llm, reviewer):
    llm.script, browser = [fails(500, "down")], signed_in(reviewer)
    half_built = FORM | {"group": "risk", "field": "confidence", "operator": "is", "value": "abou"}
    url = browser.post("/review/queries/", half_built | {"do": "draft", "request": "by week"}).url
    working = browser.get(url).text
    drafts.run_next()
    for page in (working, browser.get(url).text):
        assert "<option selected>risk</option>" in page
        assert 'value="abou"' in page
    assert Draft.objects.get().state == "failed"


def test_with_refine_unticked_the_model_is_shown_no_query(draft, llm, reviewer):
    first = draft(calls("finish", state="accepted", query=BY_CATEGORY))
    signed_in(reviewer).post("/review/queries/", FORM | {"do": "draft", "request": "by week", "earlier": first.id})
    drafts.run_next()
    assert '"query_to_refine": null, "earlier": []' in llm.prompt(1)[1]["content"]


def test_a_refused_request_stores_nothing(llm, reviewer, settings):
    working = drafts.ask("anything", user=reviewer)
    for text, options in [
        (" ", {}),
        ("x" * 2001, {}),
        ("x", {"query": BY_REQUESTER}),
        ("x", {"refining": working.id}),
        ("x", {"refining": uuid.uuid4()}),
    ]:
        with pytest.raises(Refusal):
            drafts.ask(text, user=reviewer, **options)
    with pytest.raises(Refusal, match="may not query"):
        drafts.ask("x", user=create_user("nobody", password=PASSWORD, roles=[], actor="tests"))
    settings.LLM_DAILY_TOKENS = 50
    with pytest.raises(Refusal, match="50 are left"):
        drafts.ask("x", user=reviewer)
    assert Draft.objects.count() == 1


def test_the_worker_uses_the_permissions_of_the_moment(llm, auditor, reviewer):
    asked = drafts.ask("by person", user=auditor, query=BY_REQUESTER)
    auditor.groups.set(reviewer.groups.all())
    drafts.run_next()
    assert (Draft.objects.get(pk=asked.pk).code, llm.received) == ("NO_ACCESS", [])


def test_data_sets_are_told_whole_and_the_drafts_own_must_fit(draft, llm, settings):
    settings.LLM_SCHEMA_CHARACTERS = 600
    assert draft(says("x"), query=BY_CATEGORY).code == "TOO_LARGE"
    draft(calls("finish", state="unsupported", message="no"))
    assert "\nreviews: {" in llm.prompt()[0]["content"]
    assert "classifications:" not in llm.prompt()[0]["content"]


def test_the_sweep_fails_stale_work_and_a_late_worker_changes_nothing(llm, reviewer):
    llm.script = [calls("finish", state="accepted", query=BY_CATEGORY)]
    asked = drafts.ask("anything", user=reviewer)
    Draft.objects.update(created_at=timezone.now() - timedelta(minutes=3))
    drafts.sweep()
    drafts._work_on(asked)
    assert Draft.objects.values_list("state", "code").get() == ("failed", "TIMEOUT")
