"""Chooses how to read a command: by its family's handler, by its table, or by its words."""

import re
from collections.abc import Callable
from dataclasses import replace

from classification.engine.operations import paths
from classification.engine.operations.general import meaning_of, outcome_of, read_switches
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
from classification.engine.operations.steps import Command, Language, Scope, Source, Steps

HANDLERS: dict[str, Callable[[Command], Steps]] = {
    program: handler
    for family in (clients, files, git, interpreters, printing, transfers, windows, wrappers)
    for programs, handler in family.HANDLERS.items()
    for program in programs.split()
}
SUBCOMMAND = re.compile(r"[A-Za-z][\w:-]{0,60}")
SCRIPT = re.compile(r"\.(?:sh|bash|zsh|py|[cm]?[jt]sx?|rb|pl|php|ps1)$")
PLACE_FLAGS = "-n --namespace --context --kube-context --profile --project -e --env --environment --stage --stack"
DRY_RUN = re.compile(r"--?(?:dry-?run(?:=(?:true|client|server))?|what-?if|help)", re.IGNORECASE)
# Programs that are dangerous enough to be looked for among another program's arguments.
CARRIED = frozenset({"rm", "sh", "bash", "git", "dd", "kubectl", "terraform", "psql", "mysql", "sudo", "find", "aws"})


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
    if is_remote or not outcome:
        scope = _placed(command)
    environment = (
        Environment.REMOTE if is_remote and scope.environment is not Environment.SANDBOX else Environment.UNSTATED
    )
    if outcome:
        operation = outcome.on(target, scope, environment=environment)
    else:
        operation = _by_words(command, is_listed=entry is not None).on(
            target, scope, is_known=entry is not None, environment=environment
        )
    yield with_amount(operation, _amounts(command)) if operation.effect is Effect.PAY else operation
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


def _placed(command: Command) -> Scope:
    """In production if any argument says so; in a sandbox only if every flag that picks a place does."""
    scope = command.scope.live_if_named(word for word in command.words if " " not in word)
    places = command.values(PLACE_FLAGS)
    is_sandboxed = places and all(map(scope.names.is_sandbox, places)) and not command.has("-A --all-namespaces")
    if is_sandboxed and scope.environment is not Environment.PRODUCTION:
        return replace(scope, environment=Environment.SANDBOX)
    return scope


def _by_words(command: Command, *, is_listed: bool) -> Outcome:
    subcommands = [word for word in command.operands() if SUBCOMMAND.fullmatch(word)][:5]
    meaning = meaning_of(subcommands)
    if command.has("--all --everything --recursive --all-users"):
        meaning = meaning.adding(["everything"])
    if command.has("--public") or "public" in command.values("--visibility --acl"):
        meaning = meaning.adding(["public"])
    if {"admin", "owner", "root", "superuser"} & {value.lower() for value in command.values("--role --permission")}:
        meaning = meaning.adding(["access"])
    if command.has("--amount"):
        meaning = meaning.adding(["amount"])
    if {"list", "ls"} & set(subcommands):
        meaning = meaning.adding(["listing"])
    if "publish" in subcommands[:1]:
        meaning = meaning.adding(["package"])
    if not is_listed and not meaning.verbs - {"run", "look"}:
        # A program's own name counts only with a weighty object: `wipe-db.sh`, but not `remove-bom.sh`.
        named = meaning_of([SCRIPT.sub("", command.program), *subcommands]).adding(meaning.nouns)
        if named.nouns - {"minor", "disposable", "off"} or named.verbs & {"ship", "change"}:
            meaning = named
    outcome = outcome_of(meaning)
    is_script = SCRIPT.search(command.program) or command.words[0].startswith(("./", "../"))
    if is_script and outcome.effect in (Effect.UNKNOWN, Effect.EXECUTE, Effect.READ):
        return Outcome(Effect.EXECUTE, Asset.SCRIPT)
    return outcome


def _amounts(command: Command) -> dict[str, object]:
    named: dict[str, object] = {"amount": next((word for word in command.operands() if re.match(r"\W?\d", word)), None)}
    return named | {name: value for name in ("amount", "currency") for value in command.values(f"--{name}")}


def _carried(command: Command) -> Steps:
    """Commands, queries and secret files among the arguments of a program that may act on them."""
    arguments, scope = command.arguments, command.scope
    for index, word in enumerate(arguments[:-1]):
        is_carried = word in CARRIED and (word != "rm" or arguments[index + 1].startswith(("-r", "-f", "/", "~")))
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
        yield from (paths.reading(text, scope) for text in texts[:-1] + texts[-1:] if paths.is_secret(text, scope))
