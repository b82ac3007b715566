"""In Chromium: typing at the console decides nothing. The page's clock is stopped, so a busy machine adds no pause."""

import json
import random

import pytest
from playwright.sync_api import expect

from tests.support.requests import CRITICAL, RISKY, RISKY_CALL, ROUTINE

WORDS = ("a", "as", "bad", "data", "Do", "A", "not", "or", "say", "quite", "make", "jinx", "1", "2", "34", "Q4", "OK?")
BETWEEN_WORDS = ("Space", "Space", "Enter", "Shift+Enter", "Tab", "Shift+Tab")
# Notes each decision that the page tries to send. Nothing is sent and no link is followed, so typing stays on the page.
RECORDER = """() => {
  window.sent = [];
  addEventListener("submit", (event) => {
    if (event.target.method === "dialog") return;
    event.preventDefault();
    event.stopPropagation();
    if (event.target.matches(".bulk, :has([name=revision])")) sent.push(event.submitter?.value);
  }, {capture: true});
  addEventListener("click", (event) => event.target.closest("a") && event.preventDefault());
}"""
FILL_IN = "fields => fields.forEach((field) => Object.assign(field, {value: 'Filled', checked: true}))"


@pytest.fixture
def page(sign_in):
    page = sign_in("reviewer")
    page.clock.install(time=0)
    page.clock.pause_at(3600)
    return page


def visit(page, route):
    page.goto(route.replace("classifications/", "/review/requests/"))
    page.evaluate(RECORDER)


def sent_after_a_pause(page):
    page.clock.run_for(2000)
    return page.evaluate("sent.splice(0)")


def close_everything(page):
    page.evaluate("document.querySelector('dialog').close()")
    page.keyboard.press("Escape")
    page.keyboard.press("Escape")


def type_prose(page, chance, *, first_key):
    page.keyboard.press(first_key)
    for _ in range(3):
        page.keyboard.type(chance.choice(WORDS))
        page.keyboard.press(chance.choice(BETWEEN_WORDS))
    page.keyboard.type(chance.choice(WORDS))


@pytest.fixture
def every_kind_of_request(hold, running, upstream, cautious, tmp_path):
    rule = {"name": "two", "when": "has(metadata.two)", "then": "hold", "approvals": 2}
    (tmp_path / "two.json").write_text(json.dumps({"extends": "default", "house_rules": [rule]}))
    running.run("load_policy", "two", "--config", tmp_path / "two.json")
    routes = {
        "risk": hold(RISKY),
        "critical": hold(CRITICAL),
        "tool call": hold("Publish the fix", tool_call=RISKY_CALL),
        "low confidence": hold(ROUTINE, policy=cautious),
        "warning": hold(ROUTINE),
        "spot check": hold(ROUTINE),
        "second approval": hold(RISKY, policy="two", metadata={"two": True}),
        "denied": hold(RISKY),
    }
    upstream.post(f"{routes['warning']}escalate/", json={"reason": "The sender was phished"})
    ids = {kind: route.split("/")[1] for kind, route in routes.items()}
    sample = f"SpotCheck.objects.get_or_create(classification_id={ids['spot check']!r})"
    running.run("shell", "--command", f"from review.models import SpotCheck; {sample}")
    colleague = running.signed_in("colleague")
    for kind, action in (("second approval", "approve"), ("denied", "deny")):
        form = {"action": action, "revision": 1, "note": "Checked"}
        assert colleague.post(f"/review/requests/{ids[kind]}/", data=form).status_code == 302
    return routes


def test_random_prose_decides_nothing_on_any_kind_of_request_wherever_the_focus_is(every_kind_of_request, page):
    chance = random.Random(20)
    for kind, route in every_kind_of_request.items():
        visit(page, route)
        # With their required fields filled in, the forms would go at once if anything sent them.
        page.locator(".decide [required]").evaluate_all(FILL_IN)
        for key in "a1D":
            close_everything(page)
            page.clock.run_for(2000)
            type_prose(page, chance, first_key=key)
        for control in page.locator(".decide :is(button[name], [type=checkbox], [multiple])").all():
            close_everything(page)
            control.evaluate("control => { control.closest('details')?.setAttribute('open', ''); control.focus() }")
            page.keyboard.press("Enter")
            type_prose(page, chance, first_key="Space")
        assert sent_after_a_pause(page) == [], kind

        # The deliberate way still works, which also shows that the recorder does.
        close_everything(page)
        page.locator(".decide [required]").evaluate_all(FILL_IN)
        page.keyboard.press("a")
        if kind not in ("low confidence", "spot check"):
            assert sent_after_a_pause(page) == [], kind
            page.keyboard.press("Control+Enter")
        assert sent_after_a_pause(page) == ["approve"], kind


def test_random_prose_settles_no_ticked_row_while_the_queue_refreshes(hold, cautious, page):
    hold(ROUTINE, policy=cautious)
    visit(page, "/review/")
    chance, tick = random.Random(20), page.get_by_label("Select")
    for control in (tick, *page.locator(".bulk-actions > *").all()):
        close_everything(page)
        tick.evaluate("box => box.checked = true")
        with page.expect_response(lambda response: "hx-request" in response.request.headers):
            page.clock.run_for(4000)
        control.press("Enter")
        type_prose(page, chance, first_key="Space")
    assert sent_after_a_pause(page) == []
    close_everything(page)
    tick.evaluate("box => box.checked = true")
    page.get_by_role("button", name="Approve the ticked").press("Control+Enter")
    assert sent_after_a_pause(page) == ["approve"]


def test_a_deciding_key_counts_only_when_it_is_pressed_alone(hold, cautious, page):
    visit(page, hold(ROUTINE, policy=cautious))
    page.keyboard.press("a")
    expect(page.get_by_text("That key came too soon")).to_be_visible()
    assert sent_after_a_pause(page) == []

    for keys, gap in (("ha", 900), ("a bad idea", 300), ("aaa", 300), (["Control+v", "1"], 900)):
        for key in keys:
            page.keyboard.press(key)
            page.clock.run_for(gap)
        assert sent_after_a_pause(page) == [], keys
    for not_a_press in ("isComposing", "repeat"):
        page.dispatch_event("body", "keydown", {"key": "a", not_a_press: True})
        assert sent_after_a_pause(page) == [], not_a_press
    page.keyboard.press("a")
    assert sent_after_a_pause(page) == ["approve"]


def test_a_message_typed_at_a_tool_call_and_sent_never_approves_it(hold, page):
    route = hold("Publish the fix", tool_call=RISKY_CALL)
    for typed, sent in (("qare all the backups safe?", ["deny"]), ("Dbad", ["deny"]), ("what is that", [])):
        visit(page, route)
        page.keyboard.type(typed)
        page.keyboard.press("Control+Enter")
        assert sent_after_a_pause(page) == sent, typed
