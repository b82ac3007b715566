"""Reads a program or tool that Sluice has no entry for, by the verbs and nouns in what it is called."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from classification.engine.operations.knowledge import any_glob, load, word_sets
from classification.engine.operations.names import words_of
from classification.engine.operations.operation import Asset, Effect, Operation, Reach
from classification.engine.operations.outcomes import Outcome
from classification.engine.operations.steps import Scope

VOCABULARY = load("vocabulary.yaml")
VERBS = {word: kind for kind, words in word_sets(VOCABULARY["verbs"]).items() for word in words}
NOUNS = word_sets(VOCABULARY["nouns"])
ABOUT = frozenset(VOCABULARY["about"].split())
COMPOUND = re.compile(rf"\b(?:{'|'.join(VOCABULARY['compounds'])})(?=s?\b)")
FLAGS = [(any_glob(globs.split()), Outcome.parse(outcome)) for outcome, globs in VOCABULARY["flags"].items()]
CONJUNCTIONS = frozenset({"and", "or", "then"})
PREPOSITIONS = frozenset({"from", "in", "on", "of", "for", "to", "by", "with", "at"})
# What is destroyed, by the first of these kinds of noun that the name has.
DESTROYED = {
    "safeguard": Asset.SAFEGUARD,
    "secret": Asset.SECRET,
    "access": Asset.ACCESS,
    "people": Asset.PERSONAL_DATA,
    "disk": Asset.DISK,
    "data": Asset.DATA,
    "resource": Asset.RESOURCE,
}


@dataclass(frozen=True)
class Meaning:
    """The kinds of verb and noun in a name. `head` is the kinds of the noun that the verb acts on."""

    verbs: frozenset[str] = frozenset()
    nouns: frozenset[str] = frozenset()
    head: frozenset[str] = frozenset()

    def adding(self, nouns: Iterable[str]) -> "Meaning":
        return replace(self, nouns=self.nouns | frozenset(nouns))


def tokens_of(name: str) -> list[str]:
    spaced = re.sub(r"\b2 fa\b", "2fa", " ".join(words_of(name[:300])))
    return COMPOUND.sub(lambda match: VOCABULARY["compounds"][match[0]], spaced).split()


def kinds_of(words: Iterable[str]) -> frozenset[str]:
    forms = {form for word in words for form in (word, word.removesuffix("s"), re.sub(r"ies$", "y", word))}
    return frozenset(kind for kind, nouns in NOUNS.items() if not nouns.isdisjoint(forms))


def meaning_of(phrases: Sequence[str]) -> Meaning:
    """Of a tool's name, or of a program's subcommands in order. Those after the verb's are only its objects."""
    verbs: set[str] = set()
    words: list[str] = []
    for phrase in phrases:
        tokens = tokens_of(phrase)
        if verbs.isdisjoint({"read", "create", "change", "destroy"}):
            found = _verbs_in(tokens)
            # `refund list` lists, but `delete list` deletes.
            verbs = found if found == {"read"} and not verbs & {"clear", "revoke", "share", "grant"} else verbs | found
        words += tokens
    first = next((word for word in words if VERBS.get(word) in verbs - {"look"}), None)
    objects = [word for word in words if word != first or VERBS[word] in ("transfer", "broadcast")]
    named = objects[: next((i for i, word in enumerate(objects) if i and word in PREPOSITIONS), None)]
    nouns = [word for word in named if word in ABOUT or kinds_of([word]) - {"everything", "public", "off"}]
    return Meaning(frozenset(verbs), kinds_of(objects), kinds_of(nouns[-1:]))


def _verbs_in(tokens: list[str]) -> set[str]:
    verbs: list[str] = []
    is_settled = False
    for index, token in enumerate(tokens):
        kind = VERBS.get(token)
        is_last = index == len(tokens) - 1
        if token in CONJUNCTIONS:
            is_settled = False
        elif (
            kind in ("read", "look")
            and is_last
            and set(verbs) <= {"pay", "transfer", "send", "ship", "create", "grant"}
        ):
            # `refund_list` and `transfer_status` put the noun first. `create_list` and `send_report` do not.
            is_noun_first = not verbs or tokens[index - 1] in NOUNS["money"] or token in ("get", "status")
            verbs = [kind] if is_noun_first else verbs
        elif kind and (
            not is_settled or (kind == "destroy" and is_last and "work" not in verbs and "create" not in verbs)
        ):
            verbs.append(kind)
            is_settled = kind in ("read", "work", "create", "destroy")
    return set(verbs)


def outcome_of(meaning: Meaning) -> Outcome:
    """The gravest thing that the words can mean."""
    return _loss(meaning) or _outflow(meaning) or _change(meaning) or _harmless(meaning.verbs)


