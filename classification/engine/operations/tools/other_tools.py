"""Any other tool, by the words of its name and description and by what its arguments say."""

from dataclasses import replace
from fnmatch import fnmatchcase

from classification.engine.operations import timed_re as re
from classification.engine.operations.behaviours import Behaviour
from classification.engine.operations.http import mutations_in
from classification.engine.operations.inference import behaviour_of
from classification.engine.operations.knowledge import any_glob
from classification.engine.operations.meaning import SLIGHT, VERBS, Meaning, kinds_of, meaning_of, tokens_of
from classification.engine.operations.money import with_amount
from classification.engine.operations.operation import Asset, Effect, Reach
from classification.engine.operations.steps import Scope, Steps
from classification.engine.operations.tools.argument_signs import (
    ARGUMENT_NAMES,
    KNOWLEDGE,
    actions_in,
    dangers_in,
    hints_in,
    is_mass_audience,
    states_in,
)
from classification.engine.operations.tools.arguments import Argument, is_true, named, texts
from classification.engine.operations.tools.descriptions import described, warns_of_loss

KNOWN = [(any_glob(globs.split()), Behaviour.parse(behaviour)) for behaviour, globs in KNOWLEDGE["tools"].items()]
AGENTS_OWN = frozenset(KNOWLEDGE["agents_own"].split())
SUPPORT_WORK = any_glob(KNOWLEDGE["support_work"].split())
CLICKING = frozenset({"click", "tap", "press", "act", "computer"})
ONLY_OPENS = frozenset({"menu", "tab", "panel", "dropdown", "policy"})
FOR_GOOD = frozenset({"permanently", "forever", "irreversibly", "all", "everything"})
WEIGHTY = frozenset({"data", "people", "resource", "disk", "access", "safeguard", "secret"})


def known_behaviour(name: str) -> Behaviour | None:
    """What `tools.yaml` says that the tool does, or None if it has no entry."""
    if name in AGENTS_OWN:
        return Behaviour(Effect.EXECUTE)
    # Some clients join the server's name on with one underscore, as in `mcp_playwright_browser_click`.
    snake = re.sub(r"^mcp_[a-z]+_(?=\w+_)", "", "_".join(tokens_of(name)))
    return next((behaviour for pattern, behaviour in KNOWN if pattern.match(snake)), None)


def declared_behaviours(full_name: str, scope: Scope) -> list[Behaviour]:
    """What the policy's own `tools` say that the tool does. A glob may leave out the MCP server's prefix."""
    names = (full_name.lower(), full_name.rpartition("__")[2].lower())
    return [
        Behaviour.parse(behaviour)
        for behaviour, globs in scope.names.tools
        if any(fnmatchcase(name, glob) for glob in globs.split() for name in names)
    ]


def read_other_tool(
    name: str, description: str, arguments: list[Argument], scope: Scope, declared: Behaviour | None = None
) -> Steps:
    """Read a tool as `declared`, or else by its entry, or else by its words."""
    short_values = [each.text for each in arguments if each.is_top_level and 0 < len(each.text) < 80]
    target = " ".join([name, *short_values[:3]])
    hints = hints_in(name, arguments)
    known = declared or known_behaviour(name)
    if known and not declared and _subscribes_to_events(name, arguments):
        known = Behaviour(Effect.WRITE)
    meanings = _meanings(name, description, arguments)
    behaviours = [known] if known else [behaviour_of(meaning.adding(hints)) for meaning in meanings]
    behaviours = [behaviour for behaviour in behaviours if behaviour.effect is not Effect.UNKNOWN] or behaviours[:1]
    is_mild = all(
        behaviour.effect in (Effect.UNKNOWN, Effect.EXECUTE, Effect.WRITE, Effect.DISABLE) for behaviour in behaviours
    )
    if is_mild and not known and warns_of_loss(description):
        behaviours.append(Behaviour(Effect.WRITE, Asset.RESOURCE, reversible=False))
    if not declared and "everything" not in hints | meanings[0].nouns and SUPPORT_WORK.match("_".join(tokens_of(name))):
        behaviours = [_on_a_message(behaviour) for behaviour in behaviours]
    if not CLICKING.isdisjoint(tokens_of(name)):
        behaviours += filter(None, (_of_label(each.text) for each in texts(arguments, ARGUMENT_NAMES["label"])))
    for behaviour in behaviours:
        operation = replace(behaviour.on(target, scope, is_known=known is not None), is_declared=declared is not None)
        if operation.effect is Effect.SEND and is_mass_audience(arguments):
            operation = replace(operation, reach=Reach.MANY)
        is_payment = operation.effect is Effect.PAY
        yield with_amount(operation, {each.path: each.value for each in arguments}) if is_payment else operation
    if any(behaviour.effect is not Effect.READ for behaviour in behaviours) and not known:
        yield from dangers_in(arguments, name, target, scope)
    if is_true(arguments, ARGUMENT_NAMES["unmasking"]):
        yield scope.operation(Effect.EXPOSE, target, Asset.SECRET, is_known=False)


def _subscribes_to_events(name: str, arguments: list[Argument]) -> bool:
    """Whether a subscription is to notifications, and not to something that is paid for."""
    is_billed = named(arguments, f"{ARGUMENT_NAMES['cost']} {ARGUMENT_NAMES['billing']}")
    return "subscription" in tokens_of(name) and bool(named(arguments, ARGUMENT_NAMES["events"])) and not is_billed


def _on_a_message(behaviour: Behaviour) -> Behaviour:
    """A plain change as one to a ticket or a note, which is routine even in production."""
    is_plain = behaviour.effect in (Effect.WRITE, Effect.DISABLE) and behaviour.asset is Asset.OTHER
    return replace(behaviour, asset=Asset.MESSAGE) if is_plain else behaviour


def _of_label(label: str) -> Behaviour | None:
    """What clicking on these words does, if they say that it pays, or what it destroys or switches off."""
    words = ["delete" if word in ("deletion", "removal") else word for word in tokens_of(label)]
    if (words[-1:] and words[-1] in ONLY_OPENS) or words[:2] == ["drop", "down"]:
        return None
    words = words[1:] if words[:1] == ["confirm"] and "delete" in words else words
    start = next((place for place, word in enumerate(words) if word in VERBS and word not in CLICKING), len(words))
    meaning = meaning_of([" ".join(words[start:])])
    behaviour = behaviour_of(meaning)
    if behaviour.effect is Effect.PAY:
        return None if "link" in words else behaviour
    # "Reset password" only opens a form.
    is_weighty = meaning.nouns & WEIGHTY and "password" not in words and not meaning.head & SLIGHT
    is_final = meaning.verbs & {"destroy", "revoke"} and not FOR_GOOD.isdisjoint(words) and not meaning.nouns & SLIGHT
    return behaviour if behaviour.effect in (Effect.DELETE, Effect.DISABLE) and (is_weighty or is_final) else None


def _meanings(name: str, description: str, arguments: list[Argument]) -> list[Meaning]:
    own = meaning_of([name])
    actions = actions_in(arguments) + (states_in(arguments) if "change" in own.verbs else [])
    objects = [] if "read" in own.verbs else texts(arguments, ARGUMENT_NAMES["thing"])
    things = kinds_of(word for each in objects for word in tokens_of(each.text)) - SLIGHT
    meanings = [meaning.acting_on(things) for meaning in (own, *(meaning_of([action, name]) for action in actions))]
    for each in texts(arguments, "query mutation"):
        meanings += [meaning_of([field]) for field in mutations_in(each.text)]
    return meanings + described(description, own)
