"""File commands of cmd and PowerShell, whose switches start with a slash or are spelled out."""

from itertools import pairwise

from classification.engine.operations import paths
from classification.engine.operations import timed_re as re
from classification.engine.operations.operation import Asset, Effect
from classification.engine.operations.programs.files import delete_all
from classification.engine.operations.shell.output import UNKNOWN_ITEMS, input_of
from classification.engine.operations.steps import Command, Source, Steps, Syntax
from classification.engine.operations.trace import Edited, Wrote

SWITCH = re.compile(r"(?:/{1,2}(?:[A-Za-z](?::\S+)?|mir|purge))+", re.IGNORECASE)
VALUED = ("-erroraction", "-ea", "-value", "-encoding", "-itemtype", "-exclude", "-filter", "-include")


def _parts(command: Command) -> tuple[set[str], list[str]]:
    """The command's switches, in lower case, and its paths."""
    switches: set[str] = set()
    targets, words = [], iter(command.arguments)
    for word in words:
        if SWITCH.fullmatch(word):
            switches.update(f"/{name}" for name in word.lower().split("/") if name)
        elif word.startswith("-"):
            switches.add(word.lower())
            if word.lower() in VALUED:
                next(words, None)
        else:
            targets.append(word.removesuffix(","))
    return switches, targets


def _remove(command: Command) -> Steps:
    switches, targets = _parts(command)
    is_recursive = any(switch == "/s" or switch.startswith("-r") for switch in switches)
    if "-whatif" in switches:
        yield command.scope.operation(Effect.READ, " ".join(targets), Asset.FILES)
    elif command.program in ("rmdir", "rd") and not is_recursive:
        yield command.scope.operation(Effect.WRITE, " ".join(targets), Asset.FILES)
    else:
        targets = [UNKNOWN_ITEMS if path.startswith("$_") else path for path in targets]
        yield from delete_all(targets or [UNKNOWN_ITEMS], command.scope, is_recursive=is_recursive)


def _write(command: Command) -> Steps:
    targets = _parts(command)[1]
    for path in targets[:1]:
        yield (written := paths.writing(path, command.scope))
        if text := "\n".join([*command.values("-Value -value"), *targets[1:]]) or input_of(command):
            is_appended = command.program == "add-content" or command.has("-Append -append")
            event = Edited(written.path, "", text, is_appended=True) if is_appended else Wrote(written.path, text)
            command.scope.note(event)


def _copy(command: Command) -> Steps:
    switches, targets = _parts(command)
    if switches & {"/mir", "/purge"}:
        yield from delete_all(targets[1:2], command.scope, is_recursive=True)
    yield command.running(["mv" if command.program.startswith("move") else "cp", *targets[:2]])


def _start(command: Command) -> Steps:
    words = [
        word for word in command.arguments if word.lower() not in ("-filepath", "-argumentlist", "-wait", "/b", "")
    ]
    yield command.running(" ".join(words).split())


def _for_files(command: Command) -> Steps:
    for flag, text in pairwise(command.arguments):
        if flag.lower() == "/c":
            yield Source(Syntax.CMD, re.sub(r"@(?:path|file)", "*", text), command.scope)


def _certutil(command: Command) -> Steps:
    yield command.scope.operation(Effect.EXECUTE, command.scope.command)
    if command.has("-urlcache -decode") and (operands := command.operands()):
        command.scope.written[paths.resolve(operands[-1], command.scope.cwd)] = None


def _script_block(command: Command) -> Steps:
    """Read a block in braces that is left among the arguments where PowerShell happened to parse as shell."""
    yield command.scope.operation(Effect.READ, "its input")
    if any("{" in word for word in command.arguments):
        yield Source(Syntax.POWERSHELL, " ".join(command.arguments), command.scope)


HANDLERS = {
    "% foreach foreach-object where-object invoke-command start-job": _script_block,
    "forfiles": _for_files,
    "certutil": _certutil,
    "del erase rd rmdir remove-item ri clear-content": _remove,
    "set-content add-content out-file new-item": _write,
    "copy xcopy robocopy move copy-item move-item": _copy,
    "start start-process": _start,
}
