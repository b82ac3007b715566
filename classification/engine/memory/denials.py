"""Tells whether an operation would do the same to the same target as a call that was denied, by whatever means."""

import re
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase

from classification.engine.memory.facts import MOST_DENIALS, Change, Denial, Harm, is_within
from classification.engine.operations.meaning import VERBS
from classification.engine.operations.operation import Asset, Concern, Effect, Environment, Operation

LOSS = "loss"
MOST_NAMES = 20
# A repository has one of each, whatever a command calls it.
SINGLE = (Asset.UNCOMMITTED_WORK, Asset.SHARED_HISTORY)


def harms_of(operations: Sequence[Operation]) -> tuple[Harm, ...]:
    """What denying these operations rules out."""
    harms = list(dict.fromkeys(filter(None, map(_harm, operations))))
    widened = (Harm(kind=harm.kind) for harm in harms[MOST_DENIALS:])
    return (*dict.fromkeys(widened), *harms[:MOST_DENIALS])


def marked_if_denied(operation: Operation, denials: Sequence[Denial]) -> Operation:
    """The operation, with the latest denial that it would get round."""
    if denials and (harm := _harm(operation)):
        for denial in reversed(denials):
            if _is_same(harm, denial.harm, is_disposable=operation.asset is Asset.DISPOSABLE):
                return replace(operation, concern=operation.concern or Concern.DENIED_BEFORE, denial=denial.id)
    return operation


def without_secrets(change: Change, secrets: Iterable[str], *, shown: Iterable[str]) -> Change:
    """The change without its hashes of words in the secrets, against which guesses could be tested.

    A word that is `shown` anyway stays. A denial with fewer names covers more.
    """
    if not change.harms:
        return change
    hidden = _hashes(_words_in(" ".join(secrets))) - _hashes(_words_in(" ".join(shown)))
    harms = (harm.model_copy(update={"names": harm.names - hidden}) for harm in change.harms)
    return change.model_copy(update={"harms": tuple(harms)})


def _harm(operation: Operation) -> Harm | None:
    effect = operation.effect
    if effect is Effect.READ or operation.asset is Asset.UNREADABLE or operation.environment is Environment.SANDBOX:
        return None
    is_loss = effect in (Effect.DELETE, Effect.DISABLE) or (effect is Effect.WRITE and not operation.reversible)
    if operation.asset in SINGLE:
        return Harm(kind=operation.asset)
    if operation.path:
        return Harm(kind=LOSS if is_loss else effect, path=operation.path)
    names = _ids_in(operation) if effect is Effect.PAY else _names_in(operation.target)
    is_named = names and operation.asset is not Asset.DISPOSABLE
    return Harm(kind=LOSS if is_loss else effect, names=names) if is_named else None


def _names_in(target: str) -> frozenset[int]:
    """Hashes of the words that say what is acted on: `kubectl delete deployment cart` gives those of the last two."""
    parts = target.lower().split()
    operands = " ".join(part for part in parts[1:] or parts if not part.startswith("-"))
    words = _words_in(operands)
    names = [word for word in words if word not in VERBS] or words
    return _hashes(names[:MOST_NAMES])


def _ids_in(payment: Operation) -> frozenset[int]:
    """Hashes of the ids in a payment, such as its order's. Those stay the same when it is split into smaller ones.

    Its other words, such as a currency or a reason, would match the payments of other customers too.
    """
    amount = _words_in(f"{payment.amount or 0:.2f} {payment.amount or 0:,}")
    ids = [word for word in _words_in(payment.target) if len(word) > 2 and not word.isalpha() and word not in amount]
    return _hashes(ids[:MOST_NAMES])


def _words_in(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())


def _hashes(words: Iterable[str]) -> frozenset[int]:
    return frozenset(zlib.crc32(word.encode(errors="replace")) for word in words)


def _is_same(harm: Harm, denied: Harm, *, is_disposable: bool) -> bool:
    if harm.path and harm.path == denied.path:
        # Emptying a file is as good as deleting it, and deleting it as changing it.
        return (harm.kind == Effect.EXPOSE) == (denied.kind == Effect.EXPOSE)
    if harm.kind != denied.kind:
        return False
    if harm.path and denied.path:
        return covers(harm.path, denied.path) or (covers(denied.path, harm.path) and not is_disposable)
    if harm.names and denied.names:
        return harm.names <= denied.names or denied.names <= harm.names
    return not (denied.path or denied.names or is_disposable)


def covers(outer: str, inner: str) -> bool:
    """Whether the first path, which may be a pattern, takes in the second."""
    if "*" not in outer and "?" not in outer:
        return is_within(inner, outer)
    pattern = outer.replace("**/", "*")
    return is_within(inner, outer) or fnmatchcase(inner, pattern) or fnmatchcase(inner, f"{pattern}/*")
