"""Teams, their members and their channels."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest

from classification.models import Classification, Team
from classifier_site.admin.base import actor
from review.accounts import team_changes
from review.deciding import two_approvals
from review.models import Channel
from review.notices import channels, outbox
from review.notices.failure import Undelivered


class ChannelForm(forms.ModelForm[Channel]):
    def clean(self) -> None:
        super().clean()
        kind, address = self.cleaned_data.get("kind"), self.cleaned_data.get("address")
        if self.instance.pk and "kind" in self.changed_data:
            self.add_error("kind", "A channel keeps its kind. Delete this one, and add another.")
        elif kind and address and (mistake := channels.mistake_in(kind, address)):
            self.add_error("address", mistake)


class ChannelFormSet(forms.BaseInlineFormSet[Channel, Team, forms.ModelForm[Channel]]):
    def delete_existing(self, obj: Channel, commit: bool = True) -> None:
        channels.remove(obj)


class ChannelInline(admin.TabularInline[Channel, Team]):
    model = Channel
    form = ChannelForm
    formset = ChannelFormSet
    readonly_fields = ["problem"]
    extra = 1


@admin.register(Team)
class TeamAdmin(admin.ModelAdmin[Team]):
    list_display = ["name", "people", "fallback", "told_through"]
    inlines = [ChannelInline]
    actions = ["send_test"]
    filter_horizontal = ["members"]
    search_fields = ["name"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Team]:
        return super().get_queryset(request).select_related("fallback").prefetch_related("members", "channels")

    def get_readonly_fields(self, request: HttpRequest, obj: Team | None = None) -> list[str]:
        """Fix a saved team's name, since house rules and stored requests refer to it."""
        return ["name"] if obj else []

    def get_fields(self, request: HttpRequest, obj: Team | None = None) -> list[Any]:
        return ["name", "members", "fallback", "provider_group"]

    def people(self, team: Team) -> str:
        return ", ".join(sorted(member.username for member in team.members.all() if member.is_active)) or "Nobody"

    def told_through(self, team: Team) -> str:
        return ", ".join(f"{c} (failing: {c.problem})" if c.problem else str(c) for c in team.channels.all())

    @admin.action(description="Send a test notification", permissions=["change"])
    def send_test(self, request: HttpRequest, queryset: QuerySet[Team]) -> None:
        for team in queryset:
            if not team.channels.all():
                self.message_user(request, f"{team} has no channel.", messages.WARNING)
            for channel in team.channels.all():
                try:
                    outbox.send_test(channel)
                except Undelivered as failure:
                    self.message_user(request, f"{team}, {channel}: {failure}", messages.ERROR)
                else:
                    self.message_user(request, f"{team}, {channel}: sent.")

    def save_model(self, request: HttpRequest, obj: Team, form: Any, change: bool) -> None:
        form.before = team_changes.describe(Team.objects.get(pk=obj.pk)) if change else None
        super().save_model(request, obj, form, change)

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        after = team_changes.describe(Team.objects.get(pk=form.instance.pk))
        team_changes.audit(form.instance, before=form.before, after=after, actor=actor(request))
        two_approvals.void_unentitled()

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        deleted, counts, _, protected = super().get_deleted_objects(objs, request)
        if Classification.objects.filter(named_team__in=[team.name for team in objs]).exists():
            protected = [*protected, "Requests that a house rule gave to this team, which others could then read"]
        if outbox.has_open_posts(objs):
            protected = [*protected, "Posts in Slack. Remove the team's Slack channels first, which clears them"]
        # What goes with a team needs no permission of its own.
        return deleted, counts, set(), protected

    def delete_model(self, request: HttpRequest, obj: Team) -> None:
        team_changes.audit(obj, before=team_changes.describe(obj), after=None, actor=actor(request))
        super().delete_model(request, obj)
        two_approvals.void_unentitled()
