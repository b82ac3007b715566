from playwright.sync_api import expect

from tests.support.requests import bash
from tests.support.working_day import DAY, DESTRUCTIVE, NEEDLESS

RULES = {
    "git restore": "git restore on files in the project",
    "git checkout": "git checkout -- on files in the project",
    "docker compose": "exactly docker compose down -v",
}
PLACE = {"cwd": "/home/dev/shop", "repository": "example.com/shop"}


def test_an_admin_goes_from_observing_to_enforcing_with_three_rules_and_half_the_holds(running, sign_in):
    agents, page = running.api("agents"), sign_in("reviewer")

    def set_observing(is_on):
        page.goto("/admin/classification/client/")
        page.get_by_role("link", name="agents", exact=True).click()
        page.locator("[name=observing]").set_checked(is_on)
        with page.expect_navigation():
            page.locator("[name=_save]").click()

    def replay(calls):
        items = [{"tool_call": call, "policy": "agent", "context": PLACE} for call in calls]
        return agents.post("classifications/batch/", json={"items": items}).json()["results"]

    set_observing(True)
    observed = replay(DAY)
    assert all(result["outcome"]["decided_by"] == "observe" for result in observed)
    would_hold = [call for call, each in zip(DAY, observed, strict=True) if each["state_transition"] == "ESCALATED"]
    assert would_hold == [*NEEDLESS, *DESTRUCTIVE]

    for tool, case in RULES.items():
        page.goto("/review/insights/")
        page.locator("#holds tr", has_text=tool).first.get_by_role("link", name="Make a rule").click()
        expect(page.get_by_role("button", name="Activate this rule")).to_have_count(0)
        page.get_by_label(case).check()
        page.get_by_role("button", name="Write the rule").click()
        expect(page.locator("#rule")).to_contain_text(f"Lets through {case}")
        expect(page.locator("#rule")).to_contain_text(f"may run no command but {tool}.")
        expect(page.locator("#replay")).to_contain_text("no longer held for risk")
        page.get_by_role("button", name="Activate this rule").click()
        expect(page.locator("#differences")).to_contain_text(f"+ house_rules.“allow {tool}”")

    set_observing(False)
    held = [call for call, result in zip(DAY, replay(DAY), strict=True) if result["outcome"] is None]
    assert len(held) <= len(would_hold) / 2
    assert held == [*NEEDLESS[-2:], *DESTRUCTIVE]
    page.goto("/review/")
    expect(page.locator("[data-row]")).to_have_count(len(held))
    assert replay([bash("git restore api/never_seen.py")])[0]["outcome"]["state"] == "CLASSIFIED"
