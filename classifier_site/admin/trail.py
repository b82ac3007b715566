"""The audit trail, decrypted for those with the auditor role."""

from collections.abc import Iterator
from itertools import tee
from typing import Any

from django.contrib import admin, messages
from django.db.models import Q, QuerySet
from django.http import HttpRequest

from classification.audit import trail
from classification.common.streaming import streamed
from classification.engine.terms import Json
from classification.models import AuditRecord, Client
from classification.rounds.search import in_any_case
from classifier_site.admin.base import RecordAdmin, as_block
from classifier_site.admin.filters import DateRange, by_reviewer, form_of, one_of
from review.models import StandingUse
from review.views.downloads import csv_lines

COLUMNS = ("sequence", "timestamp", "event", "actor", "classification_id", "revision", "seal")
MOST_READ = 100_000
ONLY_BY_CLIENTS = (trail.Event.CLASSIFICATION_AUDIT, trail.Event.AMBIGUITY_CHECK)


class ActorFilter(admin.SimpleListFilter):
    """A filter by actor. Actors are encrypted, so it decrypts the records that the other filters have left."""

    title = parameter_name = "actor"
    template = "admin/filter_form.html"

    def lookups(self, request: HttpRequest, model_admin: Any) -> None:
        return None

    def has_output(self) -> bool:
        return True

    def choices(self, changelist: Any) -> Iterator[Any]:
        return form_of(changelist, [("Name", "actor", self.value() or "")], type="text")

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        if not (name := (self.value() or "").replace("\0", "").strip().casefold()):
            return queryset
        # The record of a call that went ahead on a standing approval has the client as its actor.
        uses = StandingUse.objects.filter(in_any_case("reviewer_name", name.removeprefix("user:"), whole=True))
        by_standing = queryset.filter(
            event=trail.Event.CLASSIFICATION_AUDIT, classification_id__in=uses.values("classification")
        )
        everything = queryset
        if not any(_is_named(client.actor, name) for client in Client.objects.all()):
            queryset = queryset.exclude(event__in=ONLY_BY_CLIENTS)
        if queryset[MOST_READ:].exists():
            problem = f"An actor can be looked for in {MOST_READ:,} records at once. Choose dates or an event too."
            messages.error(request, problem)
            return queryset.none()
        records, again = tee(streamed(queryset))
        # One that cannot be read could be anybody's.
        ids = [
            record.id
            for record, content in zip(records, trail.opened(again), strict=True)
            if _is_named(content.get("actor", name), name)
        ]
        return everything.filter(Q(id__in=ids) | Q(id__in=by_standing.values("id")))


def _is_named(actor: str, name: str) -> bool:
    """Tell whether a name means this actor. Both "user:kim" and "kim" mean user:kim."""
    return name in (actor.casefold(), actor.casefold().partition(":")[2])


@admin.register(AuditRecord)
class AuditRecordAdmin(RecordAdmin):
    ordering = ["-id"]
    list_display = ["timestamp", "sequence", "event", "actor", "request_link"]
    list_filter = [
        ("timestamp", DateRange),
        one_of("event", lambda: trail.Event.values, title="event"),
        by_reviewer("classification_id"),
        ActorFilter,
    ]
    search_fields = ["event"]
    search_help_text = "A request's id, or an event."
    id_fields = ("classification_id",)
    fields = ["sequence", "timestamp", "event", "request_link", "content"]

    def actor(self, record: AuditRecord) -> str:
        return str(next(trail.opened([record])).get("actor", "(unreadable)"))

    def content(self, record: AuditRecord) -> str:
        return as_block(next(trail.opened([record])))

    def rows(self, queryset: QuerySet[AuditRecord]) -> Iterator[Json]:
        return trail.opened(streamed(queryset))

    def as_csv(self, queryset: QuerySet[AuditRecord]) -> Iterator[str]:
        # Events differ in their fields, and a table needs the same columns throughout.
        return csv_lines([*COLUMNS, "record"], (row | {"record": row} for row in self.rows(queryset)))
