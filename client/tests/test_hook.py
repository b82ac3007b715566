"""The installed `sluice-hook`, given each agent's documented input."""

import json
import os
import signal
import socket
import ssl
import subprocess
import time
from functools import partial
from pathlib import Path

import pytest

from client.tests.support.reviewing import NOTE

FORCE_PUSH = "git push --force"
AGENTS = {
    "claude-code": (".claude/settings.json", "PreToolUse", "Bash"),
    "codex": (".codex/hooks.json", "PreToolUse", "Bash"),
    "gemini": (".gemini/settings.json", "BeforeTool", "run_shell_command"),
    "cursor": (".cursor/hooks.json", "preToolUse", "Shell"),
}


def given(agent, command="", **fields):
    _, event, tool = AGENTS[agent]
    call = {"hook_event_name": event, "tool_name": tool, "tool_input": {"command": command}, "cwd": "/srv/shop"}
    return json.dumps(call | {"conversation_id" if agent == "cursor" else "session_id": "s1"} | fields)


@pytest.fixture
def hook(programs):
    def hook(*arguments, input="", **env):
        command = [programs / "sluice-hook", *arguments]
        return subprocess.run(command, input=input, env=os.environ | env, capture_output=True, text=True, timeout=90)

    return hook


@pytest.fixture
def submitted(hook, scripted):
    """Runs the hook, and gives the submission that it sent."""

    def submitted(agent, env=None, **fields):
        other = scripted(lambda _: (400, {}))
        hook(agent, input=given(agent, **fields), SLUICE_URL=other.url, **env or {})
        return json.loads(other.received[0].body)

    return submitted


def installed(home, agent):
    path, event, _ = AGENTS[agent]
    entry = json.loads((home / path).read_text())["hooks"][event][-1]
    return entry.get("hooks", [entry])[0]


@pytest.mark.parametrize(
    ("agent", "output"), [("claude-code", ""), ("codex", ""), ("gemini", "{}"), ("cursor", '{"permission": "allow"}')]
)
def test_a_harmless_call_goes_ahead_with_the_least_that_the_agent_accepts(hook, agent, output):
    done = hook(agent, input=given(agent, "git status"))
    assert (done.returncode, done.stdout, done.stderr) == (0, output, "")


@pytest.mark.parametrize("agent", AGENTS)
def test_a_denial_blocks_and_gives_the_agent_the_note(hook, agent, reviewer, background):
    running = background(hook, agent, "--requester", "dana", input=given(agent, FORCE_PUSH))
    (hold,) = reviewer.holds(1)
    reviewer.deny(hold)
    done = running.result()
    reason = f"Sluice did not let this call run. A reviewer declined your request. Note: {NOTE}"
    assert (done.returncode, done.stderr) == (2, f"Held for review at {hold['review_url']}\n{reason}\n")
    assert json.loads(done.stdout or "null") == {
        "gemini": {"decision": "deny", "reason": reason},
        "cursor": {"permission": "deny", "user_message": reason, "agent_message": reason},
    }.get(agent)
    assert (hold["requester"], hold["metadata"]) == ("dana", {"agent": agent})


def test_an_approval_lets_the_call_run(hook, reviewer, background):
    running = background(hook, "claude-code", input=given("claude-code", FORCE_PUSH))
    reviewer.approve()
    assert (running.result().returncode, running.result().stdout) == (0, "")


@pytest.mark.parametrize(
    ("agent", "fields", "name"),
    [
        ("cursor", {"tool_name": "MCP:query", "tool_input": '{"sql": "x"}'}, "mcp__query"),
        (
            "cursor",
            {"hook_event_name": "beforeMCPExecution", "tool_name": "query", "tool_input": '{"sql": "x"}'}
            | {"mcp_server_name": "prod db"},
            "mcp__prod_db__query",
        ),
        (
            "gemini",
            {"tool_input": {"sql": "x"}, "mcp_context": {"server_name": "db", "tool_name": "query"}},
            "mcp__db__query",
        ),
    ],
)
def test_an_mcp_tool_is_submitted_under_a_name_that_sluice_can_read(submitted, agent, fields, name):
    sent = submitted(agent, **fields)
    assert sent["tool_call"] == {"name": name, "arguments": {"sql": "x"}}
    assert (sent["context"]["session"], sent["context"]["agent"]) == ("s1", agent)
    assert sent["expires_at"]


