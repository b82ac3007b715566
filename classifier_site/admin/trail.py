"""The audit trail, decrypted for those with the auditor role."""

from collections.abc import Iterator
from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from classification.audit import trail
from classification.engine.terms import Json
from classification.models import AuditRecord
from classifier_site.admin.base import RecordAdmin, as_block
from classifier_site.admin.filters import DateRange

COLUMNS = ("sequence", "timestamp", "event", "actor", "classification_id", "revision", "seal")


class EventFilter(admin.SimpleListFilter):
    title = parameter_name = "event"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(event, event) for event in trail.Event.values]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset.filter(event=self.value()) if self.value() else queryset


@admin.register(AuditRecord)
class AuditRecordAdmin(RecordAdmin):
    ordering = ["-id"]
    list_display = ["timestamp", "sequence", "event", "actor", "request_link"]
    list_filter = [("timestamp", DateRange), EventFilter]
    search_fields = ["event"]
    search_help_text = "A request's id, or an event."
    id_fields = ("classification_id",)
    fields = ["sequence", "timestamp", "event", "request_link", "content"]

    def actor(self, record: AuditRecord) -> str:
        return str(next(trail.opened([record])).get("actor", "(unreadable)"))

    def content(self, record: AuditRecord) -> str:
        return as_block(next(trail.opened([record])))

    def rows(self, queryset: QuerySet[AuditRecord]) -> Iterator[Json]:
        return trail.opened(queryset.iterator())

    def csv_rows(self, queryset: QuerySet[AuditRecord]) -> Iterator[Json]:
        # Events differ in their fields, and a table needs the same columns throughout.
        return ({name: row.get(name) for name in COLUMNS} | {"record": row} for row in self.rows(queryset))
