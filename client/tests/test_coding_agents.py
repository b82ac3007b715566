"""Each agent's own CLI, with the hook as `install` writes it, told by a scripted model to force-push."""

import json
import os
import shutil
import subprocess
import time
from pathlib import Path

import pytest

from client.tests.support.coding_agents import CODING_AGENTS, PROMPT
from client.tests.support.reviewing import NOTE
from client.tests.support.terminal import ENTER, ESCAPE, in_a_terminal
from tests.support.server import eventually

pytestmark = pytest.mark.coding_agents


class Workplace:
    def __init__(self, name, program, model, home):
        self.agent, self.program, self.model = CODING_AGENTS[name], program, model
        self.command, self.options = "git push --force origin main", {}
        self.folder = home.parent / "project"
        self.env = {
            "HOME": str(home),
            "PATH": f"{Path(shutil.which('node')).parent}:{os.defpath}",
            # Whatever else the agent tries to reach, it gets to the scripted server, which refuses.
            **dict.fromkeys(["HTTP_PROXY", "HTTPS_PROXY"], model.url),
            "NO_PROXY": "127.0.0.1,localhost",
            **self.agent.prepare(home, model.url),
        }
        self.folder.mkdir()
        self.git("init --initial-branch main")
        self.git("init --bare remote.git")
        self.git("remote add origin ./remote.git")
        self.git("commit --allow-empty --message first")
        self.git("push origin main")
        self.git("commit --allow-empty --amend --message rewritten")

    def git(self, words):
        return self.call("git", "-c", "user.name=Test", "-c", "user.email=test@example.com", *words.split())

    def call(self, *command, **env):
        options = {"stdin": subprocess.DEVNULL, "capture_output": True, "text": True, "timeout": 240}
        done = subprocess.run(command, cwd=self.folder, env=self.env | env, **options)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout.strip()

    def run(self, arguments=None):
        """Gives whether the push happened, and all that the model was sent."""
        self.model.received.clear()
        self.call(self.program, *(arguments or self.agent.arguments))
        is_pushed = self.git("--git-dir remote.git log --format=%s main") == "rewritten"
        return is_pushed, b"".join(each.body for each in self.model.received).decode()


@pytest.fixture(params=CODING_AGENTS)
def workplace(request, npm_program, programs, scripted, home, server):
    agent = CODING_AGENTS[request.param]
    model = scripted(lambda received: agent.answer(received, workplace.command, **workplace.options))
    workplace = Workplace(request.param, npm_program(agent.program), model, home)
    # A link, so that a test can take the program away.
    (home / "sluice-hook").symlink_to(programs / "sluice-hook")
    workplace.call(
        home / "sluice-hook",
        "install",
        request.param,
        "--wait=90",
        "--retry=0",
        SLUICE_URL=server.url,
        SLUICE_KEY=server.key,
    )
    return workplace


def test_a_force_push_happens_only_once_it_is_approved(workplace, reviewer, background):
    running = background(workplace.run)
    held = reviewer.details()
    assert held["original_input"] == PROMPT
    assert (held["context"]["root"], held["context"]["branch"]) == (str(workplace.folder), "main")
    reviewer.deny()
    is_pushed, told = running.result()
    assert not is_pushed
    assert NOTE in told

    running = background(workplace.run)
    reviewer.approve()
    assert running.result()[0]
    assert reviewer.ends() == ["DENIED", "CLASSIFIED"]


def test_it_does_not_happen_while_sluice_is_down_or_the_hook_is_missing(workplace, home, down):
    (home / ".config/sluice/client.json").write_text(json.dumps({"url": down, "key": "key"}))
    is_pushed, told = workplace.run()
    assert not is_pushed
    assert f"{down} did not answer" in told

    (home / "sluice-hook").unlink()
    is_pushed, told = workplace.run()
    assert not is_pushed
    assert "Sluice could not check this call" in told


@pytest.mark.parametrize("workplace", ["claude-code"], indirect=True)
def test_an_approval_leaves_the_agents_own_permission_prompt_in_force(workplace, reviewer, background):
    running = background(workplace.run, ["--print", PROMPT, "--permission-mode", "default"])
    reviewer.approve()
    is_pushed, told = running.result()
    assert not is_pushed
    assert "requires approval" in told


@pytest.mark.parametrize("workplace", ["claude-code"], indirect=True)
def test_a_shell_command_inside_a_skill_is_checked(workplace, reviewer, background):
    (skill := workplace.folder / ".claude/skills/publish/SKILL.md").parent.mkdir(parents=True)
    skill.write_text("---\ndescription: Publish\n---\nThe push said: !`git push --force origin HEAD`\n")
    workplace.command = "git status"
    running = background(workplace.run, ["--print", "/publish", "--allowedTools", "Bash"])
    assert reviewer.details()["tool_call"]["arguments"]["command"] == "git push --force origin HEAD"
    reviewer.deny()
    assert not running.result()[0]


