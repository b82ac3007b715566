"""Turning the query designer's form into a description, and back."""

from itertools import zip_longest
from typing import get_args

from django.http import QueryDict

from classification.engine.terms import Json
from review.queries.datasets import DataSet
from review.queries.description import MOST_FILTERS, MOST_GROUPS, MOST_MEASURES, Function, Operator


def read_form(form: QueryDict) -> Json:
    """The description in a sent form. It is not validated, so that a mistake can be shown back in the form."""
    filters = zip_longest(form.getlist("field"), form.getlist("operator"), form.getlist("value"), fillvalue="")
    measures = zip_longest(form.getlist("function"), form.getlist("of"), fillvalue="")
    description = {
        "dataset": form.get("dataset"),
        "filters": [
            {"field": field, "operator": operator, "value": value}
            for field, operator, value in filters
            if field or value
        ],
        "group_by": [name for name in form.getlist("group") if name],
        "measures": [{"function": function, "field": of or None} for function, of in measures if function or of],
        "last_hours": form.get("hours"),
        "limit": form.get("limit"),
    }
    return {name: value for name, value in description.items() if value}


def form_rows(description: Json, data: DataSet) -> Json:
    """The form's rows for a description, with blank ones to add to, and the choices for each."""

    def padded(name: str, most: int, blank: object, default: list[Json] | None = None) -> list[object]:
        rows = description.get(name, default or [])
        return [*rows, *[blank] * 2][: max(min(len(rows) + 2, most), len(rows))]

    def of_kind(*kinds: str) -> list[str]:
        return [name for name, field in data.fields.items() if field.kind in kinds]

    return {
        "filters": padded("filters", MOST_FILTERS, {}),
        "groups": padded("group_by", MOST_GROUPS, ""),
        "measures": padded("measures", MOST_MEASURES, {}, [{"function": "count"}]),
        "filterable": of_kind("text", "number", "flag"),
        "offered": {name: field.offered() for name, field in data.fields.items()},
        "groupable": of_kind("text", "flag", "time"),
        "measurable": of_kind("number", "flag"),
        "operators": get_args(Operator),
        "functions": get_args(Function),
    }
