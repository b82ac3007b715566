"""What a reviewer needs beside a tool call: the repository and branch, the MCP server, and the person's request."""

import os
import re

REQUEST_CHARACTERS = 4000
SERVER_CHARACTERS = 64


def git_context(folder: str) -> dict[str, str]:
    """Return the `repository` and `branch` of the checkout that a folder is in, as far as there are any.

    This reads git's files, since starting git would take longer than the rest of a hook's run.
    """
    if not (own := _git_folder(folder)):
        return {}
    # A linked worktree has its own HEAD, and shares the main one's config.
    config = _read(own, _read(own, "commondir"), "config")
    remotes = dict(re.findall(r'(?m)^\s*\[remote "(.+)"\][^[]*?^\s*url\s*=\s*"?([^\s"]{1,1000})', config))
    address = remotes.get("origin") or next(iter(remotes.values()), "")
    # Under the reftable format, HEAD always names the branch `.invalid`.
    branch = re.fullmatch(r"ref: refs/heads/([^.\s]\S{0,999})", _read(own, "HEAD"))
    found = {"repository": _host_and_path(address), "branch": branch[1] if branch else ""}
    return {name: value for name, value in found.items() if value}


def mcp_tool_name(server: str | None, tool: str) -> str:
    """Name a tool as Claude Code and Codex do. The server's name may be all that says "production"."""
    server = re.sub(r"[^\w-]", "_", server or "")[:SERVER_CHARACTERS]
    return f"mcp__{server}__{tool}" if server else tool


def request_text(said: str) -> str:
    """Fit a person's request to a submission's `text`, so that a pasted log cannot get every call rejected."""
    if len(said) > REQUEST_CHARACTERS:
        said = f"{said[: REQUEST_CHARACTERS // 2]}\n…\n{said[-REQUEST_CHARACTERS // 2 :]}"
    return said.replace("\0", "").encode(errors="replace").decode()


def _git_folder(folder: str) -> str | None:
    while not os.path.exists(git := os.path.join(folder, ".git")):
        if (parent := os.path.dirname(folder)) == folder:
            return None
        folder = parent
    # In a linked worktree or a submodule, `.git` is a file that names the folder.
    return git if os.path.isdir(git) else os.path.join(folder, _read(git).removeprefix("gitdir: "))


def _host_and_path(address: str) -> str:
    """Turn `https://kim:token@host/acme/shop.git` or `git@host:acme/shop.git` into `host/acme/shop`."""
    bare = address.partition("?")[0].rpartition("://")[2].rpartition("@")[2]
    return re.sub(r":(\d+/|/)?", "/", bare, count=1).rstrip("/").removesuffix(".git")


def _read(*path: str) -> str:
    try:
        with open(os.path.join(*path), encoding="utf-8", errors="replace") as file:
            return file.read().replace("\0", "").strip()
    except OSError:
        return ""
