"""Requests and all that happened to them."""

from typing import Any

from django.contrib import admin, messages
from django.contrib.admin import helpers
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.template.response import TemplateResponse

from classification.engine.reading.text import shorten
from classification.engines import categories_of
from classification.exchanges.search import mentions
from classification.handoff import push
from classification.models import AmbiguityCheck, Attempt, Classification, FailureLog, Label, Message, PolicyVersion
from classification.results import result_with_delivery
from classifier_site import erasing
from classifier_site.admin.base import RecordAdmin, actor, as_block
from classifier_site.admin.filters import DateRange
from escalation.models import Escalation, LlmCall, UncompletableTask
from review import timeline
from review.models import Decision

MOST_ERASED_AT_ONCE = 100


class ErasingAdmin(RecordAdmin):
    actions = [*RecordAdmin.actions, "erase_text"]

    def has_erase_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("classification.erase_text")

    @admin.action(description="Erase the text everywhere", permissions=["erase"])
    def erase_text(self, request: HttpRequest, queryset: QuerySet[Any]) -> HttpResponse | None:
        chosen = list(queryset[: MOST_ERASED_AT_ONCE + 1])
        if len(chosen) > MOST_ERASED_AT_ONCE:
            self.message_user(request, f"Erase at most {MOST_ERASED_AT_ONCE} at once.", messages.ERROR)
        elif "confirmed" in request.POST:
            self.message_user(request, f"Erased the text of {self.erase(chosen, actor(request))} records.")
        else:
            context = {"title": "Erase this text for good?", "chosen": chosen, "field": helpers.ACTION_CHECKBOX_NAME}
            return TemplateResponse(request, "admin/erase.html", self.admin_site.each_context(request) | context)
        return None

    def erase(self, chosen: list[Any], actor: str) -> int:
        if self.model is AmbiguityCheck:
            return erasing.erase_checks(
                AmbiguityCheck.objects.filter(pk__in=[check.pk for check in chosen]), actor=actor
            )
        return sum(erasing.erase_exchange(classification, actor=actor) for classification in chosen)


class CategoryFilter(admin.SimpleListFilter):
    """Django's own would scan the table for its options."""

    title = parameter_name = "category"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(name, name) for name in categories_of("default")]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset.filter(category=self.value()) if self.value() else queryset


@admin.register(Classification)
class ClassificationAdmin(ErasingAdmin):
    ordering = ["-created_at"]
    list_display = [
        "created_at",
        "request",
        "client",
        "requester",
        "state",
        "category",
        "risk",
        "outcome_state",
        "decided_by",
    ]
    list_display_links = ["created_at", "request"]
    list_select_related = ["client"]
    list_filter = [
        ("created_at", DateRange),
        "state",
        "risk",
        "decided_by",
        "client",
        CategoryFilter,
        "failure_code",
        "enforced",
    ]
    search_fields = ["text", "original_text", "requester"]
    search_help_text = "An id, a SHA-256 hash, words of the text, an answer or a warning, a requester or a reviewer."
    id_fields = ("pk", "clarification_id", "exchange_id")
    hash_fields = ("input_hash",)
    fieldsets = [
        (None, {"fields": ["id", ("client", "requester", "policy"), "text", "timeline"]}),
        ("Calls to the LLM", {"classes": ["collapse"], "fields": ["calls"]}),
        (
            "As submitted",
            {
                "classes": ["collapse"],
                "fields": [
                    "original_text",
                    "context",
                    "metadata",
                    "input_hash",
                    "clarification_id",
                    "previous",
                    "erased_at",
                ],
            },
        ),
        ("The full result", {"classes": ["collapse"], "fields": ["full_result"]}),
    ]

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Any], search_term: str
    ) -> tuple[QuerySet[Any], bool]:
        found, may_repeat = super().get_search_results(request, queryset, search_term)
        term = search_term.strip().replace("\0", "")
        reviewed = Decision.objects.filter(reviewer_name__iexact=term)
        if search_term and reviewed.exists():
            found |= queryset.filter(Q(id__in=reviewed.values("classification_id")))
        return found, may_repeat

    def with_words(self, request: HttpRequest, queryset: QuerySet[Any], words: str) -> QuerySet[Any]:
        return super().with_words(request, queryset, words) | queryset.filter(mentions(words, exchange="exchange"))

    def request(self, classification: Classification) -> str:
        return shorten(classification.text) or ("(erased)" if classification.erased_at else "(no text)")

    def timeline(self, classification: Classification) -> str:
        return render_to_string("admin/timeline.html", {"entries": timeline.entries_of(classification)})

    def calls(self, classification: Classification) -> str:
        calls = classification.llm_calls.order_by("started_at")
        return as_block(list(calls.values("started_at", "model", "status", "tokens", "output")))

    @admin.display(description="result")
    def full_result(self, classification: Classification) -> str:
        return as_block(result_with_delivery(classification))


