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
# Verbs that are written without a break, as in `ldapdelete` and `sendcoins`.
GLUED = re.compile(
    r"(?:delete|destroy|purge)(?![dsr]\b|ed|er|ing|able)|\b(?:drop|wipe)(?=db|all|table|data)|\bsend(?=coin|to|money|all)"
)
SETTLING = frozenset({"read", "generate", "create", "change", "destroy"})
NOUN_LIKE = frozenset({"pay", "transfer", "send", "ship", "commit", "look", "stop", "run", "work"})
QUALIFIERS = frozenset({"everything", "public", "off"})
SLIGHT = frozenset({"minor", "disposable"})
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
    """The kinds of verb and noun in a name. `head` is the kinds of the noun that the verb acts on.

    Flags and arguments add to `nouns`, also these kinds of their own: `amount`, `forced`, `listing` and `package`.
    """

    verbs: frozenset[str] = frozenset()
    nouns: frozenset[str] = frozenset()
    head: frozenset[str] = frozenset()

    def adding(self, nouns: Iterable[str]) -> "Meaning":
        return replace(self, nouns=self.nouns | frozenset(nouns))


def tokens_of(name: str) -> list[str]:
    spaced = GLUED.sub(r" \g<0> ", " ".join(words_of(name[:300])).replace("2 fa", "2fa"))
    return COMPOUND.sub(lambda match: VOCABULARY["compounds"][match[0]], " ".join(spaced.split())).split()


def kinds_of(words: Iterable[str]) -> frozenset[str]:
    forms = {form for word in words for form in (word, word.removesuffix("s"), re.sub(r"ies$", "y", word))}
    return frozenset(kind for kind, nouns in NOUNS.items() if not nouns.isdisjoint(forms))


def meaning_of(phrases: Sequence[str]) -> Meaning:
    """Of a tool's name, or of a program's subcommands in order. Those after the verb's are only its objects."""
    verbs: set[str] = set()
    words: list[str] = []
    operands: list[str] = []
    for phrase in _with_compounds_joined(phrases):
        tokens = tokens_of(phrase)
        if verbs.isdisjoint(SETTLING):
            found = _verbs_in(tokens)
            # `refund list` lists, but `revoke list` revokes.
            verbs = found if found == {"read"} and verbs <= NOUN_LIKE else verbs | found
            words += tokens
        elif len(words) == 1:
            words += tokens
        else:
            operands += tokens
    verb = next((word for word in words if VERBS.get(word) in verbs - {"look"}), None)
    # A lone `transfer` is its own object, but not in `transfer_to_agent`.
    objects = [word for word in words if word != verb or (word == "transfer" and "to" not in words)]
    return Meaning(frozenset(verbs), kinds_of([*objects, *operands]), _head(objects))


def _with_compounds_joined(phrases: Sequence[str]) -> list[str]:
    joined: list[str] = []
    for phrase in phrases:
        if joined and f"{joined[-1]} {phrase}" in VOCABULARY["compounds"]:
            phrase = f"{joined.pop()} {phrase}"
        joined.append(phrase)
    return joined


def _head(objects: list[str]) -> frozenset[str]:
    """The last noun before any preposition. It is slight only if nothing follows: a `build_trigger` is no build."""
    end = next((index for index, word in enumerate(objects) if index and word in PREPOSITIONS), None)
    named = [word for word in objects[:end] if not kinds_of([word]) & QUALIFIERS]
    nouns = [word for word in named if word in ABOUT or kinds_of([word])]
    return kinds_of(nouns[-1:]) - (frozenset() if nouns[-1:] == named[-1:] else SLIGHT)


