"""List filters for the admin that stay quick on large tables."""

from collections.abc import Callable, Iterable, Iterator
from datetime import UTC
from typing import Any

from django.contrib import admin
from django.contrib.admin.options import IncorrectLookupParameters
from django.contrib.auth.models import User
from django.db.models import Q, QuerySet
from django.forms import DateTimeField, ValidationError
from django.http import HttpRequest

from review.models import Decision, StandingUse


def form_of(changelist: Any, fields: list[tuple[str, str, str]], *, type: str) -> Iterator[Any]:
    """Yield the context for admin/filter_form.html. Each field is a label, a parameter and its value."""
    own = [name for _, name, _ in fields]
    others = [(name, value) for name, value in changelist.params.items() if name not in own]
    yield {"fields": fields, "type": type, "others": others}


class DateRange(admin.FieldListFilter):
    """A filter from one day to another. `date_hierarchy` would scan the whole table to draw its links."""

    template = "admin/filter_form.html"

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.title = "date"

    def expected_parameters(self) -> list[str | None]:
        return [f"{self.field_path}__gte", f"{self.field_path}__lte"]

    def _day(self, parameter: str | None) -> str:
        values: Any = self.used_parameters.get(str(parameter), [""])
        return str(values[-1])

    def choices(self, changelist: Any) -> Iterator[Any]:
        ends = zip(("From", "To"), map(str, self.expected_parameters()), strict=True)
        return form_of(changelist, [(label, name, self._day(name)) for label, name in ends], type="date")

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        for name, time in zip(self.expected_parameters(), ("00:00", "23:59:59.999999"), strict=True):
            if day := self._day(name):
                try:
                    queryset = queryset.filter(**{str(name): DateTimeField().clean(f"{day} {time}").astimezone(UTC)})
                except (ValidationError, OverflowError) as error:
                    raise IncorrectLookupParameters(error) from None
        return queryset


class ExactText(admin.FieldListFilter):
    """A filter with a box for one value. Django's own scans the table to list every value."""

    template = "admin/filter_form.html"

    def expected_parameters(self) -> list[str | None]:
        return [self.field_path]

    def _value(self) -> str:
        values: Any = self.used_parameters.get(self.field_path, [""])
        return str(values[-1]).replace("\0", "")

    def choices(self, changelist: Any) -> Iterator[Any]:
        return form_of(changelist, [("Exactly", self.field_path, self._value())], type="text")

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset.filter(**{self.field_path: self._value()}) if self._value() else queryset


def by_reviewer(path: str) -> Any:
    """Make a filter for the requests that a person decided, or that went ahead on their standing approval.

    `path` leads from the rows to their request. It goes by account, and so survives a rename.
    """

    class ByReviewer(admin.SimpleListFilter):
        title = parameter_name = "reviewer"

        def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
            return [(str(user.pk), user.username) for user in User.objects.order_by("username")]

        def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
            if not (chosen := self.value()):
                return queryset
            if chosen not in dict(self.lookup_choices):
                raise IncorrectLookupParameters(chosen)
            decided = Decision.objects.filter(reviewer=int(chosen)).values("classification")
            released = StandingUse.objects.filter(reviewer=int(chosen)).values("classification")
            return queryset.filter(Q((f"{path}__in", decided)) | Q((f"{path}__in", released)))

    return ByReviewer


def one_of(column: str, options: Callable[[], Iterable[str]], *, title: str, parameter: str = "") -> Any:
    """Make a filter with the given options, on a column or an annotation. Django's own scans the table for them."""

    class OneOf(admin.SimpleListFilter):
        def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
            return [(str(option), str(option)) for option in options()]

        def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
            return queryset.filter(**{column: self.value()}) if self.value() else queryset

    OneOf.title, OneOf.parameter_name = title, parameter or title
    return OneOf
