"""Programs that print files or variables. They are harmless unless what they show is a secret."""

from dataclasses import replace

from classification.engine.operations import paths
from classification.engine.operations import timed_re as re
from classification.engine.operations.operation import Asset, Effect, Operation
from classification.engine.operations.programs.showing import (
    SECRET_VARIABLE,
    asks_for_secrets,
    prints_configuration,
    read_search,
)
from classification.engine.operations.shell.output import prints_environment
from classification.engine.operations.steps import Command, Source, Steps, Syntax
from classification.engine.operations.trace import Edited

# A search of a secret file for one such variable shows nothing secret.
PLAIN_SETTING = re.compile(r"\^?(?:[A-Z]+_)*(?:PORT|HOST|ENV|DEBUG|LEVEL|MODE|MODEL|REGION|VERSION|ENABLED)=?")
SETS_PLAIN_SETTING = re.compile(rf"s([/|#]){PLAIN_SETTING.pattern}(?:(?!\1)[^;\n])*\1(?:(?!\1)[^;\n])*\1g?")
SUBSTITUTES = re.compile(r"s([/|#,])((?:\\.|(?!\1).)++)\1((?:\\.|(?!\1).)*+)\1g?")
EMPTIES = re.compile(r"(?:1,\$|/\^/|/\.\*/)? ?d|s/\.\*//g?")
SEARCH_VALUED = (
    "-e -f -A -B -C -M -m -g -t --include --exclude --exclude-dir --glob --iglob --type --type-not --regexp --context"
    " --after-context --before-context --max-count --max-depth --max-columns --sort"
)
SILENT_SEARCH = "-q -l -c --quiet --count --files --files-with-matches"


def _files(targets: list[str], command: Command) -> Steps:
    scope = command.scope
    for path in targets:
        operation = paths.reading(path, scope)
        # The project's own settings are there to be used. Keys from elsewhere on the machine are not.
        is_own = paths.is_own_secret(path, scope)
        if is_own and paths.is_own_secret(command.saved_to, scope):
            yield replace(operation, effect=Effect.READ, reversible=True)
        else:
            yield command.unless_unseen(operation) if is_own else operation
    if not targets:
        yield command.scope.operation(Effect.READ, "its input")


def _print(command: Command) -> Steps:
    yield from _files(command.operands(), command)


def _search(command: Command) -> Steps:
    scope, patterns = command.scope, command.values("-e --regexp")
    targets = command.operands(" ".join([SEARCH_VALUED, *command.clusters_ending_in("-e")]))
    if not command.has("-e -f --regexp"):
        patterns, targets = targets[:1], targets[1:]
    targets += [glob for glob in command.values("-g --glob --iglob --include") if not glob.startswith("!")]
    # To ripgrep, -L means following links.
    is_silent = command.has(SILENT_SEARCH) or (command.has("-L") and command.program != "rg")
    is_for_plain_settings = bool(patterns) and all(map(PLAIN_SETTING.fullmatch, patterns))
    is_inverted = command.has("-v --invert-match")
    names_secrets = re.search(r"(?i)secret|passw|token|key", " ".join(patterns)) is not None
    # A search for secrets shows them, and so does one that leaves out something else.
    is_for_secrets = names_secrets != is_inverted and not (is_inverted and command.is_captured)
    if is_silent or (is_for_plain_settings and not command.has("-f -v --invert-match -A -B -C -z")):
        yield scope.operation(Effect.READ, " ".join(targets), Asset.FILES)
    elif is_for_secrets and any(map(prints_environment, command.pipeline())):
        yield command.unless_unseen(scope.operation(Effect.EXPOSE, "the environment", Asset.SECRET))
    elif not is_inverted and _searches_configuration(patterns, command):
        yield command.unless_unseen(scope.operation(Effect.EXPOSE, "the secrets in a configuration", Asset.SECRET))
    else:
        yield from _files(targets, command)
        is_recursive = command.stdin is None and (command.has("-r -R") or command.program in ("rg", "ag", "ack"))
        yield from map(command.unless_unseen, read_search(patterns, targets or ["."] * is_recursive, scope))


def _searches_configuration(patterns: list[str], command: Command) -> bool:
    is_for_secrets = asks_for_secrets(patterns) or (command.has("-A") and any("Env" in each for each in patterns))
    return is_for_secrets and any(map(prints_configuration, command.pipeline()))


def _jq(command: Command) -> Steps:
    """Read `jq` without its filter, which may look like a secret's file, as `.data.key` does."""
    words = list(command.words)
    for index in reversed(range(len(words))):
        if words[index] in ("--arg", "--argjson"):
            del words[index : index + 3]
    yield from _files(command.running(words).operands("--indent")[1:], command)


def _stream_editor(command: Command) -> Steps:
    operands = [word for word in command.operands("-e -f -F -v --expression") if word]
    if command.program == "yq" and operands[:1] in (["e"], ["eval"], ["ea"], ["eval-all"]):
        del operands[0]
    scripts = command.values("-e --expression")
    if not scripts and not command.has("-f"):
        scripts, operands = operands[:1], operands[1:]
    if any(re.match(r"-[a-zA-Z]?i|--in-?place", flag) for flag in command.flags):
        yield from (_edited(path, scripts, command) for path in operands)
    else:
        yield from _files(operands, command)
    if "awk" in command.program:
        yield from (Source(Syntax.CODE, script, command.scope) for script in scripts if "system" in script)
        if any(re.search(r'\|\s*"(?:/bin/)?(?:ba|z)?sh"', script) for script in scripts):
            yield command.scope.unreadable("another command's output is run as code")
    elif "sed" in command.program:
        orders = filter(None, (re.match(r"[\d$]*e (.+)", script) for script in scripts))
        yield from (Source(Syntax.SHELL, order[1], command.scope) for order in orders)


def _edited(path: str, scripts: list[str], command: Command) -> Operation:
    if any(EMPTIES.fullmatch(script) for script in scripts):
        return paths.deleting(path, command.scope)
    written = paths.writing(path, command.scope)
    for substitution in filter(None, map(SUBSTITUTES.fullmatch, scripts)):
        old, new = (part.replace("\\", "") for part in substitution.group(2, 3))
        command.scope.note(Edited(written.path, old, new, is_everywhere=True))
    is_plain = bool(scripts) and all(SETS_PLAIN_SETTING.fullmatch(script) for script in scripts)
    return replace(written, reversible=True) if is_plain and written.asset is Asset.SECRET else written


def _echo(command: Command) -> Steps:
    scope = command.scope
    shown = " ".join(f"${word}" if command.program == "printenv" else word for word in command.arguments)
    is_silent = command.is_captured or (command.is_literal and command.program != "printenv")
    secret = None if is_silent else SECRET_VARIABLE.search(shown)
    if secret:
        yield scope.operation(Effect.EXPOSE, secret[0], Asset.SECRET)
    elif command.program == "printenv":
        yield scope.operation(Effect.READ, shown or "the environment")
    else:
        yield scope.operation(Effect.READ, "nothing, and only prints text")


HANDLERS = {
    "cat tac head tail less more bat nl od xxd hexdump strings base64 base32 cut sort uniq diff paste column rev zcat"
    " comm json.tool type get-content gc": _print,
    "grep egrep fgrep zgrep rg ag ack findstr select-string": _search,
    "jq": _jq,
    "sed gsed awk gawk mawk yq": _stream_editor,
    "echo printf printenv write-output write-host": _echo,
}
