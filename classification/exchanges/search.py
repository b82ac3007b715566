"""Finding a request by words that were said anywhere in its exchange."""

from django.db.models import Exists, OuterRef, Q

from classification.engine.admission import HISTORY_TURNS
from classification.models import Classification, ExchangeEvent

IN_ROUNDS = ["text", "original_text", *(f"context__history__{turn}__content" for turn in range(HISTORY_TURNS))]
IN_EVENTS = ["details__question", "details__answer", "details__warning"]


def mentions(words: str, *, exchange: str) -> Q:
    """`exchange` is the path from the rows being filtered to their exchange."""

    def in_any(fields: list[str]) -> Q:
        return Q(*((f"{field}__icontains", words) for field in fields), _connector=Q.OR)

    with_text = [ExchangeEvent.Kind.ANSWERED, ExchangeEvent.Kind.WARNED]
    rounds = Classification.objects.filter(in_any(IN_ROUNDS), exchange=OuterRef(exchange))
    events = ExchangeEvent.objects.filter(in_any(IN_EVENTS), exchange=OuterRef(exchange), kind__in=with_text)
    return Q(Exists(rounds)) | Q(Exists(events))
