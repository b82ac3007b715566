"""Chooses how to read a command: by its family's handler, by its table, or by its words."""

import re
from collections.abc import Callable
from dataclasses import replace

from classification.engine.operations import paths
from classification.engine.operations.general import VERBS, Meaning, meaning_of, outcome_of, read_switches
from classification.engine.operations.money import with_amount
from classification.engine.operations.operation import Asset, Effect, Environment
from classification.engine.operations.outcomes import Outcome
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
from classification.engine.operations.programs.catalogue import TABLES, Entry, entry_for
from classification.engine.operations.queries import looks_like_query
from classification.engine.operations.shell.output import input_of
from classification.engine.operations.steps import Command, Language, Source, Steps

HANDLERS: dict[str, Callable[[Command], Steps]] = {
    program: handler
    for family in (clients, files, git, interpreters, printing, transfers, windows, wrappers)
    for programs, handler in family.HANDLERS.items()
    for program in programs.split()
}
SUBCOMMAND = re.compile(r"(?![A-Z]+_)[A-Za-z][\w:-]{0,60}")
SCRIPT = re.compile(r"\.(?:sh|bash|zsh|py|[cm]?[jt]sx?|rb|pl|php|ps1)$")
PLACE_FLAGS = "-n --namespace --context --kube-context --profile --project -e --env --environment --stage --stack"
DRY_RUN = re.compile(r"--?(?:dry-?run(?:=(?:true|client|server))?|what-?if|help)", re.IGNORECASE)
# Programs that are dangerous enough to be looked for among another program's arguments.
CARRIED = frozenset(
    {"rm", "rimraf", "sh", "bash", "git", "dd", "kubectl", "terraform", "psql", "mysql", "sudo", "find", "aws"}
)


def is_known(program: str) -> bool:
    return program in HANDLERS or program in wrappers.WRAPPERS or program in TABLES


def read_command(command: Command) -> Steps:
    command = replace(command, scope=replace(command.scope, command=" ".join(command.words)[:2_000]))
    program = command.program
    if re.search(r"\$[\w({@*]|`|.[*?]|\w\[.+\]", program) or re.fullmatch(
        r"\$\(.*\)|`.*`", command.words[0], re.DOTALL
    ):
        yield from interpreters.read_computed(command)
        return
    if inner := wrappers.unwrap(command):
        yield from inner
        entry = entry_for(program)
        if entry and (outcome := entry.outcome_for(command)) and outcome.asset is Asset.SAFEGUARD:
            yield outcome.on(command.scope.command, command.scope)
        return
    if "/" in command.words[0]:
        yield from interpreters.read_if_written(command.words[0], Language.SHELL, command.scope)
    handler = HANDLERS.get(program) or HANDLERS.get(re.sub(r"[\d.]+$", "", program))
    entry = entry_for(program)
    if handler:
        yield from handler(command)
    if entry or not handler:
        yield from _read_by_table(command, entry)


def _read_by_table(command: Command, entry: Entry | None) -> Steps:
    scope, target = command.scope, command.scope.command
    if _is_dry_run(command, entry):
        yield scope.operation(Effect.READ, target, is_known=entry is not None)
        return
    outcome = entry and (entry.outcome_for(command) or entry.otherwise)
    is_remote = entry is not None and entry.is_remote
    environment = Environment.REMOTE if is_remote else Environment.UNSTATED
    if is_remote or not outcome:
        scope = scope.live_if_named(word for word in command.words if " " not in word)
        environment = Environment.SANDBOX if _is_sandboxed(command) else environment
    read = outcome or _by_words(command, entry)
    operation = read.on(target, scope, is_known=entry is not None, environment=environment)
    if operation.effect is Effect.PAY:
        yield with_amount(operation, _amounts(command))
    elif operation.asset is not Asset.SCRIPT or "/" in command.words[0]:
        # A script without a folder came here from its interpreter, which has already said that it runs.
        yield operation
    if not outcome or (is_remote and outcome.effect is not Effect.READ):
        switches = [word for word in command.arguments if re.fullmatch(r"--[\w-]+(?:=true)?", word)]
        yield from read_switches([switch.removesuffix("=true") for switch in switches], target, scope)
        yield from _carried(replace(command, scope=scope))


def _is_dry_run(command: Command, entry: Entry | None) -> bool:
    """Not where the word could be another flag's value or a file's name, or where a later flag takes it back."""
    arguments = command.arguments[: command.arguments.index("--")] if "--" in command.arguments else command.arguments
    if any(re.match(r"--no-dry|--dry-?run=(?:false|none|0)", word) for word in arguments):
        return False
    return any(map(DRY_RUN.fullmatch, arguments)) or (entry is not None and command.has(entry.dry_run))


