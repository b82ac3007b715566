import csv
import io
import json

import pytest
from django.contrib.auth.models import Group, User
from django.test import Client
from django.utils import timezone

from classification.audit import trail
from classification.handoff import push
from classification.handoff.destinations import set_destination
from classification.models import ApiKey, AuditRecord, Classification, Destination, Message, PolicyVersion
from classifier_site.admin import site
from classifier_site.admin.base import RecordAdmin
from escalation.llm import meter
from escalation.uncompletable import generate_uncompletable_task_output
from review import urls
from review.accounts import people, tokens
from review.deciding.decisions import Action, ProposedDecision, decide
from review.models import Draft, SavedQuery
from tests.support.clients import signed_in
from tests.support.requests import FOREIGN, RISKY, ROUTINE
from tests.support.teams import person

LIST = "/admin/classification/classification/"
OPEN_TO_ALL = {"sign-in", "sign-out", "provider-start", "provider-finish"}
CONFIGURATION = {"client", "apikey", "destination", "user", "team", "token"}


@pytest.fixture
def reviewed(api, reviewer, receiver):
    """A request that was held, overridden and delivered at the second attempt, beside a row of every other kind."""
    set_destination("decomposition", receiver.url, actor="tests")
    held = api.store(RISKY, requester="dana")
    decide(
        held,
        ProposedDecision(Action.OVERRIDE, {"primary_category": "PLANNING"}, note="Own fork"),
        revision=1,
        reviewer=reviewer,
    )
    for receiver.status in (503, 200):
        Message.objects.filter(queue="decomposition").update(due_at=held.created_at)
        push.drain("decomposition")
    api.submit(FOREIGN)
    people.team_named("finance", actor="tests")
    tokens.create(reviewer, actor="tests")
    api.post("ambiguity/", message=ROUTINE)
    generate_uncompletable_task_output("t1", "timed out")
    meter.reserve(1, purpose="tier", about=held)
    PolicyVersion.objects.create(name="default", version=0)
    return held


def visitor(request, role):
    return Client() if role == "stranger" else signed_in(request.getfixturevalue(role))


@pytest.mark.parametrize("role", ["stranger", "reviewer", "auditor", "administrator"])
def test_each_role_against_every_admin_page(request, reviewed, role):
    browser = visitor(request, role)
    for model in site._registry:
        name = model._meta.model_name
        allowed = {"auditor": name not in CONFIGURATION, "administrator": name != "auditrecord"}.get(role, False)
        base = f"/admin/{model._meta.app_label}/{name}/"
        for url in (base, f"{base}?q=x", f"{base}?q={reviewed.id}", f"{base}{model.objects.first().pk}/change/"):
            assert (browser.get(url).status_code == 200) == allowed, url
        assert (browser.get(f"{base}add/").status_code == 200) == (
            role == "administrator" and name in CONFIGURATION - {"token"}
        )