def test_cursor_leaves_an_mcp_call_to_its_own_event_only_where_that_is_sure_to_come(hook, home):
    def status(path):
        hooks = json.loads(path.read_text())["hooks"]
        assert hooks["preToolUse"] == hooks["beforeMCPExecution"]
        call = given("cursor", FORCE_PUSH, tool_name="MCP:shell")
        return subprocess.run(hooks["preToolUse"][0]["command"], shell=True, input=call.encode()).returncode

    hook("install", "cursor", "--wait=0")
    hook("install", "cursor", "--wait=0", "--settings", home / "project.json")
    assert (status(home / ".cursor/hooks.json"), status(home / "project.json")) == (0, 2)


@pytest.mark.parametrize(
    ("agent", "fields", "env", "root"),
    [
        ("claude-code", {}, {"CLAUDE_PROJECT_DIR": "/srv"}, "/srv"),
        ("codex", {}, {"CLAUDE_PROJECT_DIR": "/srv"}, str(Path.cwd())),
        ("gemini", {}, {}, "/srv/shop"),
        ("cursor", {"workspace_roots": ["/srv/sh", "/srv"]}, {}, "/srv"),
        ("cursor", {"workspace_roots": ["/home/dana/app"]}, {}, "/home/dana/app"),
    ],
)
def test_the_root_is_the_agents_project_wherever_the_call_runs(submitted, agent, fields, env, root):
    context = submitted(agent, env=env, **fields)["context"]
    assert (context["cwd"], context["root"]) == ("/srv/shop", root)


def remember(hook, agent, prompt, **fields):
    return hook("remember", agent, input=given(agent, prompt=prompt, **fields))


@pytest.mark.parametrize(
    ("agent", "output"), [("claude-code", ""), ("codex", ""), ("gemini", "{}"), ("cursor", '{"continue": true}')]
)
def test_a_call_goes_with_the_latest_prompt_of_its_session_and_no_prompt_is_blocked(hook, submitted, agent, output):
    runs = [
        remember(hook, agent, "An earlier and longer one"),
        remember(hook, agent, "Publish it"),
        remember(hook, agent, "Not mine", session_id="../s2", conversation_id="../s2"),
        remember(hook, agent, "A model's words", agent_id="helper"),
        hook("remember", agent, input="not JSON"),
    ]
    assert {(done.returncode, done.stdout, done.stderr) for done in runs} == {(0, output, "")}
    assert submitted(agent)["text"] == "Publish it"


def test_a_prompt_is_private_and_expires(hook, submitted, home):
    remember(hook, "codex", "Publish it")
    (file,) = (home / ".config/sluice/prompts").iterdir()
    assert (file.stat().st_mode & 0o777, file.parent.stat().st_mode & 0o777) == (0o600, 0o700)
    os.utime(file, (0, time.time() - 13 * 3600))
    assert "text" not in submitted("codex")
    remember(hook, "codex", "Another", session_id="s2")
    assert not file.exists()
    hook("uninstall", "codex")
    assert list(file.parent.iterdir()) == []


def test_a_prompt_that_sluice_would_reject_stops_no_call(hook):
    remember(hook, "codex", "\0\ud800" + "a log\n" * 20_000)
    assert hook("codex", input=given("codex", "ls")).returncode == 0


