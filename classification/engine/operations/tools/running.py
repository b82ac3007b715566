"""Tools whose arguments are a command, a query, code or an HTTP request."""

import json
from dataclasses import replace

from classification.engine.operations import paths
from classification.engine.operations.http import METHODS, read_request
from classification.engine.operations.knowledge import load
from classification.engine.operations.programs.dispatch import is_known
from classification.engine.operations.queries import looks_like_query
from classification.engine.operations.steps import Command, Scope, Source, Steps, Syntax
from classification.engine.operations.tools.arguments import Argument, named, texts

WORDS = load("tools.yaml")["words"]
SHELL_WORDS = frozenset(WORDS["shell"].split())
CODE_WORDS = frozenset(WORDS["code"].split())
SEARCH_WORDS = frozenset(WORDS["search"].split())
DATABASE_WORDS = frozenset(WORDS["database"].split())
# A tool named after one of these, such as `kubectl` or `run_git`, takes that program's arguments.
PROGRAM_WORDS = frozenset(WORDS["program"].split())
LANGUAGES = {
    "powershell": Syntax.POWERSHELL,
    "pwsh": Syntax.POWERSHELL,
    "bash": Syntax.SHELL,
    "sh": Syntax.SHELL,
    "shell": Syntax.SHELL,
    "sql": Syntax.SQL,
}
RUNNING_WORDS = frozenset({"run", "execute", "exec", "eval", "evaluate", "repl", "interpreter"})
LANGUAGE_NAMES = "language lang shell runtime"
SCRIPT_NAMES = "code script chars source keys"
QUERY_NAMES = "sql query queries statement statements sql_query sql_statement sql_statements cypher cql soql ddl q"
COMMAND_NAMES = "command commands cmd cmds command_line commandline cli_command shell_command argv"


def read_running(words: list[str], server: list[str], arguments: list[Argument], scope: Scope) -> Steps:
    """Read the commands, queries, code and requests in a tool's arguments, if it has any.

    `words` and `server` are the words of the tool's name and of its server's.
    """
    for folder in texts(arguments, "cwd workdir working_directory working_dir directory dir_path")[:1]:
        scope = replace(scope, cwd=paths.resolve(folder.text, scope.cwd))
    stated = [argument.text.lower() for argument in texts(arguments, LANGUAGE_NAMES)]
    language = next((LANGUAGES[word] for word in (*stated, *reversed(words)) if word in LANGUAGES), None)
    is_database = not DATABASE_WORDS.isdisjoint([*words, *server])
    # In `redis_command` the command is the database's. In `postgres_shell` it is the shell's.
    if is_database and SHELL_WORDS.isdisjoint(set(words) - {"command", "commands", "exec", "cli"}):
        language = Syntax.SQL
    if SEARCH_WORDS.isdisjoint(words):
        yield from _queries(words, arguments, scope, is_database=is_database)
    yield from _commands(words, arguments, language or Syntax.SHELL, scope)
    yield from _scripts(words, arguments, language, scope)
    yield from _requests(words, arguments, scope)


def _queries(words: list[str], arguments: list[Argument], scope: Scope, *, is_database: bool) -> Steps:
    runs_input = not {"run", "exec", "execute", "query"}.isdisjoint(words)
    for argument in texts(arguments, f"{QUERY_NAMES} input text" if runs_input else QUERY_NAMES):
        if is_database or argument.name.startswith("sql") or looks_like_query(argument.text):
            yield Source(Syntax.SQL, argument.text, argument.quoted(scope), 0)


def _scripts(words: list[str], arguments: list[Argument], language: Syntax | None, scope: Scope) -> Steps:
    is_interpreter = words[-1:] in (["python"], ["ipython"], ["javascript"]) or (
        not CODE_WORDS.isdisjoint(words) and not RUNNING_WORDS.isdisjoint(words)
    )
    # Such a name does not say what is run, so only the argument's name can.
    is_vague = words[-2:] == ["run", "script"] or words in (["run"], ["execute"])
    if not (is_interpreter or is_vague or language or SHELL_WORDS.intersection(words)):
        return
    takes_code = is_interpreter or bool(texts(arguments, LANGUAGE_NAMES))
    for argument in texts(arguments, SCRIPT_NAMES if is_vague else f"{SCRIPT_NAMES} input"):
        default = Syntax.CODE if takes_code or (is_vague and argument.name == "code") else Syntax.SHELL
        yield Source(language or default, argument.text, argument.quoted(scope), 0)


def _commands(words: list[str], arguments: list[Argument], language: Syntax, scope: Scope) -> Steps:
    if "slash" in words:
        return
    is_shell = not SHELL_WORDS.isdisjoint(words) or language is not Syntax.SHELL
    program = next((word for word in words if word in PROGRAM_WORDS), None)
    extra = [
        str(item) for each in named(arguments, "args arguments") if isinstance(each.value, list) for item in each.value
    ]
    extra += [word for each in texts(arguments, "args") if each.path == "arguments.args" for word in each.text.split()]
    commands, is_argv = named(arguments, COMMAND_NAMES), False
    for argument in commands:
        if isinstance(argument.value, list):
            is_argv = not argument.name.endswith("s") and " " not in str(argument.value[:1])
            if is_argv:
                argv = tuple(map(str, argument.value))
                yield Command(argv, scope.quoting(" ".join(argv), argument.path, None))
        elif argument.text.strip() and not (is_argv and argument.path[-1].isdigit()):
            first, *rest = argument.text.split(maxsplit=1)
            quoted = argument.quoted(scope)
            if program and first != program and (not is_known(first) or not is_shell):
                yield Source(language, " ".join([program, argument.text, *extra]), quoted)
            elif extra and not rest:
                yield Command((first, *extra), scope.quoting(" ".join([first, *extra]), argument.path, None))
            elif is_shell or rest or is_known(first):
                yield Source(language, " ".join([argument.text, *extra]), quoted, None if extra else 0)
    if extra and not commands and (program or is_shell):
        argv = (program, *extra) if program and extra[0] != program else tuple(extra)
        yield Command(argv, scope.quoting(" ".join(argv), "arguments.args", None))


def _requests(words: list[str], arguments: list[Argument], scope: Scope) -> Steps:
    methods = [
        each.text.upper() for each in texts(arguments, "method http_method verb") if each.text.upper() in METHODS
    ]
    if not {"http", "fetch", "curl", "request", "requests", "rest"}.isdisjoint(words):
        methods = methods or [word.upper() for word in words if word.upper() in METHODS] or ["GET"]
    urls = texts(arguments, "url uri endpoint") or (texts(arguments, "path") if named(arguments, "method") else [])
    inside = [
        each
        for each in arguments
        if each.path.split(".")[1:2] in (["body"], ["data"], ["json"], ["payload"], ["params"])
    ]
    body = "&".join(
        each.text if each.is_top_level else f"{each.name}={json.dumps(each.value, default=str)}"
        for each in inside
        if not isinstance(each.value, list)
    )
    for url in urls:
        if methods or url.text.startswith("file:"):
            yield from read_request(next(iter(methods), "GET"), url.text, body, url.quoted(scope))
