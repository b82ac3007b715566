"""Folders that a script makes itself, so that deleting them again loses nothing."""

from tree_sitter import Node

from classification.engine.operations import paths
from classification.engine.operations import timed_re as re
from classification.engine.operations.names import words_of
from classification.engine.operations.steps import Command

THROWAWAY = re.compile(r"scratch\w*|te?mp(?:dir)?|probe|repro|trial|try|smoke|dummy|throwaway|sandbox|playground")
# After one of these, a new folder may hold the only copy of something, or lead elsewhere.
BRINGS_IN = re.compile(r"\b(?:g?mv|ln|rename|move|\w*mount\w*|sshfs|bindfs|s3fs|gcsfuse)\b|--remove-")
CLONE_VALUED = "-b --branch --depth -o --origin -c --config --filter --reference -j --jobs"


def made_by(command: Command, node: Node) -> dict[str, float]:
    """The folders that the script makes, each with the offset up to which it can be taken for new.

    `mkdir` and `git clone` fail on a folder that is in use, which proves it new for as long as `&&` follows. Without
    that proof it may have been there before, so its name must say that nobody would keep it.
    """
    if command.program == "mkdir":
        folders, is_strict = command.operands("-m --mode"), fails_if_there(command)
    elif command.words[:2] == ("git", "clone"):
        folders, is_strict = command.operands(CLONE_VALUED)[2:][-1:], True
    else:
        return {}
    proven_until = _end_of_success(node) if is_strict and not command.has("--help --version") else 0
    return {
        paths.resolve(folder, command.scope.cwd): float("inf") if _is_throwaway(folder) else proven_until
        for folder in folders
        if not re.search(r"[$*?`]", folder)
    }


def fails_if_there(mkdir: Command) -> bool:
    return not any(re.match("--?p|--help|--version", flag) for flag in mkdir.flags)


def _is_throwaway(folder: str) -> bool:
    return any(map(THROWAWAY.fullmatch, words_of(folder.rstrip("/").rpartition("/")[2])))


def _end_of_success(node: Node) -> int:
    while (parent := node.parent) and (
        parent.type == "redirected_statement" or any(child.type == "&&" for child in parent.children[:3])
    ):
        node = parent
    return node.end_byte
