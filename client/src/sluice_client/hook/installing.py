"""Adding the hook to an agent's settings, and taking it out, with everything else in them left as it was."""

import argparse
import json
import math
import os
import re
import shlex
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

from sluice_client.blocking import WAIT_SECONDS
from sluice_client.client import Sluice
from sluice_client.errors import NotAllowed, SluiceError
from sluice_client.hook import obstacles, prompts
from sluice_client.hook.agents import AGENTS, ClaudeCode, CodingAgent, Cursor
from sluice_client.hook.checking import longest_run
from sluice_client.options import SHARED, fields_from
from sluice_client.results import Json
from sluice_client.settings import find_settings, saved_path

START_UP_SECONDS = 10
OUR_COMMAND = re.compile(rf"\bsluice-hook['\"]? (remember |report )?({'|'.join(AGENTS)})\b")
HARMLESS_CALL = {"name": "Bash", "arguments": {"command": "echo sluice-hook install"}}


def install(agent: CodingAgent, options: argparse.Namespace) -> None:
    if sys.platform == "win32" and not isinstance(agent, ClaudeCode):
        raise SluiceError("The hook's command needs a POSIX shell. On Windows, run this agent in WSL.")
    path = Path(options.managed or options.settings or agent.settings_path())
    settings = agent.new_settings() | _without_hook(_read(path, agent), agent)
    server = find_settings()
    _try_a_call(Sluice(*server, timeout=options.timeout, retry=0, **fields_from(options)))

    options.wait = WAIT_SECONDS if options.wait is None else options.wait
    status = f"Sluice: held calls wait at {server.url}/review/"
    entry = agent.call_entry(
        _checking_command(agent, options, server.url),
        timeout=math.ceil(longest_run(wait=options.wait, timeout=options.timeout)) + START_UP_SECONDS,
        status=status,
    )
    hooks = settings.setdefault("hooks", {})
    for event in agent.call_events:
        hooks.setdefault(event, []).append(entry)
    remembering = f"{shlex.join([_program(), 'remember', options.agent])} || true"
    hooks.setdefault(agent.prompt_event, []).append(agent.plain_entry(remembering))
    reporting = f"{shlex.join([*_program_at(server.url, options), 'report', options.agent])} || true"
    for event in agent.report_events:
        hooks.setdefault(event, []).append(agent.plain_entry(reporting))
    if options.managed:
        # Under a stricter umask, a new folder would hide the settings from the users' agents.
        os.umask(0o022)
    else:
        # The key stays out of the agent's settings, which people share and commit.
        _write(Path(saved_path()), server._asdict(), mode=0o600)
    _write(path, settings, mode=0o644 if options.managed else None)
    print(f"Sluice answers at {server.url}. Held calls wait {options.wait:g} seconds at {server.url}/review/.")
    if options.managed:
        print(f"The hook is in {path}. Each user needs a key, in SLUICE_KEY or in ~/.config/sluice/client.json.")
    else:
        print(f"The hook is in {path}, and the key in {saved_path()}.")
        print(agent.after_install)
        for folder in obstacles.untrusted_folders(agent):
            print(f"Warning: {folder} is not trusted, so nothing is checked there.", file=sys.stderr)
    if switches := list(obstacles.switches_off(agent, path, status, is_managed=bool(options.managed))):
        raise SluiceError(f"{' '.join(switches)} Nothing is checked until you change that.")


def uninstall(agent: CodingAgent, options: argparse.Namespace) -> None:
    path = Path(options.managed or options.settings or agent.settings_path())
    prompts.delete_older_than(0)
    before = _read(path, agent)
    after = _without_hook(before, agent)
    if after == before:
        print(f"The hook is not in {path}.")
        return
    _write(path, after)
    print(f"The hook is out of {path}. Delete {saved_path()} if no other agent uses the key.")


def _try_a_call(sluice: Sluice) -> None:
    """Submit a harmless call. With a bad address, key or flag, the hook would stop every tool the agent has."""
    result = sluice.submit(tool_call=HARMLESS_CALL)
    sluice.withdraw(result)
    if result.outcome and result.outcome.reason == "MALFORMED_INPUT":
        raise NotAllowed(result)


def _program() -> str:
    # By its full path, since an editor does not have the shell's PATH.
    return str(Path(sys.argv[0]).absolute())


def _program_at(url: str, options: argparse.Namespace) -> list[str]:
    # Under managed settings, a user's own address must not replace the organisation's.
    return [*(["/usr/bin/env", f"SLUICE_URL={url}"] if options.managed else []), _program()]


def _checking_command(agent: CodingAgent, options: argparse.Namespace, url: str) -> str:
    """Build the shell command that the agent runs before each tool."""
    words = [*_program_at(url, options), options.agent]
    # A project's settings also reach Cursor's cloud agents, which have no event for MCP calls.
    if agent.report_events or (isinstance(agent, Cursor) and not options.settings):
        words.append("--all-events")
    for name in SHARED:
        if (value := getattr(options, name)) is not None:
            words.append(f"--{name}={value if isinstance(value, str) else format(value, 'g')}")
    # If the program is gone or is killed, the shell's own status would let the tool run.
    # Codex also runs it when status 2 comes with nothing on stderr.
    return f"{shlex.join(words)} || {{ [ $? = 2 ] || echo 'Sluice could not check this call.' >&2; exit 2; }}"


def _read(path: Path, agent: CodingAgent) -> Json:
    try:
        settings = json.loads(path.read_text("utf-8-sig").strip() or "{}")
    except FileNotFoundError:
        return {}
    except ValueError as error:
        raise SluiceError(f"{path} is not plain JSON, so it was left alone: {error}") from error
    hooks = settings.get("hooks", {}) if isinstance(settings, dict) else None
    for event in agent.events:
        if not (isinstance(hooks, dict) and isinstance(hooks.get(event, []), list)):
            raise SluiceError(f"{path} does not keep its hooks as a list under hooks.{event}, so it was left alone.")
    return dict(settings)


def _without_hook(settings: Json, agent: CodingAgent) -> Json:
    for event in agent.events:
        hooks = settings.get("hooks", {})
        entries = hooks.get(event, [])
        if (kept := _others(entries)) != entries:
            settings = _with(settings, "hooks", _with(hooks, event, kept))
    return settings


def _others(entries: list[Any]) -> list[Any]:
    """Return the entries without Sluice's hook. An entry may be a group, which goes only if that leaves it empty."""
    kept = []
    for entry in entries:
        match entry:
            case {"command": str(command)} if OUR_COMMAND.search(command):
                pass
            case {"hooks": [_, *_] as group}:
                if others := _others(group):
                    kept.append(entry | {"hooks": others})
            case _:
                kept.append(entry)
    return kept


def _with(mapping: Json, name: str, value: object) -> Json:
    """Return a copy of the mapping with `name` set, or removed if the value is empty."""
    return mapping | {name: value} if value else {key: each for key, each in mapping.items() if key != name}


def _write(path: Path, data: Json, *, mode: int | None = None) -> None:
    """Replace a JSON file atomically, since a running agent may be reading it. A symbolic link is followed.

    Without a `mode`, the file keeps its own, and a new one is private.
    """
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", dir=path.parent, delete=False) as file:
        file.write(json.dumps(data, indent=2, ensure_ascii=False) + "\n")
    if mode:
        Path(file.name).chmod(mode)
    elif path.exists():
        shutil.copymode(path, file.name)
    Path(file.name).replace(path)