@pytest.mark.parametrize("role", ["stranger", "requester", "reviewer", "auditor", "administrator"])
def test_each_role_against_every_console_route(request, reviewed, role):
    browser = signed_in(person("kim", role=role)) if role == "requester" else visitor(request, role)
    owner = request.getfixturevalue("colleague" if role in ("stranger", "requester") else role)
    readers, deciders, admins = (
        {"reviewer", "auditor", "administrator"},
        {"reviewer", "administrator"},
        {"administrator"},
    )
    everybody = readers | {"requester"}
    item, version = f"requests/{reviewed.id}/", f"policies/{PolicyVersion.objects.get().id}/"
    routes = {
        "queue": ("get", "", everybody),
        "to-confirm": ("get", "mine/", everybody),
        "own-request": ("post", f"mine/{reviewed.id}/", everybody),
        "bulk": ("post", "bulk/", deciders),
        "next": ("get", "next/", deciders),
        "request": ("get", item, readers),
        "deciding": ("post", item, deciders),
        "skip": ("post", f"{item}skip/", deciders),
        "renew": ("post", f"{item}renew/", deciders),
        "leave": ("post", f"{item}leave/", deciders),
        "spot-checks": ("get", "spot-checks/", readers),
        "history": ("get", "history/", readers),
        "insights": ("get", "insights/", readers),
        "queries": ("get", "queries/", readers),
        "draft": ("get", f"queries/drafts/{Draft.objects.create(user=owner).id}/", readers),
        "forget-query": (
            "post",
            f"queries/{SavedQuery.objects.create(owner=owner, name='q', query={}).id}/remove/",
            readers,
        ),
        "policies": ("get", "policies/", admins),
        "labels": ("get", "policies/labels/", admins),
        "policy-preview": ("get", version, admins),
        "new-rule": ("get", "policies/new-rule/?policy=default", admins),
        "policy-download": ("get", f"{version}download/", admins),
        "policy-activate": ("post", f"{version}activate/", admins),
        "password": ("get", "password/", everybody),
        "standing": ("get", "standing/", readers),
        "revoke-standing": ("post", "standing/0/revoke/", deciders),
        "account": ("get", "account/", everybody),
        "revoke-token": ("post", "account/tokens/0/revoke/", readers),
        "create-key": ("post", "account/keys/", everybody),
        "revoke-key": ("post", "account/keys/0/revoke/", everybody),
        "session": ("get", f"{item}session/", readers),
        "stopped": ("get", "stopped/", readers),
        "stop-session": ("post", f"{item}stop-session/", deciders),
        "lift-stop": ("post", f"stopped/{reviewed.id}/lift/", deciders),
    }
    assert routes.keys() - {"deciding"} == {pattern.name for pattern in urls.urlpatterns} - OPEN_TO_ALL
    for method, path, allowed in routes.values():
        response = getattr(browser, method)(f"/review/{path}")
        is_refused = response.status_code == 403 or "/sign-in/" in response.headers.get("Location", "")
        assert is_refused == (role not in allowed), path
    assert browser.get("/api/v1/classifications/").status_code == browser.get("/metrics").status_code == 401


def test_records_are_read_only_even_for_a_superuser(reviewed):
    browser = signed_in(User.objects.create_superuser("root"))
    for model in [model for model, admin in site._registry.items() if isinstance(admin, RecordAdmin)]:
        base, pk = f"/admin/{model._meta.app_label}/{model._meta.model_name}/", model.objects.first().pk
        assert [browser.post(base + path).status_code for path in ("add/", f"{pk}/change/", f"{pk}/delete/")] == [
            403
        ] * 3


def test_search_finds_a_request_by_id_hash_text_requester_or_reviewer(reviewed, auditor):
    browser = signed_in(auditor)
    for term in (reviewed.id, reviewed.clarification_id, reviewed.input_hash, "force push", "dana", "reviewer"):
        assert list(browser.get(LIST, {"q": term}).context["cl"].result_list) == [reviewed]


@pytest.mark.usefixtures("at_midday")
def test_lists_filter_by_date(reviewed, auditor):
    def count(**days):
        return signed_in(auditor).get(LIST, days).context["cl"].result_count

    today = timezone.localdate()
    assert count(created_at__gte=today, created_at__lte=today) == count(created_at__gte="", created_at__lte=today) == 2
    assert count(created_at__lte="2001-01-01") == 0


def test_the_timeline_runs_from_intake_to_delivery(reviewed, auditor):
    page = signed_in(auditor).get(f"{LIST}{reviewed.id}/change/").text
    story = ["Submitted", "rules tier", "semantic tier", "Held: high risk", "Own fork", "HTTP 503", "Delivered"]
    assert sorted(story, key=page.index) == story


def test_every_list_exports_the_same_columns_with_rows_or_without(reviewed, auditor):
    for model in [model for model, admin in site._registry.items() if isinstance(admin, RecordAdmin)]:
        url = f"/admin/{model._meta.app_label}/{model._meta.model_name}/"
        action = {"action": "export_csv", "_selected_action": model.objects.first().pk}
        full, empty = (signed_in(auditor).post(url + query, action).getvalue() for query in ("", "?q=okapi"))
        assert empty.splitlines() == full.splitlines()[:1] != full.splitlines(), url


