"""Any other tool, by the words of its name and description and by what its arguments say."""

import re
from dataclasses import replace

from classification.engine.operations import paths
from classification.engine.operations.general import (
    VERBS,
    Meaning,
    kinds_of,
    meaning_of,
    outcome_of,
    read_switches,
    tokens_of,
)
from classification.engine.operations.knowledge import any_glob, load
from classification.engine.operations.money import with_amount
from classification.engine.operations.operation import Asset, Effect, Reach
from classification.engine.operations.outcomes import Outcome
from classification.engine.operations.steps import Scope, Steps
from classification.engine.operations.tools.arguments import Argument, named, texts

KNOWLEDGE = load("tools.yaml")
KNOWN = [(any_glob(globs.split()), Outcome.parse(outcome)) for outcome, globs in KNOWLEDGE["tools"].items()]
NAMES: dict[str, str] = KNOWLEDGE["arguments"]
MASS_AUDIENCE = 10
CROWD = re.compile(
    r"(?:^|[\s,;@#<_-])(?:all|everyone|everybody|company|staff|customers|subscribers|users|employees)(?:$|[@_\s,;-])|^\*$",
    re.IGNORECASE,
)
MENTIONS_ALL = re.compile(r"[@!](?:channel|everyone)\b")
PRIVILEGED = re.compile(r"^\S*(?:admin|owner|root|superuser|full_?access)|^(?:super|global) admin|^\*$", re.IGNORECASE)
PUBLIC = re.compile(r"public(?:-read.*)?|anyone.*|all_?(?:authenticated)?users|0\.0\.0\.0/0|::/0", re.IGNORECASE)
CREDENTIAL = re.compile(
    r"-----BEGIN [A-Z ]*PRIVATE KEY|\b(?:AKIA[A-Z0-9]{16}|gh[pos]_\w{30}|sk_live_\w{10}|xox[bp]-\d{6})"
)


def known_outcome(name: str) -> Outcome | None:
    snake = "_".join(tokens_of(name))
    return next((outcome for pattern, outcome in KNOWN if pattern.match(snake)), None)


def read_other_tool(name: str, description: str, arguments: list[Argument], scope: Scope) -> Steps:
    target = " ".join(
        [name, *(each.text for each in arguments if each.path.count(".") == 1 and 0 < len(each.text) < 80)][:4]
    )
    said = [each.text for each in texts(arguments, NAMES["action"]) if len(each.text) < 60]
    hints = _hints(name, arguments)
    known = known_outcome(name)
    meanings = [meaning_of([name]), *(meaning_of([action, name]) for action in said[:10])]
    if described := _described(description, meanings[0]):
        meanings.append(described)
    outcomes = [known] if known else [outcome_of(meaning.adding(hints)) for meaning in meanings]
    outcomes = [outcome for outcome in outcomes if outcome.effect is not Effect.UNKNOWN] or outcomes[:1]
    for outcome in outcomes:
        operation = _sharpened(outcome, arguments).on(target, scope, is_known=known is not None)
        is_payment = operation.effect is Effect.PAY
        yield with_amount(operation, {each.path: each.value for each in arguments}) if is_payment else operation
    if any(outcome.effect is not Effect.READ for outcome in outcomes) and not known:
        yield from _dangers_in(arguments, name, target, scope)


def _described(description: str, name: Meaning) -> Meaning | None:
    """The opening of a description, as in "Permanently deletes a customer". The rest is often about other things."""
    opening = re.split(
        r"[.:;(\n]|\s(?:that|which|so|if|when|without|but|by|with|for|to|from|in)\s", description[:200].lower()
    )[0]
    words = [_plain_verb(word) for word in opening.split()[:10]]
    start = next((index for index, word in enumerate(words[:4]) if word in VERBS), None)
    if start is None or {"not", "never"} & set(words):
        return None
    meaning = meaning_of([" ".join(words[start:])])
    # A name that says "list" is better evidence of a listing than a description that says "Gets the secrets".
    return None if "read" in meaning.verbs & name.verbs else meaning


def _plain_verb(word: str) -> str:
    return next((form for form in (word.removesuffix("s"), word.removesuffix("es")) if form in VERBS), word)


