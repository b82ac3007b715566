"""Clients, keys and destinations. Every change is audited."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.auth.models import User
from django.db.models import JSONField, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse

from classification.clients import api_keys, bindings
from classification.handoff import destinations
from classification.models import ApiKey, Client, Destination, KeyScope
from classifier_site.admin.base import actor
from review.deciding import two_approvals
from review.views import reloads


class PermanentAdmin(admin.ModelAdmin[Any]):
    """An admin for rows that cannot be deleted, because records point to them."""

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class PolicyNamesField(forms.Field):
    """An ordered list of policies, typed one on each line."""

    widget = forms.Textarea(attrs={"rows": 3, "placeholder": "One on each line"})
    default_validators = [bindings.check_policies_exist]

    def __init__(self, *, encoder: Any, decoder: Any, **options: Any) -> None:
        super().__init__(**options)

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def to_python(self, value: Any) -> list[str]:
        return [name for line in (value or "").splitlines() if (name := line.strip())]

    def has_changed(self, initial: Any, data: Any) -> bool:
        return self.to_python(data) != (initial or [])


@admin.register(Client)
class ClientAdmin(PermanentAdmin):
    formfield_overrides = {JSONField: {"form_class": PolicyNamesField, "show_hidden_initial": False}}
    list_display = ["name", "team", "bound_to", "environment", "observing", "created_at"]
    list_select_related = ["team"]
    search_fields = ["name"]

    def get_readonly_fields(self, request: HttpRequest, obj: Client | None = None) -> list[str]:
        return ["name"] if obj else []

    def get_exclude(self, request: HttpRequest, obj: Client | None = None) -> list[str]:
        return [] if obj and obj.kept_policies else ["kept_policies"]

    def save_model(self, request: HttpRequest, obj: Any, form: forms.ModelForm[Any], change: bool) -> None:
        settings = {name: form.cleaned_data[name] for name in form.changed_data if name != "name"}
        obj.pk = bindings.configure_client(obj.name, actor=actor(request), **settings).pk
        two_approvals.void_unentitled()

    @admin.display(description="Policies")
    def bound_to(self, client: Client) -> str:
        return ", ".join(client.policies)


class NewKeyForm(forms.ModelForm[ApiKey]):
    may = forms.MultipleChoiceField(
        label="Scopes", choices=KeyScope.choices, initial=[KeyScope.SUBMIT], widget=forms.CheckboxSelectMultiple
    )
    per_minute = forms.IntegerField(min_value=1, max_value=10**9, initial=ApiKey.DEFAULT_PER_MINUTE)
    days = forms.IntegerField(
        label="Days to last",
        min_value=1,
        max_value=api_keys.MOST_DAYS,
        required=False,
        help_text="Empty: until revoked.",
    )

    class Meta:
        model = ApiKey
        fields = ["client", "person", "may", "per_minute", "days"]

    def clean(self) -> None:
        # For the model's own check of a personal key's scopes.
        self.instance.scopes = self.cleaned_data.get("may")


@admin.register(ApiKey)
class ApiKeyAdmin(PermanentAdmin):
    list_display = [
        "prefix",
        "client",
        "person",
        "scopes",
        "per_minute",
        "window_started_at",
        "expires_at",
        "revoked_at",
    ]
    list_select_related = ["client", "person"]
    search_fields = ["prefix", "client__name", "person__username"]
    actions = ["revoke"]

    def get_readonly_fields(self, request: HttpRequest, obj: ApiKey | None = None) -> list[str]:
        return ["prefix", "client", "person", "scopes", "created_at", "expires_at", "revoked_at"] if obj else []

    def get_field_queryset(self, db: str | None, db_field: Any, request: HttpRequest | None) -> Any:
        return User.objects.filter(is_active=True).order_by("username") if db_field.name == "person" else None

    def get_form(self, request: HttpRequest, obj: ApiKey | None = None, change: bool = False, **options: Any) -> Any:
        return super().get_form(request, obj, change, **options, **({} if obj else {"form": NewKeyForm}))

    def save_model(self, request: HttpRequest, obj: Any, form: forms.ModelForm[Any], change: bool) -> None:
        if change:
            api_keys.set_rate(obj, obj.per_minute, actor=actor(request))
            return
        obj.secret = api_keys.create_key(
            obj.client.name,
            scopes=obj.scopes,
            per_minute=obj.per_minute,
            person=obj.person,
            days=form.cleaned_data["days"],
            actor=actor(request),
        )
        obj.pk = ApiKey.objects.get(digest=ApiKey.digest_of(obj.secret)).pk
        obj.refresh_from_db()

    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if reloads.is_reload(request):
            self.message_user(request, reloads.ALREADY_MADE, messages.WARNING)
            return redirect("admin:classification_apikey_changelist")
        return super().add_view(request, *args, **kwargs)

    def response_add(self, request: HttpRequest, obj: Any, post_url_continue: str | None = None) -> HttpResponse:
        """Show the new key in this reply, since an admin message would pass it through a cookie."""
        reloads.remember(request)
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
        """Forbid editing. A new receiver needs a new secret, so a destination is removed and added again."""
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
