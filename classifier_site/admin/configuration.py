"""Clients, keys and destinations. Every change is audited."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import Model, QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse

from classification.audit import trail
from classification.clients import api_keys
from classification.engine.terms import Json
from classification.handoff import destinations
from classification.models import ApiKey, Client, Destination, Scope
from classifier_site.admin.base import actor


class AuditedAdmin(admin.ModelAdmin[Any]):
    """Rows are never deleted, because records point to them."""

    event: trail.Event

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def save_model(self, request: HttpRequest, obj: Any, form: forms.ModelForm[Any], change: bool) -> None:
        before = _values(self.model.objects.get(pk=obj.pk), form.changed_data) if change else None
        obj.save(update_fields=form.changed_data if change else None)
        details = {"subject": str(obj), "before": before, "after": _values(obj, form.changed_data)}
        trail.write(self.event, actor=actor(request), change="edited" if change else "created", about=None, **details)


def _values(row: Model, fields: list[str]) -> Json:
    values = {name: getattr(row, name) for name in fields}
    return {name: str(value) if isinstance(value, Model) else value for name, value in values.items()}


@admin.register(Client)
class ClientAdmin(AuditedAdmin):
    event = trail.Event.CLIENT_CHANGED
    list_display = ["name", "team", "observing", "created_at"]
    list_select_related = ["team"]
    search_fields = ["name"]

    def get_readonly_fields(self, request: HttpRequest, obj: Client | None = None) -> list[str]:
        return ["name"] if obj else []


class NewKeyForm(forms.ModelForm[ApiKey]):
    may = forms.MultipleChoiceField(
        label="Scopes", choices=Scope.choices, initial=[Scope.SUBMIT], widget=forms.CheckboxSelectMultiple
    )
    per_minute = forms.IntegerField(min_value=1, max_value=10**9, initial=ApiKey.DEFAULT_PER_MINUTE)

    class Meta:
        model = ApiKey
        fields = ["client", "may", "per_minute"]


@admin.register(ApiKey)
class ApiKeyAdmin(AuditedAdmin):
    event = trail.Event.KEY_CHANGED
    list_display = ["prefix", "client", "scopes", "per_minute", "window_started_at", "revoked_at"]
    list_select_related = ["client"]
    search_fields = ["prefix", "client__name"]
    actions = ["revoke"]

    def get_readonly_fields(self, request: HttpRequest, obj: ApiKey | None = None) -> list[str]:
        return ["prefix", "client", "scopes", "created_at", "revoked_at"] if obj else []

    def get_form(self, request: HttpRequest, obj: ApiKey | None = None, change: bool = False, **options: Any) -> Any:
        return super().get_form(request, obj, change, **options, **({} if obj else {"form": NewKeyForm}))

    def save_model(self, request: HttpRequest, obj: Any, form: forms.ModelForm[Any], change: bool) -> None:
        if change:
            super().save_model(request, obj, form, change)
            return
        scopes = form.cleaned_data["may"]
        obj.secret = api_keys.create_key(
            obj.client.name, scopes=scopes, per_minute=obj.per_minute, actor=actor(request)
        )
        obj.pk = ApiKey.objects.get(digest=ApiKey.digest_of(obj.secret)).pk
        obj.refresh_from_db()

    def response_add(self, request: HttpRequest, obj: Any, post_url_continue: str | None = None) -> HttpResponse:
        """The key is in this reply alone. A message would pass through a cookie."""
        context = {"title": f"A new key for {obj.client}", "secret": obj.secret}
        return TemplateResponse(request, "admin/new_key.html", self.admin_site.each_context(request) | context)

    @admin.action(description="Revoke", permissions=["change"])
    def revoke(self, request: HttpRequest, queryset: QuerySet[ApiKey]) -> None:
        for key in queryset:
            api_keys.revoke_key(key, actor=actor(request))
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
