"""What every list of records shares: read-only for everybody, quick at any size, exportable."""

import json
import re
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

from django.contrib import admin
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.contrib.admin.views.main import PAGE_VAR, SEARCH_VAR, ChangeList
from django.contrib.auth.models import User
from django.core.paginator import Paginator
from django.core.serializers.json import DjangoJSONEncoder
from django.db import models
from django.db.models import F, Max, Q, QuerySet
from django.http import HttpRequest, StreamingHttpResponse
from django.urls import reverse
from django.utils.html import format_html

from classification.audit import trail
from classification.common.streaming import streamed
from classification.engine.terms import Json
from classification.privacy.masking import without_possible_secrets
from classification.rounds.search import in_fields, search
from review.accounts.people import actor_of
from review.views.downloads import csv_lines, download, json_lines

COUNTED_AT_ONCE = 100_000


def actor(request: HttpRequest) -> str:
    assert isinstance(request.user, User)
    return actor_of(request.user)


def as_block(value: object) -> str:
    return format_html("<pre>{}</pre>", json.dumps(value, indent=2, ensure_ascii=False, cls=DjangoJSONEncoder))


def _as_text(field: models.Field[Any, Any]) -> Callable[[Any], str]:
    @admin.display(description=field.verbose_name)
    def text(record: Any) -> str:
        return str(getattr(record, field.name) or "-")

    text.__name__ = field.name
    return text


class AtLeast(int):
    """A count that stopped at its cap, which the admin prints as "100,000+"."""

    def __str__(self) -> str:
        return f"{self:,}+"


class CappedPaginator(Paginator[Any]):
    """A paginator that stops counting at a cap, since counting millions of rows would be most of a page's time."""

    most = COUNTED_AT_ONCE

    @cached_property
    def count(self) -> int:
        assert isinstance(self.object_list, QuerySet)
        count = self.object_list.order_by().values("pk")[: self.most + 1].count()
        return AtLeast(self.most) if count > self.most else count


class RecordList(ChangeList):
    def get_queryset(self, request: HttpRequest, *args: Any, **kwargs: Any) -> QuerySet[Any]:
        rows = super().get_queryset(request, *args, **kwargs)
        # Django appends the primary key to the ordering, which stops a date's index from serving it.
        return rows.order_by(*rows.query.order_by[:1])


class RecordAdmin(admin.ModelAdmin[Any]):
    """A read-only list of records, with search and export."""

    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER
    list_per_page = 50
    sortable_by = ()
    actions = ["export_csv", "export_json_lines"]
    id_fields: tuple[str, ...] = ("pk", "classification_id")
    hash_field: str | None = None
    added_columns: Json = {"client_name": F("classification__client__name")}
    """What an export has after the stored columns."""

    class Media:
        css = {"all": ["review/admin.css"]}

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.has_perm(f"{self.opts.app_label}.view_{self.opts.model_name}")

    def get_fieldsets(self, request: HttpRequest, obj: Any = None) -> Any:
        """Show as plain text each related row that this person may not open. Django would link to it regardless."""
        closed = {
            field.name: _as_text(field)
            for field in self.opts.fields
            if (related := field.related_model)
            and self.admin_site.is_registered(related)
            and not self.admin_site.get_model_admin(related).has_view_permission(request)
        }

        def shown(line: Any) -> Any:
            return closed.get(line, line) if isinstance(line, str) else tuple(map(shown, line))

        fieldsets = super().get_fieldsets(request, obj)
        return [(title, {**options, "fields": shown(options["fields"])}) for title, options in fieldsets]

    def get_changelist(self, request: HttpRequest, **kwargs: Any) -> type[ChangeList]:
        return RecordList

    def get_paginator(
        self, request: HttpRequest, queryset: QuerySet[Any], per_page: int, *args: Any, **kwargs: Any
    ) -> Paginator[Any]:
        """Cap the count, but raise the cap once the last counted page is reached, so that paging never ends early."""
        paginator, page = CappedPaginator(queryset, per_page), request.GET.get(PAGE_VAR, "")
        reached = int(page) * per_page if re.fullmatch(r"[0-9]{1,9}", page) else 0
        paginator.most = COUNTED_AT_ONCE * (1 + reached // COUNTED_AT_ONCE)
        return paginator

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Any], search_term: str
    ) -> tuple[QuerySet[Any], bool]:
        if self.hash_field and re.fullmatch(r"[0-9a-f]{64}", digest := search_term.strip().lower()):
            return queryset.filter(Q((self.hash_field, digest))), False
        return search(queryset, search_term, ids=self.id_fields, has_word=self.has_word), False

    def has_word(self, word: str) -> Q:
        """Return the condition for a record that matches one word of a search."""
        return in_fields(self.search_fields, word)

    @admin.display(description="request")
    def request_link(self, record: Any) -> str:
        if not record.classification_id:
            return "-"
        url = reverse("admin:classification_classification_change", args=[record.classification_id])
        return format_html('<a href="{}">{}</a>', url, str(record.classification_id)[:8])

    @admin.action(description="Export as CSV", permissions=["view"])
    def export_csv(self, request: HttpRequest, queryset: QuerySet[Any]) -> StreamingHttpResponse:
        return self._export(request, queryset, "csv", self.as_csv)

    @admin.action(description="Export as JSON Lines", permissions=["view"])
    def export_json_lines(self, request: HttpRequest, queryset: QuerySet[Any]) -> StreamingHttpResponse:
        return self._export(request, queryset, "jsonl", lambda rows: json_lines(self.rows(rows)))

    def rows(self, queryset: QuerySet[Any]) -> Iterator[Json]:
        return streamed(queryset.values(*self._stored_columns(), **self.added_columns))

    def as_csv(self, queryset: QuerySet[Any]) -> Iterator[str]:
        return csv_lines([*self._stored_columns(), *self.added_columns], self.rows(queryset))

    def _stored_columns(self) -> list[str]:
        return [field.attname for field in self.opts.concrete_fields if field.name != "originals"]

    def _export(
        self, request: HttpRequest, queryset: QuerySet[Any], kind: str, lines: Callable[[QuerySet[Any]], Iterator[str]]
    ) -> StreamingHttpResponse:
        """Audit an export and stream it. Rows that come after it was counted, such as its own record, are left out."""
        age = str(self.get_ordering(request)[0]).removeprefix("-")
        newest = queryset.aggregate(newest=Max(age))["newest"]
        queryset = queryset.filter(Q((f"{age}__lte", newest))) if newest else queryset.none()
        what = str(self.opts.verbose_name_plural)
        filters = {name: ",".join(values) for name, values in request.GET.lists() if name != PAGE_VAR}
        if SEARCH_VAR in filters:
            # Whoever looks for a leaked secret types it in, and the trail cannot be erased.
            filters[SEARCH_VAR] = without_possible_secrets(filters[SEARCH_VAR])
        trail.write(
            trail.Event.EXPORT,
            actor=actor(request),
            what=what,
            format=kind,
            rows=queryset.count(),
            filter=filters,
            ticked=None if request.POST.get("select_across") == "1" else request.POST.getlist(ACTION_CHECKBOX_NAME),
        )
        return download(f"{what.replace(' ', '-')}.{kind}", lines(queryset))
