"""The person's latest request, kept from the hook that sees the prompt for the hooks that see its tool calls."""

import os
import time
from contextlib import suppress
from urllib.parse import quote

from sluice_client.describing import request_text
from sluice_client.settings import saved_path

KEPT_SECONDS = 12 * 3600


def save(session: str, prompt: str) -> None:
    """Replace the session's prompt, in a file that only this user can read, and delete the expired ones."""
    os.makedirs(_folder(), mode=0o700, exist_ok=True)
    delete_older_than(KEPT_SECONDS)
    with open(_path(session), "w", encoding="utf-8", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
        file.write(request_text(prompt))


def latest(session: str | None) -> str | None:
    """Return the session's prompt, unless it has none or that has expired."""
    with suppress(OSError, ValueError):
        if session and time.time() - os.path.getmtime(_path(session)) < KEPT_SECONDS:
            with open(_path(session), encoding="utf-8") as file:
                return file.read()
    return None


def delete_older_than(seconds: float) -> None:
    with suppress(FileNotFoundError), os.scandir(_folder()) as files:
        for file in files:
            # Another session's hook may be deleting the same file.
            with suppress(FileNotFoundError):
                if time.time() - file.stat().st_mtime >= seconds:
                    os.remove(file)


def _folder() -> str:
    # Beside the key, where Sluice holds an agent's own writes.
    return os.path.join(os.path.dirname(saved_path()), "prompts")


def _path(session: str) -> str:
    return os.path.join(_folder(), f"{quote(session, safe='')}.txt")
