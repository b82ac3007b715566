"""A script's deletions by paths in variables. Typed, these are held; in a script they are usual, and most may pass.

A path that is kept as `$NAME` comes from the script's environment, and one as `$(…)` is something that it computes.
"""

from dataclasses import replace

from classification.engine.memory.parts import ScriptPart
from classification.engine.operations import paths
from classification.engine.operations import timed_re as re
from classification.engine.operations.names import SCRATCH_WORDS, words_of
from classification.engine.operations.operation import Asset, Effect, Operation, Reach
from classification.engine.operations.steps import Scope, Syntax

COMPUTED = re.compile(r"\$\((?:[^()]++|\((?:[^()]++|\([^()]*+\))*+\))*+\)|\$\{\w+[%#/][^}]*\}|\$@")
LISTING = re.compile(r"\$\((?:input|ls|find|fd|cat|grep|git ls-files|<)")
MARKERS = (".lock", ".pid")
LEADING_VARIABLE = re.compile(r"\$\{(\w+)(?!\w|:?[-=])[^}]*\}|\$(\w+)|%%?(\w+)%?")
QUOTED, UNQUOTED = r"""["']([^"']+)["']\s*""", r'([^"\r]+)"?\s*'
HAS_DEFAULT = re.compile(r"\$\{\w+:?[-=][^$}]+\}")
UNKNOWN_FOLDER = re.compile(r"(?:\$\(.*\)|\$\{[^}]*\}|[$%])[^/]*+(?:/\.\.?(?![^/]))*+/?", re.DOTALL)


def as_kept(operation: Operation, part: ScriptPart, *, is_whole: bool) -> Operation | None:
    """Prepare a script's deletion for storing, or return None if it clears the script's own temporary files.

    A variable at the start of its path is filled in, or marked as computed, where the file shows how it is set.
    """
    if part.language is Syntax.SHELL and _is_one_file(operation):
        operation = replace(operation, path=COMPUTED.sub("${NAME}", operation.path), reach=Reach.ONE)
    path = operation.path
    is_temporary = path.startswith("$(mktemp") or "$$" in COMPUTED.sub("", path)
    if ".." not in path and (is_temporary or (operation.reach is Reach.ONE and path.endswith(MARKERS))):
        return None
    if not (variable := LEADING_VARIABLE.match(path)):
        return operation
    name = variable[1] or variable[2] or variable[3]
    values = re.findall(rf"(?im)^[ \t]*+(?:\$|set +\"?|\w+ )?{name} *= *(.*)", part.text)
    if ".." not in path and any("mktemp" in value for value in values):
        return None
    # The readers of PowerShell and cmd follow no variables.
    literal = re.fullmatch(QUOTED if part.language is Syntax.POWERSHELL else UNQUOTED, "".join(values))
    if literal and len(values) == 1 and part.language in (Syntax.POWERSHELL, Syntax.CMD):
        return replace(operation, path=paths.resolve(literal[1] + path[variable.end() :], "."))
    is_formatted_in = part.language is Syntax.CODE and operation.command
    is_computed = values or not is_whole or is_formatted_in or path.startswith("%%")
    is_in_doubt = is_computed and operation.reach is not Reach.ONE and not name.isdigit()
    return replace(operation, path=f"$({name}){path[variable.end() :]}") if is_in_doubt else operation


def _is_one_file(deletion: Operation) -> bool:
    """Whether a shell deletes or empties one file, whose name it may have worked out."""
    is_plain = deletion.command.startswith(("rm ", "unlink ")) or not deletion.command
    is_listed = LISTING.search(deletion.path) or set(COMPUTED.sub("", deletion.path)) & set("*?")
    return is_plain and not is_listed and not re.search(r" -\w*[rR]| --rec", COMPUTED.sub("", deletion.command))


def as_run(path: str, scope: Scope, *, is_recursive: bool) -> Operation:
    """The operation of deleting a kept path. An unknown folder at its start is taken for the project.

    That holds `$ROOT/uploads`, `$ROOT/*` and `$(…)`, and passes `$ROOT/build`, `$TMP_DIR/*` and a bare `$OUTPUT`.
    """
    unknown, rest = "", path
    while opening := UNKNOWN_FOLDER.match(rest):
        unknown, rest = unknown + opening[0], rest[opening.end() :]
    if not unknown:
        return paths.deleting(path, scope, is_recursive=is_recursive)
    is_scratch = not SCRATCH_WORDS.isdisjoint(words_of(unknown)) and ".." not in path
    # A variable that is not given takes its default, which is kept as a deletion of its own.
    if is_scratch or HAS_DEFAULT.match(path):
        return scope.operation(Effect.DELETE, path, Asset.DISPOSABLE)
    if not rest:
        return paths.deleting(path, scope, is_recursive=is_recursive and "$(" in path)
    inside = replace(scope, workspace=".", cwd=".")
    return replace(paths.deleting(rest, inside, is_recursive=is_recursive), target=path, whole_target=path, path="")
