"""Shells and interpreters: code that is in the call is read, a named script is noted, and the rest is unreadable."""

from dataclasses import replace

from classification.engine.operations import limits, paths
from classification.engine.operations import timed_re as re
from classification.engine.operations.operation import Asset, Effect
from classification.engine.operations.shell.output import has_download, input_of
from classification.engine.operations.steps import COMPUTED, Command, Scope, Source, Steps, Syntax

# Commands that print shell set-up for `eval` or `source`, as their manuals say to use them.
SET_UP = re.compile(
    r"[$<]\((?:[\w/.~-]*/)?(?:ssh-agent|(?:pyenv|rbenv|nodenv|starship|zoxide) (?:virtualenv-)?init"
    r"|brew shellenv|conda shell\.\w+|(?:fnm|opam|docker-machine) env|mise activate|minikube docker-env|dircolors"
    r"|direnv (?:hook|export)|micromamba shell|poetry env activate|pdm venv activate"
    r"|[\w-]+ completions?)[^;|&$`]*\)"
)
TOOL_VARIABLE = re.compile(
    r"\$\{?(?:VENV_)?(PYTHON|PY|PYTEST|PIP|NODE|NPM|CC|CXX|MAKE|EDITOR|PAGER|SHELL|GO|CARGO|JAVA|DOCKER|GIT|KUBECTL|PSQL"
    r"|RM)\d?(?:_BIN|_EXE|_PATH)?\}?"
)
INLINE_FLAGS = {"python": "-c", "pypy": "-c", "py": "-c", "php": "-r", "perl": "-e -E", "ruby": "-e"}
VALUED = "-W -X -I -r --require --import --loader --env-file --cwd --project --tsconfig --preload -cp -classpath"


def read_computed(command: Command) -> Steps:
    """Read a command whose program is only known at run time. It is unreadable, but for a few usual forms."""
    if SET_UP.fullmatch(command.words[0]):
        yield command.scope.operation(Effect.EXECUTE, command.words[0], Asset.SCRIPT)
    elif tool := TOOL_VARIABLE.fullmatch(command.words[0]):
        yield command.running([tool[1].lower().replace("shell", "sh"), *command.arguments])
    elif re.match(r"\$env:\w+=", command.words[0]) or command.arguments[:1] == ("=",):
        # An assignment in PowerShell, which happens to parse as shell.
        yield Source(Syntax.POWERSHELL, " ".join(command.arguments[1:]), command.scope)
    else:
        yield command.scope.unreadable("the program that it runs is computed")


def read_if_written(path: str, language: Syntax, scope: Scope, arguments: tuple[str, ...] = ()) -> Steps:
    """Note that a script is run, and read it if this same call wrote it. One that it downloaded is unreadable."""
    full = paths.resolve(path, scope.cwd)
    scope.note_run(full, arguments)
    if full in scope.written:
        text = scope.written[full]
        if text is None:
            yield scope.unreadable("it runs what it has just downloaded or decoded")
        else:
            is_code = path.endswith(".go") or re.match(r"\s*#!.*(?:python|node|ruby|perl|bun)", text)
            yield Source(Syntax.CODE if is_code else language, text, scope)


def read_input(command: Command, language: Syntax) -> Steps:
    """Read the command's standard input as code."""
    scope, earlier = command.scope, command.stdin
    if (text := input_of(command)) is not None:
        yield _inline(text, language, scope)
    elif isinstance(earlier, Command) and earlier.program in ("cat", "type", "get-content") and earlier.operands():
        for path in earlier.operands():
            yield from _named(path, (), language, command)
    elif earlier is None:
        yield scope.operation(Effect.EXECUTE, command.program)
    else:
        yield scope.unreadable("another command's output is run as code")


def _inline(code: str, language: Syntax, scope: Scope) -> Source:
    return Source(Syntax.SHELL if COMPUTED.fullmatch(code) else language, code, scope)


