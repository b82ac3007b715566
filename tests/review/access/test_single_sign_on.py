"""Whose account a sign-in opens. tests/end_to_end/test_teams.py signs in through a provider, in a browser."""

from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.test import Client
from django.utils import timezone

from classification.common.errors import Forbidden
from classification.models import Team
from review.access.single_sign_on import Profile, admit
from review.accounts import people
from review.models import ProviderAccount
from tests.support.clients import decide_now
from tests.support.requests import RISKY
from tests.support.teams import Token, configure, through_slack


@pytest.fixture(autouse=True)
def provider(db, settings, receiver):
    """The receiver answers nothing that a provider would."""
    settings.OIDC_ISSUER, settings.OIDC_CLIENT_ID, settings.OIDC_CLIENT_SECRET = receiver.url, "sluice", "secret"
    settings.OIDC_ROLE_GROUPS = {"reviewer": {"staff"}, "auditor": set(), "admin": {"ops"}}


def sign_in(sub="1", groups=("staff",), **said):
    return admit(Profile.of({"sub": sub, "groups": list(groups), **said}))


def test_a_verified_address_links_an_account_once_and_ends_its_password(reviewer):
    address = {"email": "Reviewer@example.com", "email_verified": True}
    user = sign_in(**address)
    assert (user, user.has_usable_password()) == (reviewer, False)
    assert sign_in(email="renamed@example.com", email_verified=True) == reviewer
    with pytest.raises(Forbidden, match="Somebody else's account"):
        sign_in("2", email="renamed@example.com", email_verified=True)


def test_a_new_address_does_not_let_somebody_release_what_they_asked_for_under_the_old(api, reviewer):
    held = api.store(RISKY, requester=reviewer.email)
    for address in (reviewer.email, "renamed@example.com"):
        user = sign_in(email=address, email_verified=True)
    assert Token(user).decide(held, "approve").json().get("error_type") == "OWN_REQUEST"


@pytest.mark.parametrize("verified", [False, "false", None])
def test_an_unverified_address_opens_no_account(reviewer, verified):
    with pytest.raises(Forbidden, match="has not verified"):
        sign_in(email=reviewer.email, email_verified=verified)


def test_a_chosen_name_opens_no_account(administrator):
    user = sign_in(preferred_username="Administrator", email="new@example.com")
    assert (user.username, user.email) == ("Administrator-6b86b2", "")
    assert people.describe(user)["identities"] == ["Administrator", "new@example.com"]


def test_somebody_in_no_group_gets_no_account_and_changes_none(administrator):
    with pytest.raises(Forbidden, match="no group"):
        sign_in(groups=["sales"], email=administrator.email, email_verified=True)
    assert User.objects.get().has_usable_password()
    assert people.describe(administrator)["roles"] == ["admin"]


def test_a_deactivated_person_gets_neither_their_account_nor_a_new_one(reviewer):
    linked = sign_in()
    User.objects.update(is_active=False)
    for said in ({"sub": "1"}, {"sub": "2", "email": reviewer.email, "email_verified": True}):
        with pytest.raises(Forbidden, match="deactivated"):
            sign_in(**said)
    assert set(User.objects.all()) == {reviewer, linked}


def test_groups_set_only_the_teams_that_name_one():
    Team.objects.create(name="finance", provider_group="money")
    user = sign_in(groups=["staff", "money"])
    user.teams.add(Team.objects.create(name="by hand"))
    assert people.describe(user)["teams"] == ["by hand", "finance"]
    assert people.describe(sign_in())["teams"] == ["by hand"]


def test_tokens_and_slack_stop_for_somebody_whom_the_provider_has_not_vouched_for_lately(api, slack):
    user, held = sign_in(), api.store(RISKY)
    token = Token(user)
    ProviderAccount.objects.update(vouched_at=timezone.now() - timedelta(days=8))
    assert token.get("reviews/").json()["error_type"] == "SIGN_IN_AGAIN"
    assert "Sign in" in through_slack(slack, user, held, "approve", revision=1)
    sign_in()
    assert token.decide(held, "approve").status_code == 200


@pytest.mark.parametrize("path", ["", "done/?code=x&state=y", "done/?error=access_denied"])
def test_a_broken_provider_or_a_stray_callback_leads_back_to_the_password_form(path):
    page = Client().get(f"/review/sign-in/provider/{path}", follow=True)
    assert "Single sign-on did not go through" in page.text
    assert not page.context["user"].is_authenticated


def test_without_a_provider_nothing_offers_one(settings):
    settings.OIDC_CLIENT_SECRET = ""
    assert "single sign-on" not in Client().get("/review/sign-in/").text
    assert Client().get("/review/sign-in/provider/").status_code == 404


def test_removal_at_the_provider_voids_a_first_approval_for_good(api, colleague):
    configure(approvals={"HIGH": 2})
    held = api.store(RISKY)
    decide_now(held, "approve", sign_in())
    with pytest.raises(Forbidden, match="no group"):
        sign_in(groups=[])
    returned = sign_in()
    assert decide_now(held, "approve", colleague).occasion == "first_approval"
    decide_now(held, "approve", returned)
    assert api.result(held)["outcome"]["state"] == "CLASSIFIED"
