"""Following a held call past the hook: leaving it to the agent's own prompt, and telling Sluice whether it ran.

Each such call has a small file from the hook that checked it until Sluice has been told.
"""

# The hook imports this for every tool call, and pathlib is slow to import.
# ruff: noqa: PTH103, PTH107, PTH112, PTH118, PTH120, PTH123, PTH208

import json
import os
import time
from collections.abc import Iterator
from contextlib import suppress
from urllib.parse import quote

from sluice_client.client import Sluice
from sluice_client.errors import SluiceError, Unavailable
from sluice_client.results import Json, Result
from sluice_client.settings import saved_path

KEPT_SECONDS = 7 * 24 * 3600


class HookClient(Sluice):
    """A client with the two routes that only a hook needs. Neither can bring a go-ahead."""

    def leave_to_prompt(self, held: Result) -> None:
        self._connection.send("POST", f"classifications/{quote(held.id, safe='')}/prompt/")

    def send_reports(self, session: str | None) -> None:
        """Tell Sluice how the session's calls ended. Raises Unavailable, and then keeps them for the next try."""
        for path, call in _calls_of(session):
            if call["ran"] is None:
                continue
            try:
                route = f"classifications/{quote(call['id'], safe='')}/report/"
                self._connection.send("POST", route, {"ran": call["ran"]})
            except Unavailable:
                raise
            except SluiceError:
                pass  # Sluice would refuse it again.
            with suppress(FileNotFoundError):
                os.remove(path)


def follow(given: Json, held: Result) -> None:
    """Note which request a tool call is, for the events that come after it."""
    os.makedirs(_folder(), mode=0o700, exist_ok=True)
    for file in os.scandir(_folder()):
        with suppress(FileNotFoundError):
            if time.time() - file.stat().st_mtime > KEPT_SECONDS:
                os.remove(file)
    call = {"id": held.id, "tool_use_id": given["tool_use_id"], "agent_id": given.get("agent_id"), "ran": None}
    _write(os.path.join(_folder(), f"{_prefix(given['session_id'])}{quote(held.id, safe='')}"), call)


def note_event(given: Json) -> bool:
    """Mark the calls whose end this event tells, and say whether there were any."""
    event = given["hook_event_name"]
    # Claude Code has no event after a tool that is stopped as it runs, only an interruption for another reason.
    ran = event != "Stop" and not (event == "Interrupt" and given.get("reason") == "permission_denied")
    # The end of a turn says nothing of what a subagent is still asking.
    field = "tool_use_id" if event.startswith("PostToolUse") else "agent_id"
    ended = [(path, call) for path, call in _calls_of(given["session_id"]) if call[field] == given.get(field)]
    for path, call in ended:
        if call["ran"] is None:
            _write(path, call | {"ran": ran})
    return bool(ended)


def _calls_of(session: str | None) -> Iterator[tuple[str, Json]]:
    for name in os.listdir(_folder()) if session and os.path.isdir(_folder()) else ():
        if name.startswith(_prefix(str(session))):
            # A parallel hook may be writing or deleting it.
            with suppress(FileNotFoundError, ValueError), open(path := os.path.join(_folder(), name), "rb") as file:
                yield path, json.loads(file.read())


def _write(path: str, call: Json) -> None:
    with open(path, "w", encoding="utf-8") as file:
        json.dump(call, file)


def _prefix(session: str) -> str:
    return f"{quote(session, safe='')}+"


def _folder() -> str:
    return os.path.join(os.path.dirname(saved_path()), "held")
