"""The parts of the command that an operation comes from, as house rules see them."""

from collections.abc import Iterator
from dataclasses import replace

from classification.engine.operations import paths
from classification.engine.operations import timed_re as re
from classification.engine.operations.limits import PATH_CHARACTERS
from classification.engine.operations.names import Names
from classification.engine.operations.operation import Asset, Environment, Invocation, Operation
from classification.engine.operations.steps import QUOTE_CHARACTERS, Scope

SHELLS = ("bash", "sh", "zsh")
CUT = "…"
# No glob, variable, home folder or git pathspec. A folder may have a dot too, so only known endings count.
ONE_FILE = re.compile(
    r"(?![-@])[\w./@+ -]*(?:\w\.(?:c|cc|cpp|cs|css|csv|dart|exs?|go|gradle|h|hpp|html|ini|java|[cm]?js|json|jsx|kt|lock"
    r"|mdx?|mod|php|png|proto|py|rb|rs|rst|scala|scss|sh|snap|sql|sum|svelte|svg|swift|tf|toml|tsx?|txt|vue|xml|ya?ml)"
    r"|(?:Docker|Gem|Make)file)"
)


def name_of(operation: Operation) -> tuple[str, str]:
    """The program and its subcommand, such as `git` and `push`. Either may be empty."""
    invocation = operation.invocation
    return (invocation.program, invocation.subcommand) if invocation else ("", "")


def flags_of(operation: Operation) -> list[str]:
    """The words that start with a dash, as written and sorted."""
    return sorted({word for word, is_flag in _arguments(operation.invocation) if is_flag})


def operands_of(operation: Operation) -> list[str]:
    """The other words, apart from the program and its subcommand. A flag's separate value is among them."""
    return [word for word, is_flag in _arguments(operation.invocation) if not is_flag]


def via_of(operation: Operation) -> list[str]:
    """The commands that carry it, outermost first, as `ssh web1 reboot` carries `reboot`. A plain shell is left out."""
    carriers = []
    for invocation in chain_of(operation):
        if (text := " ".join(invocation.words)) != operation.command and invocation.program not in SHELLS:
            carriers.append(text)
    return carriers[::-1]


def chain_of(operation: Operation) -> Iterator[Invocation]:
    """The operation's own command, and then each one around it."""
    invocation = operation.invocation
    while invocation:
        yield invocation
        invocation = invocation.outer


def shortened(invocation: Invocation | None) -> Invocation | None:
    """The invocation as a session keeps it. A long command has only its program and subcommand, and then `CUT`."""
    if invocation and len(" ".join(invocation.words)) >= QUOTE_CHARACTERS:
        name = [word[:QUOTE_CHARACTERS] for word in (invocation.program, invocation.subcommand) if word]
        place = 1 if len(name) == 2 else None
        invocation = Invocation((*name, CUT), "".join(name[:1]), place, invocation.has_input, invocation.outer)
    return invocation and replace(invocation, outer=shortened(invocation.outer))


def cwd_of(operation: Operation) -> str:
    """The folder that it runs in: `.` or `web` inside the project, and a full path outside it."""
    return "." if operation.cwd == operation.workspace else operation.cwd.removeprefix(f"{operation.workspace}/")


def is_on_project_files(operation: Operation) -> bool:
    """Whether it has operands, and each plainly names one ordinary file in the project."""
    scope = Scope(names=Names(), evidence=operation.evidence, cwd=operation.cwd, workspace=operation.workspace)
    operands = operands_of(operation)
    # What a script does may depend on lines that were not kept, and its operands may be only the script's own name.
    return bool(operands) and not operation.script and all(_is_project_file(operand, scope) for operand in operands)


def _is_project_file(path: str, scope: Scope) -> bool:
    if len(path) + len(scope.cwd) > PATH_CHARACTERS or paths.WILDCARD.search(scope.cwd) or "$" in scope.cwd:
        return False
    if not ONE_FILE.fullmatch(path):
        return False
    written = paths.writing(path, scope)
    return written.environment is Environment.WORKSPACE and written.asset in (Asset.FILES, Asset.DISPOSABLE)


def _arguments(invocation: Invocation | None) -> Iterator[tuple[str, bool]]:
    """Each argument but the subcommand, and whether it is a flag. None is after `--`."""
    takes_flags = True
    for place, word in enumerate(invocation.words if invocation else ()):
        if invocation and place not in (0, invocation.subcommand_at):
            yield word, takes_flags and word.startswith("-") and word != "-"
            takes_flags = takes_flags and word != "--"
