"""The admin's read-only lists of requests and of all that happened to them."""

from typing import Any

from django.contrib import admin, messages
from django.contrib.admin import helpers
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.defaultfilters import pluralize
from django.template.loader import render_to_string
from django.template.response import TemplateResponse
from django.urls import reverse
from django.utils.html import format_html

from classification.engine.reading.text import shorten
from classification.engine.terms import Reason, Risk, State
from classification.handoff import push
from classification.models import AmbiguityCheck, Attempt, Classification, FailureLog, Label, Message, PolicyVersion
from classification.policies.active_policies import all_categories
from classification.rounds.outcomes import CURRENT_STATES, current_label, current_labels, current_state
from classification.rounds.result_json import result_with_delivery
from classification.rounds.search import in_fields, mentions
from classifier_site.admin.base import RecordAdmin, actor, as_block
from classifier_site.admin.filters import DateRange, ExactText, by_reviewer, one_of
from classifier_site.removal import erasing
from escalation.models import Escalation, LlmCall, UncompletableTask
from review.deciding import standing_approvals
from review.display import timeline
from review.models import Decision, StandingApproval, StandingUse

MOST_ERASED_AT_ONCE = 100
AS_IT_STANDS = {
    "final_state": current_state(),
    "final_category": current_label("primary_category"),
    "final_risk": current_label("risk_level"),
}
STANDING_APPROVAL = {
    "standing_approval_by": F("standing_use__reviewer_name"),
    "standing_approval_on": F("standing_use__approval__classification"),
    "standing_approval_note": F("standing_use__approval__decision__note"),
}
REVIEWER_NAMES = ["reviewer_name", "reviewer__username"]


def _with_note(text: str, note: str) -> str:
    return format_html('{}<br><span class="quiet">{}</span>', text, note)


def _changed(now: str | None, first: str) -> str:
    return _with_note(now or "-", f"was {first}" if first and first != now else "")


def _uses(approval: StandingApproval) -> str:
    """A link to the calls that went ahead under a standing approval."""
    url = reverse("admin:classification_classification_changelist", query={"standing_use__approval": approval.pk})
    return format_html('<a href="{}">{} repeat{} released</a>', url, approval.uses, pluralize(approval.uses))


class ErasingAdmin(RecordAdmin):
    """A list of records whose text can be erased, after a confirmation page."""

    actions = [*RecordAdmin.actions, "erase_text"]
    added_columns = {"client_name": F("client__name")}
    moment = "created_at"

    def has_erase_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("classification.erase_text")

    @admin.action(description="Erase the text everywhere", permissions=["erase"])
    def erase_text(self, request: HttpRequest, queryset: QuerySet[Any]) -> HttpResponse | None:
        chosen = list(queryset[: MOST_ERASED_AT_ONCE + 1])
        if len(chosen) > MOST_ERASED_AT_ONCE:
            self.message_user(request, f"Erase at most {MOST_ERASED_AT_ONCE} at once.", messages.ERROR)
        elif "confirmed" in request.POST:
            self.message_user(request, f"Erased the text of {erasing.erase(chosen, actor=actor(request))} records.")
        else:
            context = {
                "title": "Erase this text for good?",
                "chosen": [(record, getattr(record, self.moment), self.words(record)) for record in chosen],
                "has_rounds": self.model is Classification,
                "field": helpers.ACTION_CHECKBOX_NAME,
            }
            return TemplateResponse(request, "admin/erase.html", self.admin_site.each_context(request) | context)
        return None

    def words(self, record: Any) -> str:
        """The start of the text that erasing would remove."""
        raise NotImplementedError


