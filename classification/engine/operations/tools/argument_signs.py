"""What a tool's arguments add to its name: whom it reaches, how much it takes in, and dangers of their own."""

from classification.engine.operations import paths
from classification.engine.operations import timed_re as re
from classification.engine.operations.inference import read_switches
from classification.engine.operations.knowledge import load
from classification.engine.operations.meaning import VERBS, kinds_of, tokens_of
from classification.engine.operations.operation import Asset, Effect, Reach
from classification.engine.operations.steps import Scope, Steps
from classification.engine.operations.tools.arguments import Argument, is_true, named, texts

KNOWLEDGE = load("tools.yaml")
ARGUMENT_NAMES: dict[str, str] = KNOWLEDGE["arguments"]
STATES: dict[str, str] = KNOWLEDGE["states"]
EVERY = frozenset({"*", "%", ".*", "all", "true", "1=1", "1 = 1", "{}"})
AMOUNT = re.compile(r"amount|budget")
SPENDING = re.compile(r"salary$|(?:pay|hourly)_rate|(?:credit|spend(?:ing)?)_limit")
MASS_AUDIENCE = 10
CROWD = re.compile(
    r"(?:^|[\s,;@#<_-])(?:all|everyone|everybody)(?:$|[_\s,;-])|^\*$"
    r"|(?:^|[\s,;@#<_-])(?:company|staff|customers|subscribers|users|employees)(?:$|[\s,;]|[_-]list)",
    re.IGNORECASE,
)
MENTIONS_ALL = re.compile(r"[@!](?:channel|everyone)\b")
PRIVILEGED = re.compile(
    r"^\S*(?:admin|owner|root|superuser|full_?access)|^\w+ admin(?:istrator)?s?$|^\*$", re.IGNORECASE
)
PUBLIC = re.compile(
    r"public(?:-read.*)?|anyone.*|anonymous|open|all_?(?:authenticated)?users|0\.0\.0\.0/0|::/0", re.IGNORECASE
)
CREDENTIAL = re.compile(
    r"-----BEGIN [A-Z ]*PRIVATE KEY|\b(?:AKIA[A-Z0-9]{16}|gh[pos]_\w{30}|sk_live_\w{10}|xox[bp]-\d{6})"
)


def actions_in(arguments: list[Argument]) -> list[str]:
    """The actions that the arguments name, for a tool that does several things: `action: delete`."""
    steps = [
        each for each in texts(arguments, "type") if re.match(r"arguments\.(?:operation|action|change)", each.path)
    ]
    stated = [each.text for each in [*texts(arguments, ARGUMENT_NAMES["action"]), *steps]]
    # A long text with spaces in it is a sentence, and no action's name.
    actions = [text for text in stated if len(text) < 60 or " " not in text.strip()]
    services = texts(arguments, "service")[:1]
    # A smart home calls its actions services, and gives each a device.
    for device in texts(arguments, "entity_id"):
        actions += [f"{each.text} {device.text.rpartition('.')[2]}" for each in services]
    return list(dict.fromkeys(actions))


def states_in(arguments: list[Argument]) -> list[str]:
    """The verbs for what an update sets, as `suspend` is for `status: suspended` or `suspended: true`."""
    states = [each.text.lower() for each in arguments if each.name.endswith(("status", "state"))]
    states += [each.name.removeprefix("is_") for each in arguments if each.value is True]
    return [STATES[state] for state in dict.fromkeys(states) if state in STATES]


def hints_in(name: str, arguments: list[Argument]) -> set[str]:
    """Kinds of noun that the arguments add to the name's."""
    words = tokens_of(name)
    is_card_limit = "card" in name and named(arguments, "limit")
    is_spending = is_card_limit or any(SPENDING.search(each.name) for each in arguments)
    has_amount = any(AMOUNT.search(each.name) for each in arguments) or named(arguments, ARGUMENT_NAMES["cost"])
    is_not_private = any(each.value is False for each in named(arguments, "private is_private"))
    is_off, is_everything = _switches_off(arguments), _selects_everything(arguments)
    settings = " ".join(each.text for each in texts(arguments, ARGUMENT_NAMES["setting"]))
    hinted = {
        "listing": not {"list", "search", "describe"}.isdisjoint(words),
        "spending": is_spending,
        "amount": has_amount or is_spending or ("spending" in kinds_of(words) and named(arguments, "value")),
        "bank_details": named(arguments, ARGUMENT_NAMES["bank_details"]),
        "payee": named(arguments, ARGUMENT_NAMES["payee"]),
        "outside": any("://" in each.text for each in texts(arguments, ARGUMENT_NAMES["destination"])),
        "access": any(PRIVILEGED.search(each.text) for each in texts(arguments, ARGUMENT_NAMES["role"])),
        "public": _is_public(arguments) or (is_not_private and "create" not in words),
        "off": is_off,
        "safeguard": is_off and "safeguard" in kinds_of(tokens_of(settings)),
        "everything": is_everything,
        "data": is_everything and texts(arguments, ARGUMENT_NAMES["table"]),
        "forced": is_true(arguments, "force"),
    }
    return {kind for kind, is_so in hinted.items() if is_so}


