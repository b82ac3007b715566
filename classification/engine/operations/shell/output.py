"""What a command prints, where the command alone settles that."""

from collections.abc import Iterable
from itertools import dropwhile

from classification.engine.operations import timed_re as re
from classification.engine.operations.shell.expansion import joined, unescaped
from classification.engine.operations.steps import Command

UNKNOWN_ITEMS = "$(input)"
DOWNLOADERS_AND_DECODERS = frozenset({"curl", "wget", "base64", "xxd", "openssl"})


def input_of(command: Command) -> str | None:
    """The text that the command gets on its standard input, or None if the call does not show it."""
    return output_of(command.stdin) if isinstance(command.stdin, Command) else command.stdin


def output_of(command: Command) -> str | None:
    """The text that the command prints, or None if that takes running it to know."""
    match command.program:
        case "echo" | "write-output":
            words = dropwhile(lambda word: re.fullmatch(r"-[neE]+", word), command.arguments)
            return unescaped(" ".join(words))
        case "printf" if command.arguments:
            template, *values = command.arguments
            filled = re.sub(r"%[sbd]", lambda _: values.pop(0) if values else "", template)
            return unescaped("\n".join([filled, *values]))
        case "tee":
            return input_of(command)
        case "cat" if command.operands() in ([], ["-"]):
            return input_of(command)
    return None


def has_download(commands: Iterable[Command]) -> bool:
    """Whether any of the commands prints text that the call does not show: a download, or something decoded."""
    return any(command.program in DOWNLOADERS_AND_DECODERS for command in commands)


def prints_environment(command: Command) -> bool:
    """Whether the command lists environment variables, even behind a wrapper: `docker exec web env`."""
    last = [command.program, *command.operands()][-1]
    is_listing = command.program in ("export", "declare", "typeset") and not command.operands()
    return last in ("env", "printenv") or command.program == "printenv" or command.words == ("set",) or is_listing


def items_from(stdin: str | Command | None) -> list[str]:
    """The names that a pipe gives `xargs` or `read`: literally, or as a pattern that covers them."""
    text = output_of(stdin) if isinstance(stdin, Command) else stdin
    if text is not None:
        return text.split()
    if isinstance(stdin, Command):
        if stdin.program == "find":
            return found_by(stdin)
        if stdin.program in ("sort", "uniq", "head", "tail", "grep") and stdin.stdin:
            return items_from(stdin.stdin)
    return [UNKNOWN_ITEMS]


def found_by(find: Command) -> list[str]:
    """Patterns that cover whatever a `find` would match."""
    roots: list[str] = []
    for word in find.arguments:
        if word in ("-H", "-L", "-P", "-E"):
            continue
        if word.startswith(("-", "(", "!")):
            break
        roots.append(word.rstrip("/"))
    names = [_name_in(branch) for branch in _branches(find.arguments)]
    return joined([roots or ["."], ["/**/"], list(dict.fromkeys(names))])


def finds_only_empty(find: Command) -> bool:
    return all(_position_of(("-empty",), branch) is not None for branch in _branches(find.arguments))


def _branches(words: tuple[str, ...]) -> list[list[str]]:
    """Each alternative that `-o` offers, up to the first action: a test after that narrows nothing."""
    branches: list[list[str]] = [[]]
    for word in words:
        if word in ("-o", "-or", ","):
            branches.append([])
        else:
            branches[-1].append(word)
    actions = {"-delete", "-exec", "-execdir"}
    acting = [branch for branch in branches if "-prune" not in branch or actions & set(branch)] or branches
    return [branch[: next((i for i, word in enumerate(branch) if word in actions), None)] for branch in acting]


def _name_in(branch: list[str]) -> str:
    index = _position_of(("-name", "-iname", "-path"), branch[:-1])
    return "*" if index is None else branch[index + 1]


def _position_of(tests: tuple[str, ...], branch: list[str]) -> int | None:
    """The index of the first of these tests that is not negated by `!` or `-not`."""
    for index, word in enumerate(branch):
        if word in tests and not {"!", "-not"} & set(branch[max(index - 2, 0) : index]):
            return index
    return None