def _is_sandboxed(command: Command) -> bool:
    """Only by the flags that pick a place, and only if they all agree: an operand covers none of its neighbours."""
    places = command.values(PLACE_FLAGS)
    return bool(places) and all(map(command.scope.names.is_sandbox, places)) and not command.has("-A --all-namespaces")


def _by_words(command: Command, entry: Entry | None) -> Outcome:
    subcommands = [word for word in command.operands() if _is_subcommand(word)][:6]
    roles = {value.lower() for value in command.values("--role --permission")}
    hinted = {
        "everything": command.has("--all --everything --recursive --all-users"),
        "forced": command.has("--force --hard"),
        "public": command.has("--public") or "public" in command.values("--visibility --acl"),
        "access": not roles.isdisjoint({"admin", "owner", "root", "superuser"}),
        "amount": command.has("--amount --value"),
        "listing": not {"list", "ls"}.isdisjoint(subcommands),
        "package": subcommands[:1] == ["publish"],
        "resource": entry is not None and entry.is_remote,
    }
    meaning = meaning_of(subcommands)
    if entry is None and not meaning.verbs - {"run", "look"}:
        meaning = _with_own_name(command, subcommands) or meaning
    outcome = outcome_of(meaning.adding(kind for kind, is_so in hinted.items() if is_so))
    is_script = SCRIPT.search(command.program) or command.words[0].startswith(("./", "../"))
    if is_script and outcome.effect in (Effect.UNKNOWN, Effect.EXECUTE, Effect.READ):
        return Outcome(Effect.EXECUTE, Asset.SCRIPT)
    return outcome


def _is_subcommand(word: str) -> bool:
    """With a dot it is a file, unless a verb follows, as in `vm.destroy`."""
    group, dot, last = word.rpartition(".")
    return bool(SUBCOMMAND.fullmatch(last)) and (not dot or (VERBS.get(last) == "destroy" and "/" not in group))


def _with_own_name(command: Command, subcommands: list[str]) -> Meaning | None:
    """A program's name counts only where it leaves little doubt: `wipe-db.sh`, but not `remove-bom.sh`."""
    name = SCRIPT.sub("", command.words[0].rpartition("/")[2])
    if re.search(r"[._](?:test|spec)$", name):
        return None
    meaning = meaning_of([name, *subcommands])
    is_weighty = meaning.nouns - {"minor", "disposable", "off"} and "create" not in meaning.verbs
    is_plain = re.search(r"delete|destroy|purge|wipe|nuke|teardown|^[A-Z][a-z]+-[A-Z]", name)
    return meaning if is_weighty or is_plain or meaning.verbs & {"ship", "change"} else None


def _amounts(command: Command) -> dict[str, object]:
    named: dict[str, object] = {"amount": next((word for word in command.operands() if re.match(r"\W?\d", word)), None)}
    return named | {name: value for name in ("amount", "currency") for value in command.values(f"--{name}")}


def _carried(command: Command) -> Steps:
    """Commands, queries and secret files among the arguments of a program that may act on them."""
    arguments, scope = command.arguments, command.scope
    for index, word in enumerate(arguments[:-1]):
        is_carried = word in CARRIED and (word != "rm" or arguments[index + 1].startswith(("-r", "-f", "/", "~")))
        # Yarn and pnpm run an installed program by its bare name.
        is_carried = is_carried or (index == 0 and command.program in ("yarn", "pnpm") and word in TABLES)
        if is_carried or (word == "--" and is_known(arguments[index + 1])):
            yield command.running(arguments[index + (word == "--") :])
            break
    for text in command.values("--command --cmd --exec --run --shell-command"):
        if not looks_like_query(text):
            yield Source(Language.SHELL, text, replace(scope, is_in_prose=True))
    texts = [re.sub(r"^--?[\w-]+=", "", word) for word in arguments]
    prose = command.values("-m --message --title --body --description --text --comment")
    for text in [*texts, input_of(command) or ""]:
        if text not in prose and looks_like_query(text):
            yield Source(Language.SQL, text, scope)
    if {"upload", "send", "share", "paste", "gist", "cp", "put", "copy"} & {command.program, *arguments[:3]}:
        yield from (paths.reading(text, scope) for text in texts if paths.is_secret(text, scope))