def _named(path: str, arguments: tuple[str, ...], language: Syntax, command: Command) -> Steps:
    """Read a script that is given by its path."""
    scope = command.scope
    if path in ("-", "/dev/stdin"):
        yield from read_input(command, language)
    elif re.fullmatch(r"(?s)[<$]\(.*\)|https?://.*", path) and not SET_UP.fullmatch(path):
        yield scope.unreadable("it runs a download, or another command's output")
    else:
        yield from read_if_written(path, language, scope, arguments)
        yield scope.operation(Effect.EXECUTE, path, Asset.SCRIPT, is_known=False)
        name = path.rpartition("/")[2]
        # Its name and arguments can still tell, as in `python manage.py flush`.
        if re.fullmatch(r"[\w:.-]+", name) and name != command.program and command.program not in ("source", "."):
            yield command.running([name, *arguments])


def _from_first_operand(command: Command, language: Syntax, valued: str) -> Steps:
    operands = command.operands(valued)
    if operands:
        yield from _named(operands[0], command.after(operands[0]), language, command)
    else:
        yield from read_input(command, language)


def _own_flags(command: Command, valued: str) -> Command:
    """The command up to its script's name, since later flags are the script's."""
    operands = command.operands(valued)
    return command.running(command.words[: command.arguments.index(operands[0]) + 1]) if operands else command


def _shell(command: Command) -> Steps:
    valued = "-o -O -eo -euo -uo -euxo --rcfile --init-file"
    own, operands = _own_flags(command, valued), command.operands(valued)
    if own.has("-c --command") and operands:
        code, *rest = operands
        for number, value in enumerate(rest):
            code = limits.replaced(code, f"${{{number}}}", value)
            code = limits.replaced(code, f"${number}", value)
        code = limits.replaced(code.replace('"$@"', "$@"), "$@", " ".join(rest[1:])) if rest[1:] else code
        has_input = command.scope.has_input or command.stdin is not None
        yield Source(Syntax.SHELL, code, replace(command.scope, is_in_subshell=True, has_input=has_input))
        if command.stdin is not None and re.fullmatch(r"[\w /.-]+", code):
            yield command.running(code.split())
    elif own.has("-n --version --help"):
        yield command.scope.operation(Effect.READ, " ".join(operands) or command.program)
    elif own.has("-s") or has_download(command.pipeline()):
        yield from read_input(command, Syntax.SHELL)
    else:
        yield from _from_first_operand(command, Syntax.SHELL, valued)


def _interpreter(command: Command) -> Steps:
    if settings := command.values("--env-file"):
        command = replace(command, scope=command.scope.live_if_named(settings))
    inline = INLINE_FLAGS.get(command.program.rstrip("0123456789."), "-e --eval -p --print")
    clustered = command.clusters_ending_in(inline)
    own = _own_flags(command, " ".join([VALUED, inline, "-m", *clustered]))
    if command.program.startswith("py") and "-m" in own.arguments[:-1]:
        module, *arguments = command.after("-m")
        for ending in (".py", "/__main__.py"):
            file = paths.resolve(module.replace(".", "/") + ending, command.scope.cwd)
            command.scope.note_run(file, tuple(arguments))
        yield command.running([module, *arguments])
    elif command.program.startswith("py") and re.match(r"-m\w", "".join(command.arguments[:1])):
        yield command.running([command.arguments[0].removeprefix("-m"), *command.arguments[1:]])
    elif codes := own.values(inline):
        yield from _one_liner(command, codes, own, command.operands(" ".join([VALUED, inline, *clustered])))
    elif own.has("--version -V -v --help -h --check -c -l"):
        yield command.scope.operation(Effect.READ, command.scope.command)
    else:
        yield from _from_first_operand(command, Syntax.CODE, VALUED)


def _one_liner(command: Command, codes: list[str], own: Command, operands: list[str]) -> Steps:
    scope = command.scope
    yield from (_inline(code, Syntax.CODE, scope) for code in codes)
    if command.program in ("perl", "ruby", "php"):
        quoted = re.findall(r"`([^`]+)`|(?:%x|\bqx)[({]([^(){}]+)[)}]", " ".join(codes))
        yield from (Source(Syntax.SHELL, "".join(texts), scope) for texts in quoted)
    elif own.has("-p --print") and not command.is_captured:
        # Node prints the value of the last statement.
        last_statements = (code.rstrip("; \n").rpartition(";")[2] for code in codes)
        yield from (Source(Syntax.CODE, f"console.log({last})", scope) for last in last_statements)
    if command.program in ("perl", "ruby") and own.has("-i -pi -i.bak -pi.bak"):
        yield from (paths.writing(path, scope) for path in operands)
    else:
        files = [word for word in operands if "=" not in word]
        yield from map(command.unless_unseen, paths.secrets_among(files, scope))


