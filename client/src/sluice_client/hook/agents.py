"""How the coding agents differ: their settings, their input, and what they take for yes and no."""

import json
import os
from typing import NamedTuple

from sluice_client.errors import SluiceError
from sluice_client.results import Json


class HookInput(NamedTuple):
    tool_call: Json
    cwd: str | None
    session: str | None


class CodingAgent:
    """One agent's hook protocol. All block on exit status 2, and most run the tool after any other failure."""

    folder: str
    folder_variable = ""
    file: str
    event = "PreToolUse"
    default_wait = 540
    """Short enough for the agent's own default timeout, where the hook was configured by hand."""
    after_install = "Restart the agent to load the hook."

    def settings_path(self) -> str:
        return os.path.join(os.environ.get(self.folder_variable) or os.path.expanduser(self.folder), self.file)

    def new_settings(self) -> Json:
        return {}

    def entry(self, command: str, *, timeout: int, status: str) -> Json:
        """Build the hook's entry for the agent's settings. It has no matcher, so it applies to every tool."""
        return {"hooks": [{"type": "command", "command": command, "timeout": timeout, "statusMessage": status}]}

    def read(self, given: Json) -> HookInput:
        name, arguments = given.get("tool_name"), given.get("tool_input")
        if not (name and isinstance(name, str) and isinstance(arguments, dict)):
            raise SluiceError("The hook's input has no tool_name and tool_input.")
        return HookInput({"name": name, "arguments": arguments}, given.get("cwd"), given.get("session_id"))

    def output(self, refusal: str | None) -> str:
        """Return what to print on stdout. An explicit "allow" would skip the agent's own permission prompt."""
        return ""


class ClaudeCode(CodingAgent):
    folder, folder_variable, file = "~/.claude", "CLAUDE_CONFIG_DIR", "settings.json"

    def entry(self, command: str, *, timeout: int, status: str) -> Json:
        entry = super().entry(command, timeout=timeout, status=status)
        entry["hooks"][0]["onFailure"] = "block"
        return entry


class Codex(CodingAgent):
    folder, folder_variable, file = "~/.codex", "CODEX_HOME", "hooks.json"
    after_install = "Codex skips a new or changed hook until you trust it: start codex and do so under /hooks."


class Gemini(CodingAgent):
    folder, folder_variable, file = "~", "GEMINI_CLI_HOME", ".gemini/settings.json"
    event = "BeforeTool"
    default_wait = 30

    def entry(self, command: str, *, timeout: int, status: str) -> Json:
        # It shows a hook's name while the hook runs, and counts in milliseconds.
        return {"hooks": [{"type": "command", "command": command, "timeout": timeout * 1000, "name": status}]}

    def read(self, given: Json) -> HookInput:
        if mcp := given.get("mcp_context"):
            # In its own `mcp_SERVER_TOOL`, nothing shows where the tool's name begins.
            given = given | {"tool_name": f"mcp__{mcp['server_name']}__{mcp['tool_name']}"}
        return super().read(given)

    def output(self, refusal: str | None) -> str:
        # With nothing on stdout, it reads stderr as the decision.
        return json.dumps({"decision": "deny", "reason": refusal} if refusal else {})


class Cursor(CodingAgent):
    folder, file = "~/.cursor", "hooks.json"
    event = "preToolUse"
    default_wait = 30

    def new_settings(self) -> Json:
        return {"version": 1}

    def entry(self, command: str, *, timeout: int, status: str) -> Json:
        return {"command": command, "timeout": timeout, "failClosed": True}

    def read(self, given: Json) -> HookInput:
        name, arguments = given.get("tool_name"), given.get("tool_input")
        return super().read(
            {
                "tool_name": "mcp__" + name[4:] if isinstance(name, str) and name.startswith("MCP:") else name,
                "tool_input": json.loads(arguments) if isinstance(arguments, str) else arguments,
                "cwd": given.get("cwd") or next(iter(given.get("workspace_roots") or ()), None),
                "session_id": given.get("conversation_id"),
            }
        )

    def output(self, refusal: str | None) -> str:
        # Under `failClosed`, it takes silence for a failure.
        denial = {"permission": "deny", "user_message": refusal, "agent_message": refusal}
        return json.dumps(denial if refusal else {"permission": "allow"})


AGENTS = {"claude-code": ClaudeCode(), "codex": Codex(), "gemini": Gemini(), "cursor": Cursor()}
