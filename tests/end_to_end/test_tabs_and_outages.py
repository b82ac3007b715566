"""The console in a browser, with two tabs, a reload, or no network."""

from playwright.sync_api import expect

from tests.support.requests import RISKY
from tests.support.server import eventually


def page_of(route):
    return f"/review/{route.replace('classifications', 'requests')}"


def test_a_typed_denial_stays_while_the_network_is_down_and_can_be_sent_again(hold, sign_in, upstream):
    route, page = hold(RISKY), sign_in("reviewer")
    page.goto(page_of(route))
    page.get_by_text("Deny…").click()
    page.get_by_label("Reason, which the client sees").fill("Use a new branch")
    page.context.set_offline(True)
    page.get_by_role("button", name="Deny").click()
    expect(page.get_by_text("this may not be recorded")).to_be_visible()
    expect(page.get_by_label("Reason, which the client sees")).to_have_value("Use a new branch")
    page.context.set_offline(False)
    page.get_by_role("button", name="Deny").click()
    expect(page.get_by_text("Denied “")).to_be_visible()
    assert upstream.get(route).json()["outcome"]["note"] == "Use a new branch"


def test_a_claim_outlasts_a_second_tab_and_a_reload_and_ends_with_its_page(hold, sign_in):
    route, page, colleague = hold(RISKY), sign_in("reviewer"), sign_in("colleague")

    def is_claimed():
        return "open with" in colleague.request.get("/review/").text()

    page.clock.install()
    page.goto(page_of(route))
    page.reload()
    page.context.new_page().goto("/review/")
    assert is_claimed()
    until = page.locator("[name=until]").input_value()
    page.clock.fast_forward(61_000)
    expect(page.locator("[name=until]")).not_to_have_value(until)
    page.get_by_role("link", name="History").click()
    eventually(lambda: not is_claimed())


def test_reloading_a_new_token_makes_no_other(sign_in):
    page = sign_in("colleague")
    page.goto("/review/account/")
    page.get_by_label("What it is for").fill("A script")
    page.get_by_role("button", name="Make a token").click()
    expect(page.locator("#secret")).to_be_visible()
    page.reload()
    expect(page.get_by_text("made already")).to_be_visible()
    expect(page.get_by_role("button", name="Revoke")).to_have_count(1)
