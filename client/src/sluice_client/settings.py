"""Where Sluice is, and the key: as given, else from the environment, else as `sluice-hook install` saved them."""

import json
import os
from typing import NamedTuple
from urllib.parse import urlsplit

from sluice_client.errors import SluiceError

DEFAULT_URL = "http://127.0.0.1:8000"


class Settings(NamedTuple):
    url: str
    key: str


def saved_path() -> str:
    # Not XDG_CONFIG_HOME: agents start hooks and MCP servers without much of the user's environment.
    return os.path.expanduser("~/.config/sluice/client.json")


def find_settings(url: str | None = None, key: str | None = None) -> Settings:
    url = (url or os.environ.get("SLUICE_URL", "")).strip().rstrip("/")
    key = (key or os.environ.get("SLUICE_KEY", "")).strip()
    if not (url and key):
        saved = _saved()
        url = url or saved.url
        # A repository can set an agent's environment, so the saved key goes to the saved address only.
        key = key or (saved.key if url == saved.url else "")
    if not _is_address(url):
        raise SluiceError(f"SLUICE_URL must look like https://sluice.example.com, not {url!r}.")
    if not key:
        raise SluiceError(f"There is no key for {url}. Set SLUICE_KEY.")
    if not (key.isascii() and key.isprintable()):
        raise SluiceError("SLUICE_KEY has characters that no key has.")
    return Settings(url, key)


def _saved() -> Settings:
    try:
        with open(saved_path(), encoding="utf-8-sig") as file:
            saved = json.load(file)
        return Settings(str(saved["url"]).rstrip("/"), str(saved["key"]))
    except FileNotFoundError:
        return Settings(DEFAULT_URL, "")
    except (KeyError, TypeError):
        raise SluiceError(f'{saved_path()} must look like {{"url": "...", "key": "..."}}.') from None
    except (OSError, ValueError) as error:
        raise SluiceError(f"{saved_path()} cannot be read: {error}") from error


def _is_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0 and not parts.username
    except ValueError:
        return False
