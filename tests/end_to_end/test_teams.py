"""A company's set-up, on a real server: a provider, teams made in the admin, Slack and two approvals."""

import json
import re

import httpx
import pytest
import yaml
from oidc_provider_mock import run_server_in_thread
from playwright.sync_api import expect

from tests.support import slack as stand_in
from tests.support.browser import fill_in_sign_in
from tests.support.server import Server, eventually, new_database
from tests.support.slack import buttons_of, pressing, signed, submitting, words_of

LARGE_REFUNDS = {
    "name": "large refunds",
    "when": 'tool.name == "refund" && tool.arguments.amount > 1000',
    "then": "hold",
    "team": "finance",
    "approvals": 2,
}


@pytest.fixture(scope="module")
def provider():
    with run_server_in_thread(require_nonce=True) as server:
        yield f"http://localhost:{server.server_port}"


@pytest.fixture(scope="module")
def slack():
    with stand_in.Slack() as server:
        yield server


@pytest.fixture(scope="module")
def company(tmp_path_factory, provider, slack):
    env = {
        "SLUICE_WEB_WORKERS": "1",
        "SLUICE_OIDC_ISSUER": provider,
        "SLUICE_OIDC_CLIENT_ID": "sluice",
        "SLUICE_OIDC_CLIENT_SECRET": "secret",
        "SLUICE_OIDC_REVIEWER_GROUPS": "staff",
        "SLUICE_OIDC_AUDITOR_GROUPS": "risk, compliance",
        "SLUICE_SLACK_API_URL": f"{slack.url}/api",
        "SLUICE_SLACK_BOT_TOKEN": stand_in.BOT_TOKEN,
        "SLUICE_SLACK_SIGNING_SECRET": stand_in.SIGNING_SECRET,
    }
    with new_database() as url, Server(tmp_path_factory.mktemp("home"), url, **env) as server:
        server.run("create_user", "ops", "--role", "admin", "--role", "auditor", "--email", "ops@example.com")
        yield server.start()


@pytest.fixture(scope="module")
def visit(chromium, company):
    def visit(path="/review/"):
        page = chromium.new_context(base_url=company.url).new_page()
        # The mock provider's pages ask for a stylesheet from the internet.
        page.route(re.compile(r"^https://"), lambda route: route.abort())
        page.goto(path)
        return page

    return visit


@pytest.fixture(scope="module")
def admin(visit):
    """Signed in with a password, having made the finance team."""
    page = visit()
    fill_in_sign_in(page, "ops")
    page.goto("/admin/classification/team/add/")
    page.get_by_label("Name").fill("finance")
    page.get_by_label("Sign-in group").fill("money")
    page.locator("[name=channels-0-kind]").select_option("slack")
    page.locator("[name=channels-0-address]").fill(stand_in.CHANNEL)
    page.locator("[name=channels-0-shows_text]").check()
    save(page)
    return page


@pytest.fixture
def single_sign_on(visit, provider):
    def single_sign_on(subject, *groups, path="/review/account/", **claims):
        profile = {"preferred_username": subject, "email": f"{subject}@example.com", "email_verified": True}
        httpx.put(f"{provider}/users/{subject}", json=profile | {"groups": groups} | claims).raise_for_status()
        page = visit(path)
        page.get_by_role("link", name="Use single sign-on").click()
        page.get_by_placeholder("sub").fill(subject)
        with page.expect_navigation():
            page.get_by_role("button", name="Authorize").click()
        return page

    return single_sign_on


def save(page):
    with page.expect_navigation():
        page.get_by_role("button", name="Save", exact=True).click()


def roles_and_teams(page):
    return page.locator("main .facts dd").all_inner_texts()[:2]