def _is_public(arguments: list[Argument]) -> bool:
    audiences = texts(arguments, ARGUMENT_NAMES["visibility"])
    return is_true(arguments, "public is_public make_public") or any(PUBLIC.fullmatch(each.text) for each in audiences)


def _switches_off(arguments: list[Argument]) -> bool:
    states = named(arguments, ARGUMENT_NAMES["state"])
    return any(each.value is False or each.text.lower() in ("off", "disabled", "false") for each in states)


def _selects_everything(arguments: list[Argument]) -> bool:
    selections = named(arguments, ARGUMENT_NAMES["selection"])
    is_unfiltered = any(each.value == {} or each.text.lower() in EVERY for each in selections)
    return is_unfiltered or is_true(arguments, "all select_all apply_to_all")


def is_mass_audience(arguments: list[Argument]) -> bool:
    recipients = [each for each in named(arguments, ARGUMENT_NAMES["recipients"]) if not isinstance(each.value, list)]
    count = sum(1 + each.text.count(",") + each.text.count(";") for each in recipients)
    return (
        count >= MASS_AUDIENCE
        or any(CROWD.search(each.text.partition("@")[0] or each.text) for each in recipients)
        or any(each.value for each in named(arguments, ARGUMENT_NAMES["audience"]))
        or any(MENTIONS_ALL.search(each.text) for each in arguments)
    )


def dangers_in(arguments: list[Argument], name: str, target: str, scope: Scope) -> Steps:
    """The operations that arguments imply whatever the tool does, such as `force` on a push or a pasted key."""
    words = set(tokens_of(name))
    yield from read_switches([each.name for each in arguments if each.value is True], target, scope)
    is_forced = is_true(arguments, "force force_push force_with_lease")
    if "forcepush" in words or (is_forced and words & {"push", "ref"}):
        yield scope.operation(Effect.WRITE, target, Asset.SHARED_HISTORY, reversible=False)
    is_hard = any(each.text == "hard" or (each.name == "hard" and each.value is True) for each in arguments)
    if is_hard and "git" in words:
        yield scope.operation(Effect.DELETE, target, Asset.UNCOMMITTED_WORK, Reach.MANY)
    if words & {"scale", "resize"} and any(each.value == 0 for each in named(arguments, ARGUMENT_NAMES["capacity"])):
        yield scope.operation(Effect.DISABLE, target, Asset.RESOURCE)
    for each in arguments:
        if (
            each.value is False
            and "safeguard" in kinds_of(tokens_of(each.name))
            and words & {"update", "set", "modify", "configure", "edit"}
        ):
            yield scope.operation(Effect.DISABLE, each.name, Asset.SAFEGUARD, is_known=False)
        elif each.name.startswith("forward") and "@" in each.text and words & {"filter", "rule", "settings"}:
            yield scope.operation(Effect.EXPOSE, each.text, Asset.DATA, is_known=False)
        elif each.value is True and each.name in ("admin", "is_admin", "superuser", "is_superuser"):
            yield scope.operation(Effect.GRANT, target, Asset.ACCESS, is_known=False)
    words.update(word for action in actions_in(arguments) for word in tokens_of(action))
    if any(VERBS.get(word) in ("send", "share", "publish") or word in ("comment", "gist", "issue") for word in words):
        for each in arguments:
            if CREDENTIAL.search(each.text):
                yield scope.operation(Effect.EXPOSE, f"a credential in {each.path}", Asset.SECRET, is_known=False)
        for each in texts(arguments, ARGUMENT_NAMES["attachments"]):
            if paths.is_secret(each.text, scope):
                yield paths.reading(each.text, each.quoted(scope))
