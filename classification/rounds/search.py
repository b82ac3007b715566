"""Finding records by an id, or by words that were said anywhere in their exchange."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from typing import Any
from uuid import UUID

from django.db.models import Exists, OuterRef, Q, QuerySet

from classification.engine.admission import HISTORY_TURNS
from classification.models import Classification, ExchangeEvent

IN_ROUNDS = [
    "text",
    "original_text",
    "tool_call",
    "requester",
    "client__name",
    *(f"context__history__{turn}__content" for turn in range(HISTORY_TURNS)),
]
IN_EVENTS = ["details__question", "details__answer", "details__warning"]
MOST_WORDS = 12


def search(rows: QuerySet[Any], text: str, *, ids: Sequence[str], has_word: Callable[[str], Q]) -> QuerySet[Any]:
    """The rows with this id, or with one that starts so. Failing that, those with every word or "quoted phrase"."""
    text = text.replace("\0", "").strip()
    # Ids go first and alone, because they have indexes and words need a scan.
    if ids and re.fullmatch(r"[0-9a-fA-F]{8,32}", digits := text.replace("-", "")):
        least, most = (UUID(digits.ljust(32, filler)) for filler in "0f")
        found = rows.filter(_either(Q((f"{name}__gte", least), (f"{name}__lte", most)) for name in ids))
        if found.exists():
            return found
    words = [phrase or word for phrase, word in re.findall(r'"([^"]+)"|(\S+)', text)]
    # More than a few are a pasted passage, and a condition for each would be slow.
    return rows.filter(*map(has_word, words if len(words) <= MOST_WORDS else [text]))


def mentions(word: str, *, exchange: str) -> Q:
    """Build a filter for rows whose exchange has this word. `exchange` is the path from the rows to it."""
    with_text = [ExchangeEvent.Kind.ANSWERED, ExchangeEvent.Kind.WARNED]
    rounds = Classification.objects.filter(in_fields(IN_ROUNDS, word), exchange=OuterRef(exchange))
    events = ExchangeEvent.objects.filter(in_fields(IN_EVENTS, word), exchange=OuterRef(exchange), kind__in=with_text)
    return Q(Exists(rounds)) | Q(Exists(events))


def in_fields(fields: Iterable[str], word: str) -> Q:
    return _either(in_any_case(field, word) for field in fields)


def in_any_case(field: str, text: str, *, whole: bool = False) -> Q:
    if text.isascii():
        return Q((f"{field}__{'iexact' if whole else 'icontains'}", text))
    # SQLite, and PostgreSQL in the C locale, know the capitals of ASCII only, so the pattern spells out the others.
    pattern = "".join(map(_spellings, unicodedata.normalize("NFC", text)))
    return Q((f"{field}__iregex", f"^{pattern}$" if whole else pattern))


def _spellings(letter: str) -> str:
    cases = (letter, letter.lower(), letter.upper())
    forms = {*cases, *(unicodedata.normalize("NFD", case) for case in cases)}
    return re.escape(letter) if letter.isascii() else f"(?:{'|'.join(map(re.escape, sorted(forms)))})"


def _either(conditions: Iterable[Q]) -> Q:
    return Q(*conditions, _connector=Q.OR)
