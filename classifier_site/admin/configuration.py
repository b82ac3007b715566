"""Clients, keys and destinations. Every change is audited."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest

from classification import clients
from classification.audit import trail
from classification.handoff import destinations
from classification.models import ApiKey, Client, Destination
from classifier_site.admin.base import actor


class AuditedAdmin(admin.ModelAdmin[Any]):
    """Rows are made by `create_api_key`, and are never deleted because records point to them."""

    event: trail.Event

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def save_model(self, request: HttpRequest, obj: Any, form: forms.ModelForm[Any], change: bool) -> None:
        obj.save(update_fields=form.changed_data)
        before = {name: form.initial[name] for name in form.changed_data}
        after = {name: form.cleaned_data[name] for name in form.changed_data}
        trail.write(self.event, actor=actor(request), change="edited", subject=str(obj), before=before, after=after)


@admin.register(Client)
class ClientAdmin(AuditedAdmin):
    event = trail.Event.CLIENT_CHANGED
    list_display = ["name", "observing", "created_at"]
    readonly_fields = ["name"]
    search_fields = ["name"]


@admin.register(ApiKey)
class ApiKeyAdmin(AuditedAdmin):
    event = trail.Event.KEY_CHANGED
    list_display = ["prefix", "client", "scopes", "per_minute", "window_started_at", "revoked_at"]
    list_select_related = ["client"]
    readonly_fields = ["prefix", "client", "scopes", "created_at", "revoked_at"]
    search_fields = ["prefix", "client__name"]
    actions = ["revoke"]

    @admin.action(description="Revoke", permissions=["change"])
    def revoke(self, request: HttpRequest, queryset: QuerySet[ApiKey]) -> None:
        for key in queryset:
            clients.revoke_key(key, actor=actor(request))
        self.message_user(request, "The keys no longer work.")


@admin.register(Destination)
class DestinationAdmin(admin.ModelAdmin[Destination]):
    list_display = ["queue", "url", "failing_since", "gone_at"]
    actions = ["rotate"]

    def has_change_permission(self, request: HttpRequest, obj: Destination | None = None) -> bool:
        """A new receiver needs a new secret, so a destination is removed and added, not edited."""
        return False

    def save_model(self, request: HttpRequest, obj: Destination, form: Any, change: bool) -> None:
        saved = destinations.set_destination(obj.queue, obj.url, actor=actor(request))
        obj.pk = saved.pk
        self.message_user(request, f"The signing secret, shown only now: {saved.secret}", messages.WARNING)

    @admin.action(description="Rotate the secret", permissions=["add"])
    def rotate(self, request: HttpRequest, queryset: QuerySet[Destination]) -> None:
        for old in queryset:
            secret = destinations.set_destination(old.queue, old.url, actor=actor(request)).secret
            notice = f"The old secret of {old} signs for another day. The new one, shown only now: {secret}"
            self.message_user(request, notice, messages.WARNING)

    def delete_model(self, request: HttpRequest, obj: Destination) -> None:
        destinations.remove_destination(obj, actor=actor(request))
