from collections.abc import Iterator
from datetime import UTC
from typing import Any

from django.contrib import admin
from django.contrib.admin.options import IncorrectLookupParameters
from django.db.models import QuerySet
from django.forms import DateTimeField, ValidationError
from django.http import HttpRequest


class DateRange(admin.FieldListFilter):
    """From one day to another. `date_hierarchy` would scan the whole table to draw its links."""

    template = "admin/date_range.html"

    def expected_parameters(self) -> list[str | None]:
        return [f"{self.field_path}__gte", f"{self.field_path}__lte"]

    def _day(self, parameter: str | None) -> str:
        values: Any = self.used_parameters.get(str(parameter), [""])
        return str(values[-1])

    def choices(self, changelist: Any) -> Iterator[Any]:
        own = self.expected_parameters()
        yield {
            "fields": [(label, name, self._day(name)) for label, name in zip(("From", "To"), own, strict=True)],
            "others": [(name, value) for name, value in changelist.params.items() if name not in own],
        }

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        for name, time in zip(self.expected_parameters(), ("00:00", "23:59:59.999999"), strict=True):
            if day := self._day(name):
                try:
                    queryset = queryset.filter(**{str(name): DateTimeField().clean(f"{day} {time}").astimezone(UTC)})
                except (ValidationError, OverflowError) as error:
                    raise IncorrectLookupParameters(error) from None
        return queryset
