"""The steps that readers yield: operations, and commands or source text for another reader to read.

`sudo psql -c 'DROP TABLE a'` is a Source of shell, then a Command for `sudo`, one for `psql`, a Source of SQL, and at
last an Operation. Each carries a Scope.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property

from classification.engine.operations import timed_re as re
from classification.engine.operations.names import Names
from classification.engine.operations.operation import (
    Asset,
    Effect,
    Environment,
    Evidence,
    Invocation,
    Operation,
    Reach,
)
from classification.engine.operations.trace import Ran, Trace, TraceEvent

QUOTE_CHARACTERS = 300
IRREVERSIBLE = frozenset({Effect.DELETE, Effect.SEND, Effect.PAY, Effect.EXPOSE})
COMPUTED = re.compile(r"\s*(?:\$\(.*\)|\$\{?\w+\}?)\s*", re.DOTALL)
"""Text that is all one variable or substitution, and so is only known at run time."""
LOCAL = frozenset({Environment.UNSTATED, Environment.WORKSPACE})


@dataclass(frozen=True, kw_only=True)
class Scope:
    """Where something runs, and which part of the request it is."""

    names: Names
    evidence: Evidence
    workspace: str = "."
    """The caller's folder, as `paths.resolve` spells it; `.` if the caller did not say."""
    cwd: str = "."
    previous_cwd: str = "$OLDPWD"
    """Where `cd -` leads. Until the call has changed folder, that depends on the shell's past."""
    pushed_folders: tuple[str, ...] = ()
    """Where `popd` leads, the next one first."""
    environment: Environment = Environment.UNSTATED
    is_elsewhere: bool = False
    """Whether it runs on another machine or in a container."""
    is_in_subshell: bool = False
    """Whether a variable that it exports is lost to the commands after it."""
    is_in_file: bool = False
    """Whether it is part of a file that is being written, and may be run later."""
    has_input: bool = False
    """Whether a command around it gives it input, or leaves it with none to wait for."""
    connection: str = "client"
    """What its choice of database or account lasts for: a tool's server, or else the one command that connects."""
    settings: tuple[str, ...] = ()
    """The `NAME=value` words before the command."""
    new_folders: tuple[str, ...] = ()
    """Folders that earlier commands of the call have made."""
    is_traced: bool = False
    """Whether the shell prints each command as it runs, as after `set -x`."""
    is_root: bool = False
    """Whether it runs under `sudo` or its like."""
    command: str = ""
    """The command or statement being read, for `Operation.command`."""
    invocation: Invocation | None = None
    is_in_prose: bool = False
    """Whether it may have English mixed in, as in a worded request, so that a syntax error is no cause to hold."""
    written: dict[str, str | None] = field(default_factory=dict)
    """Files that this call has made so far, with their text; None for a download or decoded text."""
    trace: Trace = field(default_factory=Trace)

    def note(self, event: TraceEvent) -> None:
        self.trace.events.append(event)

    def note_run(self, full: str, arguments: tuple[str, ...] = (), entry: str = "") -> None:
        """Note that the file at this resolved path is run."""
        self.note(Ran(full, self, arguments, entry, self.trace.live))

    def operation(
        self,
        effect: Effect,
        target: str,
        asset: Asset = Asset.OTHER,
        reach: Reach = Reach.ONE,
        *,
        reversible: bool | None = None,
        environment: Environment = Environment.UNSTATED,
        is_known: bool = True,
        path: str = "",
    ) -> Operation:
        """An operation in this scope, with the scope's evidence, command and environment."""
        if reversible is None:
            reversible = effect not in IRREVERSIBLE or asset is Asset.DISPOSABLE
        if asset is Asset.SHARED_HISTORY:
            environment = Environment.REMOTE
        # A sandbox does not cover what reaches out of it.
        if self.environment is Environment.PRODUCTION or (
            self.environment is not Environment.UNSTATED and environment in LOCAL
        ):
            environment = self.environment
        return Operation(
            effect=effect,
            target=target[:QUOTE_CHARACTERS],
            evidence=self.evidence,
            asset=asset,
            reach=reach,
            reversible=reversible,
            environment=environment,
            is_known=is_known,
            command=self.command,
            whole_target=target,
            invocation=self.invocation,
            cwd=self.cwd,
            workspace=self.workspace,
            path="" if self.is_elsewhere else path,
        )

    def unreadable(self, why: str) -> Operation:
        """The operation for code that could not be read, which is always held."""
        return self.operation(Effect.EXECUTE, why, Asset.UNREADABLE, reversible=False, environment=Environment.MACHINE)

    def quoting(self, text: str, field: str, start: int | None = 0) -> "Scope":
        """This scope with the text as its evidence. `start` is its offset in the field, or None if it has none."""
        span = None if start is None else (start, start + len(text))
        return replace(self, evidence=Evidence(text[:QUOTE_CHARACTERS], field[:QUOTE_CHARACTERS], span, text))

    def elsewhere(self, environment: Environment) -> "Scope":
        """This scope moved to another machine or a container, where the caller's folders mean nothing."""
        return replace(self, cwd=".", workspace=".", new_folders=(), environment=environment, is_elsewhere=True)

    def live_if_named(self, names: Iterable[str]) -> "Scope":
        """This scope, moved to production if any of the names says so, as `db.prod.internal` does."""
        is_live = any(self.names.is_production(name) for name in names)
        return replace(self, environment=Environment.PRODUCTION) if is_live else self


class Syntax(StrEnum):
    SHELL = "shell"
    POWERSHELL = "powershell"
    CMD = "cmd"
    SQL = "sql"
    """Also what the clients of other databases take, such as MongoDB's and Redis's commands."""
    CODE = "code"
    """Python, JavaScript, Ruby, Perl, PHP and the like."""


