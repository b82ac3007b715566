"""Searching, filtering and exporting records."""

import csv
import io

import pytest

from classification.audit import trail
from classification.models import AuditRecord, Classification
from classifier_site.admin.records import ClassificationAdmin
from tests.support.clients import decide_now, signed_in
from tests.support.requests import CRITICAL, RISKY, ROUTINE

LIST, TRAIL = "/admin/classification/classification/", "/admin/classification/auditrecord/"


@pytest.fixture
def listed(auditor):
    browser = signed_in(auditor)
    return lambda url=LIST, **query: list(browser.get(url, query).context["cl"].result_list)


@pytest.fixture
def exchange(api, reviewer):
    """Two rounds, the second still held, beside another request."""
    api.submit(CRITICAL)
    first = api.store(f"{RISKY}. Écris-moi après", requester="dana", history=[{"role": "user", "content": "the okapi"}])
    decide_now(first, "ask", reviewer, question="Whose is it?")
    return first, Classification.objects.get(
        id=api.act("answer", first, text="It is Øystein's (a.b)").json()["classification_id"]
    )


def test_every_list_finds_words_from_anywhere_in_the_exchange(exchange, listed, auditor):
    first, second = exchange
    browser = signed_in(auditor)

    def found(text):
        console = [browser.get(url, {"q": text}).context["page"] for url in ("/review/", "/review/history/")]
        return [set(listed(q=text)), *({row.classification for row in page} for page in console)]

    for text in ("écris", "APRÈS", "e\u0301cris", "okapi", "øystein", "dana okapi push", '"force push" upstream'):
        assert found(text) == [{first, second}, {second}, {first}], text
    for text in ("okapi payment", '"push force"', "ø.stein", "é(", "%", "dana " * 500):
        assert found(text)[0] == set(), text


def test_every_list_finds_the_short_id_that_lists_print(exchange, listed, auditor):
    first, second = exchange
    short = str(second.id)[:8]
    assert listed(q=short) == listed(q=f" {short.upper()} ") == listed(q=str(second.id)[:13]) == [second]
    for url in ("/admin/escalation/escalation/", "/admin/classification/message/", TRAIL):
        assert {row.classification_id for row in listed(url, q=short)} == {second.id}
    page = signed_in(auditor).get("/review/history/", {"q": str(first.id)[:8]}).context["page"]
    assert [decision.classification for decision in page] == [first]


def test_a_tool_call_is_found_by_its_arguments_and_listed_without_a_category(api, listed):
    call = {"name": "Write", "arguments": {"file_path": "notes.md", "content": "a line\n" * 60 + "Écris à l'okapi"}}
    api.post("classifications/", tool_call=call)
    assert listed(q="okapi") == listed(q="écris notes.md") == listed(outcome="CLASSIFIED") != []


def test_a_number_that_looks_like_an_id_is_still_found_in_the_text(api, listed):
    stored = api.store(f"{ROUTINE} such as 20261226")
    assert listed(q="20261226") == [stored]


def test_filters_and_exports_follow_the_last_decision(api, reviewer, auditor, listed):
    denied, raised, held = api.store(CRITICAL), api.store(ROUTINE), api.store(CRITICAL)
    decide_now(denied, "deny", reviewer, note="No")
    decide_now(raised, "override", reviewer, changes={"primary_category": "TESTING", "risk_level": "HIGH"}, note="Hm")
    assert (listed(outcome="REJECTED"), listed(outcome="ESCALATED")) == ([denied], [held])
    assert listed(risk="HIGH") == listed(category="TESTING") == listed(state__exact="CLASSIFIED") == [raised]

    everything = {"action": "export_csv", "_selected_action": raised.pk, "select_across": 1}
    exported = signed_in(auditor).post(f"{LIST}?risk=HIGH&q=factorial", everything).getvalue().decode("utf-8-sig")
    (row,) = csv.DictReader(io.StringIO(exported))
    names = ("client_name", "risk", "final_risk", "final_category", "final_state")
    assert [row[name] for name in names] == ["upstream", "MINIMAL", "HIGH", "TESTING", "CLASSIFIED"]
    (record,) = trail.opened(AuditRecord.objects.filter(event="EXPORT"))
    assert (record["filter"], record["ticked"], record["rows"]) == ({"risk": "HIGH", "q": "factorial"}, None, 1)


def test_a_count_that_was_broken_off_says_so_and_paging_goes_past_it(api, auditor, listed, monkeypatch):
    monkeypatch.setattr("classifier_site.admin.base.COUNTED_AT_ONCE", 4)
    monkeypatch.setattr(ClassificationAdmin, "list_per_page", 2)
    oldest, *_ = [api.store(ROUTINE) for _ in range(7)]
    page = signed_in(auditor).get(LIST).text
    assert "Select all 4+ classifications" in page
    assert "?p=4" in signed_in(auditor).get(LIST, {"p": 2}).text
    assert listed(p=4) == [oldest]


def test_the_trail_is_filtered_by_actor(api, reviewer, colleague, auditor, listed, monkeypatch):
    for person in (reviewer, colleague):
        decide_now(api.store(CRITICAL), "deny", person, note="No")

    def actors(name):
        return [record["actor"] for record in trail.opened(listed(TRAIL, actor=name))]

    assert actors("Reviewer") == actors("user:reviewer") == ["user:reviewer"] * 2
    assert (actors("upstream"), actors("review")) == (["client:upstream"] * 2, [])
    monkeypatch.setattr("classifier_site.admin.trail.MOST_READ", 2)
    assert "Choose dates or an event" in signed_in(auditor).get(TRAIL, {"actor": "reviewer"}).text
    assert len(listed(TRAIL, actor="reviewer", event="REVIEW_DECISION")) == 1
