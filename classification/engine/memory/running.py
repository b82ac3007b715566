"""Turns a script's remembered acts into operations, for the folder, arguments and environment that it is run with."""

import posixpath
from collections.abc import Iterator
from dataclasses import replace
from fnmatch import fnmatchcase

from classification.engine.memory.deletions import as_run
from classification.engine.memory.facts import ANYTHING, Act, Facts
from classification.engine.memory.writing import acts_elsewhere, is_ordinary_doubt
from classification.engine.operations import limits, paths
from classification.engine.operations import timed_re as re
from classification.engine.operations.operation import (
    Asset,
    Effect,
    Environment,
    Invocation,
    Operation,
    Reach,
    ScriptLine,
)
from classification.engine.operations.programs.choices import choices_in, is_live
from classification.engine.operations.programs.tasks import JUSTFILES
from classification.engine.operations.reader import operations_of
from classification.engine.operations.shell.expansion import OWN_FOLDER
from classification.engine.operations.steps import Command
from classification.engine.operations.trace import Copied, Ran, Sent, Trace

# These are looked for in the folders above too, and their commands run in the file's own folder.
FOUND_ABOVE = ("package.json", *JUSTFILES)
ALL_ARGUMENTS = re.compile(r"[$%]\{?[@*](?::?-[^}]*)?\}?")
VARIABLE = re.compile(r"\$\{(\w+|[@*])(?::?[-=?][^}]*)?\}|\$(\w+|[@*])|%~?([1-9*])")


def run(ran: Ran, facts: Facts, trace: Trace, callers: tuple[tuple[str, str], ...] = ()) -> Iterator[Operation]:
    """The operations of a script and of those that it runs. What else they do is noted in the call's `trace`."""
    limits.spend(0.1)
    for path in _paths_meant(ran, facts):
        if (path, ran.entry) not in callers and facts.acts_of(path):
            yield from _Run(ran, path, facts, trace, (*callers, (path, ran.entry))).operations()


def _paths_meant(ran: Ran, facts: Facts) -> list[str]:
    """The path that is run. Where its folder is uncertain, as in a container, that is every script of its name.

    A pattern, as in `for job in jobs/*.sh`, means every script that it matches.
    """
    if "*" in ran.path or "?" in ran.path:
        return [script.path for script in facts.scripts if fnmatchcase(script.path, ran.path)]
    name, is_certain = posixpath.basename(ran.path), paths.is_absolute(ran.path) and not ran.scope.is_elsewhere
    alike = [script.path for script in facts.scripts if script.path.endswith(name)]
    alike = [path for path in alike if posixpath.basename(path) == name]
    if ran.path in alike and not ran.scope.is_elsewhere:
        return [ran.path]
    above = [path for path in alike if name in FOUND_ABOVE and ran.path.startswith(path.removesuffix(name))]
    found = [path for path in alike if not (is_certain and paths.is_absolute(path))] or sorted(above)[-1:]
    return found or [ran.path]


def _within(inner: Invocation | None, runner: Invocation | None) -> Invocation | None:
    """A line's command, with the one that runs its script outermost. A line of code or SQL has only the runner."""
    return replace(inner, outer=_within(inner.outer, runner)) if inner else runner


