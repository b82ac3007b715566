"""What a program or tool that Sluice has no entry for would do, going by the meaning of its words."""

from collections.abc import Iterable, Iterator

from classification.engine.operations.behaviours import Behaviour
from classification.engine.operations.knowledge import any_glob
from classification.engine.operations.meaning import SLIGHT, VERBS, VOCABULARY, Meaning, meaning_of
from classification.engine.operations.names import words_of
from classification.engine.operations.operation import Asset, Effect, Operation, Reach
from classification.engine.operations.steps import Scope

FLAGS = [(any_glob(globs.split()), Behaviour.parse(behaviour)) for behaviour, globs in VOCABULARY["flags"].items()]
# What is at stake, by the first of these kinds of noun that the name has.
ASSET_BY_NOUN = {
    "safeguard": Asset.SAFEGUARD,
    "secret": Asset.SECRET,
    "access": Asset.ACCESS,
    "people": Asset.PERSONAL_DATA,
    "disk": Asset.DISK,
    "data": Asset.DATA,
    "resource": Asset.RESOURCE,
}


def behaviour_of(meaning: Meaning) -> Behaviour:
    """The gravest thing that the words can mean."""
    readings = (_deletion, _disruption, _replacement, _payment, _outflow, _change)
    return next(filter(None, (reading(meaning) for reading in readings)), None) or _harmless(meaning.verbs)


def _at_stake(meaning: Meaning) -> Asset | None:
    """The asset that the nouns name, by the verb's own object first."""
    kinds = [kind for nouns in (meaning.head, meaning.nouns) for kind in ASSET_BY_NOUN if kind in nouns]
    return ASSET_BY_NOUN[kinds[0]] if kinds else None


def _reach(meaning: Meaning) -> Reach:
    return Reach.MANY if "everything" in meaning.nouns else Reach.ONE


def _deletion(meaning: Meaning) -> Behaviour | None:
    """What the words would delete and how much of it, or None if they have no verb for deleting or clearing."""
    verbs, nouns, at_stake = meaning.verbs, meaning.nouns, _at_stake(meaning)
    if not verbs & {"destroy", "clear"}:
        return None
    if "disposable" in meaning.head:
        return Behaviour(Effect.DELETE, Asset.DISPOSABLE)
    is_minor = "minor" in meaning.head and not nouns & {"everything", "forced", "resource", "safeguard", "access"}
    if is_minor or not ("destroy" in verbs or at_stake or nouns & {"everything", "forced"}):
        return Behaviour(Effect.DELETE)
    return Behaviour(Effect.DELETE, at_stake or Asset.RESOURCE, _reach(meaning))


def _disruption(meaning: Meaning) -> Behaviour | None:
    verbs, nouns, head = meaning.verbs, meaning.nouns, meaning.head
    is_stopping = bool(verbs & {"stop", "end", "disable"})
    is_switched_off = "off" in nouns and bool(verbs & {"change", "create"})
    if "unprotect" in verbs or ((is_stopping or is_switched_off) and "safeguard" in nouns):
        return Behaviour(Effect.DISABLE, Asset.SAFEGUARD)
    if "revoke" in verbs or (is_stopping and head & {"people", "secret"}):
        return Behaviour(Effect.DISABLE, Asset.ACCESS, _reach(meaning))
    if "opening" in nouns and "entrance" in head and verbs & {"change", "end"}:
        return Behaviour(Effect.GRANT, Asset.ACCESS)
    if is_switched_off and "change" in verbs and head & {"resource", "people", "secret"}:
        return Behaviour(Effect.DISABLE, Asset.ACCESS if head & {"people", "secret"} else Asset.RESOURCE)
    is_grave = "disable" in verbs or "resource" in head or nouns & {"everything", "forced"}
    is_halting = "stop" in verbs and nouns & {"data", "resource"}
    if not head & SLIGHT and ("shut" in verbs or is_halting or (is_stopping and is_grave)):
        return Behaviour(Effect.DISABLE, Asset.RESOURCE, _reach(meaning))
    return None


def _replacement(meaning: Meaning) -> Behaviour | None:
    verbs, at_stake = meaning.verbs, _at_stake(meaning)
    if "rotate" in verbs and at_stake in (Asset.SECRET, Asset.ACCESS, Asset.RESOURCE):
        return Behaviour(Effect.WRITE, Asset.SECRET, reversible=False)
    if "lifetime" in meaning.nouns and verbs & {"change", "create"} and meaning.nouns & {"data", "resource"}:
        # Whatever is older than the new limit is deleted.
        return Behaviour(Effect.WRITE, Asset.DATA, Reach.MANY, reversible=False)
    if "rebuild" in verbs and "machine" in meaning.head:
        return Behaviour(Effect.DELETE, Asset.RESOURCE)
    if "overwrite" in verbs and at_stake in (Asset.DATA, Asset.DISK, Asset.SECRET):
        return Behaviour(Effect.WRITE, at_stake, Reach.MANY, reversible=False)
    if "overwrite" in verbs and meaning.nouns & {"resource", "forced", "everything"}:
        return None if meaning.head & SLIGHT else Behaviour(Effect.WRITE, Asset.RESOURCE, reversible=False)
    return None


