"""Judging a round by what came before it: the facts and any stop of its session, and the totals of its tool."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace

from classification.engine.judge import Engine
from classification.engine.operations.calls import ToolCall
from classification.engine.operations.totals import Totals
from classification.engine.verdict import Verdict
from classification.intake import new_rounds
from classification.models import Classification
from classification.sessions import agent_sessions, totals


@contextmanager
def judged(round: Classification, call: ToolCall | None, engine: Engine) -> Iterator[Verdict]:
    """Yield the round's verdict. If a rule needs the tool's totals, the block is a transaction that has their lock."""
    so_far = agent_sessions.read(round)
    with ExitStack() as block:

        def locked_totals(currency: str) -> Totals:
            round.currency = currency
            earlier = round.context["totals"] = block.enter_context(totals.locked(round))
            return earlier

        verdict = engine.judge(replace(new_rounds.request_of(round, call), facts=so_far.facts), locked_totals)
        yield agent_sessions.rejected(verdict, so_far.stop_note) if so_far.stop_note else verdict
