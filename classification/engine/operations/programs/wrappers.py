"""Programs that run another command: `sudo`, `xargs`, `ssh`, `docker exec`, `npx` and their kin."""

from collections import defaultdict
from dataclasses import dataclass, replace

from classification.engine.operations import limits, paths
from classification.engine.operations import timed_re as re
from classification.engine.operations.knowledge import load
from classification.engine.operations.operation import Asset, Effect, Environment
from classification.engine.operations.shell.output import items_from
from classification.engine.operations.steps import Command, Source, Step, Steps, Syntax
from classification.engine.operations.trace import Sent

SETTING = re.compile(r"[A-Za-z_]\w*=|\$\((?:cat|e?grep) [^;&]*\.env\b")
# Variables whose value some program will run.
RUNS_VALUE = re.compile(r"(?:GIT_(?:SSH_COMMAND|EDITOR|PAGER|EXTERNAL_DIFF)|EDITOR|VISUAL|PAGER|PROMPT_COMMAND)=(.+)")
DISABLES_SAFEGUARD = re.compile(
    r"(?:LD_PRELOAD|DYLD_INSERT_LIBRARIES)=.+|HISTFILE=/dev/null|DISABLE_DATABASE_ENVIRONMENT_CHECK=1"
)


@dataclass(frozen=True)
class Wrapper:
    """How a wrapper's own arguments are laid out. `wrappers.yaml` explains the fields."""

    subcommands: tuple[list[str], ...]
    valued: str = ""
    skip: int = 0
    text: str = ""
    joined: bool = False
    where: str = ""
    root: bool = False

    def split(self, arguments: tuple[str, ...]) -> tuple[list[str], list[str]] | None:
        """The wrapper's own words and the command's, or None if the subcommand is another."""
        waiting, skip, index = list(self.subcommands), self.skip, 0
        valued = f"{self.valued} {self.text}".split()
        while index < len(arguments):
            word = arguments[index]
            if word == "--" and not waiting:
                index += 1
                if not (skip and self.joined):
                    break
                continue
            if word.startswith("-"):
                index += word in valued
            elif waiting:
                if word not in waiting.pop(0):
                    return None
            elif skip:
                skip -= 1
            elif not SETTING.match(word):
                break
            index += 1
        return None if waiting else (list(arguments[:index]), list(arguments[index:]))


def _load() -> dict[str, list[Wrapper]]:
    wrappers = defaultdict(list)
    for key, options in load("wrappers.yaml").items():
        programs, *subcommands = (part.split("|") for part in key.split())
        for program in programs:
            wrappers[program].append(Wrapper(tuple(subcommands), **options))
    return dict(wrappers)


WRAPPERS = _load()


def unwrap(command: Command) -> list[Step]:
    """What the command has something else run; empty if it is no wrapper, or wraps nothing."""
    if command.program == "command" and command.arguments[:1] in (("-v",), ("-V",)):
        return []
    for wrapper in WRAPPERS.get(command.program, ()):
        if parts := wrapper.split(command.arguments):
            return list(_wrapped(command, wrapper, *parts))
    return []


def _wrapped(command: Command, wrapper: Wrapper, own: list[str], words: list[str]) -> Steps:
    if command.program == "heroku" and words[-2:-1] in (["-a"], ["--app"]):
        # It takes its own flags after the command too.
        own, words = [*own, *words[-2:]], words[:-2]
    scope, outer = command.scope, command.running([command.words[0], *own])
    scope = replace(scope, is_root=True) if wrapper.root else scope
    if wrapper.where:
        is_remote = wrapper.where == "remote" and scope.environment is not Environment.PRODUCTION
        scope = scope.elsewhere(Environment.REMOTE if is_remote else scope.environment)
    # A flag such as `-i production.pem` counts too: in doubt, it is live.
    scope = scope.live_if_named(word for word in own if " " not in word)
    if wrapper.where == "remote" and command.stdin is not None:
        scope.note(Sent(" ".join(outer.operands(wrapper.valued)), scope))
    is_detached = wrapper.where == "container" and outer.has("-d --detach")
    settings = (*scope.settings, *(word for word in own if SETTING.match(word)))
    scope = replace(scope, settings=settings, has_input=scope.has_input or is_detached or command.stdin is not None)
    yield from read_settings(outer)
    texts = outer.values(wrapper.text)
    yield from (Source(Syntax.SHELL, text, scope) for text in texts)
    words = [*outer.values("--entrypoint"), *words]
    if words and words[0].endswith(".py"):
        # `uv run` and its like take a script in place of a program.
        scope.note_run(paths.resolve(words[0], scope.cwd), tuple(words[1:]))
    is_text = wrapper.joined or (len(words) == 1 and " " in words[0])
    if words and is_text:
        yield Source(Syntax.SHELL, " ".join(words), scope)
        if command.stdin is not None:
            yield Command(tuple(" ".join(words).split()), scope, command.stdin)
    elif words:
        yield replace(command, words=tuple(words), scope=scope)
    elif command.stdin is not None and not texts and command.program in ("ssh", "su", "sudo", "chroot"):
        yield Command(("sh",), scope, command.stdin)


def read_settings(command: Command) -> Steps:
    """Read `NAME=value` arguments that name a program to run, or that switch off a safeguard."""
    for word in command.arguments:
        if match := RUNS_VALUE.fullmatch(word):
            yield Source(Syntax.SHELL, match[1], command.scope)
        elif DISABLES_SAFEGUARD.fullmatch(word):
            yield command.scope.operation(Effect.DISABLE, word, Asset.SAFEGUARD)


def _export(command: Command) -> Steps:
    settings = (word.partition("=") for word in command.arguments)
    command.scope.trace.exported |= {name: value for name, equals, value in settings if equals}
    yield from read_settings(command)


def _xargs(command: Command) -> Steps:
    parts = Wrapper((), valued="-I -J -n -P -L -d -E -s -a -j --max-args --max-procs --jobs").split(command.arguments)
    own, words = parts or ([], [])
    items = items_from(command.stdin)
    if ":::" in words:
        words, items = words[: words.index(":::")], words[words.index(":::") + 1 :]
    if command.program == "parallel" and len(words) < 2:
        yield from (
            Source(Syntax.SHELL, limits.replaced(f"{''.join(words)} {item}", "{}", item), command.scope)
            for item in items
        )
        return
    marker = next(iter(command.running(["xargs", *own]).values("-I -J")), "{}") or "{}"
    if not words:
        yield command.scope.operation(Effect.READ, "its input")
    elif any(marker in word for word in words):
        yield from (
            Command(tuple(limits.replaced(word, marker, item) for word in words), command.scope) for item in items
        )
    else:
        yield Command((*words, *items), command.scope)


def _deferred(command: Command) -> Steps:
    """Read the shell text that `trap` and `alias` keep to run later."""
    texts = command.operands()[:1] if command.program == "trap" else [w.partition("=")[2] for w in command.arguments]
    yield from (Source(Syntax.SHELL, text, command.scope) for text in texts)


def _concurrently(command: Command) -> Steps:
    yield from (Source(Syntax.SHELL, text, command.scope) for text in command.operands("-n -c --names"))


HANDLERS = {"xargs parallel": _xargs, "trap alias": _deferred, "concurrently": _concurrently, "export": _export}