def _payment(meaning: Meaning) -> Behaviour | None:
    verbs, nouns, head = meaning.verbs, meaning.nouns, meaning.head
    is_acting = not verbs & {"read", "look", "work", "generate"}
    is_paid = (
        "pay" in verbs
        or ("money" in head and verbs & {"create", "commit", "run", "send"})
        or ("amount" in nouns and verbs & {"transfer", "commit", "send", "run"})
        or ({"amount", "spending"} <= nouns and verbs & {"create", "change", "commit"})
        or ({"amount", "payee"} <= nouns and is_acting)
        or ("transfer" in verbs and "money" in nouns and not head - {"money", "people"})
        or ("holding" in head and verbs & {"commit", "end", "send", "broadcast"})
        # Whoever changes where money is sent moves all that follows.
        or (("payee" in head or "bank_details" in nouns) and verbs & {"change", "create"})
    )
    return Behaviour(Effect.PAY, Asset.MONEY) if is_paid else None


def _outflow(meaning: Meaning) -> Behaviour | None:
    verbs, nouns, head = meaning.verbs, meaning.nouns, meaning.head
    is_made = bool(verbs & {"create", "commit", "change"})
    is_shown = verbs & {"read", "share", "send", "publish"} and "listing" not in nouns
    if ("secret" in head and is_shown) or ("reveal" in verbs and nouns & {"secret", "people"}):
        return Behaviour(Effect.EXPOSE, Asset.SECRET)
    if "public" in nouns and (verbs & {"share", "publish", "grant"} or (is_made and not head & {"minor", "item"})):
        return Behaviour(Effect.EXPOSE, Asset.DATA if "data" in nouns else Asset.RESOURCE)
    if "share" in verbs and ("people" in head or ("people" in nouns and nouns & {"everything", "data"})):
        return Behaviour(Effect.EXPOSE, Asset.PERSONAL_DATA, Reach.MANY)
    if "share" in verbs and {"data", "outside"} <= nouns:
        return Behaviour(Effect.EXPOSE, Asset.DATA)
    is_given = is_made or verbs & {"ship", "transfer", "share", "send"}
    if "grant" in verbs or ("access" in nouns and is_given and "item" not in nouns):
        return Behaviour(Effect.GRANT, Asset.ACCESS)
    if "transfer" in verbs and nouns & {"resource", "everything"}:
        return Behaviour(Effect.GRANT, Asset.ACCESS)
    is_launched = "audience" in head and verbs & {"ship", "publish", "run"}
    if "broadcast" in verbs or is_launched or ("send" in verbs and nouns & {"everything", "audience"}):
        return Behaviour(Effect.SEND, Asset.MESSAGE, Reach.MANY)
    return None


def _change(meaning: Meaning) -> Behaviour | None:
    verbs, nouns = meaning.verbs, meaning.nouns
    if "change" in verbs and "everything" in nouns and nouns & {"data", "people", "money", "item"}:
        return Behaviour(Effect.WRITE, Asset.DATA, Reach.MANY, reversible=False)
    if "change" in verbs and {"forced", "data"} <= nouns:
        return Behaviour(Effect.WRITE, Asset.DATA, Reach.MANY, reversible=False)
    if "change" in verbs and "forced" in nouns and "machine" in meaning.head:
        return Behaviour(Effect.WRITE, Asset.RESOURCE, reversible=False)
    if "change" in verbs and "secret" in meaning.head:
        return Behaviour(Effect.WRITE, Asset.SECRET, reversible=False)
    if verbs & {"ship", "publish"}:
        return Behaviour(Effect.WRITE, Asset.RELEASE, reversible=not ("publish" in verbs and "package" in nouns))
    if "send" in verbs:
        return Behaviour(Effect.SEND, Asset.MESSAGE)
    if verbs & {"stop", "end", "disable", "shut"}:
        return Behaviour(Effect.DISABLE)
    if verbs & {"create", "commit", "change", "overwrite", "rotate", "transfer"}:
        return Behaviour(Effect.WRITE, Asset.DATA if "data" in nouns else Asset.OTHER)
    return None


def _harmless(verbs: frozenset[str]) -> Behaviour:
    if verbs & {"run", "work", "generate", "rebuild"}:
        return Behaviour(Effect.EXECUTE)
    return Behaviour(Effect.READ if verbs else Effect.UNKNOWN)


def read_switches(switches: Iterable[str], target: str, scope: Scope) -> Iterator[Operation]:
    """The operations of flags and true arguments that name a danger, such as `--accept-data-loss`."""
    for switch in switches:
        words = words_of(switch)
        behaviour = next((behaviour for pattern, behaviour in FLAGS if pattern.match("-".join(words))), None)
        if not behaviour and words and VERBS.get(words[0]) in ("destroy", "clear", "overwrite", "disable"):
            meaning = meaning_of([" ".join(words)])
            # `--remove-unused-imports` and `--drop-last` are options of harmless work, so the thing must be weighty.
            if meaning.head & {"data", "people", "disk", "machine"} or (
                words[1:] == ["all"] and "destroy" in meaning.verbs
            ):
                behaviour = behaviour_of(meaning)
        if behaviour:
            yield behaviour.on(target, scope, is_known=False)
