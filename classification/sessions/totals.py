"""Counting what went ahead for each client's tool, for the house rules that read `totals`.

A round that goes ahead only notes the time, in its own row. Whoever needs the totals adds up the tallies and the rounds
that are in none yet, and moves those into the tallies once there are a few dozen. So a tool that no rule asks about
costs nothing, and a new rule still sees the calls from before it.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import partial
from itertools import chain
from typing import Any, NamedTuple
from uuid import UUID

from django.db import connection, transaction
from django.db.models import Q, QuerySet, Sum
from django.utils import timezone

from classification.common.compiled_sql import compiled
from classification.engine.judge import Engine
from classification.engine.operations.totals import Totals, nothing_yet
from classification.engine.terms import State
from classification.engine.verdict import Request, Verdict
from classification.models import Classification, Tally
from classification.rounds import events
from classification.sessions.agent_sessions import id_of
from classification.sessions.keys import minute_of, session_key
from classification.sessions.stored_facts import LIFETIME

MINUTES = {"hour": 60, "day": 24 * 60}
FEWEST_TALLIED, MOST_TALLIED = 40, 1000


class Counted(NamedTuple):
    """What one round adds to its tool's totals."""

    minute: int
    session: str
    currency: str
    amount: float


Part = tuple[str, str, int, float]
"""A period, a currency, and so many calls for such an amount."""


@contextmanager
def locked(round: Classification) -> Iterator[Totals]:
    """Open a transaction in which nobody else can read this tool's totals, and yield them in the round's currency."""
    assert round.tool_key is not None
    while True:
        # A long backlog takes a transaction for each batch, so that other writers get their turns.
        with transaction.atomic():
            if round.previous and connection.vendor == "postgresql":
                # A reviewer's decision locks the exchange first, and the opposite order could deadlock with it.
                events.locked(round.previous)
            _lock(round.tool_key)
            now = timezone.now()
            untallied = _untallied(round.tool_key, now)
            if len(untallied) >= FEWEST_TALLIED:
                _tally(round.tool_key, untallied, now)
                continue
            session = id_of(round).hex if round.session else ""
            parts = chain(_tallied(round.tool_key, session, now), _parts(untallied.values(), session, now))
            yield _added_up(parts, round.currency, has_session=bool(session))
            return


def keep_counting(**which: object) -> None:
    """Tally the rounds that match `which` before they are erased or deleted, so that their sessions' totals stand."""
    now = timezone.now()
    in_sessions = Classification.objects.filter(session__isnull=False, is_tallied=False, **which)
    recent: Any = in_sessions.filter(went_ahead_minute__gte=minute_of(now - LIFETIME))
    for tool_key in sorted(set(recent.values_list("tool_key", flat=True))):
        with transaction.atomic():
            _lock(tool_key)
            _tally(tool_key, _untallied(tool_key, now, **which), now)


def prune() -> None:
    """Delete the tallies that no period reaches any more."""
    now = timezone.now()
    old_minutes = Q(session_key="", minute__lt=minute_of(now) - MINUTES["day"])
    Tally.objects.filter(old_minutes | Q(changed_at__lt=now - LIFETIME)).delete()


class DryRun:
    """Judges a series of requests without storing them. Totals count those of the series that would go ahead."""

    def __init__(self) -> None:
        self._counted: dict[tuple[str, str], list[Counted]] = defaultdict(list)

    def judge(self, engine: Engine, request: Request, *, at: datetime | None = None) -> Verdict:
        at = at or timezone.now()
        earlier = self._counted[request.client, request.tool_call.name if request.tool_call else ""]
        session = repr((request.requester, name)) if (name := request.call_context.session) else ""
        parts = _parts(earlier, session, at)
        verdict = engine.judge(request, partial(_added_up, parts, has_session=bool(session)))
        if verdict.state is State.CLASSIFIED:
            earlier.append(Counted(minute_of(at), session, verdict.payment.currency, verdict.payment.amount))
        return verdict


def _lock(tool_key: int) -> None:
    """Take the tool's lock until the transaction ends. On SQLite, a transaction already excludes all others."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(%s)", [tool_key])


def _added_up(parts: Iterable[Part], currency: str, *, has_session: bool) -> Totals:
    totals = nothing_yet()
    for period, its_currency, calls, amount in parts:
        totals[period]["calls"] += calls
        # A sum that names no currency may be in any.
        if currency == its_currency or "" in (currency, its_currency):
            totals[period]["amount"] += amount
    # Otherwise a caller that sends no session would never reach a session's limit.
    return totals if has_session else totals | {"session": totals["day"]}


def _parts(rounds: Iterable[Counted], session: str, now: datetime) -> Iterator[Part]:
    starts = {period: minute_of(now) - minutes for period, minutes in MINUTES.items()}
    for round in rounds:
        periods = [period for period, start in starts.items() if round.minute >= start]
        periods += ["session"] if session and round.session == session else []
        yield from ((period, round.currency, 1, round.amount) for period in periods)


def _tallied(tool_key: int, session: str, now: datetime) -> Iterator[Part]:
    for period, minutes in MINUTES.items():
        yield from ((period, *sums) for sums in _sums(tool_key, "", minute_of(now) - minutes))
    if session:
        yield from (("session", *sums) for sums in _sums(tool_key, session, 0))


@compiled
def _sums(tool_key: int, session: str, first_minute: int) -> QuerySet[Tally, tuple[str, int, float]]:
    tallies = Tally.objects.filter(tool_key=tool_key, session_key=session, minute__gte=first_minute)
    return tallies.values_list("currency").annotate(Sum("calls"), Sum("amount"))


def _untallied(tool_key: int, now: datetime, **which: object) -> dict[UUID, Counted]:
    rounds: Any = Classification.objects.filter(
        tool_key=tool_key, is_tallied=False, went_ahead_minute__gte=minute_of(now - LIFETIME), **which
    ).values_list("id", "went_ahead_minute", "client", "requester", "session", "currency", "amount")
    return {
        id: Counted(minute, session_key(client, requester, session).hex if session else "", currency, amount)
        for id, minute, client, requester, session, currency, amount in rounds[:MOST_TALLIED]
    }


def _tally(tool_key: int, rounds: dict[UUID, Counted], now: datetime) -> None:
    """Add each round to its minute's tally and its session's, and mark it as tallied."""
    sessions, minutes = {each.session for each in rounds.values()}, {each.minute for each in rounds.values()}
    own = Tally.objects.filter(tool_key=tool_key)
    stored = [*own.filter(session_key="", minute__in=minutes), *own.filter(session_key__in=sessions - {""})]
    tallies = {(tally.session_key, tally.minute, tally.currency): tally for tally in stored}
    for round in rounds.values():
        for session, minute in [("", round.minute), *([(round.session, 0)] if round.session else [])]:
            new = Tally(tool_key=tool_key, session_key=session, minute=minute, currency=round.currency)
            tally = tallies.setdefault((session, minute, round.currency), new)
            tally.calls, tally.amount, tally.changed_at = tally.calls + 1, tally.amount + round.amount, now
    Tally.objects.bulk_create(
        tallies.values(), update_conflicts=True, unique_fields=["id"], update_fields=["calls", "amount", "changed_at"]
    )
    Classification.objects.filter(id__in=rounds).update(is_tallied=True)
