"""Redirections of a command's output, such as `> file`: where it goes, and what writing there does."""

from collections.abc import Sequence
from dataclasses import replace

from tree_sitter import Node

from classification.engine.operations import limits, paths
from classification.engine.operations import timed_re as re
from classification.engine.operations.operation import Asset, Effect, Environment
from classification.engine.operations.shell.expansion import Variables, expand
from classification.engine.operations.shell.output import has_download, output_of
from classification.engine.operations.shell.secrecy import prints_its_input
from classification.engine.operations.steps import Command, Scope, Steps
from classification.engine.operations.trace import Copied, Edited, Wrote

# An operand of these is a file to read, where one of `echo` or `curl` only looks like one.
READS_OPERANDS = frozenset(
    {"cat", "sort", "uniq", "head", "tail", "cut", "grep", "sed", "awk", "jq", "yq", "iconv", "git"}
)


def redirects_output(redirects: Sequence[Node]) -> bool:
    return any(re.match(rb"[1&]?>(?!&)", redirect.text or b"") for redirect in redirects)


def leads_elsewhere(heredoc: Node) -> bool:
    """Whether the rest of a here-document's line, which the grammar puts inside it, takes the output out of sight."""
    later = [part for child in heredoc.children if child.type == "pipeline" for part in child.named_children]
    return redirects_output(heredoc.children_by_field_name("redirect")) or not all(map(prints_its_input, later))


def output_file(redirects: Sequence[Node], variables: Variables) -> str:
    """The file that takes the output, if there is just one."""
    outputs = [each for each in redirects if re.match(rb"[1&]?>", each.text or b"")]
    files = expand([file for each in outputs for file in each.children_by_field_name("destination")], variables)
    return files[0] if len(files) == 1 else ""


def read_outputs(redirects: Sequence[Node], variables: Variables, scope: Scope, command: Command | None) -> Steps:
    """Read each redirection that writes to a file."""
    for redirect in redirects:
        if redirect.type == "heredoc_redirect":
            yield from read_outputs(redirect.children_by_field_name("redirect"), variables, scope, command)
        elif re.match(rb"[\d&]*<?>(?!&\s*[\d-])", redirect.text or b""):
            for path in expand(redirect.children_by_field_name("destination")[:1], variables):
                yield from _written(path, scope, command, is_appended=b">>" in (redirect.text or b"")[:4])


def _written(path: str, scope: Scope, command: Command | None, *, is_appended: bool) -> Steps:
    """Read a redirection into a file, and remember the text in case the script goes on to run it."""
    written = paths.writing(path, scope)
    # Adding a line to the project's own settings replaces no secret.
    is_added = is_appended and written.asset is Asset.SECRET and written.environment is not Environment.MACHINE
    is_made = written.asset is Asset.SECRET and command is not None and _derives_secret(command, path)
    yield replace(written, reversible=True) if is_added or is_made else written
    if not is_appended:
        yield from paths.overwriting(path, scope)
    if not command or paths.STREAMS.fullmatch(path):
        return
    full, text = paths.resolve(path, scope.cwd), output_of(command)
    is_empty = text == "" or command.program in (":", "true") or command.words == ("cat", "/dev/null")
    if is_empty and not is_appended:
        yield paths.deleting(path, scope)
    if not is_appended and written.asset is not Asset.DISPOSABLE and _reads(command, path):
        yield scope.operation(Effect.DELETE, path, Asset.UNCOMMITTED_WORK, path=full)
    for source in command.operands() if command.program == "cat" else ():
        scope.note(Copied(paths.resolve(source, scope.cwd), full, scope))
    if text is not None:
        limits.spend(0, characters=len(text) + len(scope.written.get(full) or ""))
        scope.written[full] = f"{scope.written.get(full) or ''}\n{text}" if is_appended else text
        scope.note(Edited(full, "", text, is_appended=True) if is_appended else Wrote(full, text))
    elif has_download([command, *command.pipeline()]):
        scope.written[full] = None
        scope.note(Wrote(full, None))


def _reads(command: Command, path: str) -> bool:
    """Whether it reads the file. `sort a.csv > a.csv` empties it first, and `git show HEAD:a.py > a.py` reverts it."""
    readers = (each for each in (command, *command.pipeline()) if each.program in READS_OPERANDS)
    return "." in path and any(word.rpartition(":")[2] == path for each in readers for word in each.operands())


def _derives_secret(command: Command, path: str) -> bool:
    """Whether it makes a bundle or a spare copy from the project's other secrets: `cat a.key a.crt > a.pem`."""
    scope = command.scope
    sources = {paths.resolve(word, scope.cwd) for word in command.operands() if paths.is_own_secret(word, scope)}
    is_another = paths.resolve(path, scope.cwd) not in sources and not paths.is_a("secrets_in_use", path)
    return bool(sources) and is_another and paths.is_own_secret(path, scope)
