"""Chooses how to read a command: by its family's handler, by its table, or by its words."""

from collections.abc import Callable
from dataclasses import replace

from classification.engine.operations import timed_re as re
from classification.engine.operations.inference import read_switches
from classification.engine.operations.money import with_amount
from classification.engine.operations.operation import Asset, Effect, Environment, Invocation, Operation
from classification.engine.operations.programs import (
    clients,
    files,
    git,
    interpreters,
    printing,
    transfers,
    windows,
    wrappers,
)
from classification.engine.operations.programs.by_words import is_plainly_destroying, read_by_words
from classification.engine.operations.programs.carried import read_carried
from classification.engine.operations.programs.catalogue import TABLES, ProgramTable, declared_entry, entry_for
from classification.engine.operations.programs.choices import following_choices
from classification.engine.operations.programs.interactive import is_interactive
from classification.engine.operations.programs.showing import is_traced_after, read_shown
from classification.engine.operations.programs.side_effects import read_fetched, read_side_effects
from classification.engine.operations.programs.tasks import note_tasks
from classification.engine.operations.steps import Command, Steps, Syntax
from classification.engine.operations.trace import Opened

HANDLERS: dict[str, Callable[[Command], Steps]] = {
    program: handler
    for family in (clients, files, git, interpreters, printing, transfers, windows, wrappers)
    for programs, handler in family.HANDLERS.items()
    for program in programs.split()
}
# A variable, a substitution or a glob in the program's name.
COMPUTED_PROGRAM = re.compile(r"\$[\w({@*]|`|.[*?]|\w\[[^\[]+\]")
SUBSTITUTION = re.compile(r"\$\(.*\)|`.*`", re.DOTALL)
PLACE_FLAGS = "-n --namespace --context --kube-context --profile --project -e --env --environment --stage --stack"
CLUSTER_WIDE = re.compile(r"(?:ns|namespace|pv|persistentvolume|node|crd|clusterrole\w*)s?(?:/.*)?")
DRY_RUN = re.compile(r"--?(?:dry-?run(?:=(?:true|client|server))?|what-?if|help)", re.IGNORECASE)
LISTING_FLAG = re.compile(r"--(?:list(?:-[\w-]+)?|show|print|status|info|query|version|usage)|/(?:enum|query|list)")
# To these, `-h` means halt.
HALTING = ("shutdown", "halt", "poweroff", "reboot")


def is_known(program: str) -> bool:
    return program in HANDLERS or program in wrappers.WRAPPERS or program in TABLES


def read_command(command: Command) -> Steps:
    """Read a command by what Sluice knows of its program, and by the policy's own table for it."""
    program, scope = command.program, command.scope
    entry = entry_for(program)
    declared = declared_entry(scope.names.programs[program]) if program in scope.names.programs else None
    table = entry or declared
    place = table.subcommand_at(command.words) if table else None
    invocation = Invocation(command.words, program, place, command.stdin is not None, scope.invocation)
    command = replace(command, scope=replace(scope, command=" ".join(command.words), invocation=invocation))
    yield from _read(command, entry, declared)


def _read(command: Command, entry: ProgramTable | None, declared: ProgramTable | None) -> Steps:
    """Read what a wrapper runs, or else the command by its handler and tables, noting what its session must know."""
    command.scope.trace.commands.append(command)
    program = command.program
    if COMPUTED_PROGRAM.search(program) or SUBSTITUTION.fullmatch(command.words[0]):
        yield from interpreters.read_computed(command)
        if command.scope.is_in_file and is_known("".join(command.arguments[:1])):
            # Scripts keep a wrapper in a variable, as in `$SUDO rm …`.
            yield command.running(command.arguments)
        return
    handler = HANDLERS.get(program) or HANDLERS.get(program.rstrip("0123456789."))
    is_remote = handler in clients.HANDLERS.values() or any(each.is_remote for each in (entry, declared) if each)
    command = following_choices(command, is_remote=is_remote)
    if declared:
        yield from _read_as_declared(command, declared, is_built_in=bool(entry or handler or is_known(program)))
    if inner := wrappers.unwrap(command):
        yield from inner
        # The wrapper may do harm of its own, as `docker run --privileged` does.
        if entry and (behaviour := entry.behaviour_for(command)) and behaviour.asset in (Asset.SAFEGUARD, Asset.DATA):
            yield behaviour.on(command.scope.command, command.scope)
        return
    if re.search(r"[/\\]|\.(?:exe|bat|cmd|ps1)$", command.words[0]):
        yield from interpreters.read_if_written(command.words[0], Syntax.SHELL, command.scope, command.arguments)
    if is_interactive(command):
        command.scope.note(Opened(command.scope.live_if_named(command.arguments)))
    note_tasks(command)
    yield from read_shown(command)
    yield from read_side_effects(command)
    if is_traced_after(command):
        command = replace(command, scope=replace(command.scope, is_traced=True))
    if handler:
        yield from handler(command)
    if entry or not (handler or (declared and not is_known(program))):
        yield from _read_by_table(command, entry)