@admin.register(Classification)
class ClassificationAdmin(ErasingAdmin):
    ordering = ["-created_at"]
    list_display = ["created_at", "words", "sender", "standing", "final_category", "final_risk"]
    list_display_links = ["created_at", "words"]
    list_select_related = ["client"]
    list_filter = [
        ("created_at", DateRange),
        one_of("final_state", lambda: CURRENT_STATES, title="outcome"),
        one_of("final_risk", lambda: Risk, title="risk"),
        "decided_by",
        by_reviewer("pk"),
        "client",
        ("session", ExactText),
        one_of("final_category", all_categories, title="category"),
        one_of("state", lambda: State, title="first verdict", parameter="state__exact"),
        "failure_code",
        "enforced",
        "is_call",
    ]
    search_fields = ["text"]
    search_help_text = "An id or its start, a SHA-256 hash, or words from the exchange, its people and its client."
    id_fields = ("pk", "clarification_id", "exchange_id")
    hash_field = "input_hash"
    added_columns = {"client_name": F("client__name"), **AS_IT_STANDS, **STANDING_APPROVAL}
    fieldsets = [
        (
            None,
            {"fields": ["id", ("client", "requester", "session", "policy"), "text", "standing_approval", "timeline"]},
        ),
        ("The tool call", {"classes": ["collapse"], "fields": ["stored_call"]}),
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

    def get_queryset(self, request: HttpRequest) -> Any:
        return super().get_queryset(request).alias(**AS_IT_STANDS)

    def has_word(self, word: str) -> Q:
        reviews = Decision.objects.filter(in_fields([*REVIEWER_NAMES, "note"], word), classification=OuterRef("pk"))
        uses = StandingUse.objects.filter(in_fields([*REVIEWER_NAMES, "approval__decision__note"], word))
        return mentions(word, exchange="exchange") | Q(Exists(reviews)) | Q(pk__in=uses.values("classification"))

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest) -> bool:
        return lookup == "standing_use__approval" or super().lookup_allowed(lookup, value, request)

    @admin.display(description="request")
    def words(self, classification: Classification) -> str:
        return shorten(classification.text) or ("(erased)" if classification.erased_at else "(no text)")

    @admin.display(description="from")
    def sender(self, classification: Classification) -> str:
        return _with_note(classification.client.name, shorten(classification.requester, 30))

    @admin.display(description="outcome")
    def standing(self, classification: Classification) -> str:
        if classification.outcome and classification.outcome["reason"] == Reason.PROMPTED:
            return _with_note(Reason.PROMPTED, "left to its requester")
        by = classification.decided_by and f"by {classification.decided_by}"
        return _with_note(classification.outcome_state or State.ESCALATED, by)

    @admin.display(description="category")
    def final_category(self, classification: Classification) -> str:
        return _changed(current_labels(classification)["primary_category"], classification.category)

    @admin.display(description="risk")
    def final_risk(self, classification: Classification) -> str:
        return _changed(current_labels(classification)["risk_level"], classification.risk)

    def standing_approval(self, classification: Classification) -> str:
        if not (approval := standing_approvals.behind(classification)):
            return "-"
        url = reverse("admin:review_decision_change", args=[approval.decision_id])
        given = format_html('<a href="{}">Given by {}</a>. {}', url, approval.decision.reviewer_name, _uses(approval))
        return _with_note(given, approval.decision.note)

    def timeline(self, classification: Classification) -> str:
        return render_to_string("admin/timeline.html", {"entries": timeline.entries_of(classification)})

    def calls(self, classification: Classification) -> str:
        calls = classification.llm_calls.order_by("started_at")
        return as_block(list(calls.values("started_at", "model", "status", "tokens", "output")))

    @admin.display(description="call")
    def stored_call(self, classification: Classification) -> str:
        return as_block(classification.tool_call) if classification.tool_call else "-"

    @admin.display(description="result")
    def full_result(self, classification: Classification) -> str:
        return as_block(result_with_delivery(classification))


@admin.register(Escalation)
class EscalationAdmin(RecordAdmin):
    ordering = ["-created_at"]
    list_display = ["created_at", "request_link", "reason", "priority", "handler", "due_at", "closed_at"]
    list_filter = [("created_at", DateRange), "reason", "priority", ("closed_at", admin.EmptyFieldListFilter)]
    search_fields = ["classification__text"]

    def has_word(self, word: str) -> Q:
        return mentions(word, exchange="classification__exchange")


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
        "standing_approval",
    ]
    list_select_related = ["standing"]
    list_filter = [("created_at", DateRange), "reviewer", "action", "occasion", "mark"]
    search_fields = [*REVIEWER_NAMES, "note"]
    id_fields = ("classification_id",)
    added_columns = RecordAdmin.added_columns | {
        "standing_until": F("standing__expires_at"),
        "repeats_released": F("standing__uses"),
    }

    def standing_approval(self, decision: Decision) -> str:
        return _uses(decision.standing) if hasattr(decision, "standing") else "-"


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
    hash_field = "classification__input_hash"


class AttemptInline(admin.TabularInline[Attempt, Message]):
    model = Attempt
    ordering = ["started_at"]


@admin.register(Message)
class MessageAdmin(RecordAdmin):
    ordering = ["-created_at"]
    list_display = ["created_at", "request_link", "queue", "type", "revision", "state", "failures", "delivered_at"]
    list_filter = [("created_at", DateRange), "state", "is_withheld", "queue", "type"]
    search_fields = ["type"]
    inlines = [AttemptInline]
    actions = [*RecordAdmin.actions, "replay", "release"]

    def has_replay_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("classification.add_destination")

    @admin.action(description="Send again", permissions=["replay"])
    def replay(self, request: HttpRequest, queryset: QuerySet[Message]) -> None:
        count = push.replay(queryset.filter(is_withheld=False), actor=actor(request))
        self.message_user(
            request, f"{count} will be sent again. Pending, dropped, withheld and overtaken messages are left alone."
        )

    @admin.action(description="Send withheld go-aheads", permissions=["replay"])
    def release(self, request: HttpRequest, queryset: QuerySet[Message]) -> None:
        count = push.replay(queryset.filter(is_withheld=True, state=Message.State.PARKED), actor=actor(request))
        self.message_user(request, f"{count} will be sent.")


@admin.register(AmbiguityCheck)
class AmbiguityCheckAdmin(ErasingAdmin):
    ordering = ["-created_at"]
    list_display = ["created_at", "words", "client", "action"]
    list_select_related = ["client"]
    list_filter = [("created_at", DateRange), "action", "client"]
    search_fields = ["input__message"]
    id_fields = ("pk",)
    hash_field = "input_hash"

    @admin.display(description="message")
    def words(self, check: AmbiguityCheck) -> str:
        return shorten(check.input.get("message", "(erased)"))


@admin.register(UncompletableTask)
class UncompletableTaskAdmin(ErasingAdmin):
    ordering = ["-generated_at"]
    list_display = ["generated_at", "task_id", "words", "kind"]
    list_filter = [("generated_at", DateRange)]
    search_fields = ["task_id", "reason"]
    id_fields = ("pk",)
    moment = "generated_at"

    @admin.display(description="reason")
    def words(self, task: UncompletableTask) -> str:
        return shorten(task.reason) or "(erased)"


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
    id_fields = ()
    added_columns = {}
