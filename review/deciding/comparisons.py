"""What Sluice said about a round, against the last decision that a person made on it. Read from the events."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby, takewhile
from operator import attrgetter
from uuid import UUID

from classification.common.streaming import streamed
from classification.engine.terms import Json, Reason, State
from classification.models import Classification, ExchangeEvent
from classification.rounds.events import AUTOMATIC, EXPERT, LLM, Kind
from review.models import Decision

READ = (Kind.JUDGED, Kind.CONSULTED, Kind.HELD, Kind.ROUTED, Kind.ASKED, Kind.REVIEWED)
COMPARED = ("state", "primary_category", "risk_level")


@dataclass(frozen=True)
class Comparison:
    round_id: UUID
    verdict: Json
    """The details of the `judged` event."""
    said: Json
    """State and labels as the classifier, the expert or the LLM left them, before any person had a say."""
    llm_step: Json | None
    had_questioned: bool
    """Whether Sluice itself, and not a reviewer, had put a question to the requester."""
    occasion: str
    """Why a person first looked."""
    decided: Json
    decided_at: datetime

    @property
    def was_right(self) -> bool:
        return all(self.said[name] == self.decided[name] for name in COMPARED)

    @property
    def is_released(self) -> bool:
        return bool(self.decided["state"] == State.CLASSIFIED)

    @property
    def was_misrouted(self) -> bool:
        """For a request that Sluice routed: whether the person stopped it or gave it another category."""
        return not self.is_released or self.said["primary_category"] != self.decided["primary_category"]

    @property
    def mark(self) -> str:
        gave_up = self.verdict["reason"] == Reason.CLARIFICATION_LIMIT and self.had_questioned
        if self.is_released and (self.said["state"] == State.NEEDS_CLARIFICATION or gave_up):
            return Decision.Mark.FALSE_INTERRUPTION
        if self.said["state"] == State.CLASSIFIED and self.decided["state"] == State.NEEDS_CLARIFICATION:
            return Decision.Mark.MISSED_AMBIGUITY
        return ""


def of_round(classification: Classification) -> Comparison:
    """The comparison for one round, which must have been reviewed."""
    return _compare(classification.id, list(classification.exchange.events.filter(kind__in=READ)))


def decided_since(moment: datetime) -> Iterator[Comparison]:
    """A comparison for each round whose last decision came after this moment."""
    reviews = ExchangeEvent.objects.filter(kind=Kind.REVIEWED, at__gte=moment)
    rows = ExchangeEvent.objects.filter(exchange__in=reviews.values("exchange"), kind__in=READ)
    for _, group in groupby(streamed(rows.order_by("exchange", "version")), attrgetter("exchange_id")):
        history = list(group)
        for id in {event.classification_id for event in history if event.kind == Kind.REVIEWED}:
            if (comparison := _compare(id, history)).decided_at >= moment:
                yield comparison


def _compare(round_id: UUID, history: Sequence[ExchangeEvent]) -> Comparison:
    own = [event for event in history if event.classification_id == round_id]
    reviews = [event for event in own if event.kind == Kind.REVIEWED]
    verdict = own[0].details
    said, llm_step = verdict | {"state": verdict["state_transition"]}, None
    for event in takewhile(lambda event: event.kind != Kind.REVIEWED, own):
        if event.kind == Kind.CONSULTED:
            llm_step = event.details["step"] if event.actor == LLM else llm_step
        elif event.actor in (EXPERT, LLM):
            said = event.details.get("outcome") or event.details["hold"] | {"state": State.ESCALATED}
    return Comparison(
        round_id=round_id,
        verdict=verdict,
        said={name: said[name] for name in COMPARED},
        llm_step=llm_step,
        had_questioned=any(event.kind == Kind.ASKED and event.actor in AUTOMATIC for event in history),
        occasion=reviews[0].details["occasion"],
        decided=reviews[-1].details["after"],
        decided_at=reviews[-1].at,
    )