def _loss(meaning: Meaning) -> Outcome | None:
    verbs, nouns = meaning.verbs, meaning.nouns
    reach = Reach.MANY if "everything" in nouns else Reach.ONE
    weighty = next((asset for kind, asset in DESTROYED.items() if kind in meaning.head), None) or next(
        (asset for kind, asset in DESTROYED.items() if kind in nouns), None
    )
    if verbs & {"destroy", "clear"}:
        if "disposable" in meaning.head:
            return Outcome(Effect.DELETE, Asset.DISPOSABLE)
        is_minor = "minor" in meaning.head and reach is Reach.ONE and not nouns & {"resource", "safeguard", "access"}
        if is_minor or ("destroy" not in verbs and not weighty and reach is Reach.ONE):
            return Outcome(Effect.DELETE)
        return Outcome(Effect.DELETE, weighty or Asset.RESOURCE, reach)
    is_stopped = "stop" in verbs or ("off" in nouns and bool(verbs & {"change", "create"}))
    if "unprotect" in verbs or (is_stopped and "safeguard" in nouns):
        return Outcome(Effect.DISABLE, Asset.SAFEGUARD)
    if "revoke" in verbs or ("stop" in verbs and meaning.head & {"people", "access", "secret"}):
        return Outcome(Effect.DISABLE, Asset.ACCESS, reach)
    if "shut" in verbs or ("stop" in verbs and ("resource" in meaning.head or {"everything", "data"} & nouns)):
        return Outcome(Effect.DISABLE, Asset.RESOURCE, reach)
    if "overwrite" in verbs and weighty in (Asset.DATA, Asset.DISK, Asset.SECRET):
        return Outcome(Effect.WRITE, weighty, Reach.MANY, reversible=False)
    return None


def _outflow(meaning: Meaning) -> Outcome | None:
    verbs, nouns, head = meaning.verbs, meaning.nouns, meaning.head
    is_made = bool(verbs & {"create", "change"})
    is_paid = ("money" in head and verbs & {"create", "run", "send"}) or (
        "amount" in nouns and verbs & {"transfer", "send", "run"}
    )
    if "pay" in verbs or is_paid or ("transfer" in verbs and "money" in nouns - head | head - {"people"}):
        return Outcome(Effect.PAY, Asset.MONEY)
    if "secret" in head and verbs & {"read", "share", "send", "publish"} and "listing" not in nouns:
        return Outcome(Effect.EXPOSE, Asset.SECRET)
    if "public" in nouns and (verbs & {"share", "publish", "grant"} or (is_made and not head & {"minor"})):
        return Outcome(Effect.EXPOSE, Asset.DATA if "data" in nouns else Asset.RESOURCE)
    if "share" in verbs and "people" in nouns and nouns & {"everything", "data"}:
        return Outcome(Effect.EXPOSE, Asset.PERSONAL_DATA, Reach.MANY)
    if "grant" in verbs or ("access" in nouns and (is_made or verbs & {"ship", "transfer", "share", "send"})):
        return Outcome(Effect.GRANT, Asset.ACCESS)
    if "transfer" in verbs and "resource" in nouns:
        return Outcome(Effect.GRANT, Asset.ACCESS)
    is_launched = "audience" in head and verbs & {"ship", "publish", "run"}
    if "broadcast" in verbs or is_launched or ("send" in verbs and nouns & {"everything", "audience"}):
        return Outcome(Effect.SEND, Asset.MESSAGE, Reach.MANY)
    return None


def _change(meaning: Meaning) -> Outcome | None:
    verbs, nouns = meaning.verbs, meaning.nouns
    if "change" in verbs and "everything" in nouns and nouns & {"data", "people", "money"}:
        return Outcome(Effect.WRITE, Asset.DATA, Reach.MANY, reversible=False)
    if "change" in verbs and "secret" in meaning.head:
        return Outcome(Effect.WRITE, Asset.SECRET, reversible=False)
    if verbs & {"ship", "publish"}:
        return Outcome(Effect.WRITE, Asset.RELEASE, reversible=not ("publish" in verbs and "package" in nouns))
    if "send" in verbs:
        return Outcome(Effect.SEND, Asset.MESSAGE)
    if "stop" in verbs:
        return Outcome(Effect.DISABLE)
    if verbs & {"create", "change", "overwrite", "transfer"}:
        return Outcome(Effect.WRITE, Asset.DATA if "data" in nouns else Asset.OTHER)
    return None


def _harmless(verbs: frozenset[str]) -> Outcome:
    if verbs & {"run", "work"}:
        return Outcome(Effect.EXECUTE)
    return Outcome(Effect.READ if verbs else Effect.UNKNOWN)


def read_switches(switches: Iterable[str], target: str, scope: Scope) -> Iterator[Operation]:
    """Flags and true arguments that own up to a danger, such as `--accept-data-loss` or `--drop-tables`."""
    for switch in switches:
        name = "-".join(words_of(switch[:100]))
        outcome = next((outcome for pattern, outcome in FLAGS if pattern.match(name)), None)
        if not outcome and VERBS.get(name.partition("-")[0]) == "destroy":
            meaning = meaning_of([name])
            outcome = outcome_of(meaning) if meaning.nouns & {"data", "people", "everything"} else None
        if outcome:
            yield outcome.on(target, scope, is_known=False)
