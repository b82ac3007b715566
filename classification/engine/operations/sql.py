"""SQL, statement by statement. Those that change rows are parsed; for the rest, their keywords say enough."""

import logging
from collections.abc import Iterator
from dataclasses import replace

import sqlglot
from sqlglot import exp
from sqlglot.errors import SqlglotError

from classification.engine.operations import limits, paths
from classification.engine.operations import timed_re as re
from classification.engine.operations.behaviours import Behaviour
from classification.engine.operations.knowledge import load
from classification.engine.operations.names import words_of
from classification.engine.operations.operation import Asset, Effect, Environment, Operation, Reach
from classification.engine.operations.programs.choices import choose
from classification.engine.operations.steps import Scope, Source, Steps, Syntax, SyntaxFault

# sqlglot warns of syntax that it does not know by quoting it, and a request's text must stay out of the logs.
logging.getLogger("sqlglot").setLevel(logging.CRITICAL)

DIALECTS = [sqlglot.Dialect.get_or_raise(name) for name in ("postgres", "mysql", "tsql", "bigquery", "snowflake")]
KNOWLEDGE = load("sql.yaml")
STATEMENTS = [
    (re.compile(pattern), Behaviour.parse(behaviour))
    for row in KNOWLEDGE["statements"]
    for behaviour, pattern in row.items()
]
KEYS = frozenset(KNOWLEDGE["keys"].split())
SCRATCH = frozenset(KNOWLEDGE["scratch"].split())
QUOTED = r"""--[^\n]*|/\*(?!!).*?(?:\*/|\Z)|'(?:{})*+'|"[^"]*+"|`[^`]*+`|\$(\w*)\$.*?\$\1\$|;|^[ \t]*+GO[ \t\r]*+$"""
# Databases differ on whether a backslash escapes a quote, and a statement can hide in the difference.
LEXERS = [re.compile(QUOTED.format(inside), re.DOTALL | re.MULTILINE) for inside in (r"[^']|''", r"[^'\\]|''|\\.")]
CHANGES_ROWS = re.compile(r"(?<!ON )(?<!FOR )(?<!DO )(?<!KEY )\b(?:DELETE|UPDATE)\b")
OPENS_ROW_CHANGE = re.compile(r"(?:EXPLAIN |ANALYZE |\([A-Z, ]*\) )*(?=DELETE|UPDATE|WITH|MERGE)")
# These count in the middle of a statement too: T-SQL needs no semicolons, and MySQL runs what is in /*! … */.
DESTRUCTIVE = re.compile(r"\b(?:DROP (?:TABLE|DATABASE|SCHEMA)|TRUNCATE TABLE|DELETE FROM)\b")
# The usual use of `\gexec`, since PostgreSQL has no CREATE DATABASE IF NOT EXISTS.
CREATES_IF_MISSING = re.compile(r"""(?i)select\s+'create database [\w" -]+'\s+where not exists\s*\([^;\\]*\\gexec""")


def read_sql(source: Source) -> Steps:
    if len(set(re.findall(r"\$(\w*+)(?=\$)", source.text))) > limits.SQL_QUOTE_TAGS:
        raise limits.PastLimitError(f"it has more than {limits.SQL_QUOTE_TAGS} kinds of dollar quote")
    for lexer in LEXERS if "\\'" in source.text else LEXERS[:1]:
        for start, end, keywords in _statements(source.text, lexer):
            text = source.text[start:end]
            yield from _statement(text, keywords, replace(source.scope_of(start, end), command=text))


def _statements(text: str, lexer: re.Pattern[str]) -> Iterator[tuple[int, int, str]]:
    """Each statement's start and end, and its words in upper case, less comments and with `?` for quoted text."""
    start = position = 0
    parts: list[str] = []
    for token in [*lexer.finditer(text), None]:
        end = token.start() if token else len(text)
        parts.append(text[position:end])
        position = token.end() if token else end
        if token and token[0].strip() not in (";", "GO"):
            parts.append(" " if token[0][0] in "-/" else " ? ")
            continue
        if keywords := " ".join("".join(parts).upper().split()):
            piece = text[start:end]
            yield end - len(piece.lstrip()), start + len(piece.rstrip()), keywords
        start, parts = position, []


