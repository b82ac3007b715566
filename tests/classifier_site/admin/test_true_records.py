"""What an auditor finds is all that happened, in words, and every link leads somewhere."""

import json
import re
from html import unescape
from importlib import import_module

import pytest
from django.apps import apps
from django.contrib.auth.models import User

from classification.audit import trail
from classification.models import AuditRecord, Classification
from classifier_site.admin import site
from classifier_site.removal import deleting, erasing
from review.display import timeline
from review.models import StandingApproval, StandingUse
from tests.support.clients import decide_now, page_of, signed_in
from tests.support.events import story
from tests.support.requests import HARMLESS_CALL, RISKY, RISKY_CALL, ROUTINE
from tests.support.teams import configure, rule

REQUESTS, TRAIL = "/admin/classification/classification/", "/admin/classification/auditrecord/"


def call(api, tool_call=RISKY_CALL):
    return Classification.objects.get(id=api.call(tool_call)["classification_id"])


def found(browser, url, **query):
    return list(browser.get(url, query).context["cl"].result_list)


def export(browser, url):
    reply = browser.post(url, {"action": "export_json_lines", "select_across": "1", "_selected_action": "0"})
    return [json.loads(line) for line in b"".join(reply.streaming_content).splitlines()]


@pytest.fixture
def repeated(api, reviewer):
    """A call with a standing approval, and its repeat, beside a call that no reviewer saw."""
    call(api, HARMLESS_CALL)
    decide_now(approved := call(api), "approve", reviewer, note="Release day", standing_minutes=60)
    return approved, call(api)


def test_a_repeat_is_found_by_its_reviewer_under_either_name_and_by_the_note(repeated, reviewer, colleague, auditor):
    User.objects.filter(pk=reviewer.pk).update(username="renamed")
    browser = signed_in(auditor)
    for query in ({"reviewer": reviewer.pk}, {"q": "renamed"}, {"q": "reviewer"}, {"q": "release day"}):
        assert set(found(browser, REQUESTS, **query)) == set(repeated), query
    assert found(browser, REQUESTS, reviewer=colleague.pk) == []
    assert found(browser, REQUESTS, standing_use__approval=StandingApproval.objects.get().pk) == [repeated[1]]
    for query in ({"reviewer": reviewer.pk}, {"actor": "reviewer"}):
        assert {record.classification_id for record in found(browser, TRAIL, **query)} == {c.id for c in repeated}
    row = export(browser, f"{REQUESTS}?reviewer={reviewer.pk}")[0]
    assert [row[f"standing_approval_{name}"] for name in ("by", "on", "note")] == [
        "reviewer",
        str(repeated[0].id),
        "Release day",
    ]


def test_a_standing_approval_shows_on_both_pages_and_in_the_timeline(repeated, auditor):
    approved, repeat = repeated
    browser = signed_in(auditor)
    assert "gave this call a standing approval" in browser.get(page_of(approved)).text
    assert "allowed this call again until" in timeline.entries_of(approved)[-2].detail
    page = browser.get(page_of(repeat)).text
    assert (f'href="{page_of(approved)}"' in page, "Release day" in page) == (True, True)
    assert "Release day" in browser.get(f"{REQUESTS}{repeat.id}/change/").text


def test_the_migration_links_earlier_repeats_even_erased_or_corrected_ones(api, repeated, reviewer, colleague):
    erasing.erase([call(api)], actor="tests")
    decide_now(call(api), "deny", colleague, note="Not again")
    columns = ("classification", "approval", "reviewer", "reviewer_name")
    uses, records = set(StandingUse.objects.values_list(*columns)), AuditRecord.objects.count()
    StandingUse.objects.all().delete()
    User.objects.filter(pk=reviewer.pk).update(username="renamed")
    import_module("review.migrations.0008_earlier_standing_uses").link(apps, None)
    assert (len(uses), set(StandingUse.objects.values_list(*columns))) == (3, uses)
    assert AuditRecord.objects.count() == records


def test_a_repeat_keeps_its_reviewer_when_retention_deletes_the_approval(repeated, reviewer, auditor):
    deleting.delete_requests(before=repeated[1].created_at, passed_calls_before=None)
    assert not StandingApproval.objects.exists()
    assert found(signed_in(auditor), REQUESTS, reviewer=reviewer.pk) == [repeated[1]]


def test_erasing_an_approved_call_leaves_it_released_and_hands_nothing_off(api, consumer, repeated):
    erasing.erase([repeated[0]], actor="tests")
    outcome = api.result(repeated[0])["outcome"]
    assert (outcome["state"], outcome["reviewer"]) == ("CLASSIFIED", "reviewer")
    assert story(api.events(repeated[0]))[-2:] == ["outbox delivery_expired", "tests erased"]
    assert consumer.post("queues/tool_calls/pull/").json()["messages"] == []


@pytest.mark.parametrize("effect", ["hold", "deny"])
def test_the_timeline_names_the_house_rule_and_has_no_constants(api, effect):
    configure(house_rules=[rule(then=effect)])
    entries = timeline.entries_of(api.store(ROUTINE, metadata={"rule": "two"}))
    assert "house rule “two”" in entries[-1].what + entries[-1].detail
    entries += timeline.entries_of(api.store(RISKY)) + timeline.entries_of(api.store(" "))
    assert [entry for entry in entries if re.search("[A-Z_]{4}", entry.what + entry.detail)] == []


def test_a_withdrawn_request_waits_for_nobody(api, reviewer):
    held = api.store(RISKY)
    assert "<small>Waiting" in signed_in(reviewer).get(page_of(held)).text
    api.act("cancel", held)
    page = signed_in(reviewer).get(page_of(held)).text
    assert ("<small>Waiting" in page, "<small>Withdrawn by the client" in page) == (False, True)


def test_no_link_on_a_record_is_a_dead_end_for_an_auditor(api, repeated, auditor):
    api.post("ambiguity/", message=ROUTINE)
    browser, links = signed_in(auditor), set()
    for model in site._registry:
        url = f"/admin/{model._meta.app_label}/{model._meta.model_name}/"
        if auditor.has_perm(f"{model._meta.app_label}.view_{model._meta.model_name}") and (row := model.objects.last()):
            links |= set(re.findall(r'href="(/admin/[^"]+)"', browser.get(f"{url}{row.pk}/change/").text))
    links |= set(re.findall(r'href="(/admin/[^"]+)"', page := browser.get(f"{REQUESTS}{repeated[1].id}/change/").text))
    assert '<div class="readonly">upstream</div>' in page
    assert [link for link in links if "/history/" in link or browser.get(unescape(link)).status_code != 200] == []


def test_an_export_of_the_trail_has_as_many_rows_as_its_record_says(repeated, auditor):
    rows = export(signed_in(auditor), TRAIL)
    (record,) = trail.opened(AuditRecord.objects.filter(event="EXPORT"))
    assert len(rows) == record["rows"] == AuditRecord.objects.count() - 1
