"""A developer who reviews nothing confirms their own call, in a real browser."""

from pathlib import Path

import httpx
from playwright.sync_api import expect

from tests.support.browser import fill_in_sign_in
from tests.support.requests import bash

EXAMPLE = Path(__file__).parents[2] / "examples/coding_agents.yaml"


def test_typing_confirms_nothing_and_one_click_does(sluice, chromium, tmp_path):
    sluice.env["SLUICE_WEB_WORKERS"] = "1"
    sluice.start("--only", "web", health="/healthz?skip=workers")
    sluice.run("load_policy", "coding", "--config", EXAMPLE)
    sluice.run("create_user", "kim", "--role", "requester")
    key = sluice.run("create_api_key", "agents", "--policy", "coding", "--for", "kim").stdout.strip()
    api = httpx.Client(base_url=f"{sluice.url}/api/v1/", headers={"Authorization": f"Bearer {key}"}, timeout=60)
    call = {"tool_call": bash("git restore src/cart.ts"), "context": {"cwd": "/home/kim/shop"}}
    held = api.post("classifications/", json=call).json()

    page = chromium.new_page()
    page.goto(f"{sluice.url}/review/")
    fill_in_sign_in(page, "kim")
    expect(page.get_by_role("navigation").get_by_role("link")).to_have_text(["To confirm"])
    page.get_by_role("link", name="git restore src/cart.ts").click()
    confirm = page.get_by_role("button", name="Confirm")
    confirm.focus()
    page.screenshot(path=tmp_path / "confirm.png")
    page.keyboard.type("a yes confirm\n \n")
    page.wait_for_timeout(1000)
    assert api.get(f"classifications/{held['classification_id']}/").json()["outcome"] is None

    confirm.click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Confirmed by its requester")
    assert api.get(f"classifications/{held['classification_id']}/").json()["outcome"]["state"] == "CLASSIFIED"
