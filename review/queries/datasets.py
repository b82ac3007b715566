"""The data sets and fields that a query can use. Of request text, they have only the names of stopped tools."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Literal

from django.contrib.auth.models import User
from django.db import models
from django.db.models import Case, F, Q, Value, When
from django.db.models.functions import Coalesce, Trunc

from classification.engine.terms import Complexity, Failure, Json, Priority, Reason, Risk, State
from classification.models import Classification, Client, DecidedBy, FailureLog, Message, Queue
from classification.policies.active_policies import all_categories, policy_names
from classification.rounds.outcomes import CURRENT_STATES, current_label, current_state
from escalation.models import Escalation
from review.models import Decision

Kind = Literal["text", "number", "flag", "time"]
SEES_PEOPLE = "review.query_people"


@dataclass(frozen=True)
class Field:
    """A column that a query can filter, group or measure, and the ORM expression for it."""

    kind: Kind
    expression: Any
    values: tuple[str, ...] = ()
    """The values that it can have, where they are the same in every installation."""
    own_values: Callable[[], Iterable[str]] | None = None
    """Gives the values that this installation has now. Older rows may hold others."""
    may_be_empty: bool = False
    most: float | None = None
    permission: str | None = None

    def offered(self) -> list[str]:
        """The values that the designer suggests for this field."""
        if self.kind == "flag":
            return ["true", "false"]
        return list(self.own_values() if self.own_values else self.values)


@dataclass(frozen=True)
class DataSet:
    """A model that can be queried, with its fields. `moment` is the column that a period applies to."""

    model: type[models.Model]
    moment: str
    fields: dict[str, Field]

    def rows(self) -> Any:
        """All rows, with each field aliased as `f_NAME`. Names in the SQL come from here, never from a description."""
        return self.model._default_manager.alias(**{f"f_{name}": f.expression for name, f in self.fields.items()})

    def describe(self) -> Json:
        """The fields, as the LLM is told of them."""
        return {
            name: {"kind": f.kind} | ({"values": list(f.values)} if f.values else {}) for name, f in self.fields.items()
        }


def _text(source: Any, values: Any = (), **options: Any) -> Field:
    expression = F(source) if isinstance(source, str) else source
    if options.get("may_be_empty"):
        # NULL is neither equal nor unequal to anything, so every filter would drop its row.
        expression = Coalesce(expression, Value(""), output_field=models.CharField())
    return Field("text", expression, tuple(map(str, values)), **options)


def _category(source: Any) -> Field:
    return _text(source, own_values=all_categories, may_be_empty=True)


def _client_names() -> Iterable[str]:
    return Client.objects.order_by("name").values_list("name", flat=True)


def _client(path: str) -> Field:
    return _text(path, own_values=_client_names)


def _number(path: str, most: float | None = None) -> Field:
    return Field("number", F(path), most=most)


def _flag(condition: Q) -> Field:
    return Field("flag", Case(When(condition, then=True), default=False))


def _data_set(model: type[models.Model], moment: str, **fields: Field) -> DataSet:
    return DataSet(
        model, moment, fields | {unit: Field("time", Trunc(moment, unit)) for unit in ("hour", "day", "week")}
    )


_ALL = {
    "classifications": _data_set(
        Classification,
        "created_at",
        category=_category("category"),
        final_category=_category(current_label("primary_category")),
        state=_text("state", State),
        outcome=_text(current_state(), CURRENT_STATES),
        decided_by=_text("decided_by", DecidedBy, may_be_empty=True),
        risk=_text("risk", Risk, may_be_empty=True),
        final_risk=_text(current_label("risk_level"), Risk, may_be_empty=True),
        complexity=_text("complexity", Complexity, may_be_empty=True),
        client=_client("client__name"),
        policy=_text("policy", own_values=policy_names, may_be_empty=True),
        requester=_text("requester", may_be_empty=True, permission=SEES_PEOPLE),
        confidence=_number("confidence", most=1),
        probability=_number("probability", most=1),
        processing_ms=_number("processing_ms"),
        escalated=_flag(Q(hold__isnull=False)),
        enforced=_flag(Q(enforced=True)),
        tool_call=_flag(Q(is_call=True)),
        rule=_text("stopping_rule", may_be_empty=True),
        tool=_text("stopped_tool", may_be_empty=True),
    ),
    "escalations": _data_set(
        Escalation,
        "created_at",
        reason=_text("reason", Reason),
        priority=_text("priority", Priority),
        category=_category("classification__category"),
        client=_client("classification__client__name"),
        rule=_text("classification__stopping_rule", may_be_empty=True),
        tool=_text("classification__stopped_tool", may_be_empty=True),
        open=_flag(Q(closed_at=None)),
    ),
    "reviews": _data_set(
        Decision,
        "created_at",
        action=_text("action", Decision.Action),
        occasion=_text("occasion", Decision.Occasion),
        category_before=_category("category_before"),
        category_after=_category("category_after"),
        reviewer=_text("reviewer_name", permission=SEES_PEOPLE),
        client=_client("classification__client__name"),
        rule=_text("classification__stopping_rule", may_be_empty=True),
        tool=_text("classification__stopped_tool", may_be_empty=True),
        waited_seconds=_number("waited_seconds"),
        category_changed=_flag(~Q(category_before=F("category_after"))),
    ),
    "failures": _data_set(
        FailureLog,
        "timestamp",
        code=_text("failure_code", Failure),
        type=_text("failure_type", Failure.__members__),
        client=_client("classification__client__name"),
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
    """The data sets and fields that a person may query. Every query gets its data sets from here."""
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


def own_values(visible: Iterable[DataSet]) -> dict[str, list[str]]:
    """This installation's categories, clients and so on. Each list is given once, under the fields that take it."""
    names: dict[Callable[[], Iterable[str]], set[str]] = defaultdict(set)
    for data in visible:
        for name, field in data.fields.items():
            if field.own_values:
                names[field.own_values].add(name)
    return {", ".join(sorted(fields)): list(values()) for values, fields in names.items()}
