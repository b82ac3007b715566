"""Setting Sluice up in the browser."""

import re
from functools import partial

import pytest
from django.contrib.auth.models import Group, User

from classification.audit import trail
from classification.clients import api_keys
from classification.models import ApiKey, AuditRecord, Client, Team
from review.models import Token as StoredToken
from tests.support.clients import at_once, signed_in
from tests.support.requests import ROUTINE
from tests.support.server import PASSWORD
from tests.support.teams import NO_INLINES, Token, client_of, configure, person, rule

TEAMS = "/admin/classification/team/"


@pytest.fixture
def browser(administrator):
    return signed_in(administrator)


def role(name):
    return Group.objects.get(name=name).pk


def edit(browser, user, **fields):
    return browser.post(f"/admin/auth/user/{user.pk}/change/", {"username": user.username, **NO_INLINES, **fields})


def test_an_admin_adds_a_team_a_person_a_client_and_a_key_and_each_is_audited(browser):
    start = AuditRecord.objects.latest("id").id
    browser.post(f"{TEAMS}add/", {"name": "finance", **NO_INLINES})
    team = Team.objects.get().pk
    new = {"username": "kim", "password1": PASSWORD, "password2": PASSWORD, "groups": role("reviewer"), "teams": team}
    browser.post("/admin/auth/user/add/", new | NO_INLINES)
    browser.post("/admin/classification/client/add/", {"name": "shop", "team": team})
    key = {"client": Client.objects.get().pk, "may": ["submit", "consume"], "per_minute": 60}
    shown = browser.post("/admin/classification/apikey/add/", key)

    secret = re.search(r'id="secret">(\w+)', shown.text)[1]
    stored = api_keys.find_key(secret)
    assert (stored.client.team.name, stored.scopes, stored.per_minute) == ("finance", ["consume", "submit"], 60)
    assert secret not in browser.get(f"/admin/classification/apikey/{stored.pk}/change/").text
    assert "no-store" in shown.headers["Cache-Control"]
    assert User.objects.get(username="kim").check_password(PASSWORD)
    records = list(trail.opened(AuditRecord.objects.filter(id__gt=start).order_by("id")))
    assert [record["event"] for record in records] == ["TEAM_CHANGED", "USER_CHANGED", "CLIENT_CHANGED", "KEY_CHANGED"]
    assert (records[1]["after"]["roles"], records[1]["after"]["teams"]) == (["reviewer"], ["finance"])
    assert records[2]["after"] == {"name": "shop", "team": "finance"}


def test_the_last_admin_keeps_the_role_and_stays_active(browser, administrator):
    for fields in ({"is_active": "on", "groups": role("reviewer")}, {"groups": role("admin")}):
        assert "This is the last admin" in edit(browser, administrator, **fields).text
    person("second", role="admin")
    assert edit(browser, administrator, is_active="on", groups=role("reviewer")).status_code == 302


@pytest.mark.django_db(transaction=True)
def test_two_admins_cannot_both_step_down_at_once():
    admins = [person(name, role="admin") for name in ("one", "two")]
    fields = {"is_active": "on", "groups": role("reviewer")}
    at_once(*[partial(edit, signed_in(admin), admin, **fields) for admin in admins])
    assert User.objects.filter(groups__name="admin").count() == 1


def test_an_admin_revokes_somebodys_token(browser, reviewer):
    token = Token(reviewer)
    browser.post("/admin/review/token/", {"action": "revoke", "_selected_action": StoredToken.objects.get().pk})
    assert token.get("reviews/").status_code == 401


def test_a_team_can_be_deleted_only_while_that_shows_nobody_anything(api, browser):
    configure(house_rules=[rule(team="legal")])
    person("kim", "legal", "typo")
    client_of("support")
    api.store(ROUTINE, metadata={"rule": "legal"})
    for team in Team.objects.all():
        browser.post(f"{TEAMS}{team.pk}/delete/", {"post": "yes"})
    assert [team.name for team in Team.objects.all()] == ["legal", "support"]


@pytest.mark.parametrize(
    ("kind", "address", "problem"),
    [
        ("slack", "C024BE91L", None),
        ("pager", "pagerduty://s3cret@s3cret", None),
        ("slack", "https://example.com/archives/C024BE91L", "the channel&#x27;s ID"),
        ("pager", "C024BE91L", "one Apprise URL"),
    ],
)
def test_a_channel_is_checked_and_its_secret_stays_out_of_the_trail(browser, kind, address, problem):
    channel = {"channels-TOTAL_FORMS": 1, "channels-0-kind": kind, "channels-0-address": address}
    response = browser.post(f"{TEAMS}add/", {"name": "finance"} | NO_INLINES | channel)
    assert problem in response.text if problem else Team.objects.get().channels.get().address == address
    assert "s3cret" not in str(list(trail.opened(AuditRecord.objects.all())))


def test_a_slack_member_id_belongs_to_one_person(browser, reviewer, colleague):
    assert edit(browser, reviewer, is_active="on", slack_id="U0KIM").status_code == 302
    assert 'value="U0KIM"' in browser.get(f"/admin/auth/user/{reviewer.pk}/change/").text
    assert "Somebody else has" in edit(browser, colleague, is_active="on", slack_id="U0KIM").text
    assert "looks like" in edit(browser, colleague, is_active="on", slack_id="@kim").text


def test_the_last_admin_who_can_sign_in_cannot_disable_their_password(browser, administrator):
    other = person("other", role="admin")
    for user, status in [(other, 302), (administrator, 200)]:
        reply = browser.post(f"/admin/auth/user/{user.pk}/password/", {"usable_password": "false", "unset-password": 1})
        assert reply.status_code == status
    assert "This is the last admin" in reply.text
    assert User.objects.get(pk=administrator.pk).has_usable_password()
    (record,) = trail.opened([AuditRecord.objects.latest("id")])
    assert (record["user"], record["change"]) == ("other", "password disabled")


@pytest.mark.parametrize("path", ["/review/account/", "/review/account/keys/", "/admin/classification/apikey/add/"])
def test_reloading_the_page_of_a_new_key_or_token_makes_no_other(browser, path):
    client = Client.objects.create(name="laptops", allows_personal_keys=True).pk
    fields = {"name": "A script", "key-client": client, "client": client, "may": "submit", "per_minute": 60}
    pages = [browser.post(path, fields | {"csrfmiddlewaretoken": page}, follow=True) for page in "aab"]
    assert ["made already" in page.text for page in pages] == [False, True, False]
    assert ApiKey.objects.count() + StoredToken.objects.count() == 2
