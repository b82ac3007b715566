"""Where a request stands now, as opposed to what the classifier first said."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from django.db.models import Case, CharField, Exists, OuterRef, Q, Value, When
from django.db.models.fields.json import KT
from django.utils import timezone

from classification.engine.terms import Complexity, Json, Reason, Risk, State
from classification.models import Classification, DecidedBy, ExchangeEvent

LABELS = ("primary_category", "secondary_tags", "complexity_level", "risk_level")
CURRENT_STATES = (*State, Reason.PROMPTED)


@dataclass(frozen=True, kw_only=True)
class Outcome:
    state: State
    decided_by: DecidedBy
    reviewer: str | None = None
    decided_at: datetime = field(default_factory=timezone.now)
    reason: Reason | None = None
    note: str | None = None
    questions: tuple[str, ...] = ()
    primary_category: str | None
    secondary_tags: tuple[str, ...]
    complexity_level: Complexity | None
    risk_level: Risk | None

    @classmethod
    def of(cls, classification: Classification, *, state: State, decided_by: DecidedBy, **fields: Any) -> "Outcome":
        """An outcome that keeps the request's labels, except those given."""
        return cls(state=state, decided_by=decided_by, **current_labels(classification) | fields)

    def as_json(self) -> Json:
        return vars(self) | {
            "decided_at": timestamp(self.decided_at),
            "questions": list(self.questions),
            "secondary_tags": list(self.secondary_tags),
        }


def current_labels(classification: Classification) -> Json:
    """Category, tags, complexity and risk as last decided. A hold carries them, so escalating forgets no override."""
    source = classification.outcome or classification.hold or classification.verdict
    return {name: source[name] for name in LABELS}


def current_label(name: str) -> Case:
    """One of `current_labels`, for filtering and counting. It is "" where there is none."""

    def read_from(column: str) -> Case:
        # SQLite would give JSON's null as the text "null".
        path = f"{column}__{name}"
        return Case(When(**{path: None}, then=Value("")), default=KT(path), output_field=CharField())

    return Case(When(outcome_state="", then=read_from("hold")), default=read_from("outcome"))


def current_state() -> Case:
    """The outcome's state, ESCALATED while the request is held, or PROMPTED if it was left to the agent's prompt.

    A caller sees that last as REJECTED, since Sluice gave no go-ahead. But nobody refused it, and it may have run.
    """
    prompts = ExchangeEvent.objects.filter(
        exchange=OuterRef("exchange"), classification=OuterRef("pk"), kind=ExchangeEvent.Kind.PROMPTED
    )
    return Case(
        When(outcome_state="", then=Value(str(State.ESCALATED))),
        When(Q(decided_by=DecidedBy.CALLER) & Exists(prompts), then=Value(str(Reason.PROMPTED))),
        default="outcome_state",
    )


def timestamp(moment: datetime) -> str:
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")