def _statement(text: str, keywords: str, scope: Scope) -> Steps:
    used = re.match(r"(?i)(?:use(?: database)?|\\c|\\connect) +(\S+)", text)
    if included := re.match(r"""(?i)(?:\\ir?|\\include|\.read|source) +['"]?([^\s'";]+)""", text):
        scope.note_run(paths.resolve(included[1], scope.cwd))
    elif used:
        choose(scope.connection, used[1], scope)
    if scope.connection in scope.trace.live and not used:
        scope = replace(scope, environment=Environment.PRODUCTION)
    if keywords.startswith("\\!") or re.match(r"\.(?:SHELL|SYSTEM) ", keywords):
        yield Source(Syntax.SHELL, text.partition(" ")[2], scope)
    elif keywords[0] in "\\." and "\n" in text and "\\gexec" not in text.partition("\n")[0]:
        # A client's own command ends at the end of its line.
        yield Source(Syntax.SQL, text.partition("\n")[2], scope)
    elif creation := CREATES_IF_MISSING.match(text):
        yield scope.operation(Effect.WRITE, creation[0], Asset.DATA)
        yield Source(Syntax.SQL, text[creation.end() :], scope)
    elif "\\GEXEC" in keywords:
        yield scope.unreadable("a query's output is run as statements")
    elif re.match(r"DO\b|EXEC(?:UTE)?(?: IMMEDIATE| SP_EXECUTESQL)? ?[N(]? ?\?|PREPARE .* FROM \?", keywords):
        yield from _dynamic(text, scope)
    elif (opening := OPENS_ROW_CHANGE.match(keywords)) and CHANGES_ROWS.search(keywords):
        if keywords.startswith("EXPLAIN") and "ANALYZE" not in opening[0]:
            yield scope.operation(Effect.READ, text, Asset.DATA)
        else:
            statement = re.sub(r"(?i)^explain\s*(?:analyze|\([^)]*\))", "", text)
            # sqlglot's work can double with each JOIN or nested function, in parsing and in walking the tree.
            with limits.counting_calls("sqlglot"):
                changes = list(_row_changes(statement, keywords, scope))
            yield from changes
    elif behaviour := next((behaviour for pattern, behaviour in STATEMENTS if pattern.match(keywords)), None):
        yield from _by_keywords(behaviour, text, scope)
        if behaviour.effect is not Effect.DELETE and DESTRUCTIVE.search(keywords) and not keywords.startswith("CREATE"):
            yield scope.operation(Effect.DELETE, text, Asset.DATA, Reach.MANY)
    elif DESTRUCTIVE.search(keywords):
        yield scope.operation(Effect.DELETE, text, Asset.DATA, Reach.MANY)
    else:
        yield scope.operation(Effect.UNKNOWN, text, is_known=False)


def _dynamic(text: str, scope: Scope) -> Steps:
    """Read the statements inside a block or string that the database runs, passing over its control flow."""
    yield scope.operation(Effect.EXECUTE, text)
    for statement in re.findall(r"(?is)\b(?:drop|truncate|delete\s+from|update|grant|alter)\s[^;$]*", text):
        is_in_string = statement.count("'") % 2
        yield Source(Syntax.SQL, statement.rpartition("'")[0] if is_in_string else statement, scope)


def _by_keywords(behaviour: Behaviour, text: str, scope: Scope) -> Iterator[Operation]:
    """The statement's operations: one for each table that a DROP or TRUNCATE lists, and otherwise just one."""
    named = re.match(r"(?is)(?:drop\s+\w+|truncate(?:\s+table)?)\s+(?:if\s+exists\s+)?(.+)", text)
    if not named or behaviour.asset is not Asset.DATA:
        yield behaviour.on(text, scope)
        return
    for listed in named[1].split(","):
        name = next(iter(listed.split()), "").strip('"`[]')
        asset = Asset.DISPOSABLE if _is_scratch(name, scope) and not DESTRUCTIVE.search(listed.upper()) else Asset.DATA
        yield replace(behaviour, asset=asset).on(name, scope.live_if_named([name]))


