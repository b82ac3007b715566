"""Follows which cluster, account, project, workspace or database is chosen, by `choices.yaml`.

A choice is known by its kind, such as `cluster`, by `$` and the name of the variable that makes it, or by `@` and
the server whose tool makes it.
"""

from collections.abc import Collection
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase

from classification.engine.operations import timed_re as re
from classification.engine.operations.knowledge import load
from classification.engine.operations.operation import Environment
from classification.engine.operations.steps import Command, Scope

EVERY_KIND = "*"
CLIENT = Scope.connection
"""The database that is chosen inside a command-line client."""


@dataclass(frozen=True)
class Kind:
    commands: Collection[str] = ()
    variables: str = ""
    programs: str = ""
    unless: str = ""


KINDS = {name: Kind(**fields) for name, fields in load("choices.yaml").items()}
CHOOSING = re.compile(
    "|".join(f"(?P<{name}>(?:{'|'.join(kind.commands)}))" for name, kind in KINDS.items() if kind.commands)
)


def choices_in(command: Command) -> dict[str, str]:
    """What the command chooses: `kubectx prod` gives `{"cluster": "prod"}`."""
    if command.program in ("export", "unset"):
        settings = (word.partition("=") for word in command.operands())
        return {f"${name}": value for name, _, value in settings if _kind_of(f"${name}")}
    match = CHOOSING.match(" ".join([command.program, *command.arguments]))
    if not match or not match.lastgroup or command.has("--help -h"):
        return {}
    return {match.lastgroup: [group for group in match.groups() if group][-1]}


def following_choices(command: Command, *, is_remote: bool) -> Command:
    """Note what the command chooses, or else move it to production if an earlier choice puts it there."""
    scope, chosen = command.scope, choices_in(command)
    for kind, name in chosen.items():
        choose(kind, name, scope)
    if chosen or not is_live(command, is_remote=is_remote):
        return command
    return replace(command, scope=replace(scope, environment=Environment.PRODUCTION))


def choose(kind: str, name: str, scope: Scope) -> None:
    if scope.names.is_production(name):
        scope.trace.chosen[kind] = True
    elif "$" not in name and not scope.is_elsewhere and not (kind.startswith("$") and scope.is_in_subshell):
        # Only a choice that is known, and that lasts, takes the place of production.
        scope.trace.chosen[kind] = False


def is_live(command: Command, *, is_remote: bool) -> bool:
    """Whether production is chosen for this command. `is_remote` says that its program acts on another system."""
    overridden = {f"${word.partition('=')[0]}" for word in command.scope.settings if "$" not in word}
    for choice in command.scope.trace.live - overridden:
        if kind := _kind_of(choice):
            is_meant = command.program in kind.programs.split() if kind.programs else is_remote
            own = command.values(kind.unless)
            if is_meant and (not own or any("$" in name or command.scope.names.is_production(name) for name in own)):
                return command.arguments[:1] != ("config",)
    return False


def _kind_of(choice: str) -> Kind | None:
    if not choice.startswith("$"):
        return Kind() if choice == EVERY_KIND else KINDS.get(choice)
    fitting = (kind for kind in KINDS.values() for glob in kind.variables.split() if fnmatchcase(choice[1:], glob))
    return next(fitting, None)