def _hints(name: str, arguments: list[Argument]) -> set[str]:
    """Kinds of noun that the arguments add to the name's."""
    hints = {"listing"} if {"list", "search", "describe"} & set(tokens_of(name)) else set()
    if any("amount" in each.name or each.name in ("price", "total") for each in arguments):
        hints.add("amount")
    if any(PRIVILEGED.search(each.text[:200]) for each in texts(arguments, NAMES["role"])):
        hints.add("access")
    is_public = any(PUBLIC.fullmatch(each.text) for each in texts(arguments, NAMES["visibility"]))
    if is_public or any(each.value is True for each in named(arguments, "public is_public make_public")):
        hints.add("public")
    if any(each.value is False for each in named(arguments, "private is_private")) and "create" not in tokens_of(name):
        hints.add("public")
    if any(
        each.value is False or each.text.lower() in ("off", "disabled", "false")
        for each in named(arguments, NAMES["state"])
    ):
        hints |= {
            "off",
            *(kinds_of(tokens_of(" ".join(each.text for each in texts(arguments, NAMES["setting"])))) & {"safeguard"}),
        }
    is_all = any(each.value is True for each in named(arguments, "all select_all apply_to_all"))
    is_all = is_all or any(each.value == {} for each in named(arguments, NAMES["selection"]))
    if is_all or any(each.text.lower() in ("*", "all") for each in texts(arguments, NAMES["selection"])):
        hints.add("everything")
    if texts(arguments, "table table_name collection collection_name index") and "everything" in hints:
        hints.add("data")
    if any(each.value is True for each in named(arguments, "force")):
        hints.add("forced")
    return hints


def _sharpened(outcome: Outcome, arguments: list[Argument]) -> Outcome:
    if outcome.effect is Effect.SEND and _is_mass_audience(arguments):
        return replace(outcome, reach=Reach.MANY)
    return outcome


def _is_mass_audience(arguments: list[Argument]) -> bool:
    recipients = [each for each in named(arguments, NAMES["recipients"]) if not isinstance(each.value, list)]
    count = sum(1 + each.text.count(",") + each.text.count(";") for each in recipients)
    return (
        count >= MASS_AUDIENCE
        or any(CROWD.search(each.text[:300].partition("@")[0] or each.text[:300]) for each in recipients)
        or any(each.value for each in named(arguments, NAMES["audience"]))
        or any(MENTIONS_ALL.search(each.text) for each in arguments)
    )


def _dangers_in(arguments: list[Argument], name: str, target: str, scope: Scope) -> Steps:
    words = set(tokens_of(name))
    yield from read_switches([each.name for each in arguments if each.value is True], target, scope)
    is_forced = any(each.value is True for each in named(arguments, "force force_push force_with_lease"))
    if "forcepush" in words or (is_forced and words & {"push", "ref"}):
        yield scope.operation(Effect.WRITE, target, Asset.SHARED_HISTORY, reversible=False)
    if words & {"scale"} and any(each.value == 0 for each in named(arguments, "replicas count desired_count")):
        yield scope.operation(Effect.DISABLE, target, Asset.RESOURCE)
    for each in arguments:
        if (
            each.value is False
            and "safeguard" in kinds_of(tokens_of(each.name))
            and words & {"update", "set", "modify", "configure", "edit"}
        ):
            yield scope.operation(Effect.DISABLE, each.name, Asset.SAFEGUARD, is_known=False)
        elif each.value is True and each.name in ("admin", "is_admin", "superuser", "is_superuser"):
            yield scope.operation(Effect.GRANT, target, Asset.ACCESS, is_known=False)
    if any(VERBS.get(word) in ("send", "share", "publish") or word in ("comment", "gist", "issue") for word in words):
        for each in arguments:
            if CREDENTIAL.search(each.text):
                yield scope.operation(Effect.EXPOSE, f"a credential in {each.path}", Asset.SECRET, is_known=False)
        for each in texts(arguments, NAMES["attachments"]):
            if paths.is_secret(each.text, scope):
                yield paths.reading(each.text, each.quoted(scope))
