from classification.models import Classification
from classification.policies.active_policies import active_version
from classification.policies.policy_versions import load_policy
from review.learning import previews
from tests.support.clients import decide_now, signed_in
from tests.support.requests import HARMLESS_CALL, RISKY_CALL, bash

ALLOW_ALL = {"name": "all", "when": 'tool.name != ""', "then": "allow"}


def stored(name="default", **config):
    return load_policy(name, config=config, examples=None, actor="tests", activate_now=False)


def test_a_preview_says_which_calls_it_could_not_replay(api, administrator):
    api.call({"name": "Write", "arguments": {"file_path": "a.txt", "content": f"{'a ' * 900}needle{' b' * 900}"}})
    api.call(HARMLESS_CALL)
    when = 'has(tool.arguments.content) && tool.arguments.content.contains("needle")'
    version = stored(house_rules=[{"name": "needle", "when": when, "then": "deny"}])
    page = signed_in(administrator).get(f"/review/policies/{version.id}/").text
    assert "No verdict would change" not in page
    assert "1 could not be replayed in full" in page


def test_a_preview_sees_a_change_of_approvals_or_team(api):
    api.call(RISKY_CALL)
    [change] = previews.preview(stored(approvals={"HIGH": 2})).changes
    assert (change.active.approvals, change.previewed.approvals) == (1, 2)

    rule = {"name": "all", "when": 'tool.name != ""', "then": "hold"}
    load_policy("default", config={"house_rules": [rule]}, examples=None, actor="tests")
    [change] = previews.preview(stored(house_rules=[rule | {"team": "finance"}])).changes
    assert (change.active.verdict.team, change.previewed.verdict.team) == (None, "finance")


def test_what_was_ever_denied_is_replayed_however_old_and_comes_first(api, reviewer, monkeypatch):
    monkeypatch.setattr(previews, "MOST_CALLS", 2)
    denied = api.call(RISKY_CALL)
    decide_now(denied, "deny", reviewer, note="No.")
    for folder in "abc":
        api.call(bash(f"rm -rf {folder}"))
    preview = previews.preview(stored(house_rules=[ALLOW_ALL]))
    assert (preview.tried, preview.denials_released) == (3, 1)
    assert preview.changes[0].classification == Classification.objects.get(id=denied["classification_id"])


def test_activating_a_version_locks_no_working_client_out_unless_the_admin_says_so(api, administrator):
    api.call(HARMLESS_CALL, policy="agent")
    version, browser = stored("agent", house_rules=[ALLOW_ALL]), signed_in(administrator)
    assert "would get 403" in browser.get(f"/review/policies/{version.id}/").text
    assert "would lock upstream out" in browser.post(f"/review/policies/{version.id}/activate/", follow=True).text
    assert active_version("agent") != version

    browser.post(f"/review/policies/{version.id}/activate/", {"lockouts": "keep"})
    assert api.call(RISKY_CALL, policy="agent")["state_transition"] == "CLASSIFIED"
    assert api.call(RISKY_CALL)["state_transition"] == "ESCALATED"
