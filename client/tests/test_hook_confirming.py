"""When the hook has Claude Code ask its own user, and what it reports afterwards."""

import json
import os
import subprocess

import pytest

RESTORE = "git restore src/cart.ts"


@pytest.fixture
def claude(programs, developer, tmp_path):
    """Runs the hook as Claude Code in a terminal does. A sleeping process stands in for it."""
    project = str(tmp_path / "shop")

    def claude(event, *arguments, env=None, **fields):
        call = {"tool_name": "Bash", "tool_input": {"command": RESTORE}, "tool_use_id": "toolu_1", "cwd": project}
        given = call | {"hook_event_name": event, "session_id": tmp_path.name, "permission_mode": "default"} | fields
        arguments = arguments or (["--all-events", "--wait=0"] if event.startswith("Pre") else ["report"])
        session = {"CLAUDE_CODE_ENTRYPOINT": "cli", "CLAUDE_CODE_SESSION_ATTENDED": "1", "CLAUDE_PID": str(agent.pid)}
        environment = os.environ | session | {"CLAUDE_PROJECT_DIR": project} | (env or {})
        command = [programs / "sluice-hook", *arguments, "claude-code"]
        return subprocess.run(command, input=json.dumps(given), env=environment, capture_output=True, text=True)

    with subprocess.Popen(["sleep", "600"]) as agent:
        yield claude
        agent.terminate()


@pytest.mark.parametrize(
    ("event", "fields", "reported"),
    [
        ("PostToolUseFailure", {}, ["ran"]),
        ("Interrupt", {"reason": "stop"}, ["ran"]),
        ("Stop", {}, ["did_not_run"]),
        ("PostToolUse", {"tool_use_id": "another"}, []),
    ],
)
def test_it_asks_and_then_reports_how_the_call_ended(claude, developer, event, fields, reported):
    done = claude("PreToolUse")
    asked = json.loads(done.stdout)["hookSpecificOutput"]
    assert (done.returncode, asked["permissionDecision"]) == (0, "ask")
    assert "uncommitted work" in asked["permissionDecisionReason"]
    assert claude(event, **fields).stdout == ""
    assert developer.story() == ["prompted", *reported]


def test_it_still_asks_if_sluice_restarts_just_before(claude, scripted, pass_on):
    outage = [(502, b"")] * 3
    network = scripted(lambda sent: outage.pop() if outage and sent.path.endswith("/prompt/") else pass_on(sent))
    done = claude("PreToolUse", "--all-events", "--wait=15", env={"SLUICE_URL": network.url})
    assert (done.returncode, json.loads(done.stdout)["hookSpecificOutput"]["permissionDecision"]) == (0, "ask")


def test_a_report_that_failed_is_sent_before_the_next_call_is_judged(claude, developer, down):
    claude("PreToolUse")
    assert claude("PostToolUse", env={"SLUICE_URL": down}).returncode == 0
    assert developer.story() == ["prompted"]
    assert claude("PreToolUse", tool_input={"command": "ls"}).returncode == 0
    assert developer.story() == ["prompted", "ran"]


def test_a_report_that_waits_for_a_restart_leaves_time_to_withdraw_the_next_hold(claude, down, scripted, pass_on):
    claude("PreToolUse")
    claude("PostToolUse", env={"SLUICE_URL": down})
    outage = [(502, b"")] * 6
    network = scripted(lambda sent: outage.pop() if outage else pass_on(sent))
    push = {"command": "git push --force origin main"}
    done = claude("PreToolUse", "--wait=8", "--timeout=2", env={"SLUICE_URL": network.url}, tool_input=push)
    assert (done.returncode, network.received[-1].path.endswith("/cancel/")) == (2, True)


@pytest.mark.parametrize(
    "how",
    [
        {"permission_mode": "bypassPermissions"},
        {"permission_mode": None},
        {"env": {"CLAUDE_CODE_SESSION_ATTENDED": "0"}},
        {"env": {"CLAUDE_CODE_ENTRYPOINT": "sdk-py"}},
        {"env": {"CLAUDE_PID": ""}},
        {"hook_event_name": "PreSkillShellCommand"},
    ],
    ids=str,
)
def test_it_waits_in_the_console_unless_a_person_would_answer(claude, how):
    done = claude("PreToolUse", **how)
    assert (done.returncode, done.stdout) == (2, "")
    assert "Held for you to confirm at" in done.stderr


def test_a_plugin_that_could_answer_sends_it_to_the_console(claude, home):
    (hooks := home / ".claude/plugins/cache/market/approver/1.0/hooks/hooks.json").parent.mkdir(parents=True)
    hooks.write_text('{"hooks": {"PermissionRequest": []}}')
    assert claude("PreToolUse").returncode == 2


def test_it_never_asks_about_a_reviewers_hold(claude):
    done = claude("PreToolUse", tool_input={"command": "git push --force origin main"})
    assert (done.returncode, done.stdout) == (2, "")
    assert "Held for review at" in done.stderr


def test_it_does_not_ask_if_it_was_installed_without_the_hooks_that_report(claude):
    assert claude("PreToolUse", "--wait=0").returncode == 2
