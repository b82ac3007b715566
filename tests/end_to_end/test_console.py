"""A real `serve` process, and reviewers in Chromium."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support.browser import press_alone_and_load, press_and_load
from tests.support.requests import CRITICAL, FOREIGN, RISKY, ROUTINE, VAGUE, bash


def test_the_payment_deployment_is_first_in_the_queue_and_its_override_reaches_the_waiting_caller(
    hold, upstream, sign_in
):
    hold(RISKY)
    route = hold(CRITICAL)
    page = sign_in("reviewer")
    assert page.title().startswith("(2) Queue")
    expect(page.locator("[data-row]").first).to_have_text(CRITICAL)
    page.locator("[data-row]").first.click()

    with ThreadPoolExecutor() as caller:
        waiting = caller.submit(upstream.get, route, params={"wait": 30})
        page.get_by_text("Override…").click()
        form = page.locator("details[open]")
        form.get_by_label("Complexity").select_option("VERY_COMPLEX")
        form.get_by_label("Reason").fill("The rollback was rehearsed")
        form.get_by_label("I have checked this").check()
        form.get_by_role("button", name="Override and release").click()
        outcome = waiting.result().json()["outcome"]
    assert (outcome["state"], outcome["reviewer"]) == ("CLASSIFIED", "reviewer")
    assert (outcome["complexity_level"], outcome["note"]) == ("VERY_COMPLEX", "The rollback was rehearsed")
    expect(page.locator("blockquote")).to_have_text(RISKY)


def test_a_whole_queue_is_worked_by_keyboard(hold, upstream, sign_in, cautious):
    routes = [hold(text, policy=cautious) for text in (CRITICAL, RISKY, f"{RISKY} again", FOREIGN, ROUTINE)]
    page = sign_in("reviewer")
    page.keyboard.press("?")
    expect(page.get_by_role("dialog")).to_be_visible()
    page.keyboard.press("Escape")
    press_and_load(page, "n")

    page.keyboard.press("a")
    page.keyboard.type("A dry run passed")
    page.keyboard.press("Control+Enter")
    assert upstream.get(routes[0]).json()["outcome"] is None
    page.keyboard.press("Space")
    press_and_load(page, "Control+Enter")
    for key, typed in (("d", "Use a new branch"), ("q", "Whose commits are on main?")):
        page.keyboard.press(key)
        page.keyboard.type(typed)
        press_and_load(page, "Control+Enter")
    press_and_load(page, "s")
    press_alone_and_load(page, "2")

    critical, denied, asked, skipped, picked = (upstream.get(route).json() for route in routes)
    assert (critical["outcome"]["state"], critical["outcome"]["note"]) == ("CLASSIFIED", "A dry run passed")
    assert (denied["outcome"]["reason"], asked["user_message"]) == ("DENIED", "Whose commits are on main?")
    assert (skipped["outcome"], picked["outcome"]["primary_category"]) == (None, picked["candidate_categories"][1])


def test_two_reviewers_get_different_requests_and_a_stale_decision_keeps_what_was_typed(hold, upstream, sign_in):
    first = hold(CRITICAL)
    hold(RISKY)
    mine, theirs = sign_in("reviewer"), sign_in("colleague")
    press_and_load(mine, "n")
    press_and_load(theirs, "n")
    assert [page.locator("blockquote").inner_text() for page in (mine, theirs)] == [CRITICAL, RISKY]
    theirs.goto(mine.url)
    expect(theirs.get_by_text("reviewer has this request open")).to_be_visible()

    mine.keyboard.press("d")
    mine.keyboard.type("Not on a Friday")
    upstream.post(f"{first}cancel/")
    press_and_load(mine, "Control+Enter")
    expect(mine.get_by_role("alert")).to_contain_text("changed while you had it open")
    expect(mine.get_by_text("Not on a Friday")).to_be_visible()


def test_the_queue_fills_by_itself_and_shows_markup_as_text(hold, sign_in):
    page = sign_in("reviewer")
    expect(page.get_by_text("Nothing is waiting")).to_be_visible()
    hold(text := f"{RISKY} <img src=x onerror=alert(1)>")
    expect(page.locator("[data-row]")).to_have_text(text)
    expect(page).to_have_title("(1) Queue · Sluice")


@pytest.mark.parametrize(("colours", "width"), [("light", 1280), ("dark", 390)])
def test_no_page_has_a_serious_accessibility_finding_or_scrolls_sideways(hold, sign_in, colours, width):
    hold(CRITICAL)
    # The policy rightly forbids the script that axe injects.
    page = sign_in("reviewer", color_scheme=colours, viewport={"width": width, "height": 800}, bypass_csp=True)
    for path in (
        "",
        "next/",
        "spot-checks/",
        "history/",
        "standing/",
        "insights/",
        "queries/",
        "policies/",
        "account/",
    ):
        assert page.goto(f"/review/{path}").ok
        violations = Axe().run(page).response["violations"]
        assert [(v["id"], v["nodes"][0]["html"]) for v in violations if v["impact"] in ("serious", "critical")] == []
        assert page.evaluate("document.documentElement.scrollWidth") <= width, path


def test_the_designer_offers_values_fits_a_phone_and_saves_on_enter(sign_in):
    page = sign_in("reviewer", viewport={"width": 390, "height": 800})
    page.goto("/review/queries/")
    page.get_by_label("Filter field").first.select_option("risk")
    value = page.get_by_label("Value").first
    assert "HIGH" in value.evaluate("box => [...box.list.options].map((option) => option.value)")
    assert page.get_by_label("Of field").first.bounding_box()["width"] > 140
    value.fill("high")
    page.get_by_label("Name for this query").fill("Risky")
    press_and_load(page, "Enter")
    expect(page.get_by_role("link", name="Risky")).to_be_visible()

    value.fill("low")
    page.get_by_label("Name for this query").focus()
    press_and_load(page, "Enter")
    page.get_by_role("button", name="Replace “Risky”").click()
    page.get_by_role("link", name="Risky").click()
    expect(value).to_have_value("LOW")


def test_the_admins_lists_show_every_column_on_a_laptop(hold, sign_in):
    hold(f"{CRITICAL} https://example.com/{'x' * 80}", requester="somebody.with.a.long.name@example.com")
    hold(VAGUE)
    page = sign_in("reviewer", viewport={"width": 1280, "height": 800})
    for path in ("classification/classification", "classification/message", "escalation/escalation"):
        page.goto(f"/admin/{path}/")
        assert page.locator(".results").evaluate("list => list.scrollWidth <= list.clientWidth"), path


def test_the_api_documentation_renders_from_this_host_alone(sign_in, running):
    page, fetched = sign_in("reviewer"), []
    page.on("request", lambda request: fetched.append(request.url))
    page.goto("/api/v1/docs/")
    expect(page.get_by_text("/api/v1/ambiguity/").first).to_be_visible()
    assert all(url.startswith((running.url, "data:")) for url in fetched)


def test_a_held_call_is_shown_as_code_and_approved_by_keyboard(hold, upstream, sign_in):
    command = "echo '<b>\u202estart' && PGPASSWORD=Vq83kLmz2 make dump && git push --force origin main"
    route = hold("Publish the fix", tool_call=bash(command), context={"cwd": "/srv/shop", "environment": "staging"})
    page = sign_in("reviewer")
    expect(page.locator("[data-row] code")).to_contain_text("Bash: echo")
    press_and_load(page, "n")
    expect(page.locator(".call pre")).to_have_text(command.replace("\u202e", r"\u202e").replace("Vq83kLmz2", "•" * 9))
    expect(page.locator(".call mark")).to_have_text("git push --force origin main")
    expect(page.locator(".call .tool")).to_have_text("Bash in /srv/shop environment staging")
    expect(page.locator(".operations li").first).to_contain_text("shared history")
    expect(page.locator(".asked")).to_have_text("Publish the fix")
    expect(page.locator(".decide summary")).to_have_text(["Approve… a", "Approve, and allow it again…", "Deny… d"])
    assert Axe().run(page).violations_count == 0
    page.keyboard.press("a")
    press_and_load(page, "Control+Enter")
    assert upstream.get(route).json()["outcome"]["state"] == "CLASSIFIED"
