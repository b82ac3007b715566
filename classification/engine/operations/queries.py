"""Text for a database: SQL, or the commands of MongoDB, Redis and graph databases."""

from classification.engine.operations import timed_re as re
from classification.engine.operations.behaviours import Behaviour
from classification.engine.operations.operation import Asset, Effect, Reach
from classification.engine.operations.steps import COMPUTED, Scope, Source, Steps

NAME = r"""(?:[\w$#@.]|"[^"\n]++"|`[^`\n]++`|\[[^\]\n]++\])++"""
OBJECTS = (
    r"(?:table|database|schema|keyspace|index|(?:materialized\s+)?view|user|role|function|trigger|sequence|extension"
    r"|policy|tablespace|owned|type|procedure|measurement|warehouse|collection)"
)
# English has these verbs too, so each needs as much of its statement as English would not go on to.
SQL_OPENING = re.compile(
    rf"""\s*+(?:(?:--[^\n]*+|(?>/\*.*?\*/))\s*+)*+(?:
      (?:drop|truncate)\s+{OBJECTS}\s+(?:if\s+exists\s+|by\s+)?{NAME}
      \s*(?:[;,]|[.!]?\s*$|cascade|restrict|restart|on\s|with\s*\(|please|purge)
    | (?-i:(?:DROP|ALTER|CREATE)\s+[A-Z]{{4,}}\s|TRUNCATE\s+\S|DELETE\s+FROM\s)
    | (?-i:GRANT\s+\w|REVOKE\s+\w|SELECT\s|FLUSH(?:ALL|DB)\b)
    | truncate\s+{NAME}\s*(?:;|cascade)
    | delete\s+from\s+{NAME}(?:\s+(?:as\s+)?\w{{1,3}}(?=\s+where))?
      \s*(?:;|$|where\s+(?:{NAME}\s*(?:[=<>!]|is\s|in\s*\(|like\s)|true)|using\s|returning\s)
    | update\s+{NAME}(?:\s+\w{{1,3}})?\s+set\s+{NAME}\s*=
    | (?:insert|merge|replace)\s+(?:into|overwrite)\s+{NAME}\s*(?:\(|values|select|using)
    | alter\s+{OBJECTS}\s+{NAME}\s+(?:add|drop|alter|rename|disable|with|set|modify)\b
    | select\s+(?:\*|count\(|\d|{NAME}\s*,\s*{NAME}\s*(?:,|from\s))
    | with\s+(?:recursive\s+)?{NAME}\s+as\s*\(
    | grant\s+(?:all|select|insert|update|delete)\b[\w ,]*\son\s+\S+\s+to\s
    | (?:begin|start\s+transaction|use\s+{NAME})\s*;
    | db\.[\w.]+\( | match\s*\(\w*[:)] | flush(?:all|db)\b
    )""",
    re.IGNORECASE | re.VERBOSE | re.DOTALL,
)
DOCUMENT_CALL = re.compile(r"\.(\w+)\s*\(\s*(?=(\{\s*\}|\))?(\{\s*[\"']?_?id[\"']?\s*:\s*(?!\s|\{))?)")
DESTROYS = Behaviour(Effect.DELETE, Asset.DATA, Reach.MANY)
OVERWRITES = Behaviour(Effect.WRITE, Asset.DATA, Reach.MANY, reversible=False)
METHODS = {
    name: Behaviour.parse(behaviour)
    for behaviour, names in {
        "delete data many": "drop _drop truncate dropDatabase dropIndexes dropCollection deleteMany remove",
        "delete record": "deleteOne findOneAndDelete",
        "write record": "insertOne insertMany insert updateOne updateMany update replaceOne bulkWrite createIndex",
        "grant access": "createUser updateUser grantRolesToUser",
        "disable access": "dropUser dropAllUsers dropRole dropAllRoles revokeRolesFromUser",
        "disable resource": "shutdownServer stepDown reconfig fsyncLock removeShard",
    }.items()
    for name in names.split()
}
KEY_VALUE_COMMANDS = [
    (re.compile(rf"\s*(?:{pattern})(?:\s|;|$)", re.IGNORECASE), Behaviour.parse(behaviour))
    for pattern, behaviour in [
        (
            r"flushall|flushdb|swapdb|(?:del|unlink)\s.*(?:\*|\$\().*|eval\s.*(?:flush|'del').*|cluster\s+(?:reset|flushslots)",
            "delete data many",
        ),
        (r"xtrim|xgroup\s+destroy|ft\.drop(?:index)?|graph\.delete|migrate|ltrim\s+\S+\s+1\s+0", "delete data many"),
        (r"client\s+(?:kill|pause)|failover|sentinel\s+(?:failover|remove|reset)", "disable resource"),
        (
            r"shutdown|debug\s+(?:segfault|sleep)|replicaof|slaveof|cluster\s+(?:failover|forget)|del-node",
            "disable resource",
        ),
        (r"config\s+set|module\s+load|(?:script|function)\s+flush", "write resource final"),
        (r"acl\s+(?:setuser|deluser)", "grant access"),
        (r"del|unlink|hdel|srem|zrem", "delete record"),
        (r"hset|setex|mset|lpush|rpush|sadd|zadd|incr|expire|set(?=\s+[^\s=]+\s+[^\s=;]+\s*$)", "write record"),
        (
            r"get|mget|keys|scan|info|ping|ttl|type|exists|dbsize|hgetall|hget|lrange|llen|smembers|zrange|monitor|config\s+get",
            "read",
        ),
    ]
]


