"""What every list of records shares: read-only for everybody, quick at any size, exportable."""

import contextlib
import json
import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any
from uuid import UUID

from django.contrib import admin
from django.contrib.admin.views.main import ChangeList
from django.contrib.auth.models import User
from django.core.paginator import Paginator
from django.core.serializers.json import DjangoJSONEncoder
from django.db import models
from django.db.models import Q, QuerySet
from django.http import HttpRequest, StreamingHttpResponse
from django.urls import reverse
from django.utils.html import format_html

from classification.audit import trail
from classification.engine.terms import Json
from review.downloads import csv_lines, download, json_lines
from review.people import actor_of

MOST_COUNTED = 10_000


def actor(request: HttpRequest) -> str:
    assert isinstance(request.user, User)
    return actor_of(request.user)


def as_block(value: object) -> str:
    return format_html("<pre>{}</pre>", json.dumps(value, indent=2, ensure_ascii=False, cls=DjangoJSONEncoder))


class CappedPaginator(Paginator[Any]):
    """Counting a million rows would take longer than everything else on the page."""

    @cached_property
    def count(self) -> int:
        assert isinstance(self.object_list, QuerySet)
        return self.object_list.order_by().values("pk")[:MOST_COUNTED].count()


class RecordList(ChangeList):
    def get_queryset(self, request: HttpRequest, *args: Any, **kwargs: Any) -> QuerySet[Any]:
        rows = super().get_queryset(request, *args, **kwargs)
        # Django appends the primary key to the ordering, which stops a date's index from serving it.
        return rows.order_by(*rows.query.order_by[:1])


class RecordAdmin(admin.ModelAdmin[Any]):
    paginator = CappedPaginator
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER
    list_per_page = 50
    sortable_by = ()
    actions = ["export_csv", "export_json_lines"]
    id_fields: tuple[str, ...] = ("pk", "classification_id")
    hash_fields: tuple[str, ...] = ()

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.has_perm(f"{self.opts.app_label}.view_{self.opts.model_name}")

    def get_changelist(self, request: HttpRequest, **kwargs: Any) -> type[ChangeList]:
        return RecordList

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Any], search_term: str
    ) -> tuple[QuerySet[Any], bool]:
        """An id or a hash goes to its index. Only words need a scan."""
        term = search_term.strip().replace("\0", "")
        if self.hash_fields and re.fullmatch(r"[0-9a-fA-F]{64}", term):
            return queryset.filter(Q(*((name, term.lower()) for name in self.hash_fields), _connector=Q.OR)), False
        with contextlib.suppress(ValueError):
            return queryset.filter(Q(*((name, UUID(term)) for name in self.id_fields), _connector=Q.OR)), False
        return self.with_words(request, queryset, term) if term else queryset, False

    def with_words(self, request: HttpRequest, queryset: QuerySet[Any], words: str) -> QuerySet[Any]:
        return super().get_search_results(request, queryset, words)[0]

    @admin.display(description="request")
    def request_link(self, record: Any) -> str:
        if not record.classification_id:
            return "-"
        url = reverse("admin:classification_classification_change", args=[record.classification_id])
        return format_html('<a href="{}">{}</a>', url, str(record.classification_id)[:8])

    @admin.action(description="Export as CSV", permissions=["view"])
    def export_csv(self, request: HttpRequest, queryset: QuerySet[Any]) -> StreamingHttpResponse:
        return self._export(request, queryset, "csv", csv_lines(self.csv_rows(queryset)))

    @admin.action(description="Export as JSON Lines", permissions=["view"])
    def export_json_lines(self, request: HttpRequest, queryset: QuerySet[Any]) -> StreamingHttpResponse:
        return self._export(request, queryset, "jsonl", json_lines(self.rows(queryset)))

    def rows(self, queryset: QuerySet[Any]) -> Iterator[Json]:
        return queryset.values().iterator()

    def csv_rows(self, queryset: QuerySet[Any]) -> Iterator[Json]:
        return self.rows(queryset)

    def _export(
        self, request: HttpRequest, queryset: QuerySet[models.Model], kind: str, lines: Iterator[str]
    ) -> StreamingHttpResponse:
        what = str(self.opts.verbose_name_plural)
        trail.write(trail.Event.EXPORT, actor=actor(request), what=what, format=kind, rows=queryset.count())
        return download(f"{what.replace(' ', '-')}.{kind}", lines)
