"""How the coding agents differ: their settings, their input, and what they take for yes and no."""

import json
import os
from typing import NamedTuple

from sluice_client.describing import mcp_tool_name
from sluice_client.errors import SluiceError
from sluice_client.results import Json


class HookInput(NamedTuple):
    tool_call: Json
    cwd: str | None
    root: str | None
    """The project's folder. The model can choose `cwd`, but not this."""


class CodingAgent:
    """One agent's hook protocol. All block on exit status 2, and most run the tool after any other failure."""

    folder: str
    folder_variable = ""
    file: str
    call_events: tuple[str, ...] = ("PreToolUse",)
    prompt_event = "UserPromptSubmit"
    prompt_output = ""
    """What to print to let a prompt through unchanged."""
    report_events: tuple[str, ...] = ()
    """Those that tell whether a call ran."""
    session_field = "session_id"
    default_wait = 540
    """Short enough for the agent's own default timeout, where the hook was configured by hand."""
    after_install = "Restart the agent to load the hook."

    @property
    def events(self) -> tuple[str, ...]:
        return (*self.call_events, self.prompt_event, *self.report_events)

    def settings_path(self) -> str:
        return os.path.join(os.environ.get(self.folder_variable) or os.path.expanduser(self.folder), self.file)

    def new_settings(self) -> Json:
        return {}

    def call_entry(self, command: str, *, timeout: int, status: str) -> Json:
        """Build the settings entry that checks calls. It has no matcher, so it applies to every tool."""
        hook = {"type": "command", "command": command, "timeout": timeout, "statusMessage": status}
        return {"hooks": [hook | {"onFailure": "block"}]}

    def plain_entry(self, command: str) -> Json:
        """Build the settings entry of a hook that stops nothing."""
        return {"hooks": [{"type": "command", "command": command}]}

    def read(self, given: Json) -> HookInput:
        name, arguments = given.get("tool_name"), given.get("tool_input")
        if not (name and isinstance(name, str) and isinstance(arguments, dict)):
            raise SluiceError("The hook's input has no tool_name and tool_input.")
        return HookInput({"name": name, "arguments": arguments}, given.get("cwd"), given.get("cwd"))

    def is_repeated_later(self, given: Json) -> bool:
        """Whether another of `call_events` will bring the same call, and say more about it."""
        return False

    def asking(self, given: Json, question: str) -> str | None:
        """Return what to print to have the agent ask its user, or None unless a person would answer."""
        return None

    def output(self, refusal: str | None) -> str:
        """Return what to print on stdout. An explicit "allow" would skip the agent's own permission prompt."""
        return ""


class ClaudeCode(CodingAgent):
    folder, folder_variable, file = "~/.claude", "CLAUDE_CONFIG_DIR", "settings.json"
    # The shell commands that a skill runs as it loads are not tool calls, but their event has the same input.
    call_events = ("PreToolUse", "PreSkillShellCommand")
    report_events = ("PostToolUse", "PostToolUseFailure", "Interrupt", "Stop")

    def read(self, given: Json) -> HookInput:
        # Its `cwd` follows the shell's `cd`.
        return super().read(given)._replace(root=os.environ.get("CLAUDE_PROJECT_DIR"))

    def asking(self, given: Json, question: str) -> str | None:
        # Imported late, to keep it out of the time that every tool call takes.
        from sluice_client.hook.attendance import is_attended

        if not is_attended(given, os.path.dirname(self.settings_path())):
            return None
        decision = {"hookEventName": "PreToolUse", "permissionDecision": "ask", "permissionDecisionReason": question}
        return json.dumps({"hookSpecificOutput": decision})


class Codex(CodingAgent):
    folder, folder_variable, file = "~/.codex", "CODEX_HOME", "hooks.json"
    after_install = "Codex skips a new or changed hook until you trust it: start codex and do so under /hooks."

    def read(self, given: Json) -> HookInput:
        # Its `cwd` is the model's `workdir`, and it starts hooks in the session's folder, which has no links in it.
        call = super().read(given)
        return call._replace(cwd=call.cwd and os.path.realpath(call.cwd), root=os.getcwd())


class Gemini(CodingAgent):
    folder, folder_variable, file = "~", "GEMINI_CLI_HOME", ".gemini/settings.json"
    call_events, prompt_event, prompt_output = ("BeforeTool",), "BeforeAgent", "{}"
    default_wait = 30
    after_install = "Restart Gemini to load the hook. It runs no hooks in a folder that you have not trusted."

    def call_entry(self, command: str, *, timeout: int, status: str) -> Json:
        # It shows a hook's name while the hook runs, and counts in milliseconds.
        return {"hooks": [{"type": "command", "command": command, "timeout": timeout * 1000, "name": status}]}

    def read(self, given: Json) -> HookInput:
        if mcp := given.get("mcp_context"):
            # In its own `mcp_SERVER_TOOL`, nothing shows where the tool's name begins.
            given = given | {"tool_name": mcp_tool_name(mcp["server_name"], mcp["tool_name"])}
        return super().read(given)

    def output(self, refusal: str | None) -> str:
        # With nothing on stdout, it reads stderr as the decision.
        return json.dumps({"decision": "deny", "reason": refusal} if refusal else {})


class Cursor(CodingAgent):
    folder, file = "~/.cursor", "hooks.json"
    # Only the second event names an MCP tool's server.
    call_events = ("preToolUse", "beforeMCPExecution")
    prompt_event, prompt_output = "beforeSubmitPrompt", '{"continue": true}'
    session_field = "conversation_id"
    default_wait = 30

    def new_settings(self) -> Json:
        return {"version": 1}

    def call_entry(self, command: str, *, timeout: int, status: str) -> Json:
        return {"command": command, "timeout": timeout, "failClosed": True}

    def plain_entry(self, command: str) -> Json:
        return {"command": command}

    def read(self, given: Json) -> HookInput:
        name, arguments = given.get("tool_name"), given.get("tool_input")
        if name and given.get("hook_event_name") == "beforeMCPExecution":
            server = given.get("mcp_server_name")
            name = mcp_tool_name(server, name) if server else f"mcp__{name}"
        elif isinstance(name, str) and name.startswith("MCP:"):
            name = f"mcp__{name[4:]}"
        arguments = json.loads(arguments) if isinstance(arguments, str) else arguments
        roots = given.get("workspace_roots") or [None]
        cwd = given.get("cwd") or roots[0]
        root = next((root for root in roots if f"{cwd}/".startswith(f"{root}/")), roots[0])
        return super().read({"tool_name": name, "tool_input": arguments})._replace(cwd=cwd, root=root)

    def is_repeated_later(self, given: Json) -> bool:
        return given.get("hook_event_name") == "preToolUse" and str(given.get("tool_name")).startswith("MCP:")

    def output(self, refusal: str | None) -> str:
        # Under `failClosed`, it takes silence for a failure.
        denial = {"permission": "deny", "user_message": refusal, "agent_message": refusal}
        return json.dumps(denial if refusal else {"permission": "allow"})


AGENTS = {"claude-code": ClaudeCode(), "codex": Codex(), "gemini": Gemini(), "cursor": Cursor()}