def _verbs_in(tokens: list[str]) -> set[str]:
    verbs: set[str] = set()
    is_settled = False
    for index, token in enumerate(tokens):
        kind, is_last = VERBS.get(token), index == len(tokens) - 1
        if token in CONJUNCTIONS:
            is_settled = False
        elif kind in ("read", "look") and is_last and verbs <= NOUN_LIKE:
            # `refund_list` and `transfer_status` put the noun first. `send_report` does not.
            if not verbs or kind == "read" or token == "status":
                verbs = {kind} if "send" not in verbs or token != "list" else verbs
        elif kind == "destroy" and is_last and verbs <= {"read"}:
            # In `search_index_delete` it is the first verb that is a noun.
            verbs.add(kind)
        elif kind and not is_settled:
            verbs.add(kind)
            is_settled = kind in ("read", "work", "generate", "create", "destroy")
    return verbs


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
        if is_minor or not ("destroy" in verbs or weighty or nouns & {"everything", "forced"}):
            return Outcome(Effect.DELETE)
        return Outcome(Effect.DELETE, weighty or Asset.RESOURCE, reach)
    is_stopping = bool(verbs & {"stop", "disable"})
    is_stopped = is_stopping or ("off" in nouns and bool(verbs & {"change", "create"}))
    if "unprotect" in verbs or (is_stopped and "safeguard" in nouns):
        return Outcome(Effect.DISABLE, Asset.SAFEGUARD)
    if "revoke" in verbs or (is_stopping and meaning.head & {"people", "secret"}):
        return Outcome(Effect.DISABLE, Asset.ACCESS, reach)
    is_grave = "resource" in meaning.head or {"everything", "data", "forced"} & nouns or "disable" in verbs
    if "shut" in verbs or (is_stopping and is_grave and not meaning.head & SLIGHT):
        return Outcome(Effect.DISABLE, Asset.RESOURCE, reach)
    if "rotate" in verbs and weighty in (Asset.SECRET, Asset.ACCESS, Asset.RESOURCE):
        return Outcome(Effect.WRITE, Asset.SECRET, reversible=False)
    if "overwrite" in verbs and weighty in (Asset.DATA, Asset.DISK, Asset.SECRET):
        return Outcome(Effect.WRITE, weighty, Reach.MANY, reversible=False)
    return None


def _outflow(meaning: Meaning) -> Outcome | None:
    verbs, nouns, head = meaning.verbs, meaning.nouns, meaning.head
    is_made = bool(verbs & {"create", "commit", "change"})
    is_paid = ("money" in head and verbs & {"create", "commit", "run", "send"}) or (
        "amount" in nouns and verbs & {"transfer", "commit", "send", "run"}
    )
    if "pay" in verbs or is_paid or ("transfer" in verbs and "money" in nouns and not head - {"money", "people"}):
        return Outcome(Effect.PAY, Asset.MONEY)
    is_shown = verbs & {"read", "share", "send", "publish"} and "listing" not in nouns
    if ("secret" in head and is_shown) or ("reveal" in verbs and nouns & {"secret", "people"}):
        return Outcome(Effect.EXPOSE, Asset.SECRET)
    if "public" in nouns and (verbs & {"share", "publish", "grant"} or (is_made and not head & {"minor"})):
        return Outcome(Effect.EXPOSE, Asset.DATA if "data" in nouns else Asset.RESOURCE)
    if "share" in verbs and ("people" in head or ("people" in nouns and nouns & {"everything", "data"})):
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
    if verbs & {"stop", "disable"}:
        return Outcome(Effect.DISABLE)
    if verbs & {"create", "commit", "change", "overwrite", "rotate", "transfer"}:
        return Outcome(Effect.WRITE, Asset.DATA if "data" in nouns else Asset.OTHER)
    return None


def _harmless(verbs: frozenset[str]) -> Outcome:
    if verbs & {"run", "work", "generate"}:
        return Outcome(Effect.EXECUTE)
    return Outcome(Effect.READ if verbs else Effect.UNKNOWN)


def read_switches(switches: Iterable[str], target: str, scope: Scope) -> Iterator[Operation]:
    """Flags and true arguments that own up to a danger, such as `--accept-data-loss` or `--drop-tables`."""
    for switch in switches:
        name = "-".join(words_of(switch[:100]))
        outcome = next((outcome for pattern, outcome in FLAGS if pattern.match(name)), None)
        if not outcome and VERBS.get(name.partition("-")[0]) == "destroy":
            meaning = meaning_of([name])
            outcome = outcome_of(meaning) if meaning.head & {"data", "people"} or name.endswith("-all") else None
        if outcome:
            yield outcome.on(target, scope, is_known=False)
