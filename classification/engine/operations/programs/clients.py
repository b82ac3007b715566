"""Database clients, whose arguments and input are queries."""

from dataclasses import replace

from classification.engine.operations import limits, paths
from classification.engine.operations import timed_re as re
from classification.engine.operations.inference import behaviour_of
from classification.engine.operations.meaning import meaning_of
from classification.engine.operations.operation import Asset, Effect
from classification.engine.operations.programs.choices import CLIENT
from classification.engine.operations.programs.interactive import waits_for_input
from classification.engine.operations.programs.interpreters import read_if_written
from classification.engine.operations.shell.output import has_download, input_of
from classification.engine.operations.steps import Command, Scope, Source, Steps, Syntax
from classification.engine.operations.trace import Opened

QUERY_FLAGS = "-c -e -q -Q --command --execute --query --eval --sql -cmd"
FILE_FLAGS = "-f -i --file --input-file"
CONNECTION_FLAGS = "-h -p -P -u -U -d -D -S -n -a --host --port --user --username --dbname --database --pass --uri"
REPORT_FLAGS = "-V --version --help -l --list -f --scan --stat --bigkeys --memkeys --latency --rdb"


def _connected(command: Command, queries: list[str]) -> Scope:
    """The command's scope, in production if its host or its database says so."""
    limits.spend(len(queries) * len(command.arguments) // 1_000)
    names = [word for word in command.arguments if not any(query in word for query in queries)]
    # A `USE` ends with the client that runs it.
    command.scope.trace.chosen.pop(CLIENT, None)
    return replace(command.scope, connection=CLIENT).live_if_named(names)


def _queries(command: Command, queries: list[str], files: list[str]) -> Steps:
    scope = _connected(command, [query for query in queries if query])
    if (text := input_of(command)) is not None:
        queries = [*queries, text]
    elif isinstance(command.stdin, Command):
        if has_download(command.pipeline()):
            yield scope.unreadable("it runs a download or decoded text as queries")
        files = [*files, " ".join(command.stdin.operands()) or "its input"]
        for earlier in command.pipeline():
            for path in earlier.operands() if earlier.program == "cat" else ():
                scope.note_run(paths.resolve(path, earlier.scope.cwd))
    yield from (Source(Syntax.SQL, query, scope) for query in queries)
    for path in files:
        yield from read_if_written(path, Syntax.SQL, scope)
        named = behaviour_of(meaning_of([path.rpartition("/")[2].removesuffix(".sql")]))
        if named.effect is Effect.DELETE and named.asset not in (Asset.OTHER, Asset.DISPOSABLE):
            yield scope.operation(Effect.DELETE, path, Asset.DATA, is_known=False)
        # A file of queries is there to change something, which matters if the database is live.
        yield scope.operation(Effect.WRITE, path, Asset.SCRIPT)
    if not queries and not files:
        yield scope.operation(Effect.READ, command.program)
        is_told = any(re.search(r"^\.\w|\.js$", word) for word in command.arguments)
        if waits_for_input(command) and not is_told and not command.has(REPORT_FLAGS):
            scope.note(Opened(scope))
    inserted = re.findall(r"\$\((?:cat |< ?)([^\s)]+)\)", " ".join(command.arguments))
    for path in [*inserted, *(word for word in command.arguments if word.endswith(".js"))]:
        scope.note_run(paths.resolve(path, scope.cwd))


def _sql_client(command: Command) -> Steps:
    # For psql, -q and -e are switches.
    flags = "-c --command" if command.program in ("psql", "pgcli") else QUERY_FLAGS
    operands = command.operands(f"{flags} {FILE_FLAGS} {CONNECTION_FLAGS}")
    positional = [word for word in operands if re.match(r"db\.|\s*[^$\s][^=\s]*\s+\S", word)]
    files = [path for path in command.values(FILE_FLAGS) if re.search(r"[./]", path)]
    queries = [*command.values(flags), *positional]
    # A query that has lost its quotes on the way is still meant.
    if queries and " " not in queries[0] and queries[0] in command.arguments:
        queries.append(" ".join(command.arguments[command.arguments.index(queries[0]) :]))
    reaches_out = re.search(r"(?i)attach|\.(?:open|shell|system)", f"{queries} {input_of(command)}")
    database = "".join(operands[:1])
    is_temporary = database.startswith("/") and paths.is_a("temporary", paths.resolve(database, command.scope.cwd))
    if (database == ":memory:" or (is_temporary and "sqlite" in command.program)) and not reaches_out:
        yield command.scope.operation(Effect.EXECUTE, f"queries in {database}", Asset.DISPOSABLE)
    else:
        yield from _queries(command, queries, files)


def _redis_client(command: Command) -> Steps:
    words = command.operands(f"{CONNECTION_FLAGS} --pattern -r -i")
    if "call" in command.values("--cluster"):
        # The rest is sent to every node.
        words = words[2:]
    if words:
        scope = command.scope.live_if_named(command.values(CONNECTION_FLAGS))
        yield Source(Syntax.SQL, " ".join(words), scope)
    elif text := input_of(command):
        # Each line is a command. Taken together, `SELECT 2` and the lines after it would be one SQL statement.
        scope = _connected(command, [])
        yield from (Source(Syntax.SQL, line, scope) for line in text.splitlines())
    else:
        yield from _queries(command, [], [])


HANDLERS = {
    "psql pgcli mysql mycli mariadb sqlite sqlite3 litecli duckdb sqlcmd sqlplus snowsql clickhouse-client cqlsh trino"
    " presto beeline hive spark-sql usql mongo mongosh cypher-shell vsql isql invoke-sqlcmd"
    " clickhouse mysqlsh sqlcl osql db2 ysqlsh ycqlsh impala-shell mssql-cli hbase": _sql_client,
    "redis-cli valkey-cli keydb-cli": _redis_client,
}