def _read_as_declared(command: Command, declared: ProgramTable, *, is_built_in: bool) -> Steps:
    """Read the command by the policy's table. Every row that matches counts, since a stored table has no order."""
    for table in declared.by_row(command) or ([] if is_built_in and not declared.otherwise else [declared]):
        for step in _read_by_table(command, table):
            yield replace(step, is_declared=True) if isinstance(step, Operation) else step


def _read_by_table(command: Command, entry: ProgramTable | None) -> Steps:
    """Read the command by its program's table, and by its words where no row matches."""
    scope, target = command.scope, command.scope.command
    if _is_dry_run(command, entry) or _only_informs(command, entry):
        yield scope.operation(Effect.READ, target, is_known=entry is not None)
        return
    yield from read_fetched(command)
    behaviour = entry and entry.behaviour_for(command)
    if entry and not behaviour and not is_plainly_destroying(command, entry):
        behaviour = entry.otherwise
    is_remote = entry is not None and entry.is_remote
    environment = Environment.REMOTE if is_remote else Environment.UNSTATED
    if is_remote or not behaviour:
        scope = scope.live_if_named(word for word in command.words if " " not in word)
        environment = Environment.SANDBOX if _is_sandboxed(command) else environment
    read = behaviour or read_by_words(command, entry)
    operation = read.on(target, scope, is_known=entry is not None, environment=environment)
    if operation.effect is Effect.PAY:
        yield with_amount(operation, _amounts(command))
    elif operation.asset is not Asset.SCRIPT or "/" in command.words[0]:
        # A script without a folder came here from its interpreter, which has already said that it runs.
        yield command.unless_unseen(operation)
    if not behaviour or (is_remote and behaviour.effect is not Effect.READ):
        switches = [word for word in command.arguments if re.fullmatch(r"--?[A-Za-z][\w-]{3,}(?:=true)?", word)]
        yield from read_switches([switch.removesuffix("=true") for switch in switches], target, scope)
        yield from read_carried(replace(command, scope=scope), is_known)


def _is_dry_run(command: Command, entry: ProgramTable | None) -> bool:
    """Whether a flag says to do nothing. It does not count after `--`, or where another flag takes it back."""
    arguments = command.arguments[: command.arguments.index("--")] if "--" in command.arguments else command.arguments
    if any(re.match(r"--no-dry|--dry-?run=(?:false|none|0)", word) for word in arguments):
        return False
    return any(map(DRY_RUN.fullmatch, arguments)) or (entry is not None and command.has(entry.dry_run))


def _only_informs(command: Command, entry: ProgramTable | None) -> bool:
    """Whether it asks for help, or has only flags that list something and matches no row: `chsh --list-shells`."""
    *before, last = command.arguments or ("",)
    if len(before) <= 3 and all(re.fullmatch(r"[a-z][a-z\d-]*", word) for word in before):
        # Elsewhere a last `help` may be the name of what is deleted.
        is_aws_help = command.program == "aws" and last == "help"
        if is_aws_help or (entry and last in ("-h", "-?", "/?") and command.program not in HALTING):
            return True
    # A task runner would go on to the tasks after `help`.
    if entry and before[:1] == ["help"] and (entry.is_remote or command.program in ("git", "npm")):
        return True
    flags = [word for word in command.arguments if word.startswith("-") or LISTING_FLAG.fullmatch(word)]
    is_listing = bool(flags) and (all(map(LISTING_FLAG.fullmatch, flags)) or command.arguments == ("-V",))
    is_alone = len(command.operands()) <= (1 if entry and entry.otherwise else 0)
    return is_listing and is_alone and entry is not None and not entry.behaviour_for(command)


def _is_sandboxed(command: Command) -> bool:
    """Whether every flag that picks a place, such as `--namespace`, names a sandbox. Operands do not count."""
    # To Compose, a profile picks services, and `down -v` removes the volumes of those without one too.
    is_compose = command.program.endswith("compose") or "compose" in command.arguments
    places = command.values("--context" if is_compose else PLACE_FLAGS)
    if command.values("-n --namespace") and any(map(CLUSTER_WIDE.fullmatch, command.arguments)):
        # kubectl ignores the namespace for these.
        return False
    return bool(places) and all(map(command.scope.names.is_sandbox, places)) and not command.has("-A --all-namespaces")


def _amounts(command: Command) -> dict[str, object]:
    named: dict[str, object] = {"amount": next((word for word in command.operands() if re.match(r"\W?\d", word)), None)}
    return named | {name: value for name in ("amount", "currency") for value in command.values(f"--{name}")}