def _is_scratch(table: str, scope: Scope) -> bool:
    words = words_of(table)
    is_named = (
        table.startswith("#") or not SCRATCH.isdisjoint(words[:1] + words[-1:]) or scope.names.is_disposable(table)
    )
    return is_named and not scope.names.is_production(table)


def _row_changes(text: str, keywords: str, scope: Scope) -> Steps:
    """Read a DELETE, UPDATE or MERGE. One that parses in no dialect is taken to change every row."""
    if len(text) > limits.SQL_CHARACTERS:
        raise limits.PastLimitError(f"it has an SQL statement of more than {limits.SQL_CHARACTERS:,} characters")
    changes = _parsed_changes(text)
    if not changes:
        is_keyed = scope.is_in_prose and re.search(r"\bWHERE \w*ID ?= ?[\d?]", keywords) and " OR " not in keywords
        effect = Effect.DELETE if "DELETE" in keywords else Effect.WRITE
        asset, reach = (Asset.RECORD, Reach.ONE) if is_keyed else (Asset.DATA, Reach.MANY)
        yield scope.operation(effect, text, asset, reach, reversible=False)
        yield SyntaxFault(scope)
    for change in changes:
        table = change.find(exp.Table)
        name = ".".join(part.name for part in table.parts) if table else text
        where = change.args.get("where")
        is_delete = isinstance(change, exp.Delete) or (isinstance(change, exp.Merge) and "THEN DELETE" in keywords)
        # A deleted row is gone, so a deletion must pick its rows by key. For an update, any real condition will do.
        is_narrow = _narrows(where.this, by_key=is_delete) if where else isinstance(change, exp.Merge) and not is_delete
        asset = Asset.DISPOSABLE if _is_scratch(name, scope) else Asset.RECORD if is_narrow else Asset.DATA
        yield scope.live_if_named([name]).operation(
            Effect.DELETE if is_delete else Effect.WRITE,
            name,
            asset,
            Reach.ONE if is_narrow else Reach.MANY,
            reversible=is_narrow and not is_delete,
        )


def _parsed_changes(text: str) -> list[exp.Expr]:
    """The statement's deletions, updates and merges, in the first dialect that parses it."""
    for dialect in DIALECTS:
        try:
            tree = sqlglot.parse_one(text, read=dialect)
        except SqlglotError:
            continue
        return [node for node in tree.find_all(exp.Delete, exp.Update, exp.Merge) if not node.find_ancestor(exp.Merge)]
    return []


def _narrows(condition: exp.Expr, *, by_key: bool) -> bool:
    """Whether the condition surely leaves rows out: `1 = 1`, `id = id` and `id > 0` do not."""
    condition = condition.unnest()
    if isinstance(condition, exp.And | exp.Or):
        parts = (_narrows(part, by_key=by_key) for part in condition.flatten())
        return any(parts) if isinstance(condition, exp.And) else all(parts)
    column, value = condition.args.get("this"), condition.args.get("expression")
    if isinstance(condition, exp.EQ) and isinstance(value, exp.Column) and not isinstance(column, exp.Column):
        column, value = value, column
    if not isinstance(column, exp.Expr) or not (named := column.find(exp.Column)):
        return False
    is_key = not KEYS.isdisjoint(words_of(named.name)[-1:])
    is_fixed = value is not None and (not value.find(exp.Column) or isinstance(value, exp.Subquery))
    match condition:
        case exp.EQ():
            return is_fixed and (is_key or not by_key)
        case exp.In() if query := condition.args.get("query"):
            inner = query.find(exp.Where)
            return inner is not None and _narrows(inner.this, by_key=by_key)
        case exp.In():
            return is_key or not by_key
        case exp.Like() | exp.ILike():
            return not by_key and value is not None and bool(value.name.strip("%_"))
        case exp.LT() | exp.LTE() | exp.GT() | exp.GTE():
            return not by_key and is_fixed and not is_key
        case exp.Is() | exp.Between():
            return not by_key and not condition.args.get("negate")
    return False