def test_exports_keep_a_formula_as_text_and_are_audited(api, auditor):
    text = '=HYPERLINK("http://example.com", "café")'
    stored = api.store(text)

    def export(action):
        return (
            signed_in(auditor)
            .post(LIST, {"action": action, "_selected_action": stored.pk})
            .getvalue()
            .decode("utf-8-sig")
        )

    assert next(csv.DictReader(io.StringIO(export("export_csv"))))["text"] == "'" + text
    assert json.loads(export("export_json_lines"))["text"] == text
    assert [record["actor"] for record in trail.opened(AuditRecord.objects.filter(event="EXPORT"))] == [
        "user:auditor"
    ] * 2


def test_only_an_admin_erases_and_only_after_confirming(api, auditor, administrator):
    action = {"action": "erase_text", "_selected_action": api.store(ROUTINE).pk}
    signed_in(auditor).post(LIST, action | {"confirmed": "yes"})
    asking = signed_in(administrator).post(LIST, action).text
    assert all(words in asking for words in ("for good?", "upstream", ROUTINE[:30]))
    assert Classification.objects.get().text == ROUTINE
    signed_in(administrator).post(LIST, action | {"confirmed": "yes"})
    assert Classification.objects.get().text == ""


def test_an_uncompletable_tasks_reason_can_be_erased(api, administrator):
    url, browser = "/admin/escalation/uncompletabletask/", signed_in(administrator)
    id = api.post("uncompletable-tasks/", task_id="t1", failure_reason="The zebra timed out").json()["output_id"]
    action = {"action": "erase_text", "_selected_action": id}
    assert "The zebra timed out" in browser.post(url, action).text
    browser.post(url, action | {"confirmed": "yes"})
    assert api.get(f"uncompletable-tasks/{id}/").json()["reason"] == ""
    (record,) = trail.opened(AuditRecord.objects.filter(event="TEXT_ERASED"))
    assert (record["actor"], record["output_ids"]) == ("user:administrator", [id])


def test_configuration_changes_work_and_are_audited(api, administrator, reviewer):
    browser, start = signed_in(administrator), AuditRecord.objects.latest("id").id
    browser.post(f"/admin/classification/client/{api.client.id}/change/", {"observing": "on"})
    browser.post("/admin/classification/apikey/", {"action": "revoke", "_selected_action": ApiKey.objects.get().pk})
    added = browser.post(
        "/admin/classification/destination/add/", {"queue": "errors", "url": "http://127.0.0.1:9/t0ken"}, follow=True
    )
    assert Destination.objects.get().secret in added.text
    assert "messages" not in browser.cookies
    person = {"username": "reviewer", "is_active": "on", "groups": Group.objects.get(name="auditor").pk}
    browser.post(
        f"/admin/auth/user/{reviewer.pk}/change/", person | {"identities-TOTAL_FORMS": 0, "identities-INITIAL_FORMS": 0}
    )

    records = list(trail.opened(AuditRecord.objects.filter(id__gt=start).order_by("id")))
    assert [record["event"] for record in records] == [
        "CLIENT_CHANGED",
        "KEY_CHANGED",
        "DESTINATION_CHANGED",
        "USER_CHANGED",
    ]
    assert {record["actor"] for record in records} == {"user:administrator"}
    assert (records[3]["before"]["roles"], records[3]["after"]["roles"]) == (["reviewer"], ["auditor"])
    assert "t0ken" not in str(records)
    assert api.get("classifications/").status_code == 401
    assert User.objects.get(pk=reviewer.pk).is_staff


@pytest.mark.parametrize("path", ["/admin/", LIST])
def test_pages_name_an_icon_so_that_browsers_ask_for_no_missing_one(auditor, path):
    assert '<link rel="icon" href="/static/review/icon.svg">' in signed_in(auditor).get(path).text