@dataclass(frozen=True)
class Source:
    """Text in some language that would be run."""

    language: Syntax
    text: str
    scope: Scope
    start: int | None = None
    """Where the text stands in its field. Text from inside a command has no place of its own, and shares that one's."""
    variables: Mapping[str, list[str]] = field(default_factory=dict)
    """The variables that it starts with, where the shell that holds the text also runs it."""

    def scope_of(self, start: int, end: int, scope: Scope | None = None) -> Scope:
        """The scope that quotes `text[start:end]`, if the text has a place of its own in the request."""
        scope = scope or self.scope
        if self.start is None:
            return scope
        return scope.quoting(self.text[start:end], scope.evidence.field, self.start + start)


@dataclass(frozen=True)
class Command:
    """A program and its arguments, unquoted. What is only known at run time keeps its `$NAME` or `$(…)`."""

    words: tuple[str, ...]
    scope: Scope
    stdin: "str | Command | None" = None
    """Literal text, or the command that is piped in."""
    is_captured: bool = False
    """Its output goes to a file, a variable or a program that uses it, and is not shown."""
    is_unseen: bool = False
    """Nobody ever sees its output, which is only counted, stripped of values or used as a credential."""
    is_literal: bool = False
    """Every `$` in it was quoted, and stands for no variable."""
    is_repeated: bool = False
    """A loop runs it, with the same last word each time."""
    saved_to: str = ""
    """The file that its output is redirected to."""

    @cached_property
    def program(self) -> str:
        """The program's bare name in lower case: `/usr/bin/Git.exe` gives `git`."""
        name = self.words[0].replace("\\", "/").rpartition("/")[2].lower()
        return re.sub(r"\.(exe|cmd|bat|com)$|(?<=.)@.*", "", name)

    @property
    def arguments(self) -> tuple[str, ...]:
        return self.words[1:]

    @cached_property
    def flags(self) -> frozenset[str]:
        """Each flag as written, without its value, and letter by letter: `-rf` also gives `-r` and `-f`."""
        found: set[str] = set()
        for word in self.arguments:
            if word == "--":
                break
            if word.startswith("-"):
                found |= {word, word.partition("=")[0]}
                if _is_cluster(word, longest=8):
                    found.update(f"-{letter}" for letter in word[1:])
        return frozenset(found)

    def has(self, flags: str) -> bool:
        """Whether it has any of these flags, which are given with spaces between them."""
        return not self.flags.isdisjoint(flags.split())

    def values(self, flags: str) -> list[str]:
        """The values given to these flags, as `--flag value`, `--flag=value`, `-fvalue` or `-xf value`."""
        found = []
        for flag in flags.split():
            for word, following in zip(self.arguments, [*self.arguments[1:], None], strict=False):
                if word == flag:
                    found.append(following)
                elif word.startswith(f"{flag}="):
                    found.append(word[len(flag) + 1 :])
                elif len(flag) == 2 and word.startswith(flag):
                    found.append(word[2:])
                elif len(flag) == 2 and word[-1:] == flag[1] and _is_cluster(word, longest=6) and word[1:].isalpha():
                    found.append(following)
        return [value for value in found if value is not None]

    def clusters_ending_in(self, flags: str) -> list[str]:
        """The clusters whose last letter is one of these flags, and so take its value: `-rne` for `-e`."""
        clusters = (word for word in self.arguments if _is_cluster(word, longest=4) and word[1:].isalpha())
        return sorted({word for word in clusters if f"-{word[-1]}" in flags.split()})

    def after(self, word: str) -> tuple[str, ...]:
        """The arguments that follow the first `word`, if there is one."""
        return self.arguments[self.arguments.index(word) + 1 :] if word in self.arguments else ()

    def operands(self, valued: str = "") -> list[str]:
        """The arguments that are neither flags nor values of the `valued` flags."""
        found: list[str] = []
        words, takes_value = iter(self.arguments), valued.split()
        for word in words:
            if word == "--":
                found.extend(words)
            elif word in takes_value:
                next(words, None)
            elif word == "-" or not word.startswith("-"):
                found.append(word)
        return found

    def unless_unseen(self, operation: Operation) -> Operation:
        """The operation, lowered to a read if it prints a secret where nobody sees it."""
        is_only_read = self.is_unseen and (operation.effect, operation.asset) == (Effect.EXPOSE, Asset.SECRET)
        return replace(operation, effect=Effect.READ, reversible=True) if is_only_read else operation

    def running(self, words: Iterable[str]) -> "Command":
        """Another command in this one's place, with the same scope, input and output."""
        return replace(self, words=tuple(words))

    def pipeline(self) -> Iterator["Command"]:
        """The commands whose output reaches this one, nearest first."""
        earlier = self.stdin
        while isinstance(earlier, Command):
            yield earlier
            earlier = earlier.stdin


def _is_cluster(word: str, *, longest: int) -> bool:
    """Whether the word is several one-letter flags, as `-rf` is, and not one long flag, as `-ErrorAction` is.

    Past `longest` letters, it is a cluster only if it mostly repeats them, as `-vvvvvvvvf` does.
    """
    letters = word[1:]
    is_flag = word[:1] == "-" and len(letters) > 1 and letters.isascii() and letters.isalnum()
    return is_flag and (len(letters) <= longest or len(set(letters)) <= len(letters) * 0.6)


@dataclass(frozen=True)
class SyntaxFault:
    """Part of the source did not parse. Whether that matters depends on what else the source does."""

    scope: Scope


Step = Operation | Command | Source | SyntaxFault
Steps = Iterator[Step]