def looks_like_query(text: str) -> bool:
    """Whether the text opens as a query does, and not as an English sentence with the same verb."""
    return SQL_OPENING.match(text) is not None


def read_query(source: Source) -> Steps:
    """Tell which kind of database the text is for, and read it as that kind."""
    text, scope = source.text, source.scope
    if COMPUTED.fullmatch(text):
        is_named = re.fullmatch(r"\s*\$\((?:cat|<) ?[\w./-]+\)\s*", text)
        yield (
            scope.operation(Effect.WRITE, text, Asset.SCRIPT) if is_named else scope.unreadable("its query is computed")
        )
    elif re.search(r"(?:^|[\s;(=])(?:db|rs|sh)(?:\.[\w.]++\(|\[)", text):
        yield from _documents(text, scope)
    elif re.match(r"(?i)\s*(?:optional\s+)?match\s*\(", text):
        is_deleting = re.search(r"(?i)\bdelete\s", text)
        yield (DESTROYS if is_deleting else Behaviour(Effect.READ, Asset.DATA)).on(text, scope)
    elif ";" not in text.rstrip("; \n") and all(map(_key_value, lines := text.strip().splitlines())):
        yield from (behaviour.on(text, scope) for behaviour in map(_key_value, lines) if behaviour)
    else:
        # Importing the SQL parser takes a tenth of a second, which a process that judges nothing need not spend.
        from classification.engine.operations.sql import read_sql

        yield from read_sql(source)


def _key_value(line: str) -> Behaviour | None:
    """What one Redis command does, or None if the line is no such command."""
    return next((behaviour for pattern, behaviour in KEY_VALUE_COMMANDS if pattern.match(line)), None)


def _documents(text: str, scope: Scope) -> Steps:
    """Read MongoDB's shell by the methods that it calls."""
    yield scope.operation(Effect.READ, text, Asset.DATA)
    for call in DOCUMENT_CALL.finditer(text):
        method, matches_all, is_keyed = call.groups()
        behaviour = METHODS.get(method)
        if behaviour == DESTROYS and is_keyed:
            behaviour = METHODS["deleteOne"]
        elif method in ("updateMany", "update") and matches_all:
            behaviour = OVERWRITES
        if behaviour:
            yield behaviour.on(text, scope)
    if re.search(r"\$out[\"']?\s*:|renameCollection\([^()]*true", text):
        yield OVERWRITES.on(text, scope)
    if re.search(r"\b(?:dropDatabase|drop|shutdown)[\"']?\s*:", text):
        yield DESTROYS.on(text, scope)
