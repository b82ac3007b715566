"""All that a query can reach. Request text is in no data set."""

from dataclasses import dataclass
from typing import Any, Literal

from django.contrib.auth.models import User
from django.db import models
from django.db.models import ExpressionWrapper, F, Q
from django.db.models.functions import Trunc

from classification.engine.terms import Complexity, Failure, Json, Priority, Reason, Risk, State
from classification.models import Classification, DecidedBy, FailureLog, Message, Queue
from escalation.models import Escalation
from review.models import Decision

Kind = Literal["text", "number", "flag", "time"]
SEES_PEOPLE = "review.query_people"


@dataclass(frozen=True)
class Field:
    kind: Kind
    expression: Any
    values: tuple[str, ...] = ()
    permission: str | None = None


@dataclass(frozen=True)
class DataSet:
    model: type[models.Model]
    moment: str
    fields: dict[str, Field]

    def describe(self) -> Json:
        return {
            name: {"kind": f.kind} | ({"values": list(f.values)} if f.values else {}) for name, f in self.fields.items()
        }


def _text(path: str, values: Any = (), permission: str | None = None) -> Field:
    return Field("text", F(path), tuple(map(str, values)), permission)


def _number(path: str) -> Field:
    return Field("number", F(path))


def _flag(condition: Q) -> Field:
    return Field("flag", ExpressionWrapper(condition, models.BooleanField()))


def _data_set(model: type[models.Model], moment: str, **fields: Field) -> DataSet:
    return DataSet(
        model, moment, fields | {unit: Field("time", Trunc(moment, unit)) for unit in ("hour", "day", "week")}
    )


_ALL = {
    "classifications": _data_set(
        Classification,
        "created_at",
        category=_text("category"),
        state=_text("state", State),
        outcome=_text("outcome_state", State),
        decided_by=_text("decided_by", DecidedBy),
        risk=_text("risk", Risk),
        complexity=_text("complexity", Complexity),
        client=_text("client__name"),
        policy=_text("policy"),
        requester=_text("requester", permission=SEES_PEOPLE),
        confidence=_number("confidence"),
        probability=_number("probability"),
        processing_ms=_number("processing_ms"),
        escalated=_flag(Q(hold__isnull=False)),
        enforced=_flag(Q(enforced=True)),
    ),
    "escalations": _data_set(
        Escalation,
        "created_at",
        reason=_text("reason", Reason),
        priority=_text("priority", Priority),
        category=_text("classification__category"),
        client=_text("classification__client__name"),
        open=_flag(Q(closed_at=None)),
    ),
    "reviews": _data_set(
        Decision,
        "created_at",
        action=_text("action", Decision.Action),
        occasion=_text("occasion", Decision.Occasion),
        category_before=_text("category_before"),
        category_after=_text("category_after"),
        reviewer=_text("reviewer_name", permission=SEES_PEOPLE),
        waited_seconds=_number("waited_seconds"),
        category_changed=_flag(~Q(category_before=F("category_after"))),
    ),
    "failures": _data_set(
        FailureLog,
        "timestamp",
        code=_text("failure_code", Failure),
        type=_text("failure_type", Failure.__members__),
        client=_text("classification__client__name"),
        recovered=_flag(Q(recovery_successful=True)),
    ),
    "deliveries": _data_set(
        Message,
        "created_at",
        queue=_text("queue", Queue),
        type=_text("type", Message.Type),
        state=_text("state", Message.State),
        failures=_number("failures"),
        delivered=_flag(Q(state=Message.State.DELIVERED)),
    ),
}


def visible_to(user: User) -> dict[str, DataSet]:
    """The one way to the data sets, so that what a person may not see does not exist for their queries."""
    return {
        name: DataSet(
            data.model,
            data.moment,
            {
                key: field
                for key, field in data.fields.items()
                if not field.permission or user.has_perm(field.permission)
            },
        )
        for name, data in _ALL.items()
        if user.has_perm(f"{data.model._meta.app_label}.view_{data.model._meta.model_name}")
    }
