"""A query's description, and the validation that it must pass whether a person or the LLM wrote it."""

import difflib
from collections.abc import Callable
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from classification.common.errors import Refusal
from classification.engine import admission
from classification.engine.terms import spoken
from classification.rounds.search import in_any_case
from review.queries import datasets

MOST_FILTERS, MOST_GROUPS, MOST_MEASURES = 5, 2, 3
MOST_ROWS = 1000
MOST_NAMED = 20
LONGEST_HOURS = 24 * 730

Operator = Literal["is", "is not", "at least", "at most"]
Function = Literal["count", "mean", "sum", "min", "max", "share"]
OF_FLAGS = ("count", "share")


class QueryPart(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Filter(QueryPart):
    field: str
    operator: Operator = "is"
    value: Annotated[str, Field(max_length=200)] | bool | float


class Measure(QueryPart):
    function: Function = "count"
    field: str | None = None

    @property
    def name(self) -> str:
        return f"{self.function} of {self.field}" if self.field else self.function

    @property
    def style(self) -> str:
        """The format of its numbers on a page."""
        return {"count": "{:,.0f}", "share": "{:.1%}"}.get(self.function, "{:,.2f}")


class Query(QueryPart):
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
    """Check a description, fill in its defaults and give each filter's value its field's type. Raises InvalidQuery."""
    try:
        query = admission.parse(Query, description)
    except admission.Rejection as rejection:
        raise InvalidQuery(str(rejection)) from None
    if query.dataset not in visible:
        raise InvalidQuery(f"The data set must be one of: {', '.join(visible)}.")
    data = visible[query.dataset]
    fields = data.fields

    def field(name: str | None, use: str, *kinds: str) -> datasets.Field:
        if name not in fields or fields[name].kind not in kinds:
            raise InvalidQuery(
                f"{use} takes one of: {', '.join(n for n, f in fields.items() if f.kind in kinds) or 'no field here'}."
            )
        return fields[name]

    for condition in query.filters:
        kinds = ("text", "number", "flag") if condition.operator in ("is", "is not") else ("number",)
        kind = field(condition.field, f"A filter with “{condition.operator}”", *kinds).kind
        condition.value = _READERS[kind](condition, data)
    _check_compatible(query.filters)
    for name in query.group_by:
        field(name, "Grouping", "text", "flag", "time")
    for measure in query.measures:
        measure.field = measure.field or None
        if measure.function != "count" or measure.field:
            field(measure.field, f"“{measure.function}”", "flag" if measure.function in OF_FLAGS else "number")
    if len({*query.group_by, *(m.name for m in query.measures)}) < len(query.group_by) + len(query.measures):
        raise InvalidQuery("The same column is there twice.")
    return query


def _text(condition: Filter, data: datasets.DataSet) -> str:
    """Read a text filter's value. It may be as the console shows it: "Code review" for CODE_REVIEW, or "none"."""
    field, text = data.fields[condition.field], str(condition.value).strip()
    offered = field.offered()
    if text in offered:
        return text
    spellings = dict.fromkeys(("", "none") if field.may_be_empty else (), "") | {spoken(v): v for v in offered}
    if spoken(text) in spellings:
        return spellings[spoken(text)]
    if text and not field.values:
        # A person's name is any text, and a category that has been retired is still in older rows.
        is_stored = data.rows().filter(in_any_case(f"f_{condition.field}", text, whole=True)).exists
        if not field.own_values or is_stored():
            return text
    if len(offered) > MOST_NAMED:
        offered = [*difflib.get_close_matches(text, offered, MOST_NAMED, cutoff=0), "…"]
    raise InvalidQuery(f"{condition.field} is one of: {', '.join(offered)}." if offered else "A filter needs a value.")


def _flag(condition: Filter, data: datasets.DataSet) -> bool:
    try:
        return TypeAdapter(bool).validate_python(condition.value)
    except ValidationError:
        raise InvalidQuery(f"{condition.field} needs true or false.") from None


def _number(condition: Filter, data: datasets.DataSet) -> float:
    most = data.fields[condition.field].most
    try:
        return TypeAdapter[float](Annotated[float, Field(ge=0, le=most, allow_inf_nan=False)]).validate_python(
            condition.value
        )
    except ValidationError:
        raise InvalidQuery(f"{condition.field} needs a number from 0{f' to {most}' if most else ''}.") from None


_READERS: dict[str, Callable[[Filter, datasets.DataSet], str | bool | float]] = {
    "text": _text,
    "flag": _flag,
    "number": _number,
}


def _check_compatible(filters: list[Filter]) -> None:
    """Refuse two "is" filters on one field. They are meant as "either", and would silently match nothing."""
    required: dict[str, object] = {}
    for part in filters:
        if part.operator == "is" and required.setdefault(part.field, part.value) != part.value:
            raise InvalidQuery(
                f"Every filter must hold, and {part.field} cannot be both {required[part.field]} and {part.value}. "
                f"To compare them, group by {part.field}."
            )
