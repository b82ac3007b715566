"""Finding the settings under which an agent would skip the hook, so that `install` can say so."""

import json
import os
import tomllib
from collections.abc import Iterator
from pathlib import Path

from sluice_client.hook.agents import ClaudeCode, Codex, CodingAgent, Gemini
from sluice_client.results import Json


def switches_off(agent: CodingAgent, installed_in: Path, hook_name: str, *, is_managed: bool) -> Iterator[str]:
    """Describe each setting that switches the hook off: the user's and this project's, or else the managed ones."""
    users = Path(agent.settings_path())
    match agent:
        case Codex() if is_managed:
            files = [installed_in.with_name("requirements.toml"), installed_in.with_name("config.toml")]
        case _ if is_managed:
            files = [installed_in]
        case ClaudeCode():
            files = [installed_in, users, Path(".claude/settings.json"), Path(".claude/settings.local.json")]
        case Codex():
            files = [users.with_name("config.toml"), Path(".codex/config.toml")]
        case Gemini():
            files = [installed_in, users, Path(".gemini/settings.json")]
        case _:
            files = []
    for path in dict.fromkeys(file.absolute() for file in files):
        match _settings_in(path):
            case (
                {"disableAllHooks": True}
                | {"hooksConfig": {"enabled": False}}
                | {"features": {"hooks": False} | {"codex_hooks": False}}
            ):
                yield f"{path} switches all hooks off."
            case {"hooksConfig": {"disabled": [*names]}} if hook_name in names:
                yield f"{path} lists the hook under hooksConfig.disabled."


def untrusted_folders(agent: CodingAgent) -> list[str]:
    """List where Gemini would run no hooks: the folders marked as untrusted, and this one unless it is trusted."""
    if not isinstance(agent, Gemini):
        return []
    here, users = Path.cwd(), Path(agent.settings_path())
    trust = os.environ.get("GEMINI_CLI_TRUST_WORKSPACE")
    if trust == "false" or os.environ.get("GEMINI_RESTRICTED_MODE") == "true":
        return [str(here)]
    match trust, _settings_in(users):
        case ("true", _) | (_, {"security": {"folderTrust": {"enabled": False}}}):
            return []
    path = os.environ.get("GEMINI_CLI_TRUSTED_FOLDERS_PATH") or users.with_name("trustedFolders.json")
    rules = _settings_in(Path(path))
    covered = [Path(folder).parent if level == "TRUST_PARENT" else Path(folder) for folder, level in rules.items()]
    refused = [folder for folder, level in rules.items() if level == "DO_NOT_TRUST"]
    return refused if any(here.is_relative_to(folder.resolve()) for folder in covered) else [str(here), *refused]


def _settings_in(path: Path) -> Json:
    """Read a JSON or TOML file. One that is missing or has another form counts as empty."""
    try:
        text = path.read_text("utf-8-sig")
        return dict(tomllib.loads(text) if path.suffix == ".toml" else json.loads(text))
    except (OSError, ValueError, TypeError):
        return {}