@admin.register(Escalation)
class EscalationAdmin(RecordAdmin):
    ordering = ["-created_at"]
    list_display = ["created_at", "request_link", "reason", "priority", "handler", "due_at", "closed_at"]
    list_filter = [("created_at", DateRange), "reason", "priority", ("closed_at", admin.EmptyFieldListFilter)]
    search_fields = ["classification__requester"]


@admin.register(Decision)
class DecisionAdmin(RecordAdmin):
    ordering = ["-created_at"]
    list_display = [
        "created_at",
        "request_link",
        "reviewer_name",
        "action",
        "category_before",
        "category_after",
        "note",
    ]
    list_filter = [("created_at", DateRange), "action", "occasion", "mark"]
    search_fields = ["reviewer_name", "note"]
    id_fields = ("classification_id",)


@admin.register(FailureLog)
class FailureLogAdmin(RecordAdmin):
    ordering = ["-timestamp"]
    list_display = [
        "timestamp",
        "request_link",
        "failure_code",
        "failure_type",
        "recovery_action",
        "recovery_successful",
    ]
    list_filter = [("timestamp", DateRange), "failure_code", "recovery_successful"]
    search_fields = ["failure_type"]
    hash_fields = ("classification__input_hash",)


class AttemptInline(admin.TabularInline[Attempt, Message]):
    model = Attempt
    ordering = ["started_at"]


@admin.register(Message)
class MessageAdmin(RecordAdmin):
    ordering = ["-created_at"]
    list_display = ["created_at", "request_link", "queue", "type", "revision", "state", "failures", "delivered_at"]
    list_filter = [("created_at", DateRange), "state", "queue", "type"]
    search_fields = ["type"]
    inlines = [AttemptInline]
    actions = [*RecordAdmin.actions, "replay"]

    def has_replay_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("classification.add_destination")

    @admin.action(description="Send again", permissions=["replay"])
    def replay(self, request: HttpRequest, queryset: QuerySet[Message]) -> None:
        count = push.replay(queryset, actor=actor(request))
        self.message_user(
            request, f"{count} will be sent again. Pending, dropped and overtaken messages are left alone."
        )


@admin.register(AmbiguityCheck)
class AmbiguityCheckAdmin(ErasingAdmin):
    ordering = ["-created_at"]
    list_display = ["created_at", "message", "client", "action"]
    list_select_related = ["client"]
    list_filter = [("created_at", DateRange), "action", "client"]
    search_fields = ["input__message"]
    id_fields = ("pk",)
    hash_fields = ("input_hash",)

    def message(self, check: AmbiguityCheck) -> str:
        return shorten(check.input.get("message", "(erased)"))


@admin.register(UncompletableTask)
class UncompletableTaskAdmin(RecordAdmin):
    ordering = ["-generated_at"]
    list_display = ["generated_at", "task_id", "kind"]
    list_filter = [("generated_at", DateRange)]
    search_fields = ["task_id", "reason"]
    id_fields = ("pk", "task_id")


@admin.register(LlmCall)
class LlmCallAdmin(RecordAdmin):
    ordering = ["-started_at"]
    list_display = ["started_at", "request_link", "purpose", "model", "status", "tokens", "is_estimate"]
    list_filter = [("started_at", DateRange), "purpose"]
    search_fields = ["status"]
    id_fields = ("classification_id",)


@admin.register(Label)
class LabelAdmin(RecordAdmin):
    ordering = ["-id"]
    list_display = ["created_at", "request_link", "policy", "category", "risk", "withdrawn_at"]
    search_fields = ["text", "category"]
    id_fields = ("classification_id",)


@admin.register(PolicyVersion)
class PolicyVersionAdmin(RecordAdmin):
    ordering = ["-id"]
    list_display = ["__str__", "is_active", "is_refit", "created_at", "created_by"]
    exclude = ["examples"]
    search_fields = ["name"]
    id_fields = ("name",)