def test_a_first_sign_in_a_changed_group_and_a_removal(admin, company, single_sign_on):
    first = single_sign_on("noa", "staff", "money")
    assert roles_and_teams(first) == ["reviewer", "finance"]
    first.get_by_label("What it is for").fill("A script")
    first.get_by_role("button", name="Make a token").click()
    token = {"Authorization": f"Bearer {first.locator('#secret').inner_text()}"}

    assert roles_and_teams(single_sign_on("noa", "compliance")) == ["auditor", "None"]
    assert httpx.get(f"{company.url}/api/v1/reviews/", headers=token).status_code == 200

    expect(single_sign_on("noa", "sales").get_by_text("You are in no group that may use Sluice")).to_be_visible()
    first.goto("/review/")
    assert "/sign-in/" in first.url
    assert httpx.get(f"{company.url}/api/v1/reviews/", headers=token).status_code == 401


def test_an_unverified_address_does_not_open_the_account_that_has_it(admin, single_sign_on):
    page = single_sign_on("eve", "staff", email="ops@example.com", email_verified=False)
    expect(page.get_by_text("your provider has not verified")).to_be_visible()
    page.goto("/review/")
    assert "/sign-in/" in page.url


def test_signing_in_never_leads_to_another_site(company, provider, single_sign_on):
    assert single_sign_on("max", "staff", path=f"/review/sign-in/?next={provider}/").url == f"{company.url}/review/"


def test_a_refund_is_approved_once_in_slack_and_once_in_the_console(admin, company, slack, single_sign_on, tmp_path):
    (tmp_path / "policy.yaml").write_text(yaml.safe_dump({"house_rules": [LARGE_REFUNDS]}))
    company.run("load_policy", "default", "--config", tmp_path / "policy.yaml")
    company.run("create_user", "kim", "--role", "reviewer", "--team", "finance", "--slack-id", "U0KIM")
    admin.goto("/admin/classification/client/add/")
    admin.get_by_label("Name").fill("support-agent")
    save(admin)
    admin.goto("/admin/classification/apikey/add/")
    admin.locator("select[name=client]").select_option(label="support-agent")
    save(admin)
    key = {"Authorization": f"Bearer {admin.locator('#secret').inner_text()}"}
    agent = httpx.Client(base_url=f"{company.url}/api/v1/classifications/", headers=key, timeout=60)

    def from_slack(payload):
        body, headers = signed(payload)
        httpx.post(f"{company.url}/slack/actions/", content=body, headers=headers, timeout=60).raise_for_status()

    held = agent.post("", json={"tool_call": {"name": "refund", "arguments": {"order": 7, "amount": 2400}}}).json()
    id = held["classification_id"]
    assert (held["outcome"], held["escalation_reason"]) == (None, "HOUSE_RULE")
    eventually(lambda: slack.posts, what="a post")
    assert (slack.post["channel"], "2400" in words_of(slack.post)) == (stand_in.CHANNEL, True)

    from_slack(press := pressing("U0KIM", buttons_of(slack.post)["approve"]))
    from_slack(submitting("U0KIM", slack.forms[press["trigger_id"]], note="Matches the invoice", confirm=True))
    eventually(lambda: "kim has approved" in words_of(slack.post), what="an updated post")
    assert agent.get(f"{id}/").json()["outcome"] is None

    expect(single_sign_on("max", "staff", path="/review/").get_by_text("Nothing is waiting")).to_be_visible()
    lee = single_sign_on("lee", "staff", "money", path=f"/review/requests/{id}/")
    expect(lee.get_by_text("Your approval releases it")).to_be_visible()
    lee.keyboard.press("a")
    lee.get_by_label("What did you check?").fill("The goods came back")
    lee.locator("details[open]").get_by_label("accept a critical risk").check()
    lee.get_by_role("button", name="Release this request").click()
    assert agent.get(f"{id}/?wait=30").json()["outcome"]["state"] == "CLASSIFIED"

    eventually(lambda: "Approved by kim and lee." in words_of(slack.post), what="a settled post")
    lee.goto(f"/review/requests/{id}/")
    expect(lee.locator("#timeline")).to_contain_text(
        re.compile(r"kim · Chose to approve.*lee · Chose to approve", re.S)
    )
    records = map(json.loads, company.run("export_audit").stdout.splitlines())
    assert [record["actor"] for record in records if record["event"] == "REVIEW_DECISION"] == ["user:kim", "user:lee"]
    company.run("verify_audit")