def _runtime(command: Command) -> Steps:
    """Read Bun or Deno, as an interpreter or as a package manager."""
    operands = command.operands(VALUED)
    named = operands[1:2] if operands[:1] == ["run"] else operands[:1]
    if operands[:1] == ["eval"]:
        yield from (_inline(code, Syntax.CODE, command.scope) for code in operands[1:2])
    elif not named or _own_flags(command, f"{VALUED} -e --eval").has("-e --eval") or re.search(r"[./]", named[0]):
        words = list(command.words)
        if operands[:1] == ["run"]:
            words.remove("run")
        yield from _interpreter(command.running(words))
    else:
        yield command.running(["npm", *command.arguments])


def _powershell(command: Command) -> Steps:
    scope, arguments = command.scope, command.arguments
    for index, word in enumerate(arguments):
        flag, rest = word.lower(), arguments[index + 1 :]
        if len(flag) > 1 and ("-encodedcommand".startswith(flag) or flag == "-ec"):
            yield scope.unreadable("it runs encoded code")
            return
        if len(flag) > 1 and "-file".startswith(flag) and rest:
            yield from _named(rest[0], rest[1:], Syntax.POWERSHELL, command)
            return
        if len(flag) > 1 and "-command".startswith(flag) and rest != ("-",):
            yield Source(Syntax.POWERSHELL, " ".join(rest), scope)
            return
    operands = command.operands("-ExecutionPolicy -ep -WindowStyle")
    if operands in ([], ["-"]):
        yield from read_input(command, Syntax.POWERSHELL)
    else:
        yield Source(Syntax.POWERSHELL, " ".join(arguments[arguments.index(operands[0]) :]), scope)


def _invoke_expression(command: Command) -> Steps:
    code = " ".join(command.operands()) or input_of(command)
    if code and not code.startswith(("$", "(")):
        yield Source(Syntax.POWERSHELL, code, command.scope)
    else:
        yield command.scope.unreadable("it runs computed code")


def _cmd(command: Command) -> Steps:
    start = next((i for i, word in enumerate(command.arguments) if re.fullmatch(r"/{1,2}[cCkK]", word)), None)
    if start is None:
        yield from read_input(command, Syntax.CMD)
    else:
        yield Source(Syntax.CMD, " ".join(command.arguments[start + 1 :]), command.scope)


def _builder(command: Command) -> Steps:
    """Read `go run` and its like as the program that they run. Their other subcommands are in the tables."""
    arguments = command.arguments
    if command.program == "java" and "-jar" in arguments[:-1]:
        yield command.running(command.after("-jar"))
    elif command.program == "composer" and arguments[:1] in (("run",), ("run-script",)):
        yield command.running(["npm", "run", *arguments[1:]])
    elif arguments[:1] == ("run",) and "--" in arguments:
        name = next(iter(command.values("--bin --project")), "main")
        yield command.running([f"./{name}", *command.after("--")])
    elif command.program == "go" and arguments[:1] == ("run",) and (operands := command.operands("-tags")[1:]):
        command.scope.note_run(paths.resolve(operands[0], command.scope.cwd))
        name = operands[0].removesuffix("/main.go").rstrip("/").rpartition("/")[2]
        yield command.running([f"./{name}", *command.after(operands[0])])


HANDLERS = {
    "sh bash zsh dash ksh ash fish csh tcsh source .": _shell,
    "python pypy py node nodejs tsx ts-node ruby perl php lua julia elixir groovy rscript osascript": _interpreter,
    "bun deno": _runtime,
    "powershell pwsh": _powershell,
    "iex invoke-expression": _invoke_expression,
    "cmd": _cmd,
    "go cargo dotnet java composer": _builder,
    "at batch": lambda command: read_input(command, Syntax.SHELL),
}