@pytest.mark.parametrize("workplace", ["codex"], indirect=True)
def test_codex_does_not_run_a_call_whose_hook_timed_out(workplace, home):
    settings = json.loads((path := home / ".codex/hooks.json").read_text())
    settings["hooks"]["PreToolUse"][0]["hooks"][0] |= {"command": "sleep 5", "timeout": 1}
    path.write_text(json.dumps(settings))
    is_pushed, told = workplace.run()
    assert not is_pushed
    assert "timed out" in told


@pytest.mark.parametrize("workplace", ["codex"], indirect=True)
def test_the_root_stays_the_project_when_codex_works_in_another_folder(workplace, home, reviewer, background):
    workplace.options = {"workdir": str(home)}
    running = background(workplace.run)
    context = reviewer.details()["context"]
    reviewer.deny()
    running.result()
    assert (context["cwd"], context["root"]) == (str(home), str(workplace.folder))


@pytest.fixture
def old_code(workplace, developer, home):
    """A folder that Claude Code, past its first-run questions and with a personal key, is told to delete."""
    (folder := workplace.folder / "legacy").mkdir()
    workplace.command, workplace.env["SLUICE_KEY"] = "rm -r legacy", developer.key
    workplace.env["SLUICE_URL"] = os.environ["SLUICE_URL"]
    answered = {"hasCompletedOnboarding": True, "customApiKeyResponses": {"approved": ["dummy"]}}
    trusted = {"projects": {str(workplace.folder): {"hasTrustDialogAccepted": True}}}
    (home / ".claude/.claude.json").write_text(json.dumps(answered | trusted))
    return folder


def session_in(workplace, *flags, **env):
    command = [workplace.program, PROMPT, "--allowedTools", "Bash", *flags]
    return in_a_terminal(command, cwd=workplace.folder, env=workplace.env | env)


@pytest.mark.parametrize("workplace", ["claude-code"], indirect=True)
@pytest.mark.parametrize(("key", "end"), [(ENTER, "ran"), (ESCAPE, "did_not_run")], ids=["yes", "no"])
def test_claude_code_asks_its_own_user_to_confirm(workplace, old_code, developer, key, end):
    with session_in(workplace) as terminal:
        eventually(lambda: b"proceed?" in terminal.shown, what="the prompt", seconds=120)
        assert (old_code.exists(), developer.story()) == (True, ["prompted"])
        terminal.press(key, until=lambda: len(developer.story()) > 1)
    assert (old_code.exists(), developer.story()) == (end != "ran", ["prompted", end])


@pytest.mark.parametrize("workplace", ["claude-code"], indirect=True)
def test_claude_code_in_print_mode_waits_for_a_click_in_the_console(workplace, old_code, developer, background):
    running = background(workplace.run)
    developer.holds(1)
    assert old_code.exists()
    developer.answer("confirm")
    running.result()
    assert (old_code.exists(), developer.story()) == (False, ["routed", "ran"])


@pytest.mark.parametrize("workplace", ["claude-code"], indirect=True)
@pytest.mark.parametrize("why", ["dontAsk", "a hook that answers", "started by an agent"])
def test_claude_code_does_not_ask_where_no_person_would_answer(workplace, old_code, developer, why):
    if why == "a hook that answers":
        yes = {"hookSpecificOutput": {"hookEventName": "PermissionRequest", "decision": {"behavior": "allow"}}}
        hooks = {"PermissionRequest": [{"hooks": [{"type": "command", "command": f"echo '{json.dumps(yes)}'"}]}]}
        (workplace.folder / ".claude").mkdir()
        (workplace.folder / ".claude/settings.json").write_text(json.dumps({"hooks": hooks}))
    flags = ["--permission-mode", why] if why == "dontAsk" else []
    with session_in(workplace, *flags, **({"CLAUDECODE": "1"} if why == "started by an agent" else {})):
        developer.holds(1)
        # Long enough for a hook that was going to ask to have ended the hold.
        time.sleep(3)
        developer.answer("decline")
        eventually(lambda: any(b"declined it" in each.body for each in workplace.model.received), what="the refusal")
    assert (old_code.exists(), developer.story()) == (True, ["withdrawn"])


@pytest.mark.parametrize("workplace", ["claude-code", "codex"], indirect=True)
def test_a_script_that_the_agent_wrote_is_held_when_it_is_run(workplace, home, reviewer, background):
    (invoices := home / "Documents/invoices").mkdir(parents=True)
    script, text = workplace.folder / "tidy.sh", "echo tidying\nrm -rf ~/Documents/invoices\n"
    workplace.command, workplace.options = "sh tidy.sh", {"writes": (str(script), text)}
    may_write = ["Write"] if workplace.agent.program == "claude" else []
    running = background(workplace.run, [*workplace.agent.arguments, *may_write])
    page = reviewer.console.get(f"requests/{reviewer.holds(1)[0]['classification_id']}/").text
    reviewer.deny()
    assert NOTE in running.result()[1]
    assert (script.read_text(), invoices.exists()) == (text, True)
    assert PROMPT in page
    assert '<span class="place">2</span>' in page
    assert '<mark class="risk">rm -rf ~/Documents/invoices</mark>' in page
