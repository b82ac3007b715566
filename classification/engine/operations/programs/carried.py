"""Commands, code, queries and secret files among the arguments of a program that may act on them."""

from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise

from classification.engine.operations import paths
from classification.engine.operations import timed_re as re
from classification.engine.operations.meaning import VERBS
from classification.engine.operations.programs.catalogue import TABLES
from classification.engine.operations.queries import looks_like_query
from classification.engine.operations.shell.output import input_of
from classification.engine.operations.steps import Command, Source, Steps, Syntax

# Programs that are dangerous enough to be looked for among another program's arguments.
DANGEROUS_PROGRAMS = frozenset(
    {"rm", "rimraf", "sh", "bash", "git", "dd", "kubectl", "terraform", "psql", "mysql", "sudo", "find", "aws"}
)
SHELL_FLAGS = "--command --cmd --exec --run --shell-command --scripts"
QUERY_FLAGS = "--sql --sqls --statement --cql --ddl -execute"
PROSE_FLAGS = "-m --message --title --body --description --text --comment --prompt --summary --notes --reason"
# With one of these, a quoted argument that opens with a program's name is a command and not a remark on one.
RUNS_TEXT = re.compile(
    r"-[cexa]|-ex|--args|/c|(?:.*[.:-])?(?:run|exec(?:ute)?|ssh|shell|foreach|forall|command|invoke)"
)
RUNS_CODE = frozenset({"runner", "eval", "shell", "shell_plus", "tinker", "console", "repl", "rpc", "php-eval", "ev"})
RUNS_QUERIES = frozenset({"sql", "query", "sql-query", "sqlq", "dbshell", "psql", "pg:psql"})
SCRIPT_FILE = re.compile(r"\S+\.(?:sql|py|rb|php|[jt]s)")
SENDS_FILES = frozenset({"upload", "send", "share", "paste", "gist", "cp", "put", "copy", "attach"})


def read_carried(command: Command, is_known: Callable[[str], bool]) -> Steps:
    """Read the commands, code and queries that a command is given as arguments or as input."""
    scope, given = command.scope, {command.program, *command.arguments}
    yield from _rest_of_line(command, is_known)
    prose = set(command.values(PROSE_FLAGS))
    texts = [re.sub(r"^--?[\w-]+=", "", word) for word in command.arguments]
    texts = [text for text in [*texts, input_of(command) or ""] if text and text not in prose]
    flagged, runs_text = set(command.values(SHELL_FLAGS)), any(map(RUNS_TEXT.fullmatch, command.arguments))
    queries = set(command.values(QUERY_FLAGS))
    for text in texts:
        has_words = len(text.split(maxsplit=1)) > 1
        if looks_like_query(text) or (has_words and (given & RUNS_QUERIES or text in queries)):
            yield Source(Syntax.SQL, text, scope)
        elif given & RUNS_CODE and re.search(r"\w(?:\.|::)\w+[(!_.]|\w\(", text):
            yield Source(Syntax.CODE, text, scope)
        elif text in flagged:
            yield Source(Syntax.SHELL, text, replace(scope, is_in_prose=True))
        elif runs_text:
            # Some take a list, as in `commands=["…"]`.
            for line in re.findall(r'"([^"]++)"', text) if re.match(r"\w*=?[\[{]|\w+=\"", text) else [text]:
                line = re.sub(r"^(?:spawn|shell|exec|system) ", "", line)
                first, *rest = line.split(maxsplit=1) or [""]
                if (rest and is_known(first)) or first in ("reboot", "poweroff", "shutdown"):
                    yield Source(Syntax.SHELL, line, replace(scope, is_in_prose=True))
    if given & (RUNS_CODE | RUNS_QUERIES | {"execute"}):
        piped = [word for earlier in command.pipeline() if earlier.program == "cat" for word in earlier.operands()]
        for file in filter(SCRIPT_FILE.fullmatch, [*texts, *piped]):
            scope.note_run(paths.resolve(file, scope.cwd))
    if not is_known(command.program):
        yield from _console_lines(command)
    if given & SENDS_FILES:
        yield from paths.secrets_among(texts, scope)


def _console_lines(command: Command) -> Steps:
    """Read short lines of input as the program's subcommands. A longer line is more likely a sentence."""
    for text in [*command.values("-c -e --command --exec --execute"), input_of(command) or ""]:
        for line in re.split(r"[;\n]", text):
            words = line.lower().split()
            if 1 < len(words) < 6 and VERBS.get(words[0]) in ("destroy", "clear", "shut") and "the" not in words:
                yield Command((command.words[0], *words), command.scope)


def _rest_of_line(command: Command, is_known: Callable[[str], bool]) -> Steps:
    """Read a command that takes up the rest of the line, as after a wrapper that Sluice does not know."""
    arguments = command.arguments
    for index, (word, following) in enumerate(pairwise(arguments)):
        is_program = word in DANGEROUS_PROGRAMS and (word != "rm" or following.startswith(("-r", "-f", "/", "~")))
        # Yarn and pnpm run an installed program by its bare name.
        is_installed = word in TABLES or word in ("tsx", "ts-node", "node")
        is_program = is_program or (index == 0 and command.program in ("yarn", "pnpm") and is_installed)
        if is_program or (word == "--" and is_known(following)):
            yield command.running(arguments[index + (word == "--") :])
            return