class _Run:
    """One run of one script."""

    def __init__(self, ran: Ran, path: str, facts: Facts, trace: Trace, callers: tuple[tuple[str, str], ...]) -> None:
        self.ran, self.path, self.facts, self.trace, self.callers = ran, path, facts, trace, callers
        self.scope = replace(ran.scope, trace=Trace(ran.live), is_in_file=True, has_input=True, written={})
        if posixpath.basename(path) in FOUND_ABOVE and "/" in path and not ran.scope.is_elsewhere:
            self.scope = replace(self.scope, cwd=posixpath.dirname(path))
        settings = (word.partition("=") for word in (*ran.scope.settings, *ran.arguments))
        self.variables = trace.exported | {name: value for name, equals, value in settings if equals}
        self.variables |= {str(number): value for number, value in enumerate(ran.arguments, 1)}
        self.variables[OWN_FOLDER] = posixpath.dirname(path) or "."

    def operations(self) -> Iterator[Operation]:
        for act in self.facts.acts_of(self.path):
            if act.entry in ("", self.ran.entry):
                limits.spend()
                line = ScriptLine(self.path, act.line, act.text)
                yield from (each if each.script else replace(each, script=line) for each in self._perform(act))
        self.trace.chosen |= {kind: True for kind, is_so in self.scope.trace.chosen.items() if is_so}

    def _perform(self, act: Act) -> Iterator[Operation]:
        scope = self.scope
        match act.kind:
            case "operation":
                invocation = _within(act.invocation, scope.invocation)
                yield replace(self._operation(act), invocation=invocation, cwd=self._resolved(act.folder))
            case "command":
                yield from self._command(act)
            case "run":
                inner = replace(scope, cwd=self._resolved(act.folder))
                if act.environment in (Environment.REMOTE, Environment.PRODUCTION):
                    inner = inner.elsewhere(act.environment)
                path = self._resolved(act.file) if act.file else self.path
                arguments = self._filled_words(act.words) if act.file or act.words else self.ran.arguments
                ran = Ran(path, inner, arguments, act.target, scope.trace.live)
                yield from run(ran, self.facts, self.trace, self.callers)
            case "send" | "push":
                self.trace.events.append(Sent(act.target, scope, is_push=act.kind == "push"))
            case "move":
                self.trace.events.append(Copied(ANYTHING, ANYTHING, scope, is_move=True))

    def _operation(self, act: Act) -> Operation:
        scope = replace(self.scope, command=act.command)
        if act.effect is Effect.DELETE and act.file:
            path = self._filled(act.file)
            return as_run(path, scope, is_recursive=act.reach is not Reach.ONE)
        if acts_elsewhere(act) and self._is_in_production(act):
            scope = replace(scope, environment=Environment.PRODUCTION)
        operation = scope.operation(
            act.effect,
            act.target,
            act.asset,
            act.reach,
            reversible=act.reversible,
            environment=act.environment,
            is_known=act.is_known,
            path=act.file and self._resolved(act.file),
        )
        return replace(operation, amount=act.amount, currency=act.currency)

    def _is_in_production(self, act: Act) -> bool:
        """Whether an argument names production, or production is chosen for a program on the act's line."""
        words = (
            *act.command.split(),
            *act.text.split(),
            *(["psql"] if act.asset in (Asset.DATA, Asset.RECORD) else []),
        )
        commands = (Command(words[index:], self.scope) for index in range(len(words) if self.scope.trace.live else 0))
        is_chosen = any(is_live(command, is_remote=True) for command in commands)
        return is_chosen or any(map(self.scope.names.is_production, self.ran.arguments))

    def _command(self, act: Act) -> Iterator[Operation]:
        command = Command(self._filled_words(act.words), replace(self.scope, cwd=self._resolved(act.folder)))
        if not command.words or (command.words == act.words and not choices_in(command)):
            return
        for operation in operations_of([command], self.scope):
            if operation.effect is Effect.DELETE and operation.path:
                deletion = as_run(operation.path, self.scope, is_recursive=operation.reach is not Reach.ONE)
                yield replace(deletion, command=operation.command, invocation=operation.invocation, cwd=operation.cwd)
            elif operation.effect is not Effect.READ and not is_ordinary_doubt(operation, act.text):
                yield operation
        events, self.scope.trace.events = self.scope.trace.events, []
        for event in events:
            if isinstance(event, Ran):
                yield from run(event, self.facts, self.trace, self.callers)
            elif isinstance(event, Sent | Copied):
                self.trace.events.append(event)

    def _resolved(self, path: str) -> str:
        return paths.resolve(self._filled(path), self.scope.cwd)

    def _filled(self, text: str) -> str:
        """The text with the variables that this run gives. The others stay as they are written."""
        filled = VARIABLE.sub(lambda use: self.variables.get(use[1] or use[2] or use[3], use[0]), text)
        limits.spend(0, characters=len(filled))
        return filled

    def _filled_words(self, words: tuple[str, ...]) -> tuple[str, ...]:
        each = (self.ran.arguments if ALL_ARGUMENTS.fullmatch(word) else [self._filled(word)] for word in words)
        return tuple(word for filled in each for word in filled)
