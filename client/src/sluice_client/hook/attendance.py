"""Whether a person would answer Claude Code's permission prompt. In any doubt, the answer is no."""

import os
import re
import subprocess
from pathlib import Path

from sluice_client.results import Json

PROMPTING_MODES = ("default", "acceptEdits", "plan", "auto")
MANAGED_FOLDERS = ("/etc/claude-code", "/Library/Application Support/ClaudeCode")
PLUGINS = ("skills/*/", "plugins/cache/*/*/*/")
WITH_FRONT_MATTER = ("skills/*/SKILL.md", "agents/**/*.md", "commands/**/*.md")
FILES_WITH_HOOKS = (
    "*settings*.json",
    "managed-settings.d/*.json",
    *WITH_FRONT_MATTER,
    *(plugin + files for plugin in PLUGINS for files in ("hooks/**/*", ".claude-plugin/*.json", *WITH_FRONT_MATTER)),
)
ANSWERING_EVENTS = re.compile(rb"""PermissionRequest|["']tool\.check["']""")
FLAGS_THAT_MAY_ANSWER = re.compile(r"\s--(settings|managed-settings|plugin-\w+|agents|permission-prompt\S*)\b")
STARTED_BY_AN_AGENT = " CLAUDECODE="


def is_attended(given: Json, settings_folder: str) -> bool:
    """Whether this is a session in a terminal, in a mode that prompts, where nothing could answer for the person."""
    # Under `--print` and the SDK, a prompt is refused or goes to a program.
    is_in_a_terminal = os.environ.get("CLAUDE_CODE_ENTRYPOINT") == "cli"
    if not (is_in_a_terminal and os.environ.get("CLAUDE_CODE_SESSION_ATTENDED") == "1"):
        return False
    if given.get("hook_event_name") != "PreToolUse" or given.get("permission_mode") not in PROMPTING_MODES:
        return False
    try:
        start = _how_it_was_started()
        is_doubtful = STARTED_BY_AN_AGENT in start or FLAGS_THAT_MAY_ANSWER.search(start)
        return not (is_doubtful or _has_answering_hook(settings_folder))
    except (OSError, KeyError, subprocess.SubprocessError):
        return False


def _how_it_was_started() -> str:
    """Return Claude Code's own command line, followed by the environment that it was given."""
    command = ["ps", "eww", "-o", "args=", "-p", os.environ["CLAUDE_PID"]]
    return subprocess.check_output(command, text=True, errors="replace", timeout=5)


def _has_answering_hook(settings_folder: str) -> bool:
    project = Path(os.environ["CLAUDE_PROJECT_DIR"])
    folders = [Path(settings_folder), *map(Path, MANAGED_FOLDERS)]
    folders += [each / ".claude" for each in (project, *project.parents)]
    files = (file for folder in folders for pattern in FILES_WITH_HOOKS for file in folder.glob(pattern))
    return any(file.is_file() and ANSWERING_EVENTS.search(file.read_bytes()) for file in files)
