"""An HTTP request, by its method, host, path and body."""

from collections.abc import Iterator
from dataclasses import replace
from urllib.parse import unquote_plus

from classification.engine.operations import limits, paths
from classification.engine.operations import timed_re as re
from classification.engine.operations.behaviours import Behaviour
from classification.engine.operations.inference import behaviour_of
from classification.engine.operations.knowledge import load
from classification.engine.operations.meaning import VERBS, kinds_of, meaning_of, tokens_of
from classification.engine.operations.money import with_amount
from classification.engine.operations.operation import Asset, Effect, Environment, Reach
from classification.engine.operations.queries import looks_like_query
from classification.engine.operations.steps import Scope, Source, Steps, Syntax
from classification.engine.operations.tools.argument_signs import MENTIONS_ALL, hints_in, states_in
from classification.engine.operations.tools.arguments import Argument
from classification.engine.operations.trace import Sent

METHODS = frozenset({"GET", "HEAD", "OPTIONS", "POST", "PUT", "PATCH", "DELETE", "PURGE"})
URL = re.compile(
    r"(?:\w+://)?(?:[^/?#@]*@)?(?P<host>\[[^\]]*\]|[^/?#:]*)(?::\w*)?(?P<path>[^?#]*)\??(?P<query>.*)", re.DOTALL
)
LOOPBACK = re.compile(r"|localhost|.*\.localhost|127(?:\.\d+){3}|0\.0\.0\.0|\[::1\]")
# One row of the application under development, on the ports that web frameworks choose for themselves.
DEVELOPMENT_RECORD = re.compile(
    r"(?:http://)?(?:localhost|127\.0\.0\.1):(?:300\d|4000|5000|5173|8000|8080)/[\w/-]+/(?:\d+|[\da-f-]{24,36})/?"
)
CREDENTIAL_PATH = re.compile(r"security-credentials|service-accounts/[^/]+/token|identity/oauth2/token|/v1/secret/")
FIELD = re.compile(r"""["']?\b(\w++)["']?\s*+[:=]\s*+(?:"((?:[^"\\]|\\.)*+)"|([^&,}\s{\["]++))""")
AT_STAKE = frozenset({"audience", "safeguard", "resource", "data", "people"})
ACTION_FIELDS = ("action", "op", "operation", "method", "command", "cmd")
BOOLEANS = {"true": True, "false": False}
ENDPOINTS = [
    (re.compile("|".join(patterns), re.DOTALL), Behaviour.parse(behaviour))
    for behaviour, patterns in load("endpoints.yaml").items()
]


def is_loopback(url: str) -> bool:
    return LOOPBACK.fullmatch(_parts(url)[0]) is not None


def mutations_in(text: str) -> list[str]:
    """The fields that a GraphQL mutation calls, which are named as tools are."""
    opening = re.search(r"\bmutation\b[^{]*+\{", text)
    return re.findall(r"(\w++)\s*\(", text[opening.end() :]) if opening else []


def _parts(url: str) -> tuple[str, str, str]:
    """The URL's host, path and query, decoded."""
    match = URL.fullmatch(url)
    return (match["host"].lower(), unquote_plus(match["path"]), unquote_plus(match["query"])) if match else ("", "", "")