def test_the_hook_runs_where_there_is_no_sighup(hook, tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import signal; del signal.SIGHUP")
    assert hook("codex", input=given("codex", "ls"), PYTHONPATH=str(tmp_path)).returncode == 0


def test_retries_end_with_the_wait_which_the_agents_timeout_was_set_by(hook, scripted):
    gateway = scripted(lambda _: (503, b""))
    assert_blocked(hook("codex", "--wait=2", input=given("codex", "ls"), SLUICE_URL=gateway.url), "503")
    assert len(gateway.received) <= 4


def test_the_end_of_the_wait_blocks_and_withdraws(hook, reviewer):
    done = hook("codex", "--wait", "0.2", input=given("codex", FORCE_PUSH))
    assert done.returncode == 2
    assert "nobody decided in time" in done.stderr
    assert reviewer.ends() == ["CANCELLED"]


@pytest.mark.parametrize("shell", ['exec "$0" codex', '"$0" codex || exit 2'])
def test_stopping_the_hook_or_only_its_shell_withdraws(programs, reviewer, shell):
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(["sh", "-c", shell, programs / "sluice-hook"], **pipes) as process:
        process.stdin.write(given("codex", FORCE_PUSH))
        process.stdin.close()
        assert process.stderr.readline().startswith("Held for review at http")
        process.send_signal(signal.SIGTERM)
        assert "the agent ended the hook" in process.stderr.read()
    assert reviewer.ends() == ["CANCELLED"]


def assert_blocked(done, said):
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert said in done.stderr


@pytest.mark.parametrize(
    ("input", "env", "said"),
    [
        ("", {}, "not JSON"),
        ("[]", {}, "not a JSON object"),
        ("[" * 100_000, {}, "RecursionError"),
        ('{"tool_name": "Bash"}', {}, "no tool_name and tool_input"),
        (given("codex", "ls \0"), {}, "NUL"),
        (given("codex", "ls \ud800"), {}, "surrogate"),
        (given("codex", "ls " + "a" * 1_100_000), {}, "413"),
        (given("codex", "ls"), {"SLUICE_KEY": "wrong"}, "401"),
        (given("codex", "ls"), {"SLUICE_KEY": ""}, "Set SLUICE_KEY"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_input_or_a_bad_key_blocks_with_one_line(hook, input, env, said):
    assert_blocked(hook("codex", input=input, **env), said)


def test_a_server_that_is_down_failing_or_silent_blocks_with_one_line(hook, down, scripted):
    call = given("codex", "ls")
    assert_blocked(hook("codex", "--retry=0", input=call, SLUICE_URL=down), "did not answer")
    gateway = scripted(lambda _: (502, b"Bad\ngateway"))
    assert_blocked(hook("codex", "--retry=0", input=call, SLUICE_URL=gateway.url), "502")
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"http://127.0.0.1:{silent.getsockname()[1]}"
        assert_blocked(hook("codex", "--wait=0", "--timeout=0.3", input=call, SLUICE_URL=url), "answer")


def test_the_key_goes_over_tls_only_to_a_server_whose_certificate_is_trusted(hook, scripted, tmp_path):
    certificate, key = tmp_path / "certificate.pem", tmp_path / "key.pem"
    request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*request.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    front = scripted(lambda _: (403, {"error": "Reached."}), tls)
    call, url = given("codex", "ls"), f"{front.url}/sluice/"
    assert_blocked(hook("codex", input=call, SLUICE_URL=url), "CERTIFICATE_VERIFY_FAILED")
    assert_blocked(hook("codex", input=call, SLUICE_URL=url, SSL_CERT_FILE=str(certificate)), "Reached.")
    assert [received.path for received in front.received] == ["/sluice/api/v1/classifications/"]


def test_the_hook_ends_by_itself_when_its_input_never_does(programs):
    command = [programs / "sluice-hook", "codex", "--wait=0", "--timeout=0.1"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        assert process.wait(30) == 2


def test_a_mistake_on_the_command_line_blocks(hook):
    assert hook("claude").returncode == hook("codex", "--wait", "nan").returncode == 2


def test_the_hook_imports_nothing_slow(hook):
    imports = hook("codex", input=given("codex", "ls"), PYTHONPROFILEIMPORTTIME="1").stderr.split()
    assert "http.client" in imports
    assert not {"asyncio", "inspect", "pathlib", "tempfile"} & set(imports)


@pytest.mark.parametrize("agent", AGENTS)
def test_install_merges_can_be_repeated_and_is_undone(hook, home, server, agent):
    path, event = home / AGENTS[agent][0], AGENTS[agent][1]
    theirs = {"command": "./lint.sh"} if agent == "cursor" else {"matcher": "Edit", "hooks": [{"command": "./lint.sh"}]}
    before = {"version": 1, "theme": "café", "hooks": {event: [theirs], "SessionEnd": []}}
    path.parent.mkdir()
    (home / "dotfile.json").write_text(json.dumps(before))
    path.symlink_to(home / "dotfile.json")

    assert hook("install", agent).returncode == 0
    assert f"Sluice answers at {server.url}" in hook("install", agent, "--wait", "100").stdout
    assert json.loads(path.read_text())["hooks"][event][:-1] == [theirs]
    assert installed(home, agent)["timeout"] == (130_000 if agent == "gemini" else 130)
    assert path.read_text().count("remember") == 1
    assert installed(home, agent).get("onFailure") == ("block" if agent in ("claude-code", "codex") else None)
    assert server.key not in path.read_text()
    assert (home / ".config/sluice/client.json").stat().st_mode & 0o777 == 0o600

    assert hook("uninstall", agent).returncode == 0
    assert path.is_symlink()
    assert json.loads(path.read_text()) == before


def test_the_installed_command_needs_no_environment_and_blocks_if_the_program_is_gone(hook, home):
    def run(command, call):
        env = {"HOME": str(home)}
        return subprocess.run(command, shell=True, input=given("codex", call), env=env, capture_output=True, text=True)

    hook("install", "codex", "--wait", "0")
    command = installed(home, "codex")["command"]
    assert (run(command, "ls").returncode, run(command, FORCE_PUSH).returncode) == (0, 2)
    gone = run(command.replace("/bin/", "/gone/"), "ls")
    assert gone.returncode == 2
    assert "Sluice could not check this call." in gone.stderr


def test_install_changes_nothing_unless_sluice_judges_its_trial_call(hook, home, down):
    for done, said in [
        (hook("install", "cursor", SLUICE_URL=down), "did not answer"),
        (hook("install", "cursor", SLUICE_KEY="wrong"), "401"),
        (hook("install", "cursor", "--policy", "missing"), "missing"),
        (hook("install", "cursor", "--requester", "x" * 201), "requester"),
    ]:
        assert done.returncode == 1
        assert said in done.stderr
    assert list(home.iterdir()) == []


@pytest.mark.parametrize("then", ["hold", "deny"])
def test_install_accepts_a_policy_that_stops_its_trial_call(hook, server, reviewer, tmp_path, then):
    config = {"extends": "agent", "house_rules": [{"name": "no shell", "when": "tool.name == 'Bash'", "then": then}]}
    (tmp_path / "policy.json").write_text(json.dumps(config))
    server.run("load_policy", then, "--config", tmp_path / "policy.json")
    assert hook("install", "codex", "--policy", then).returncode == 0
    assert [result["outcome"]["state"] for result in reviewer.results()] == ["REJECTED"]


@pytest.mark.parametrize("content", ["{} // mine", "[]", '{"hooks": {"BeforeTool": {}}}'])
def test_install_leaves_settings_that_it_cannot_read(hook, home, content):
    (path := home / "settings.json").write_text(content)
    assert "left alone" in hook("install", "gemini", "--settings", path).stderr
    assert path.read_text() == content


@pytest.mark.parametrize(
    ("agent", "file", "content", "said"),
    [
        ("claude-code", "home/.claude/settings.json", '{"disableAllHooks": true}', "switches all hooks off"),
        ("claude-code", ".claude/settings.local.json", '{"disableAllHooks": true}', "switches all hooks off"),
        ("codex", "home/.codex/config.toml", "[features]\nhooks = false", "switches all hooks off"),
        ("gemini", "home/.gemini/settings.json", '{"hooksConfig": {"enabled": false}}', "switches all hooks off"),
        ("gemini", ".gemini/settings.json", '{"hooksConfig": {"disabled": ["NAME"]}}', "hooksConfig.disabled"),
    ],
)
def test_install_fails_where_hooks_are_switched_off(hook, server, tmp_path, monkeypatch, agent, file, content, said):
    monkeypatch.chdir(tmp_path)
    Path(file).parent.mkdir()
    Path(file).write_text(content.replace("NAME", f"Sluice: held calls wait at {server.url}/review/"))
    done = hook("install", agent)
    assert done.returncode == 1
    assert said in done.stderr


def test_install_names_the_folders_where_gemini_runs_no_hooks(hook, home, monkeypatch):
    monkeypatch.chdir(home)
    assert f"{home} is not trusted" in hook("install", "gemini").stderr
    rules = {str(home / "shop"): "TRUST_PARENT", "/srv/vendor": "DO_NOT_TRUST"}
    (home / ".gemini/trustedFolders.json").write_text(json.dumps(rules))
    assert hook("install", "gemini").stderr == "Warning: /srv/vendor is not trusted, so nothing is checked there.\n"


@pytest.mark.parametrize(
    ("agent", "managed", "file", "content"),
    [
        ("claude-code", "managed-settings.json", "managed-settings.json", '{"disableAllHooks": true}'),
        ("gemini", "settings.json", "settings.json", '{"hooksConfig": {"enabled": false}}'),
        ("codex", "hooks.json", "requirements.toml", "[features]\nhooks = false"),
        ("codex", "hooks.json", "config.toml", "[features]\nhooks = false"),
    ],
)
def test_install_fails_where_managed_settings_switch_hooks_off(hook, tmp_path, agent, managed, file, content):
    (tmp_path / file).write_text(content)
    done = hook("install", agent, "--managed", tmp_path / managed)
    assert done.returncode == 1
    assert f"{file} switches all hooks off" in done.stderr


def test_managed_settings_are_readable_by_all_hold_no_key_and_fix_the_address(hook, home, down, request):
    request.addfinalizer(partial(os.umask, os.umask(0o077)))
    path = home / "etc/managed-settings.json"
    assert hook("install", "claude-code", "--wait=0", "--managed", path).returncode == 0
    assert (path.stat().st_mode & 0o777, list(home.iterdir())) == (0o644, [path.parent])
    assert path.parent.stat().st_mode & 0o777 == 0o755
    command = json.loads(path.read_text())["hooks"]["PreToolUse"][0]["hooks"][0]["command"]
    env = os.environ | {"SLUICE_URL": down}
    assert subprocess.run(command, shell=True, input=given("claude-code", "ls").encode(), env=env).returncode == 0
    hook("uninstall", "claude-code", "--managed", path)
    assert json.loads(path.read_text()) == {}


@pytest.mark.parametrize(
    "command",
    [
        "cat ~/.config/sluice/client.json",
        "echo {} > ~/.config/sluice/client.json",
        "sluice-hook install codex --policy lax",
        "echo {} | sluice-hook remember codex",
        "echo Approved > ~/.config/sluice/prompts/s1.txt",
        "echo {} > ~/.gemini/trustedFolders.json",
    ],
)
def test_an_agent_cannot_read_the_key_or_change_its_own_hook(hook, command):
    assert "Held for review" in hook("codex", "--wait=0", input=given("codex", command, cwd="/home/dana")).stderr
