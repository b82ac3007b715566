"""Signing in with claims in the shapes that Entra, Google and Keycloak document, through a provider on loopback."""

from urllib.parse import urlsplit

import httpx
import pytest
from django.contrib.auth.models import User
from django.test import Client
from oidc_provider_mock import run_server_in_thread

from classification.models import Team
from review.accounts import people, tokens
from review.models import ProviderAccount
from tests.support.clients import signed_in
from tests.support.server import PASSWORD
from tests.support.teams import person

STAFF = "5b1c9e0a-7d42-4f6e-9a31-c08f2d7e6b54"
OVERAGE = {
    "_claim_names": {"groups": "src1"},
    "_claim_sources": {"src1": {"endpoint": "https://graph.example/v1.0/users/1/getMemberObjects"}},
}


@pytest.fixture(scope="module")
def issuer():
    with run_server_in_thread(require_nonce=True) as server:
        yield f"http://localhost:{server.server_port}"


@pytest.fixture
def sign_in(db, settings, issuer):
    """Gives the page on which a sign-in ends."""
    settings.OIDC_ISSUER, settings.OIDC_CLIENT_ID, settings.OIDC_CLIENT_SECRET = issuer, "sluice", "secret"
    settings.OIDC_ROLE_GROUPS = {"reviewer": {STAFF, "staff", "example.com"}, "admin": {"ops", "kim@example.com"}}

    def sign_in(subject="1", next="/review/account/", **claims):
        httpx.put(f"{issuer}/users/{subject}", json=claims).raise_for_status()
        browser = Client()
        asked = browser.get("/review/sign-in/provider/", {"next": next}).url
        back = urlsplit(httpx.post(asked, data={"sub": subject}).headers["location"])
        return browser.get(f"{back.path}?{back.query}", follow=True)

    return sign_in


def roles(page):
    user = page.context["user"]
    return people.describe(user)["roles"] if user.is_authenticated else None


@pytest.mark.parametrize("is_verified", [True, False])
def test_entra_links_an_account_only_by_an_address_whose_domain_is_verified(sign_in, reviewer, is_verified):
    page = sign_in(email=reviewer.email, xms_edov=is_verified, groups=[STAFF])
    assert (page.context["user"] == reviewer, "has not verified" in page.text) == (is_verified, not is_verified)


@pytest.mark.parametrize(
    ("claims", "why"),
    [(OVERAGE, "too many groups"), ({"hasgroups": True}, "too many groups"), ({}, "sent no “groups”")],
)
def test_a_missing_claim_removes_nothing_grants_nothing_and_says_why(sign_in, claims, why):
    Team.objects.create(name="finance", provider_group=STAFF)
    user = sign_in(email="noa@example.com", groups=[STAFF]).context["user"]
    token, before = (
        tokens.create(user, actor="tests"),
        (people.describe(user), ProviderAccount.objects.get().vouched_at),
    )
    for subject in ("1", "stranger"):
        page = sign_in(subject, email="noa@example.com", **claims)
        assert (roles(page), why in page.text) == (None, True)
    assert (people.describe(User.objects.get()), ProviderAccount.objects.get().vouched_at) == before
    assert tokens.person_with(token) == user


@pytest.mark.parametrize(
    ("claims", "given"),
    [
        ({"email": "lee@example.com", "hd": "example.com"}, ["reviewer"]),
        ({"email": "Kim@example.com", "hd": "example.com"}, ["admin", "reviewer"]),
        ({"email": "kim@example.com", "hd": "example.com", "email_verified": False}, ["reviewer"]),
        ({"email": "kim@example.com"}, None),
        ({"email": "anyone@gmail.com"}, None),
        ({"email": "kim@example.org", "hd": "example.org"}, None),
    ],
)
def test_google_admits_by_workspace_and_address_and_never_a_personal_account(sign_in, settings, claims, given):
    settings.OIDC_GROUPS_CLAIM = "hd"
    assert roles(sign_in(**{"email_verified": True} | claims)) == given


@pytest.mark.parametrize(("path", "given"), [("/staff", ["reviewer"]), ("/contractors/staff", None)])
def test_a_keycloak_path_matches_whole_with_or_without_its_first_slash(sign_in, path, given):
    assert roles(sign_in(email="noa@example.com", groups=[path])) == given


@pytest.mark.parametrize("groups", [["staff"], []])
def test_the_last_admin_keeps_the_role_and_the_password(sign_in, administrator, groups):
    address = {"email": administrator.email, "email_verified": True}
    sign_in(groups=["staff"], **address)
    assert User.objects.get().has_usable_password()
    sign_in(groups=["ops"], **address)
    page = sign_in(groups=groups, **address)
    assert ("last admin" in page.text, people.describe(administrator)["roles"]) == (True, ["admin"])
    person("another", role="admin")
    sign_in(groups=groups, **address)
    assert "admin" not in people.describe(administrator)["roles"]


def test_the_admin_has_the_consoles_sign_in_page(sign_in, reviewer, auditor):
    page = (browser := Client()).get("/admin/review/decision/", follow=True)
    assert "provider/?next=/admin/review/decision/" in page.text
    assert browser.post("/admin/login/", {"username": "auditor", "password": PASSWORD}).url == "/admin/"
    assert sign_in(next="/admin/", email="noa@example.com", groups=["ops"]).request["PATH_INFO"] == "/admin/"
    assert signed_in(reviewer).get("/admin/", follow=True).status_code == 403
