"""What a query says, and the one validation that it passes whoever wrote it."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from classification.engine import admission
from classification.errors import Refusal
from review.queries import datasets

MOST_FILTERS, MOST_GROUPS, MOST_MEASURES = 5, 2, 3
MOST_ROWS = 1000
LONGEST_HOURS = 24 * 730

Operator = Literal["is", "is not", "at least", "at most"]
Function = Literal["count", "mean", "sum", "min", "max", "share"]


class Part(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Filter(Part):
    field: str
    operator: Operator = "is"
    value: Annotated[str, Field(max_length=200)] | bool | float


class Measure(Part):
    function: Function = "count"
    field: str | None = None

    @property
    def name(self) -> str:
        return f"{self.function} of {self.field}" if self.field else self.function


class Query(Part):
    dataset: str
    filters: list[Filter] = Field([], max_length=MOST_FILTERS)
    group_by: list[str] = Field([], max_length=MOST_GROUPS)
    measures: list[Measure] = Field([Measure()], min_length=1, max_length=MOST_MEASURES)
    last_hours: int = Field(24 * 7, ge=1, le=LONGEST_HOURS)
    limit: int = Field(100, ge=1, le=MOST_ROWS)


class InvalidQuery(Refusal):
    def __init__(self, message: str) -> None:
        super().__init__("INVALID_QUERY", message)


def validated(description: object, visible: dict[str, datasets.DataSet]) -> Query:
    """With its defaults filled in, and each filter's value in its field's type."""
    try:
        query = admission.parse(Query, description)
    except admission.Rejection as rejection:
        raise InvalidQuery(str(rejection)) from None
    if query.dataset not in visible:
        raise InvalidQuery(f"The data set must be one of: {', '.join(visible)}.")
    fields = visible[query.dataset].fields

    def field(name: str | None, use: str, *kinds: str) -> datasets.Field:
        if name not in fields or fields[name].kind not in kinds:
            raise InvalidQuery(
                f"{use} takes one of: {', '.join(n for n, f in fields.items() if f.kind in kinds) or 'no field here'}."
            )
        return fields[name]

    for condition in query.filters:
        kinds = ("text", "number", "flag") if condition.operator in ("is", "is not") else ("number",)
        condition.value = _value(condition, field(condition.field, f"A filter with “{condition.operator}”", *kinds))
    for name in query.group_by:
        field(name, "Grouping", "text", "flag", "time")
    for measure in query.measures:
        if measure.function == "count":
            measure.field = None
        else:
            field(measure.field, f"“{measure.function}”", "flag" if measure.function == "share" else "number")
    if len({*query.group_by, *(m.name for m in query.measures)}) < len(query.group_by) + len(query.measures):
        raise InvalidQuery("The same column is there twice.")
    return query


def _value(condition: Filter, field: datasets.Field) -> str | bool | float:
    if field.kind == "text":
        text = str(condition.value).strip()
        known = {value.casefold(): value for value in field.values}
        if known and text.casefold() not in known:
            raise InvalidQuery(f"{condition.field} is one of: {', '.join(field.values)}.")
        return known.get(text.casefold(), text)
    try:
        if field.kind == "flag":
            return TypeAdapter(bool).validate_python(condition.value)
        return TypeAdapter[float](Annotated[float, Field(allow_inf_nan=False)]).validate_python(condition.value)
    except ValidationError:
        raise InvalidQuery(
            f"{condition.field} needs {'true or false' if field.kind == 'flag' else 'a number'}."
        ) from None
