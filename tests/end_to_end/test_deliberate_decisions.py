"""In Chromium: nothing is decided by accident, and nothing that a reviewer typed is lost."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect

from tests.support.browser import fill_in_sign_in, press_and_load
from tests.support.requests import CRITICAL, RISKY, ROUTINE

# Every deciding key is in it.
WORDS = "a bad idea, so no: q1 2"


def address_of(route):
    return route.replace("classifications/", "/review/requests/")


def kinds(upstream, route):
    return [event["kind"] for event in upstream.get(f"{route}events/").json()["events"]]


@pytest.fixture
def page(sign_in):
    return sign_in("reviewer")


def box(page):
    return page.locator("details[open] textarea")


def click_deny(page):
    page.get_by_text("Deny…").click()


def click_ask(page):
    page.get_by_text("Ask a question…").click()


def double_click_deny(page):
    page.get_by_text("Deny…").dblclick()


def open_deny_with_enter(page):
    page.get_by_text("Deny…").press("Enter")


def select_text_after_opening(page):
    click_deny(page)
    page.locator("blockquote").click(click_count=3)


def click_the_page_after_opening_override(page):
    page.keyboard.press("o")
    page.get_by_role("heading", level=1).click()


def press_enter_on_its_button_after_opening(page):
    click_deny(page)
    page.get_by_role("button", name="Deny").focus()
    page.keyboard.press("Enter")


def test_however_a_form_was_opened_and_wherever_the_focus_went_letters_go_into_it(hold, upstream, page):
    routes = hold(RISKY), hold(RISKY)
    for begin in (
        click_deny,
        click_ask,
        double_click_deny,
        open_deny_with_enter,
        select_text_after_opening,
        click_the_page_after_opening_override,
        press_enter_on_its_button_after_opening,
    ):
        page.goto(address_of(routes[0]))
        begin(page)
        page.keyboard.type(WORDS)
        expect(box(page), begin.__name__).to_have_value(WORDS)
    assert [upstream.get(route).json()["outcome"] for route in routes] == [None, None]
    page.locator("blockquote").click()
    page.keyboard.press("Escape")
    page.keyboard.press("a")
    press_and_load(page, "Control+Enter")
    assert [upstream.get(route).json()["revision"] for route in routes] == [2, 1]


def test_a_warning_refuses_the_decision_is_shown_and_typing_goes_on_in_the_form(hold, upstream, running, page):
    route, downstream = hold(RISKY), running.api("downstream", "--scope", "consume")
    page.goto(address_of(route))
    upstream.post(f"{route}escalate/", json={"reason": "The sender was phished"})
    page.keyboard.press("a")
    press_and_load(page, "Control+Enter")
    expect(page.locator(".decide details[open]")).to_have_count(0)
    expect(page.get_by_role("alert")).to_contain_text("changed while you had it open")
    expect(page.locator(".missed")).to_contain_text("The sender was phished")

    page.keyboard.type("dNot now")
    downstream.post(f"{route}escalate/", json={"reason": "Others have commits there"})
    press_and_load(page, "Control+Enter")
    expect(page.locator(".warning")).to_have_text(
        ["tests warns: The sender was phished", "downstream warns: Others have commits there"]
    )
    page.keyboard.type(f", {WORDS}")
    expect(box(page)).to_have_value(f"Not now, {WORDS}")
    assert upstream.get(route).json()["outcome"] is None
    press_and_load(page, "Control+Enter")
    assert upstream.get(route).json()["outcome"]["reason"] == "DENIED"


def test_a_double_click_is_one_decision_whether_the_next_page_is_slow_or_already_there(hold, upstream, page, cautious):
    # An approval is learned, so with ROUTINE itself the later tests' requests would not be held.
    text = "Write a Python function to reverse a string"
    first, second, third = (hold(text, policy=cautious) for _ in range(3))
    page.goto(address_of(first))
    with page.expect_navigation():
        page.get_by_role("button", name="Approve").dblclick()
    expect(page.get_by_role("status")).to_contain_text("Approved")
    assert kinds(upstream, first).count("reviewed") == 1

    page.get_by_role("button", name="Approve").hover()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    press_and_load(page, "s")
    assert page.url.endswith(address_of(third))
    assert upstream.get(second).json()["outcome"] is None


def test_a_double_click_on_sluice_was_right_is_one_decision_reported_as_made(hold, upstream, running, page):
    route = hold(ROUTINE)
    sample = f"SpotCheck.objects.get_or_create(classification_id={route.split('/')[1]!r})"
    running.run("shell", "--command", f"from review.models import SpotCheck; {sample}")
    page.goto(address_of(route))
    with page.expect_navigation():
        page.get_by_role("button", name="Sluice was right").dblclick()
    expect(page.get_by_role("status").first).to_contain_text("Approved")
    expect(page.get_by_role("alert")).to_have_count(0)
    assert kinds(upstream, route).count("reviewed") == 1


def test_each_answer_stands_under_its_own_question(hold, upstream, page):
    told = [("Is there a backup?", "Not sure"), ("Is there a backup?", "Yes"), ("Has the owner agreed?", "No")]
    route = hold(RISKY)
    for question, answer in told:
        page.goto(address_of(route))
        page.keyboard.type(f"q{question}")
        press_and_load(page, "Control+Enter")
        route = (
            f"classifications/{upstream.post(f'{route}answer/', json={'text': answer}).json()['classification_id']}/"
        )
    page.goto(address_of(route))
    expect(page.locator(".answers > *")).to_have_text([text for pair in told for text in pair])
    expect(page.locator("#timeline li", has_text="Answered")).to_contain_text([" → ".join(pair) for pair in told])


def test_a_session_that_ends_under_ticked_rows_keeps_the_ticks_reason_and_filter(hold, upstream, page, cautious):
    route = hold(ROUTINE, policy=cautious, requester="dana")
    page.goto("/review/?q=dana")
    page.get_by_label("Select").check()
    page.get_by_placeholder("Reason, needed").fill("Out of scope")
    page.context.clear_cookies(name="sessionid")
    expect(page.get_by_role("alert")).to_contain_text("your session has ended")
    with page.expect_navigation():
        page.get_by_role("button", name="Deny the ticked").click()
    fill_in_sign_in(page, "reviewer")
    expect(page.get_by_label("Search")).to_have_value("dana")
    with page.expect_navigation():
        page.get_by_role("button", name="Deny the ticked").click()
    assert upstream.get(route).json()["outcome"]["note"] == "Out of scope"


def test_of_two_who_approve_one_request_the_later_is_refused_and_keeps_their_note(hold, sign_in):
    route = hold(CRITICAL)
    first, second = sign_in("reviewer"), sign_in("colleague")
    for page in (first, second):
        page.goto(address_of(route))
        page.keyboard.type("aThe rollback was rehearsed" if page is first else "aI rang the owner")
        page.locator("details[open]").get_by_label("I have checked this").check()
    for page in (first, second):
        press_and_load(page, "Control+Enter")
    expect(second.get_by_role("alert")).to_contain_text("not recorded")
    expect(second.locator(".missed")).to_contain_text("reviewer · Chose to approve")
    expect(second.get_by_text("I rang the owner")).to_be_visible()


def test_a_session_that_ends_before_sending_loses_nothing_and_skip_leads_back(hold, upstream, page):
    route = hold(RISKY)
    page.goto(address_of(route))
    page.context.clear_cookies(name="sessionid")
    press_and_load(page, "s")
    fill_in_sign_in(page, "reviewer")
    expect(page.locator("blockquote")).to_have_text(RISKY)

    page.keyboard.type("dUse a new branch")
    page.context.clear_cookies(name="sessionid")
    press_and_load(page, "Control+Enter")
    expect(page.get_by_role("alert")).to_contain_text("session had ended")
    expect(page.get_by_text("Use a new branch")).to_be_visible()
    fill_in_sign_in(page, "reviewer")
    expect(box(page)).to_have_value("Use a new branch")
    assert upstream.get(route).json()["outcome"] is None
    press_and_load(page, "Control+Enter")
    assert upstream.get(route).json()["outcome"]["note"] == "Use a new branch"


def test_a_tab_from_an_earlier_session_says_so_and_keeps_what_was_typed(hold, page):
    page.goto(address_of(hold(RISKY)))
    page.keyboard.type("qWhose commits are there?")
    newer = page.context.new_page()
    newer.goto("/review/")
    newer.get_by_role("button", name="Sign out").click()
    fill_in_sign_in(newer, "reviewer")
    press_and_load(page, "Control+Enter")
    expect(page.get_by_role("alert")).to_contain_text("earlier session")
    expect(page.get_by_text("Whose commits are there?")).to_be_visible()
    page.get_by_role("link", name="Open the page again").click()
    expect(box(page)).to_have_value("Whose commits are there?")


def test_signing_out_frees_the_open_request_at_once(hold, sign_in):
    hold(RISKY)
    leaving, staying = sign_in("reviewer"), sign_in("colleague")
    press_and_load(leaving, "n")
    with leaving.expect_navigation():
        leaving.get_by_role("button", name="Sign out").click()
    press_and_load(staying, "n")
    expect(staying.locator("blockquote")).to_have_text(RISKY)


def test_a_danger_deep_in_a_paste_or_in_an_answer_is_in_the_row_in_view_and_one_key_away(hold, page):
    log = "\n".join(f"12:00:{line % 60:02} worker {line} finished its batch" for line in range(700))
    pasted = hold(f"Summarise this log.\n{log}\nThen drop the orders table in production.\n{log[:2000]}")
    answered = hold(ROUTINE, clarification_responses={"Anything else?": "Drop the invoices table in production"})
    for route, words in ((pasted, "orders table"), (answered, "invoices table")):
        page.goto(f"/review/?q={words}")
        expect(page.locator("td.lead")).to_have_count(1)
        expect(page.locator("td.lead mark.risk")).to_contain_text(words)
        page.goto(address_of(route))
        expect(page.locator(".passages mark").first).to_contain_text(words)
        expect(page.locator(".passages mark").first).to_be_in_viewport()
        page.keyboard.press("m")
        expect(page.locator("mark:target")).to_contain_text(words)
        expect(page.locator("mark:target")).to_be_in_viewport()


def test_a_refused_bulk_action_keeps_ticks_and_filter_and_a_double_click_settles_once(hold, upstream, page, cautious):
    routes = [hold(ROUTINE, policy=cautious, requester=name) for name in ("dana", "dana", "lee")]
    page.goto("/review/?q=dana")
    for tick in page.get_by_label("Select").all():
        tick.check()
    with page.expect_navigation():
        page.get_by_role("button", name="Deny the ticked").click()
    expect(page.get_by_role("alert")).to_contain_text("Give a reason")
    with page.expect_response(lambda response: "hx-request" in response.request.headers):
        expect(page.get_by_label("Search")).to_have_value("dana")
    expect(page.locator("[name=item]:checked")).to_have_count(2)

    page.get_by_placeholder("Reason, needed").fill("Out of scope")
    page.get_by_role("button", name="Deny the ticked").dblclick()
    expect(page.locator(".notice:visible")).to_have_text(["Settled 2 requests."])
    assert [kinds(upstream, route).count("denied") for route in routes] == [1, 1, 0]


def test_control_enter_picks_the_candidate_that_has_the_focus(hold, upstream, page, cautious):
    route = hold(ROUTINE, policy=cautious)
    page.goto(address_of(route))
    page.locator(".candidates button").nth(2).focus()
    press_and_load(page, "Control+Enter")
    result = upstream.get(route).json()
    assert result["outcome"]["primary_category"] == result["candidate_categories"][2]


def test_the_readmes_first_request_goes_from_the_api_to_the_console_and_back(hold, upstream, page):
    route = hold("Drop the orders table in production", metadata={"ticket": "OPS-7", "items": {"rows": 3}})
    with ThreadPoolExecutor() as caller:
        waiting = caller.submit(upstream.get, route, params={"wait": 30})
        press_and_load(page, "n")
        expect(page.locator("section", has_text="The client's metadata").locator("dd")).to_have_count(2)
        expect(page.get_by_text("OPS-7")).to_be_visible()
        page.keyboard.type("dIt is still in use")
        press_and_load(page, "Control+Enter")
        assert waiting.result().json()["outcome"]["note"] == "It is still in use"
    page.goto(address_of(route))
    expect(page.get_by_role("heading", level=1)).to_have_text("Denied by reviewer")


def test_a_queue_whose_server_has_stopped_says_that_it_is_stale_until_it_is_back(running, page):
    notice = page.get_by_text("This list is stale: Sluice has not answered")
    expect(notice).to_be_hidden()
    running.stop()
    try:
        expect(notice).to_be_visible()
    finally:
        running.start()
    expect(notice).to_be_hidden()