def read_request(method: str, url: str, body: str, scope: Scope) -> Steps:
    """Read the request by `endpoints.yaml` or else by its words, and any query that it carries."""
    method, (host, path, query) = method.upper(), _parts(url)
    if url.startswith("file:"):
        yield paths.reading(url, scope)
        return
    scope = scope.live_if_named([host, *(part for part in path.split("/") if part in ("prod", "production"))])
    environment = Environment.MACHINE if is_loopback(url) else Environment.REMOTE
    target = f"{host}{path}"
    if not is_loopback(url) and (method not in ("GET", "HEAD", "OPTIONS") or body or query or "$" in path):
        scope.note(Sent(host, scope))
    pairs = [(name, quoted or bare) for name, quoted, bare in FIELD.findall(f"{query}&{body}")]
    limits.spend(len(pairs) // 20)
    fields = dict(pairs)
    for text in (body, query.partition("=")[2], *(value for _, value in pairs)):
        if looks_like_query(text):
            yield Source(Syntax.SQL, text.replace('\\"', '"').replace("\\n", "\n"), scope)
    method = fields.get("_method", method).upper()
    line = f"{method} {target}?{query} {body}"
    known = next((behaviour for pattern, behaviour in ENDPOINTS if pattern.match(line)), None)
    behaviour = known or _behaviour(method, path, fields, body, is_remote=not is_loopback(url))
    if method == "DELETE" and DEVELOPMENT_RECORD.fullmatch(url):
        behaviour = Behaviour(Effect.DELETE, Asset.RECORD)
    if behaviour.effect is Effect.PAY and scope.names.is_sandbox(host):
        environment = Environment.SANDBOX
    operation = behaviour.on(target, scope, environment=environment)
    yield with_amount(operation, fields) if behaviour.effect is Effect.PAY else operation


def _behaviour(method: str, path: str, fields: dict[str, str], body: str, *, is_remote: bool) -> Behaviour:
    if method == "GET" and CREDENTIAL_PATH.search(path):
        return Behaviour(Effect.EXPOSE, Asset.SECRET)
    if method in ("GET", "HEAD", "OPTIONS"):
        # Some APIs act on a GET, and say so in a parameter.
        stated = behaviour_of(meaning_of(_actions_in(fields)))
        return stated if stated.effect in (Effect.DELETE, Effect.PAY) else Behaviour(Effect.READ)
    if method == "DELETE":
        is_cache = "disposable" in _nouns_in([path.rstrip("/").rpartition("/")[2]])
        return Behaviour(Effect.DELETE, Asset.DISPOSABLE if is_cache else Asset.RESOURCE)
    return _behaviour_of_write(method, path, fields, body, is_remote=is_remote)


def _behaviour_of_write(method: str, path: str, fields: dict[str, str], body: str, *, is_remote: bool) -> Behaviour:
    # A part with a digit in it is an item's id or the API's version.
    names = [part for part in path.split("/") if part not in ("", "actions") and not re.search(r"\d", part)]
    is_update = method != "POST" or re.search(r"\d", path.rpartition("/")[2])
    if is_update and is_remote and (changed := _by_new_state(fields, _nouns_in(names[-3:]))):
        return changed
    if fields.get("force") == "true" and "/refs/" in path:
        return Behaviour(Effect.WRITE, Asset.SHARED_HISTORY, reversible=False)
    if MENTIONS_ALL.search(body):
        return Behaviour(Effect.SEND, Asset.MESSAGE, Reach.MANY)

    ending = names[-2:]
    meaning = meaning_of(_orders_in(path, fields, body) or _action_at(ending))
    # In `/indexes/products/clear` an item's name stands between its kind and the verb.
    meaning = meaning.adding(_nouns_in(names[-3:] if is_remote and meaning.verbs else ending) & AT_STAKE)
    meaning = meaning.adding(_signs_of_sharing(method, ending, fields, is_remote=is_remote))
    if meaning.verbs <= {"look"} and {"query", "graphql"}.isdisjoint(ending):
        meaning = replace(meaning, verbs=frozenset({_implied_verb(method, ending, fields)}))
    behaviour = behaviour_of(meaning)
    # Posting something slight, such as a chat message, is how a service is used and no change to it.
    is_use = method == "POST" and meaning.verbs == {"create"} and meaning.nouns <= {"minor"} and "admin" not in path
    return Behaviour(Effect.SEND) if is_use or behaviour.effect is Effect.UNKNOWN else behaviour


def _nouns_in(names: list[str]) -> frozenset[str]:
    return kinds_of(tokens_of(" ".join(names)))


def _actions_in(fields: dict[str, str]) -> list[str]:
    return [value for name, value in fields.items() if name.lower() in ACTION_FIELDS]


def _orders_in(path: str, fields: dict[str, str], body: str) -> list[str]:
    """What the request itself says to do, which counts for more than its path."""
    orders = [*mutations_in(body), *_actions_in(fields)]
    if "/actions" in path and "type" in fields:
        orders.append(fields["type"])
    # Search engines take an order as the body's first tag or key.
    return orders + re.findall(r"""^\s*(?:<|\{\s*")(delete)\b""", body)


def _action_at(ending: list[str]) -> list[str]:
    """The parts that name a path's action: the last, or both where the verb is first, as in `/delete/user`."""
    return ending if ending and VERBS.get(ending[0]) == "destroy" else ending[-1:]


def _implied_verb(method: str, ending: list[str], fields: dict[str, str]) -> str:
    """The verb for a path with none: a POST creates, except an order with no sum, which is no payment."""
    is_unpriced_order = "order" in "".join(ending[-1:]) and {"amount", "side"}.isdisjoint(fields)
    return "create" if method == "POST" and not is_unpriced_order else "change"


def _signs_of_sharing(method: str, ending: list[str], fields: dict[str, str], *, is_remote: bool) -> Iterator[str]:
    """The kinds of noun for letting someone in, and for letting everyone in."""
    is_membership = is_remote and ending[-1:] == ["members"] and not {"role", "access_level"}.isdisjoint(fields)
    if is_membership or (method == "PUT" and ending[:1] != ["admin"] and "access" in kinds_of(ending[:1])):
        yield "access"
    if fields.get("private") == "false" or fields.get("visibility") == "public":
        yield "public"


def _by_new_state(fields: dict[str, str], nouns: frozenset[str]) -> Behaviour | None:
    """What an update does by the state that it sets: `enabled: false` disables. None if it sets no such state."""
    arguments = [Argument(name.lower(), name, BOOLEANS.get(value, value)) for name, value in fields.items()]
    verbs = states_in(arguments) + (["disable"] if "off" in hints_in("", arguments) else [])
    things = nouns & AT_STAKE
    return behaviour_of(meaning_of(verbs[:1]).acting_on(things)) if verbs and things else None
