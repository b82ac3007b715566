"""The verbs and nouns in what a tool or a subcommand is called, by the kinds in `vocabulary.yaml`."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from classification.engine.operations import timed_re as re
from classification.engine.operations.knowledge import load
from classification.engine.operations.names import words_of
from classification.engine.policy.vocabulary import by_kind

VOCABULARY = load("vocabulary.yaml")
VERBS = {word: kind for kind, words in by_kind(VOCABULARY["verbs"]).items() for word in words}
NOUNS = by_kind(VOCABULARY["nouns"])
ABOUT = frozenset(VOCABULARY["about"].split())
REPORTS = frozenset(VOCABULARY["reports"].split())
ALSO_NOUNS = frozenset(VOCABULARY["also_nouns"].split())
COMPOUNDS: dict[str, str] = VOCABULARY["compounds"]
COMPOUND = re.compile(rf"\b({'|'.join(COMPOUNDS)})s?\b")
# Verbs that are written without a break, as in `ldapdelete` and `sendcoins`.
GLUED = re.compile(
    r"(?<!\bun)(?<!auto)(?:delete|destroy|purge|remove)(?![dsr]\b|ed|er|ing|able)|\bsend(?=coin|to|money|all|many|payment)"
    r"|\b(?:del|drop|wipe|erase|remove|clear|reset|kill|flush)(?=db|all\b|table|data|disk|user|node|zone|conf)|\bpay(?=inv)"
)
# These are also the ends of other words, so they are split off only from a noun: `delgroup`, but not `model`.
SHORT_VERBS = "del|rm|drop|wipe|erase|remove|clear|reset|kill|flush|stop|disable|revoke|truncate"
GLUED_TO_NOUN = re.compile(rf"\b({SHORT_VERBS})([a-z]{{2,}})\b|\b([a-z]{{2,}}?)({SHORT_VERBS})\b")
TAKES_OPERANDS = frozenset({"read", "generate", "create", "change", "destroy"})
"""After a subcommand of one of these kinds come its operands."""
NOUN_LIKE = frozenset({"pay", "transfer", "send", "ship", "commit", "look", "stop", "end", "run", "work", "broadcast"})
"""Kinds of verb that are often nouns too, as in `refund list`."""
VAGUE = frozenset({"look", "run", "work"})
"""Kinds of verb that leave it to later words to say what is done."""
DECISIVE = frozenset({"read", "work", "generate", "create", "destroy"})
"""Within a name, the words after a verb of one of these kinds are its object, up to a conjunction."""
QUALIFIERS = frozenset({"everything", "public", "off", "opening"})
"""Kinds of word that say how much or how, and are never the thing acted on."""
SLIGHT = frozenset({"minor", "disposable"})
"""Kinds of noun whose loss troubles nobody."""
CONJUNCTIONS = frozenset({"and", "or", "then"})
PREPOSITIONS = frozenset({"from", "in", "on", "of", "for", "to", "by", "with", "at"})


@dataclass(frozen=True)
class Meaning:
    """The kinds of verb and noun in a name. `head` is the kinds of the noun that the verb acts on.

    Flags and arguments add to `nouns`, also these kinds of their own: `amount`, `bank_details`, `listing`, `outside`.
    """

    verbs: frozenset[str] = frozenset()
    nouns: frozenset[str] = frozenset()
    head: frozenset[str] = frozenset()

    def adding(self, nouns: Iterable[str]) -> "Meaning":
        return replace(self, nouns=self.nouns | frozenset(nouns))

    def acting_on(self, nouns: frozenset[str]) -> "Meaning":
        return replace(self, nouns=self.nouns | nouns, head=self.head | nouns)


def tokens_of(name: str) -> list[str]:
    """The words of a name, with glued verbs split off and compounds joined: `deldb` gives `del`, `db`."""
    spaced = GLUED.sub(r" \g<0> ", " ".join(words_of(name)).replace("2 fa", "2fa"))
    spaced = GLUED_TO_NOUN.sub(_unglued, spaced)
    return COMPOUND.sub(lambda match: COMPOUNDS[match[1]], " ".join(spaced.split())).split()


def _unglued(match: re.Match[str]) -> str:
    verb, noun = match[1] or match[4], match[2] or match[3]
    return f"{verb} {noun}" if match[0] not in VERBS and _kinds_of_noun(noun) - {"off"} else match[0]


def kinds_of(words: Iterable[str]) -> frozenset[str]:
    """The kinds of noun among the words: `tables` and `users` give `data` and `people`."""
    return frozenset().union(*map(_kinds_of_noun, words))


@lru_cache(maxsize=4_096)
def _kinds_of_noun(word: str) -> frozenset[str]:
    forms = {word, word.removesuffix("s"), re.sub(r"ies$", "y", word), re.sub(r"(?<=[xhs])es$", "", word)}
    return frozenset(kind for kind, nouns in NOUNS.items() if not nouns.isdisjoint(forms))


def meaning_of(phrases: Sequence[str]) -> Meaning:
    """The meaning of a tool's name, or of a program's subcommands in order."""
    verbs, words, operands = _sorted_out(_with_compounds_joined(phrases))
    verb = next((word for word in words if VERBS.get(word) in verbs - {"look"}), None)
    # A lone `transfer` is its own object, but not in `transfer_call`.
    objects = [word for word in words if word != verb or (word == "transfer" == words[-1])]
    opening = kinds_of(words) & {"opening"}
    return Meaning(frozenset(verbs), kinds_of([*objects, *operands]) | opening, _head(objects))


def _sorted_out(phrases: Sequence[str]) -> tuple[set[str], list[str], list[str]]:
    """The kinds of verb, the words that name the action, and the operands: `delete user ana` has the operand `ana`."""
    verbs: set[str] = set()
    words: list[str] = []
    operands: list[str] = []
    for index, phrase in enumerate(phrases):
        tokens = tokens_of(phrase)
        found = _verbs_in(tokens)
        if _is_the_real_verb(phrases, index, verbs):
            verbs, words, operands = found, [*words, *operands, *tokens], []
        elif verbs & TAKES_OPERANDS and len(words) == 1:
            # A verb that stands alone takes the next phrase as its object, even one that could be a verb.
            words += tokens
        elif verbs & TAKES_OPERANDS or (verbs - VAGUE and len(words) > 1 and not found):
            operands += tokens
        else:
            # `refund list` lists, but `revoke list` revokes.
            verbs = found if found == {"read"} and verbs <= NOUN_LIKE else verbs | found
            words += tokens
    return verbs, words, operands


def _is_the_real_verb(phrases: Sequence[str], index: int, verbs: set[str]) -> bool:
    """Whether this phrase takes over from an earlier verb that only named a group, as in `schedule delete`."""
    if index and phrases[index - 1] in ("schedule", "trigger", "sync"):
        return VERBS.get(phrases[index]) in ("destroy", "stop", "disable")
    if VERBS.get(phrases[index]) != "destroy" or verbs.isdisjoint({"read", "create", "change"}):
        return False
    if "change" in verbs:
        return True
    is_looked_up = index == len(phrases) - 1 and phrases[index - 1] in VERBS
    return not is_looked_up and not ALSO_NOUNS.isdisjoint(phrases[:index])


def _with_compounds_joined(phrases: Sequence[str]) -> list[str]:
    joined: list[str] = []
    for phrase in phrases:
        if joined and f"{joined[-1]} {phrase}" in COMPOUNDS:
            phrase = f"{joined.pop()} {phrase}"
        joined.append(phrase)
    return joined


def _head(objects: list[str]) -> frozenset[str]:
    """The kinds of the last noun before any preposition. `build_trigger` is no build, so it is not disposable."""
    end = next((index for index, word in enumerate(objects) if index and word in PREPOSITIONS), None)
    named = [word for word in objects[:end] if not kinds_of([word]) & QUALIFIERS]
    nouns = [word for word in named if word in ABOUT or kinds_of([word])]
    head = kinds_of(nouns[-1:]) - (frozenset() if nouns[-1:] == named[-1:] else SLIGHT)
    # What is taken from a cart or a playlist is as slight as they are.
    return head or (kinds_of(objects[-1:]) & {"minor"} if "from" in objects else frozenset())


def _verbs_in(tokens: list[str]) -> set[str]:
    """The kinds of verb in one name."""
    if _names_a_report(tokens):
        return {"read"}
    verbs: set[str] = set()
    decisive_at: int | None = None
    for index, token in enumerate(tokens):
        kind, is_last = VERBS.get(token), index == len(tokens) - 1
        if token in CONJUNCTIONS:
            decisive_at = None
        elif kind is None or _is_noun_after(verbs, token):
            continue
        elif is_last and kind in ("read", "look") and verbs <= NOUN_LIKE:
            verbs = {kind} if _makes_nouns_of(verbs, token) else verbs
        elif decisive_at is None:
            verbs.add(kind)
            decisive_at = index if kind in DECISIVE else None
        elif kind == "destroy" and tokens[decisive_at] in ALSO_NOUNS:
            # What seemed the verb is a noun in `mailing_list_delete_member`, and in `search_index_delete`.
            ends_a_read = is_last and index > 1 and "read" in verbs
            if decisive_at > 0 or ends_a_read:
                verbs.add(kind)
    return verbs


def _names_a_report(tokens: list[str]) -> bool:
    """Whether a seeming verb is a noun before a report, as in `trade_history` and `release_notes`."""
    return (
        len(tokens) == 2 and tokens[1] in REPORTS and VERBS.get(tokens[0]) in {*NOUN_LIKE, "grant"} - {"send", "stop"}
    )


def _is_noun_after(verbs: set[str], token: str) -> bool:
    """Whether a verb is used as a noun after these others, as the last word of `list_trash` is."""
    if token == "trash":
        return bool(verbs)
    return VERBS[token] == "send" and token != "send" and "change" in verbs


def _makes_nouns_of(verbs: set[str], last: str) -> bool:
    """Whether a last word turns the verbs into nouns: `refund_list` only reads, but `send_list` sends."""
    if last == "list" and "send" in verbs:
        return False
    return not verbs or VERBS[last] == "read" or last == "status"
